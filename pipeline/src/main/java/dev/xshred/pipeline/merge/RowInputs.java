package dev.xshred.pipeline.merge;

import dev.xshred.database.source.Cursor;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Entities;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.output.Embedder;
import java.sql.SQLException;
import java.time.Instant;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A table's rows as documents: its XML column, or else each row as an element with a child for each value. */
final class RowInputs implements Inputs {
    private static final Finding NO_KEY = Finding.of(FindingCode.REQUIRED, "its key is null");

    private final MergeInput.InTable table;
    private final Cursor cursor;
    private final Instant readAt = Instant.now();
    private long number;

    RowInputs(MergeInput.InTable table) {
        this.table = table;
        try {
            this.cursor = new Cursor(table.connection(), table.relation(), table.keyColumns(), table.xmlColumn());
        } catch (SQLException e) {
            throw TableInputs.failure(table.connection(), e);
        }
        for (String column : cursor.otherColumns()) {
            if (!Embedder.isName(column)) {
                close();
                throw new PipelineException(
                        "the column \"" + column + "\" is not a valid XML name. Rename it with AS in a query.");
            }
        }
    }

    @Override
    public @Nullable Input next() {
        Cursor.Row row;
        try {
            row = cursor.next();
        } catch (SQLException e) {
            throw TableInputs.failure(table.connection(), e);
        }
        if (row == null) {
            return null;
        }
        number++;
        String key = row.key() == null || table.keyColumns().isEmpty() ? "row " + number : row.key();
        Document document = table.xmlColumn() == null
                ? new Document(key, Xml.of(element(row)))
                : new Document(key, xml(row.xml()), row.others());
        return new Input(key, document, row.key() == null ? NO_KEY : null, InputKind.SOURCE_ROW, null, readAt);
    }

    private static @Nullable Xml xml(@Nullable Object value) {
        return value == null ? null : value instanceof byte[] bytes ? Xml.of(bytes) : Xml.of(value.toString());
    }

    private String element(Cursor.Row row) {
        StringBuilder xml = new StringBuilder("<" + table.element() + ">");
        row.others()
                .forEach((column, value) -> xml.append(
                        value == null ? "" : "<" + column + ">" + Entities.escape(value) + "</" + column + ">"));
        return xml.append("</").append(table.element()).append('>').toString();
    }

    @Override
    public OptionalDouble progress(long done) {
        return OptionalDouble.empty();
    }

    @Override
    public void close() {
        try {
            cursor.close();
        } catch (SQLException e) {
            throw TableInputs.failure(table.connection(), e);
        }
    }
}
