package dev.xshred.cli.contract;

import dev.xshred.cli.terminal.FindingJson;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.NamedValues;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Spelling;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Writes row sets as JSON, one a line. */
final class RowSetLines implements AutoCloseable {
    private final Layout layout;
    private final JsonGenerator json;

    RowSetLines(Layout layout, OutputStream out) {
        this.layout = layout;
        this.json = JsonFactory.builder()
                .rootValueSeparator("")
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build()
                .createGenerator(ObjectWriteContext.empty(), out);
    }

    void write(String source, RowSet rows) {
        json.writeStartObject();
        json.writeStringProperty("source", source);
        Table root = rows instanceof RowSet.Accepted accepted ? rootOf(accepted) : null;
        json.writeStringProperty(
                "key",
                root == null
                        ? rows.key()
                        : NamedValues.spelledKey(
                                root,
                                ((RowSet.Accepted) rows)
                                        .tables()
                                        .get(layout.indexOf(root.name()))
                                        .get(0)));
        json.writeStringProperty("status", rows instanceof RowSet.Accepted ? "ok" : "rejected");
        if (rows instanceof RowSet.Accepted accepted) {
            json.writeObjectPropertyStart("tables");
            for (int i = 0; i < layout.tables().size(); i++) {
                Table table = layout.tables().get(i);
                if (table.isShared() || layout.rootOf(table).equals(root)) {
                    table(table, accepted.tables().get(i));
                }
            }
            json.writeEndObject();
            if (!accepted.skipped().isEmpty()) {
                json.writeObjectPropertyStart("skipped");
                accepted.skipped().forEach(json::writeNumberProperty);
                json.writeEndObject();
            }
        }
        json.writeArrayPropertyStart("findings");
        rows.findings().forEach(this::finding);
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private void table(Table table, List<Row> rows) {
        json.writeArrayPropertyStart(table.name());
        for (Row row : rows) {
            json.writeStartObject();
            NamedValues.forEach(layout, table, row, (name, value) -> {
                json.writeName(name);
                value(value);
            });
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private Table rootOf(RowSet.Accepted rows) {
        return layout.roots().stream()
                .filter(root -> !rows.tables().get(layout.indexOf(root.name())).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private void value(@Nullable Object value) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Number && !(value instanceof Double number && !Double.isFinite(number))) {
            json.writeNumber(Spelling.of(value));
        } else {
            json.writeString(Spelling.of(value));
        }
    }

    private void finding(Finding finding) {
        json.writeStartObject();
        FindingJson.membersWithValue(finding).forEach(json::writeStringProperty);
        json.writeEndObject();
    }

    @Override
    public void close() {
        json.close();
    }
}
