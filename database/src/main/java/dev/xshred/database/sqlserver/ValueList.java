package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Spelling;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * Runs a statement over keys or rows that travel as parameters. Unlike OPENJSON this works at every compatibility level, and
 * unlike a table-valued parameter it needs no type in the database.
 */
final class ValueList {
    /** A request takes 2,100, and the driver uses some. */
    private static final int MOST_PARAMETERS = 2_000;

    /** A list is padded to a power of this, so that the server compiles and keeps only a few plans. */
    private static final int STEP = 4;

    private static final int MOST_KEYS = 256;

    private final List<StoredColumn> columns;

    ValueList(List<StoredColumn> columns) {
        this.columns = columns;
    }

    void run(Connection connection, List<Row> keys, UnaryOperator<String> statement, TargetDialect.RowReader reader)
            throws SQLException {
        int slots = slotsFor(keys.size());
        try (PreparedStatement query = connection.prepareStatement(statement.apply(table(slots)))) {
            for (int first = 0; first < keys.size(); first += slots) {
                bind(query, keys, first, slots);
                // An error may follow the first result, and is raised only once it is reached.
                for (boolean hasRows = query.execute();
                        hasRows || query.getUpdateCount() != -1;
                        hasRows = query.getMoreResults()) {
                    if (hasRows) {
                        read(query.getResultSet(), reader);
                    }
                }
            }
        }
    }

    int slotsFor(int keys) {
        int slots = 1;
        while (slots < keys && slots < MOST_KEYS) {
            slots *= STEP;
        }
        return Math.min(slots, MOST_PARAMETERS / columns.size());
    }

    /** Each key gets its column's type and collation, or the column would be converted and its index go unused. */
    private String table(int slots) {
        StringJoiner casts = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            StoredColumn column = columns.get(i);
            casts.add("CAST(k" + i + SqlServerTarget.collate(column) + " AS " + column.sqlType() + ") AS k" + i);
            names.add("k" + i);
        }
        StringJoiner rows = new StringJoiner(", ");
        for (int slot = 0; slot < slots; slot++) {
            rows.add("(" + slot + ", ?".repeat(columns.size()) + ")");
        }
        return "(SELECT n + ? AS n, " + casts + " FROM (VALUES " + rows + ") given (n, " + names + ") WHERE n < ?) "
                + TargetDialect.KEYS;
    }

    /** Slots that are left over hold nulls, and are left out. */
    private void bind(PreparedStatement query, List<Row> keys, int first, int slots) throws SQLException {
        int parameter = 1;
        query.setInt(parameter++, first);
        for (int key = first; key < first + slots; key++) {
            for (int i = 0; i < columns.size(); i++) {
                Object value = key < keys.size() ? keys.get(key).get(i) : null;
                if (columns.get(i).knownType().kind() == Kind.BINARY) {
                    query.setBytes(parameter++, (byte[]) value);
                } else {
                    query.setNString(parameter++, value == null ? null : spell(value, columns.get(i)));
                }
            }
        }
        query.setInt(parameter, keys.size() - first);
    }

    private static String spell(Object value, StoredColumn column) {
        return column.knownType().kind() == Kind.XML ? BulkRows.forXmlColumn((String) value) : Spelling.of(value);
    }

    private static void read(ResultSet rows, TargetDialect.RowReader reader) throws SQLException {
        try (rows) {
            while (rows.next()) {
                reader.read(rows);
            }
        }
    }
}
