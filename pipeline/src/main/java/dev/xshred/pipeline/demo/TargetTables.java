package dev.xshred.pipeline.demo;

import static java.util.stream.Collectors.joining;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.pipeline.definition.Pipeline;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Looks at a pipeline's tables, in SQL that every dialect takes. */
public final class TargetTables {
    /** A few rows, with long values cut short and an empty text for null. */
    public record Excerpt(List<String> headings, List<List<String>> rows) {}

    private static final int SAMPLE_ROWS = 6;
    private static final int SAMPLE_TABLES = 3;
    private static final int SAMPLE_COLUMNS = 2;
    private static final int WIDEST_VALUE = 28;

    private final ConnectionSettings database;
    private final Dialect dialect;
    private final @Nullable String schema;
    private final Layout layout;

    public TargetTables(ConnectionSettings database, Pipeline pipeline) {
        this.database = database;
        this.dialect = database.dialect();
        this.schema = pipeline.targetSchema();
        this.layout = pipeline.contract().layout();
    }

    public Map<String, Long> rowCounts() throws SQLException {
        Map<String, Long> counts = new LinkedHashMap<>();
        try (Connection connection = database.open();
                Statement statement = connection.createStatement()) {
            for (Table table : layout.tables()) {
                ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM " + name(table));
                count.next();
                counts.put(table.name(), count.getLong(1));
            }
        }
        return counts;
    }

    /** The root table, a child and a grandchild, as far as there are such tables with rows. */
    public List<Table> lineOfDescent(Map<String, Long> rowCounts) {
        List<Table> line = new ArrayList<>(List.of(layout.root()));
        for (Table table : layout.tables()) {
            Link parent = table.parent();
            if (line.size() < SAMPLE_TABLES
                    && parent != null
                    && parent.table().equals(line.get(line.size() - 1).name())
                    && rowCounts.getOrDefault(table.name(), 0L) > 0) {
                line.add(table);
            }
        }
        return line;
    }

    /** The first rows of the tables' join, with a few columns of each. */
    public Excerpt sample(List<Table> line) throws SQLException {
        List<String> headings = new ArrayList<>();
        List<String> selected = new ArrayList<>();
        var from = new StringBuilder(name(line.get(0)) + " t0");
        for (int i = 0; i < line.size(); i++) {
            Table table = line.get(i);
            for (String column : shown(table)) {
                headings.add(column);
                selected.add(column(i, column));
            }
            if (i > 0) {
                from.append(" JOIN " + name(table) + " t" + i + " ON " + joinCondition(line, i));
            }
        }
        String order = IntStream.range(0, line.size())
                .boxed()
                .flatMap(i -> line.get(i).key().stream().map(column -> column(i, column)))
                .collect(joining(", "));
        return query("SELECT " + String.join(", ", selected) + " FROM " + from + " ORDER BY " + order, headings);
    }

    /** Only for the example contract of credit applications. */
    public Excerpt applications(List<Long> ids) throws SQLException {
        String sql = """
                SELECT a.application_id, a.status, a.amount,
                    (SELECT COUNT(*) FROM %s r WHERE r.application_id = a.application_id),
                    (SELECT COUNT(*) FROM %s s WHERE s.application_id = a.application_id)
                FROM %s a WHERE a.application_id IN (%s) ORDER BY a.application_id
                """.formatted(
                        name(layout.table("address")),
                        name(layout.table("score")),
                        name(layout.root()),
                        ids.stream().map(String::valueOf).collect(joining(", ")));
        return query(sql, List.of("application_id", "status", "amount", "addresses", "scores"));
    }

    private static List<String> shown(Table table) {
        List<String> inherited =
                table.parent() == null ? List.of() : table.parent().columns();
        List<String> shown = new ArrayList<>(table.key());
        shown.removeAll(inherited);
        table.columns().stream()
                .filter(column -> column.type().kind() != ColumnType.Kind.BINARY)
                .map(Column::name)
                .filter(column -> !table.key().contains(column) && !inherited.contains(column))
                .limit(SAMPLE_COLUMNS)
                .forEach(shown::add);
        return shown;
    }

    private String joinCondition(List<Table> line, int child) {
        List<String> referring =
                Objects.requireNonNull(line.get(child).parent()).columns();
        List<String> key = line.get(child - 1).key();
        return IntStream.range(0, key.size())
                .mapToObj(i -> column(child, referring.get(i)) + " = " + column(child - 1, key.get(i)))
                .collect(joining(" AND "));
    }

    private Excerpt query(String sql, List<String> headings) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Connection connection = database.open();
                Statement statement = connection.createStatement()) {
            statement.setMaxRows(SAMPLE_ROWS);
            ResultSet row = statement.executeQuery(sql);
            while (row.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= headings.size(); i++) {
                    cells.add(StringUtils.abbreviate(Objects.toString(row.getString(i), ""), WIDEST_VALUE));
                }
                rows.add(cells);
            }
        }
        return new Excerpt(headings, rows);
    }

    private String name(Table table) {
        return dialect.qualify(schema, table.name());
    }

    private String column(int table, String column) {
        return "t" + table + "." + dialect.quote(column);
    }
}
