package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements for one table, in SQL that every supported database takes. */
final class TableSql {

    private static final int SHORT_VALUE_BYTES = 1024;
    private static final int SHORT_ROW_BYTES = 16 * 1024;
    private static final String STAGED = Stage.ALIAS;
    private static final String RENEWED = STAGED + "." + Stage.IS_RENEWED + " = 1";

    private final TargetConnection database;
    private final TargetDialect dialect;
    private final TargetTable table;
    private final BoundTable bound;

    TableSql(TargetConnection database, TargetTable table) {
        this.database = database;
        this.dialect = database.target();
        this.table = table;
        this.bound = table.bound();
    }

    /** The staging table of the root keys whose documents are being replaced or removed. */
    static String scope(TargetTable root) {
        return "xshred_scope_" + root.index();
    }

    /** The columns that identify the root's row, in the table right below the root or in the root itself. */
    List<Column> rootKeyColumns() {
        Table top = top().layout();
        return (top.parent() == null ? top.key() : top.parent().columns())
                .stream().map(top::column).toList();
    }

    List<StoredColumn> rootKey() {
        return top().bound().columns(rootKeyColumns().stream().map(Column::name).toList());
    }

    private TargetTable top() {
        return chain().isEmpty() ? table : chain().get(chain().size() - 1);
    }

    /** This table and the ancestors through which a root's key leads to its rows. Only the root knows its own id. */
    private List<TargetTable> wayFromKey() {
        List<TargetTable> way = chain();
        if (way.isEmpty() || table.root().layout().id() != null) {
            way.add(table.root());
        }
        return way;
    }

    /** This table and its ancestors, without the root. */
    private List<TargetTable> chain() {
        List<TargetTable> chain = new ArrayList<>();
        for (TargetTable link = table; link.parent() != null; link = link.parent()) {
            chain.add(link);
        }
        return chain;
    }

    /** For each of the keys that exists: its number, and the {@link #rootKey} of the document that its row is part of. */
    String documentsOf(String keys) {
        StringBuilder from = new StringBuilder(keys
                + database.join(
                        TargetDialect.Join.INNER,
                        bound,
                        bound.key(),
                        "t0",
                        table.parent() == null ? bound.key() : table.link(),
                        database.equalKeys("t0", bound.key())));
        List<TargetTable> chain = chain();
        for (int i = 1; i < chain.size(); i++) {
            BoundTable above = chain.get(i).bound();
            from.append(database.join(
                    TargetDialect.Join.LEFT,
                    above,
                    above.identity(),
                    "t" + i,
                    chain.get(i).link(),
                    database.equal(
                            "t" + i,
                            above.identity(),
                            "t" + (i - 1),
                            chain.get(i - 1).link())));
        }
        String top = "t" + Math.max(0, chain.size() - 1) + ".";
        return "SELECT " + TargetDialect.KEYS + ".n, " + database.list(top, rootKey()) + " FROM " + from;
    }

    /** For each of the root keys: its number, and this table's rows below it, without other programs' names. */
    String rowsBelow(String keys) {
        return below(keys, database.list("t0.", bound.columns()));
    }

    /** As {@link #rowsBelow}, with nulls for long values, and with one more column that adds up their bytes. */
    String shortRowsBelow(String keys) {
        long wide = bound.columns().stream().filter(TableSql::isWide).count();
        long most = Math.max(SHORT_VALUE_BYTES, SHORT_ROW_BYTES / Math.max(1, wide));
        StringJoiner values = new StringJoiner(", ");
        StringJoiner withheld = new StringJoiner(" + ").add("0");
        for (StoredColumn column : bound.columns()) {
            String value = "t0." + database.name(column);
            if (isWide(column)) {
                String bytes = dialect.bytesOf(value, column);
                // Both branches are typed, so that no server converts the value.
                values.add("CASE WHEN " + bytes + " <= " + most + " THEN " + value + " ELSE CAST(NULL AS "
                        + column.sqlType() + ") END");
                withheld.add("CASE WHEN " + bytes + " > " + most + " THEN " + bytes + " ELSE 0 END");
            } else {
                values.add(value);
            }
        }
        return below(keys, values + ", " + withheld);
    }

    private static boolean isWide(StoredColumn column) {
        ColumnType type = column.knownType();
        return switch (type.kind()) {
            case TEXT -> type.precision() == 0 || type.precision() > SHORT_VALUE_BYTES;
            case XML, BINARY -> true;
            default -> false;
        };
    }

    private String below(String keys, String values) {
        List<TargetTable> downwards = wayFromKey();
        StringBuilder from = new StringBuilder(keys);
        StringBuilder names = new StringBuilder();
        for (int i = downwards.size() - 1; i >= 0; i--) {
            TargetTable joined = downwards.get(i);
            BoundTable real = joined.bound();
            String alias = "t" + i;
            List<StoredColumn> link = joined.parent() == null ? real.key() : joined.link();
            String belongs = i == downwards.size() - 1
                    ? database.equalKeys(alias, link)
                    : database.equal(
                            alias,
                            link,
                            "t" + (i + 1),
                            downwards.get(i + 1).bound().identity());
            from.append(database.join(
                    TargetDialect.Join.INNER, real, link, alias, withIdentity(real, real.columns()), belongs));
            names.append(database.andHasFixedName(real, alias));
        }
        return "SELECT " + TargetDialect.KEYS + ".n, " + values + " FROM " + from + " WHERE 1 = 1" + names;
    }

    private static List<StoredColumn> withIdentity(BoundTable table, List<StoredColumn> columns) {
        return Stream.concat(columns.stream(), table.identity().stream())
                .distinct()
                .toList();
    }

    /**
     * Deletes the rows of the documents in scope that are not staged.
     *
     * @param stage null if nothing is staged
     * @param unlessParentOf rows that still have a child in one of these tables stay
     */
    List<String> deleteGone(Stages stages, @Nullable Stage stage, List<TargetTable> unlessParentOf) {
        TargetTable root = table.root();
        // DISTINCT lets a planner read the scope from its index.
        StringBuilder from = new StringBuilder("(SELECT DISTINCT "
                + database.list("", root.bound().key()) + " FROM " + stages.rows(scope(root)) + " xshred_q) xshred_r");
        StringBuilder conditions = new StringBuilder();
        // Down from the roots in scope, past no row with a name that the contract cannot write.
        List<TargetTable> way = root.layout().id() == null ? chain() : wayFromKey();
        String gone = "xshred_r";
        for (int i = way.size() - 1; i >= 0; i--) {
            String alias = "xshred_t" + i;
            from.append(joinBelow(way.get(i), alias, gone));
            conditions.append(database.andHasFixedName(way.get(i).bound(), alias));
            gone = alias;
        }
        if (stage != null) {
            conditions.append(" AND NOT EXISTS (SELECT 1 FROM " + stage.rows() + " " + STAGED + " WHERE "
                    + database.equal(STAGED, bound.key(), gone, bound.key()) + ")");
        }
        for (TargetTable child : unlessParentOf) {
            conditions.append(" AND NOT EXISTS (SELECT 1 FROM " + child.bound().sql() + " xshred_c WHERE "
                    + database.equal("xshred_c", child.link(), gone, bound.identity()) + ")");
        }
        return dialect.change(
                bound,
                "DELETE FROM " + bound.sql() + " WHERE EXISTS (SELECT 1 FROM " + from + " WHERE "
                        + database.equal(gone, bound.key(), bound.sql(), bound.key()) + conditions + ")");
    }

    /** Joins a table's rows to their parents, or a root table's to their keys. */
    private String joinBelow(TargetTable joined, String alias, String above) {
        BoundTable real = joined.bound();
        TargetTable parent = joined.parent();
        List<StoredColumn> link = parent == null ? real.key() : joined.link();
        String condition = database.equal(
                alias, link, above, parent == null ? real.key() : parent.bound().identity());
        return database.join(TargetDialect.Join.INNER, real, link, alias, withIdentity(real, real.key()), condition);
    }

    /** Updates the rows that differ from the staged ones. */
    List<String> updateChanged(Stage stage) {
        List<StoredColumn> key = bound.key();
        // Under a collation, equal keys may be spelled differently. Setting a key is costly, so that is done apart.
        return Stream.of(
                        key.stream()
                                .filter(column -> column.collation() != null)
                                .toList(),
                        columnsWhere(table::isValue))
                .filter(columns -> !columns.isEmpty())
                .flatMap(columns -> dialect.change(bound, update(columns, stage)).stream())
                .toList();
    }

    private List<StoredColumn> columnsWhere(Predicate<Column> wanted) {
        return bound.columns(table.layout().columns().stream()
                .filter(wanted)
                .map(Column::name)
                .toList());
    }

    private String update(List<StoredColumn> columns, Stage stage) {
        StringJoiner assignments = new StringJoiner(", ");
        StringJoiner differs = new StringJoiner(" OR ");
        for (StoredColumn column : columns) {
            assignments.add(database.name(column) + " = " + updated(column));
            differs.add(differs(column));
        }
        columnsWhere(column -> column.audit() != null && column.audit() != Audit.INSERTED_AT)
                .forEach(column -> assignments.add(database.name(column) + " = " + updated(column)));
        return "UPDATE " + bound.sql() + " SET " + assignments + " FROM " + stage.rows() + " " + STAGED + " WHERE "
                + stagedMatch() + (table.keyIsFree() ? " AND " + STAGED + "." + Stage.IS_NEW + " = 0" : "") + " AND ("
                + differs + ")";
    }

    /**
     * The default is spelled out as for an insert. {@code SET x = DEFAULT} would need a statement of its own, and
     * constraints and triggers would then see half of a row's change.
     */
    private String updated(StoredColumn column) {
        StoredColumn.Default fallback = column.forNull();
        return fallback != null && isRenewable(column)
                ? staged(
                        column,
                        "CASE WHEN " + RENEWED + " THEN " + fallback.sql() + " ELSE " + current(column) + " END")
                : repeated(column);
    }

    /** It asks no sequence for a value, which would use one up. */
    private String differs(StoredColumn column) {
        String differs = dialect.differs(current(column), repeated(column), column);
        return isRenewable(column)
                ? differs + " OR (" + RENEWED + " AND " + staged(column, null) + " IS NULL)"
                : differs;
    }

    private boolean isRenewable(StoredColumn column) {
        return table.hasVaryingDefault() && column.nullVaries();
    }

    /** A clock's or a sequence's default would give another value with each replay. */
    private String repeated(StoredColumn column) {
        StoredColumn.Default fallback = column.forNull();
        return staged(column, fallback == null ? null : fallback.constant() ? fallback.sql() : current(column));
    }

    private String current(StoredColumn column) {
        return bound.sql() + "." + database.name(column);
    }

    private String stagedMatch() {
        return database.equal(STAGED, bound.key(), bound.sql(), bound.key());
    }

    List<String> insertMissing(Stage stage) {
        String missing = "NOT EXISTS (SELECT 1 FROM " + bound.sql() + " WHERE " + stagedMatch() + ")";
        String flag = " WHERE " + STAGED + "." + Stage.IS_NEW;
        String select = selectStaged(stage);
        return insert(
                table.keyIsFree()
                        ? select + flag + " = 1 UNION ALL " + select + flag + " = 0 AND " + missing
                        : select + " WHERE " + missing,
                stage);
    }

    List<String> insertAll(Stage stage) {
        return insert(selectStaged(stage), stage);
    }

    private List<String> insert(String query, Stage stage) {
        List<String> statements = new ArrayList<>(dialect.insert(bound, query));
        statements.addAll(stage.noteIds());
        Link enclosing = table.layout().enclosing();
        if (enclosing != null && table.layout().nestsById()) {
            // A new row inside another new one went in before that had an id.
            StoredColumn link = bound.column(enclosing.columns().get(0));
            statements.addAll(dialect.change(
                    bound,
                    "UPDATE " + bound.sql() + " SET " + database.name(link) + " = " + staged(link, null)
                            + " FROM " + stage.rows() + " " + STAGED + " WHERE " + stagedMatch()
                            + " AND " + current(link) + " IS NULL AND " + staged(link, null) + " IS NOT NULL"
                            + (table.keyIsFree() ? " AND " + STAGED + "." + Stage.IS_NEW + " = 1" : "")));
        }
        return statements;
    }

    private String selectStaged(Stage stage) {
        StringJoiner values = new StringJoiner(", ");
        for (StoredColumn column : bound.columns()) {
            StoredColumn.Default fallback = column.forNull();
            values.add(staged(column, fallback == null ? null : fallback.sql()));
        }
        return "SELECT " + values + " FROM " + stage.rows() + " " + STAGED;
    }

    private String staged(StoredColumn column, @Nullable String forNull) {
        String value = STAGED + "." + database.name(column);
        return forNull == null ? value : "COALESCE(" + value + ", " + forNull + ")";
    }
}
