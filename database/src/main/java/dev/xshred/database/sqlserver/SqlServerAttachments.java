package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.View;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads tables' grants, comments, indexes, constraints and views from the sys views. */
public class SqlServerAttachments {
    private static final String GRANTS = """
            SELECT state, permission_name, CASE WHEN minor_id <> 0 THEN COL_NAME(major_id, minor_id) END, USER_NAME(grantee_principal_id)
            FROM sys.database_permissions WHERE class = 1 AND major_id = OBJECT_ID(?) AND state IN ('G', 'W', 'D') ORDER BY 4, 2, minor_id""";

    private static final String COMMENTS = """
            SELECT COALESCE(c.name, ''), CAST(p.value AS nvarchar(4000))
            FROM sys.extended_properties p LEFT JOIN sys.columns c ON c.object_id = p.major_id AND c.column_id = p.minor_id
            WHERE p.class = 1 AND p.major_id = OBJECT_ID(?) AND p.name = 'MS_Description'""";

    private static final String INDEXES = """
            SELECT index_id, name, is_unique, is_unique_constraint, filter_definition FROM sys.indexes
            WHERE object_id = OBJECT_ID(?) AND type IN (1, 2) AND is_primary_key = 0 AND is_disabled = 0 AND is_hypothetical = 0 ORDER BY name""";

    private static final String INDEX_COLUMNS = """
            SELECT c.name, i.is_descending_key FROM sys.index_columns i JOIN sys.columns c ON c.object_id = i.object_id AND c.column_id = i.column_id
            WHERE i.object_id = OBJECT_ID(?) AND i.index_id = ? AND %s ORDER BY i.key_ordinal, i.column_id""";

    private static final String CHECKS =
            "SELECT name, definition FROM sys.check_constraints WHERE parent_object_id = OBJECT_ID(?) AND is_disabled = 0 ORDER BY name";

    private static final String FOREIGN_KEYS = """
            SELECT object_id, name, OBJECT_SCHEMA_NAME(referenced_object_id), OBJECT_NAME(referenced_object_id),
                   delete_referential_action_desc, update_referential_action_desc
            FROM sys.foreign_keys WHERE parent_object_id = OBJECT_ID(?) AND is_disabled = 0 ORDER BY name""";

    private static final String KEY_COLUMNS = """
            SELECT c.name FROM sys.foreign_key_columns k JOIN sys.columns c ON c.object_id = k.%1$s_object_id AND c.column_id = k.%1$s_column_id
            WHERE k.constraint_object_id = ? ORDER BY k.constraint_column_id""";

    /** Each has the table's name as its one parameter. */
    private static final List<String> IMMOVABLE = List.of(
            "SELECT CONCAT('trigger ', name) FROM sys.triggers WHERE parent_id = OBJECT_ID(?)",
            "SELECT CONCAT('index ', name) FROM sys.indexes WHERE object_id = OBJECT_ID(?) AND type > 2",
            "SELECT CONCAT('the mask of ', name) FROM sys.columns WHERE object_id = OBJECT_ID(?) AND is_masked = 1",
            "SELECT 'system versioning' FROM sys.tables WHERE object_id = OBJECT_ID(?) AND temporal_type <> 0",
            "SELECT 'replication or change data capture' FROM sys.tables WHERE object_id = OBJECT_ID(?) AND (is_tracked_by_cdc = 1 OR is_replicated = 1)",
            "SELECT 'change tracking' FROM sys.change_tracking_tables WHERE object_id = OBJECT_ID(?)",
            "SELECT CONCAT('index ', i.name) FROM sys.indexes i JOIN sys.views v ON v.object_id = i.object_id WHERE i.object_id = OBJECT_ID(?) AND i.type > 0",
            "SELECT 'row-level security' FROM sys.security_predicates WHERE target_object_id = OBJECT_ID(?)",
            "SELECT 'partitioning' FROM sys.partitions WHERE object_id = OBJECT_ID(?) AND partition_number = 2 AND index_id < 2");

    private static final String VIEWS =
            "SELECT SCHEMA_NAME(v.schema_id), v.name, m.definition FROM sys.views v JOIN sys.sql_modules m ON m.object_id = v.object_id WHERE m.definition IS NOT NULL ORDER BY 1, 2";

    protected final CatalogQuery query;
    protected final Dialect dialect;

    protected SqlServerAttachments(TargetConnection database) {
        this.query = new CatalogQuery(database.jdbc());
        this.dialect = database.dialect();
    }

    Attachments of(StoredTable.Name table) throws SQLException {
        String name = sql(table);
        List<Attachments.Part> parts = new ArrayList<>(query.list(INDEXES, row -> index(table, row), name));
        parts.addAll(query.list(
                CHECKS,
                row -> new Attachments.Part(
                        Attachments.Part.Kind.CHECK, row.getString(1), "CHECK " + row.getString(2), null),
                name));
        parts.addAll(query.list(FOREIGN_KEYS, this::foreignKey, name));
        List<String> immovable = new ArrayList<>();
        for (String sql : immovableQueries()) {
            immovable.addAll(query.list(sql, row -> row.getString(1), name));
        }
        return new Attachments(
                null,
                grants(table),
                query
                        .list(COMMENTS, row -> Map.entry(row.getString(1), String.valueOf(row.getString(2))), name)
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                parts,
                immovable);
    }

    protected List<String> immovableQueries() {
        return IMMOVABLE;
    }

    /** The name that an index was created with. */
    protected String givenName(String index, StoredTable.Name table) {
        return index;
    }

    protected List<Attachments.Grant> grants(StoredTable.Name table) throws SQLException {
        return query.list(
                GRANTS,
                row -> new Attachments.Grant(
                        switch (row.getString(1)) {
                            case "W" -> Attachments.Grant.Form.WITH_GRANT_OPTION;
                            case "D" -> Attachments.Grant.Form.DENY;
                            default -> Attachments.Grant.Form.GRANT;
                        },
                        row.getString(2),
                        row.getString(3),
                        dialect.quote(row.getString(4))),
                sql(table));
    }

    private Attachments.Part index(StoredTable.Name table, ResultSet row) throws SQLException {
        int id = row.getInt(1);
        String name = row.getString(2);
        Attachments.Part.Kind kind = row.getBoolean(4)
                ? Attachments.Part.Kind.UNIQUE_KEY
                : row.getBoolean(3) ? Attachments.Part.Kind.UNIQUE_INDEX : Attachments.Part.Kind.INDEX;
        String filter = row.getString(5);
        String key = columns(
                INDEX_COLUMNS.formatted("i.key_ordinal > 0"),
                column -> column.getBoolean(2) ? " DESC" : "",
                sql(table),
                id);
        String included = columns(INDEX_COLUMNS.formatted("i.is_included_column = 1"), column -> "", sql(table), id);

        return new Attachments.Part(
                kind,
                givenName(name, table),
                key
                        + (included.equals("()") ? "" : " INCLUDE " + included)
                        + (filter == null ? "" : " WHERE " + filter),
                null);
    }

    private Attachments.Part foreignKey(ResultSet row) throws SQLException {
        int id = row.getInt(1);
        String name = row.getString(2);
        var referred = new StoredTable.Name(
                Objects.requireNonNullElse(row.getString(3), "?"), Objects.requireNonNullElse(row.getString(4), "?"));
        String actions = (" ON DELETE " + row.getString(5) + " ON UPDATE " + row.getString(6)).replace('_', ' ');
        return new Attachments.Part(
                Attachments.Part.Kind.FOREIGN_KEY,
                name,
                "FOREIGN KEY " + columns(KEY_COLUMNS.formatted("parent"), column -> "", id) + " REFERENCES "
                        + sql(referred) + " " + columns(KEY_COLUMNS.formatted("referenced"), column -> "", id)
                        + actions,
                referred);
    }

    private String columns(String sql, CatalogQuery.Mapper<String> suffix, Object... parameters) throws SQLException {
        return "("
                + String.join(
                        ", ", query.list(sql, row -> dialect.quote(row.getString(1)) + suffix.map(row), parameters))
                + ")";
    }

    /**
     * Finds dependent views by searching their definitions for the names. A false match is only re-created unchanged.
     */
    List<View> views(List<StoredTable.Name> tables) throws SQLException {
        Map<StoredTable.Name, String> all = new LinkedHashMap<>();
        query.list(VIEWS, row -> Map.entry(new StoredTable.Name(row.getString(1), row.getString(2)), row.getString(3)))
                .forEach(view -> all.put(view.getKey(), view.getValue()));
        Map<StoredTable.Name, Set<StoredTable.Name>> bases = new LinkedHashMap<>();
        for (Deque<StoredTable.Name> rest = new ArrayDeque<>(tables); !rest.isEmpty(); ) {
            StoredTable.Name base = rest.pop();
            all.forEach((view, text) -> {
                if (!view.equals(base) && hasWord(text, base.table())) {
                    if (!bases.containsKey(view)) {
                        rest.add(view);
                    }
                    bases.computeIfAbsent(view, any -> new HashSet<>()).add(base);
                }
            });
        }
        List<View> views = new ArrayList<>();
        for (var view : bases.entrySet()) {
            String text = Objects.requireNonNull(all.get(view.getKey()));
            views.add(new View(
                    view.getKey(),
                    SqlServerTarget.alone(text),
                    of(view.getKey()),
                    (table, column) -> view.getValue().contains(table) && hasWord(text, column),
                    view.getValue(),
                    text.contains(View.ALIAS)));
        }
        return View.basesFirst(views);
    }

    private static boolean hasWord(String text, String word) {
        return Pattern.compile("(?iu)(?<![\\p{L}\\p{N}_])" + Pattern.quote(word) + "(?![\\p{L}\\p{N}_])")
                .matcher(text.replace(View.ALIAS, ""))
                .find();
    }

    protected final String sql(StoredTable.Name name) {
        return dialect.qualify(name.schema(), name.table());
    }
}
