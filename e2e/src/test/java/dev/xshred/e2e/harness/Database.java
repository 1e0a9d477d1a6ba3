package dev.xshred.e2e.harness;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One database of the stack. Each call opens a connection, so it works across a restart of the server. */
public record Database(String name, ConnectionSettings settings) {
    public void execute(String sql) throws SQLException {
        try (Connection connection = settings.open();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Each row as its values joined by {@code |}. */
    public List<String> query(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = settings.open();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            while (row.next()) {
                var values = new StringJoiner("|");
                for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    values.add(row.getString(i));
                }
                rows.add(values.toString());
            }
        }
        return rows;
    }

    /**
     * The contract's columns of every row of every document's table, sorted. In place of an id stands the row that has it, so
     * two runs can be compared.
     */
    public Map<String, List<String>> tables(String schema, Layout layout) throws SQLException {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        for (Table table : layout.tables()) {
            if (!table.isShared()) {
                tables.put(table.name(), query(select(schema, layout, table, "t") + " ORDER BY 1"));
            }
        }
        return tables;
    }

    /** As a record's text, in which null and '' differ. */
    private String select(String schema, Layout layout, Table table, String alias) {
        StringJoiner values = new StringJoiner(", ");
        for (Column column : table.columns()) {
            String value = alias + "." + settings.dialect().quote(column.name());
            if (column.refers() != null) {
                Table referred = layout.table(column.refers());
                values.add("(" + select(schema, layout, referred, alias + "r") + " WHERE " + alias + "r."
                        + settings.dialect().quote(referred.identity().get(0)) + " = " + value + ")");
            } else if (column.audit() == null) {
                values.add(value);
            }
        }
        return "SELECT ROW(" + values + ")::text FROM " + settings.dialect().qualify(schema, table.name()) + " "
                + alias;
    }
}
