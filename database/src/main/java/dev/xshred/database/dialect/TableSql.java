package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements for one table, in SQL that every supported database takes. */
final class TableSql {
    /** The staging table of the root keys whose documents are being replaced or removed. */
    static final String SCOPE = "xshred_scope";

    private static final int SHORT_VALUE_BYTES = 1024;
    private static final int SHORT_ROW_BYTES = 16 * 1024;
    private static final String STAGED = "xshred_s";
    private static final String IS_NEW = "xshred_new";

    private final TargetConnection database;
    private final TargetDialect dialect;
    private final TargetTable table;
    private final BoundTable bound;
    private final Stages stages;
    private final String stage;
    private final List<StoredColumn> stageColumns;
    private final String stagedMatch;

    /** The columns that hold the root's key, in the table right below the root or in the root itself. */
    private final List<StoredColumn> rootKey;

    TableSql(TargetConnection database, TargetTable table, Stages stages) {
        this.stages = stages;
        this.database = database;
        this.dialect = database.target();
        this.table = table;
        this.bound = table.bound();
        this.stage = stages.rows(stageName());
        this.stageColumns = new ArrayList<>(bound.columns());
        if (table.keyIsFree()) {
            ColumnType flag = ColumnType.of(Kind.SMALLINT);
            stageColumns.add(StoredColumn.plain(IS_NEW, dialect.typeName(flag, TargetDialect.Use.VALUE), flag));
        }
        this.stagedMatch = database.equal(STAGED, bound.key(), bound.sql(), bound.key());
        List<TargetTable> chain = chain();
        this.rootKey =
                chain.isEmpty() ? bound.key() : chain.get(chain.size() - 1).link();
    }

    /** This table and its ancestors, without the root. */
    private List<TargetTable> chain() {
        List<TargetTable> chain = new ArrayList<>();
        for (TargetTable link = table; link.parent() != null; link = link.parent()) {
            chain.add(link);
        }
        return chain;
    }

    private String stageName() {
        return "xshred_stage_" + table.index();
    }

    /**
     * See {@link TableOperations#stage}.
     *
     * @param rows by trial; one list if these are no trials
     */
    void stage(List<List<Row>> rows, Predicate<Row> exists) throws SQLException {
        List<List<Row>> staged = !table.keyIsFree()
                ? rows
                : rows.stream()
                        .map(some -> some.stream()
                                .map(row -> Stages.with(row, (short) (exists.test(row) ? 0 : 1)))
                                .toList())
                        .toList();
        stages.fill(stageName(), stageColumns, bound.key(), staged);
    }

    /** For each of the keys that exists: its number, and the key of the document that its row is part of. */
    String documentsOf(String keys) {
        StringBuilder from =
                new StringBuilder(keys + " JOIN " + bound.sql() + " t0 ON " + database.equalKeys("t0", bound.key()));
        List<TargetTable> chain = chain();
        for (int i = 1; i < chain.size(); i++) {
            BoundTable above = chain.get(i).bound();
            from.append(" LEFT JOIN " + above.sql() + " t" + i + " ON "
                    + database.equal(
                            "t" + i,
                            above.key(),
                            "t" + (i - 1),
                            chain.get(i - 1).link()));
        }
        String top = "t" + Math.max(0, chain.size() - 1) + ".";
        return "SELECT " + TargetDialect.KEYS + ".n, " + database.list(top, rootKey) + " FROM " + from;
    }

    /** From a row of {@link #documentsOf}. */
    @Nullable
    String documentKey(ResultSet found) throws SQLException {
        return Keys.spellIfWhole(database.read(found, 2, rootKey));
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
                values.add("CASE WHEN " + bytes + " <= " + most + " THEN " + value + " END");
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
        List<TargetTable> downwards = table.parent() == null ? List.of(table) : chain();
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
                            downwards.get(i + 1).bound().key());
            from.append(join(real, link, alias, real.columns(), belongs));
            names.append(database.andHasFixedName(real, alias));
        }
        return "SELECT " + TargetDialect.KEYS + ".n, " + values + " FROM " + from + " WHERE 1 = 1" + names;
    }

    /**
     * Deletes the rows of the documents in scope that are not staged.
     *
     * @param anyStaged if not, the staging table may not exist
     * @param unlessParentOf rows that still have a child in one of these tables stay
     */
    String deleteGone(boolean anyStaged, List<TargetTable> unlessParentOf) {
        List<TargetTable> chain = chain();
        TargetTable root = chain.isEmpty()
                ? table
                : Objects.requireNonNull(chain.get(chain.size() - 1).parent());
        // DISTINCT lets a planner read the scope from its index.
        StringBuilder from = new StringBuilder("(SELECT DISTINCT "
                + database.list("", root.bound().key()) + " FROM " + stages.rows(SCOPE) + " xshred_q) xshred_r");
        StringBuilder conditions = new StringBuilder();
        // Down from the roots in scope, past no row with a name that the contract cannot write.
        String gone = "xshred_r";
        for (int i = chain.size() - 1; i >= 0; i--) {
            String alias = "xshred_t" + i;
            from.append(joinChildren(chain.get(i), alias, gone));
            conditions.append(database.andHasFixedName(chain.get(i).bound(), alias));
            gone = alias;
        }
        if (anyStaged) {
            conditions.append(" AND NOT EXISTS (SELECT 1 FROM " + stage + " " + STAGED + " WHERE "
                    + database.equal(STAGED, bound.key(), gone, bound.key()) + ")");
        }
        for (TargetTable child : unlessParentOf) {
            conditions.append(" AND NOT EXISTS (SELECT 1 FROM " + child.bound().sql() + " xshred_c WHERE "
                    + database.equal("xshred_c", child.link(), gone, bound.key()) + ")");
        }
        return "DELETE FROM " + bound.sql() + " WHERE EXISTS (SELECT 1 FROM " + from + " WHERE "
                + database.equal(gone, bound.key(), bound.sql(), bound.key()) + conditions + ")";
    }

    private String joinChildren(TargetTable child, String alias, String parentAlias) {
        BoundTable children = child.bound();
        List<StoredColumn> parentKey =
                Objects.requireNonNull(child.parent()).bound().key();
        String condition = database.equal(alias, child.link(), parentAlias, parentKey);
        return join(children, child.link(), alias, children.key(), condition);
    }

    private String join(
            BoundTable joined, List<StoredColumn> by, String alias, List<StoredColumn> read, String condition) {
        return joined.stored().hasIndexOn(by.stream().map(StoredColumn::name).toList())
                ? " " + dialect.joinByIndex(joined.sql(), alias, database.list("", read), condition)
                : " JOIN " + joined.sql() + " " + alias + " ON " + condition;
    }

    /** Updates the rows that differ from the staged ones. */
    List<String> updateChanged() {
        List<StoredColumn> key = bound.key();
        // Under a collation, equal keys may be spelled differently. Setting a key is costly, so that is done apart.
        return Stream.of(
                        key.stream()
                                .filter(column -> column.collation() != null)
                                .toList(),
                        bound.columns().stream()
                                .filter(column -> !key.contains(column))
                                .toList())
                .filter(columns -> !columns.isEmpty())
                .map(this::update)
                .toList();
    }

    private String update(List<StoredColumn> columns) {
        StringJoiner assignments = new StringJoiner(", ");
        StringJoiner differs = new StringJoiner(" OR ");
        for (StoredColumn column : columns) {
            String current = bound.sql() + "." + database.name(column);
            StoredColumn.Default fallback = column.forNull();
            // A clock's or a sequence's default would give another value with each replay.
            String value = staged(column, fallback == null ? null : fallback.constant() ? fallback.sql() : current);
            assignments.add(database.name(column) + " = " + value);
            differs.add(dialect.differs(current, value, column));
        }
        return "UPDATE " + bound.sql() + " SET " + assignments + " FROM " + stage + " " + STAGED + " WHERE "
                + stagedMatch + (table.keyIsFree() ? " AND " + STAGED + "." + IS_NEW + " = 0" : "") + " AND ("
                + differs + ")";
    }

    List<String> insertMissing() {
        String missing = "NOT EXISTS (SELECT 1 FROM " + bound.sql() + " WHERE " + stagedMatch + ")";
        String flag = " WHERE " + STAGED + "." + IS_NEW;
        String query = table.keyIsFree()
                ? selectStaged() + flag + " = 1 UNION ALL " + selectStaged() + flag + " = 0 AND " + missing
                : selectStaged() + " WHERE " + missing;
        return dialect.insert(bound.sql(), bound.columns(), query);
    }

    List<String> insertAll() {
        return dialect.insert(bound.sql(), bound.columns(), selectStaged());
    }

    private String selectStaged() {
        StringJoiner values = new StringJoiner(", ");
        for (StoredColumn column : bound.columns()) {
            StoredColumn.Default fallback = column.forNull();
            values.add(staged(column, fallback == null ? null : fallback.sql()));
        }
        return "SELECT " + values + " FROM " + stage + " " + STAGED;
    }

    private String staged(StoredColumn column, @Nullable String forNull) {
        String value = STAGED + "." + database.name(column);
        return forNull == null ? value : "COALESCE(" + value + ", " + forNull + ")";
    }
}
