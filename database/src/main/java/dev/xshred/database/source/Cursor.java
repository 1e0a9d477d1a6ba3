package dev.xshred.database.source;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.value.Spelling;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table or a query once, in no order and with one statement. Unlike the {@link Poller} it needs no unique key,
 * and cannot resume.
 */
public final class Cursor implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final int ROWS_AT_ONCE = 2_000;
    private static final int DOCUMENTS_AT_ONCE = 16;

    /**
     * @param key as {@link Keys} spells it; null if a part is
     * @param xml a {@code String} or bytes; null also if no XML column was asked for
     * @param others the remaining columns by name, in their order
     */
    public record Row(@Nullable String key, @Nullable Object xml, Map<String, @Nullable String> others) {}

    private final SourceConnection session;
    private final List<SourceColumn> columns;
    private final List<SourceColumn> key;
    private final @Nullable SourceColumn xml;
    private final List<SourceColumn> others;
    private final ResultSet result;

    /**
     * Without an XML column, all columns count as others. With one, a query's columns beside it and the key do, and none
     * of a table's, which may be none of the reader's business.
     *
     * @throws InvalidSource if the relation cannot be read, or lacks a column
     */
    public Cursor(
            ConnectionSettings settings,
            SourceSpec.Relation relation,
            List<String> keyColumns,
            @Nullable String xmlColumn)
            throws SQLException {
        this.session = new SourceConnection(settings, TIMEOUT);
        try {
            Connection connection = session.connection();
            SourceTable.Described described = SourceTable.describe(session, settings.dialect(), relation);
            List<SourceColumn> all = described.columns();
            this.key = keyColumns.stream()
                    .map(name -> SourceTable.find(all, name, SourceSpec.KEY_COLUMN))
                    .toList();
            this.xml = xmlColumn == null ? null : SourceTable.find(all, xmlColumn, SourceSpec.XML_COLUMN);
            this.others = all.stream()
                    .filter(column ->
                            xmlColumn == null || (relation.isQuery() && !column.equals(xml) && !key.contains(column)))
                    .toList();
            this.columns = all.stream()
                    .filter(column -> key.contains(column) || column.equals(xml) || others.contains(column))
                    .toList();
            // PostgreSQL's driver fetches all rows at once outside a transaction.
            connection.setAutoCommit(false);
            Statement statement = connection.createStatement();
            statement.setFetchSize(xml == null ? ROWS_AT_ONCE : DOCUMENTS_AT_ONCE);
            this.result = statement.executeQuery("SELECT "
                    + columns.stream()
                            .map(column -> settings.dialect().quote(column.name()))
                            .collect(Collectors.joining(", "))
                    + " FROM " + described.from());
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public List<String> otherColumns() {
        return others.stream().map(SourceColumn::name).toList();
    }

    /** Null after the last. */
    public @Nullable Row next() throws SQLException {
        if (!result.next()) {
            return null;
        }
        IdentityHashMap<SourceColumn, @Nullable Object> values = new IdentityHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            values.put(columns.get(i), columns.get(i).read(result, i + 1));
        }
        Map<String, @Nullable String> spelled = new LinkedHashMap<>();
        for (SourceColumn column : others) {
            Object value = values.get(column);
            spelled.put(column.name(), value == null ? null : Spelling.of(value));
        }
        // A char(n) is padded, and a document's value is trimmed.
        List<Object> parts = key.stream()
                .map(values::get)
                .filter(Objects::nonNull)
                .map(part -> part instanceof String text ? text.strip() : part)
                .toList();
        return new Row(
                parts.size() < key.size() ? null : Keys.spell(parts), xml == null ? null : values.get(xml), spelled);
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
