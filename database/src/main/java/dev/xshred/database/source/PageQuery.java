package dev.xshred.database.source;

import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statement that reads one page. The server itself cuts the page off at the bound in bytes and holds back
 * documents that are too large, so neither ever reaches this process's memory.
 *
 * <p>It selects {@link #columns}, then the document's size, what follows the row, and the document.
 */
final class PageQuery {
    static final int NOTHING_FOLLOWS = 0;
    static final int ANOTHER_FOLLOWS = 1;
    static final int TWIN_FOLLOWS = 2;

    private final SourceDialect dialect;
    private final SourceTable table;
    private final SourceSpec spec;
    private final List<SourceColumn> columns;
    private final SourceDialect.DocumentSql document;

    PageQuery(SourceDialect dialect, SourceTable table, SourceSpec spec) {
        this.dialect = dialect;
        this.table = table;
        this.spec = spec;
        this.columns = Stream.concat(table.order().stream(), table.source().values().stream())
                .distinct()
                .toList();
        this.document = dialect.document(table.xml(), "doc");
    }

    List<SourceColumn> columns() {
        return columns;
    }

    /** The size in the database above which a document is certainly past the limit. */
    long largestSize() {
        return (long) spec.bounds().documentBytes() * document.sizePerByte();
    }

    /** Looks one row past {@code rows}, so that the last row of a page knows what follows it. */
    Sql of(Sql only, Position position, @Nullable String ceiling, int rows) {
        Sql where = Sql.join("AND", conditions(only, position, ceiling));
        String candidates = dialect.first(
                rows + 1,
                list(columns, column -> table.reference(column) + " AS " + alias(column)) + ", "
                        + table.reference(table.xml()) + " AS doc",
                "FROM " + table.from() + " WHERE " + where.text() + " ORDER BY "
                        + list(table.order(), table::reference));
        String aliases = list(columns, this::alias);
        String order = "ORDER BY " + list(table.order(), this::alias);
        String twin = table.order().stream()
                .map(column -> "LEAD(" + alias(column) + ") OVER (" + order + ") = " + alias(column))
                .collect(Collectors.joining(" AND "));
        String measured = "SELECT " + aliases + ", doc, " + document.size() + " AS doc_size,"
                + " SUM(" + document.size() + ") OVER (" + order + " ROWS UNBOUNDED PRECEDING) AS size_so_far,"
                + " ROW_NUMBER() OVER (" + order + ") AS place,"
                + " CASE WHEN LEAD(1) OVER (" + order + ") IS NULL THEN " + NOTHING_FOLLOWS
                + " WHEN " + twin + " THEN " + TWIN_FOLLOWS + " ELSE " + ANOTHER_FOLLOWS + " END AS follows"
                + " FROM (" + candidates + ") candidates";
        String page = "SELECT " + aliases + ", doc_size, follows,"
                + " " + contentIfSmall()
                + " FROM (" + measured + ") measured WHERE place <= " + rows
                + " AND COALESCE(size_so_far, 0) - COALESCE(doc_size, 0) < "
                + spec.bounds().pageBytes() + " " + order;
        return new Sql(page, where.values());
    }

    /** A sum, since not every database's COUNT goes past 32 bits. */
    Sql count() {
        Sql where = Sql.join("AND", conditions(Sql.of("1 = 1"), Position.START, null));
        return new Sql("SELECT SUM(CAST(1 AS bigint)) FROM " + table.from() + " WHERE " + where.text(), where.values());
    }

    Sql countAfter(Position position, int most) {
        Sql where = Sql.join("AND", conditions(Sql.of("1 = 1"), position, null));
        String rows = dialect.first(most, "1 AS one", "FROM " + table.from() + " WHERE " + where.text());
        return new Sql("SELECT COUNT(*) FROM (" + rows + ") later", where.values());
    }

    // Cast both inside and outside the CASE, so that no server narrows Unicode text to a code page.
    private String contentIfSmall() {
        String chosen = "(CASE WHEN doc_size <= " + largestSize() + " THEN " + document.content() + " END)";
        return dialect.document(table.xml(), chosen).content();
    }

    private List<Sql> conditions(Sql only, Position position, @Nullable String ceiling) {
        List<Sql> conditions = new ArrayList<>(List.of(only, table.filter()));
        SourceColumn version = table.version();
        if (!position.key().isEmpty()) {
            conditions.add(dialect.after(orderValues(position), table::reference));
        } else if (version != null && position.version() != null) {
            conditions.add(compare(version, position.complete() ? ">" : ">=", position.version()));
        }
        if (version != null && ceiling != null) {
            conditions.add(compare(version, "<=", ceiling));
        }
        SourceSpec.Selection selection = spec.selection();
        if (selection.keyFrom() != null) {
            conditions.add(compare(table.key().get(0), ">=", selection.keyFrom()));
        }
        if (selection.keyTo() != null) {
            conditions.add(compare(table.key().get(0), "<=", selection.keyTo()));
        }
        if (selection.shares() > 1) {
            String hash = dialect.hash(table.key(), table::reference);
            conditions.add(Sql.of("ABS(" + hash + " % " + selection.shares() + ") = " + selection.share()));
        }
        return conditions;
    }

    private List<Sql.Value> orderValues(Position position) {
        return table.order().stream()
                .map(column -> new Sql.Value(
                        column,
                        column.equals(table.version())
                                ? Objects.requireNonNull(position.version())
                                : position.key().get(table.key().indexOf(column))))
                .toList();
    }

    private Sql compare(SourceColumn column, String operator, String value) {
        return Sql.compare(table.reference(column), operator, new Sql.Value(column, value));
    }

    private String alias(SourceColumn column) {
        return "c" + columns.indexOf(column);
    }

    private static String list(List<SourceColumn> columns, Function<SourceColumn, String> sql) {
        return columns.stream().map(sql).collect(Collectors.joining(", "));
    }
}
