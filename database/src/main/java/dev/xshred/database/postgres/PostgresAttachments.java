package dev.xshred.database.postgres;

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
import java.util.Set;
import java.util.stream.Collectors;

/** Reads tables' grants, comments, indexes, constraints and views from pg_catalog. */
final class PostgresAttachments {
    private static final String RELATION = "CAST(? AS regclass)";

    private static final String OWNER =
            "SELECT CAST(CAST(relowner AS regrole) AS text) FROM pg_class WHERE oid = " + RELATION;

    private static final String GRANTS = """
            SELECT privilege_type, name, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END, is_grantable
            FROM pg_class c
            CROSS JOIN LATERAL (SELECT NULL AS name, relacl AS acl
                                UNION ALL SELECT attname, attacl FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped) lists
            CROSS JOIN LATERAL aclexplode(acl)
            WHERE c.oid = CAST(? AS regclass) AND grantee <> relowner
            ORDER BY 3, 1, 2""";

    private static final String COMMENTS = """
            SELECT coalesce(attname, ''), description
            FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
            WHERE classoid = CAST('pg_class' AS regclass) AND objoid = CAST(? AS regclass)""";

    private static final String PARTS = """
            SELECT * FROM (SELECT CAST(? AS regclass) AS id) own CROSS JOIN LATERAL (
                SELECT CASE WHEN indisunique THEN 'UNIQUE_INDEX' ELSE 'INDEX' END, relname,
                       substring(pg_get_indexdef(indexrelid) FROM ' (USING \\w+ \\(.*)'), NULL, NULL
                FROM pg_index JOIN pg_class c ON c.oid = indexrelid
                WHERE indrelid = id AND indisvalid AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conrelid = id AND contype <> 'f')
                UNION ALL
                SELECT CASE contype WHEN 'c' THEN 'CHECK' WHEN 'f' THEN 'FOREIGN_KEY' ELSE 'UNIQUE_KEY' END, conname,
                       pg_get_constraintdef(k.oid), nspname, relname
                FROM pg_constraint k LEFT JOIN pg_class c ON c.oid = confrelid LEFT JOIN pg_namespace n ON n.oid = relnamespace
                WHERE conrelid = id AND contype IN ('c', 'f', 'u', 'x') AND conparentid = 0
                UNION ALL
                SELECT 'SETTING', 'options', 'SET (' || array_to_string(reloptions, ', ') || ')', NULL, NULL
                FROM pg_class WHERE oid = id AND reloptions IS NOT NULL
                UNION ALL
                SELECT 'SETTING', 'replica identity', 'REPLICA IDENTITY FULL', NULL, NULL FROM pg_class WHERE oid = id AND relreplident = 'f'
                UNION ALL
                SELECT 'SETTING', 'tablespace', format('SET TABLESPACE %I', spcname), NULL, NULL
                FROM pg_class c JOIN pg_tablespace t ON t.oid = reltablespace WHERE c.oid = id) parts
            ORDER BY 2, 3""";

    /** Whatever depends on it or on its row type, but for its own parts and for views. */
    private static final String IMMOVABLE = """
            SELECT DISTINCT words FROM pg_class c CROSS JOIN LATERAL (
                SELECT pg_describe_object(classid, objid, 0) AS words FROM pg_depend d
                WHERE deptype <> 'i' AND (refclassid, refobjid) IN ((CAST('pg_class' AS regclass), c.oid), (CAST('pg_type' AS regclass), c.reltype))
                  AND classid NOT IN (CAST('pg_constraint' AS regclass), CAST('pg_attrdef' AS regclass))
                  AND NOT (classid = CAST('pg_class' AS regclass) AND objid IN (SELECT oid FROM pg_class WHERE relkind IN ('i', 'I', 'S')))
                  AND NOT (classid = CAST('pg_rewrite' AS regclass) AND refobjid = c.oid AND objid IN (
                      SELECT r.oid FROM pg_rewrite r JOIN pg_class v ON v.oid = ev_class WHERE v.relkind = 'v' AND rulename = '_RETURN'))
                UNION ALL SELECT 'row-level security' WHERE relrowsecurity
                UNION ALL SELECT 'partitioning' WHERE relkind = 'p' OR relispartition) found
            WHERE c.oid = CAST(? AS regclass)
            ORDER BY 1""";

    private static final String READERS = """
            SELECT DISTINCT nspname, relname, coalesce(attname, '')
            FROM pg_depend d JOIN pg_rewrite r ON r.oid = objid JOIN pg_class v ON v.oid = ev_class JOIN pg_namespace n ON n.oid = relnamespace
            LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
            WHERE classid = CAST('pg_rewrite' AS regclass) AND refclassid = CAST('pg_class' AS regclass)
              AND refobjid = CAST(? AS regclass) AND v.oid <> refobjid AND relkind = 'v' AND rulename = '_RETURN'
            ORDER BY 1, 2""";

    private static final String VIEW = """
            SELECT coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '') || ' AS' || rtrim(pg_get_viewdef(oid), ';')
            FROM pg_class WHERE oid = CAST(? AS regclass)""";

    private final CatalogQuery query;
    private final Dialect dialect;

    PostgresAttachments(TargetConnection database) {
        this.query = new CatalogQuery(database.jdbc());
        this.dialect = database.dialect();
    }

    Attachments of(StoredTable.Name table) throws SQLException {
        String name = sql(table);
        return new Attachments(
                query.list(OWNER, row -> row.getString(1), name).get(0),
                query.list(
                        GRANTS,
                        row -> new Attachments.Grant(
                                row.getBoolean(4)
                                        ? Attachments.Grant.Form.WITH_GRANT_OPTION
                                        : Attachments.Grant.Form.GRANT,
                                row.getString(1),
                                row.getString(2),
                                row.getString(3)),
                        name),
                query.list(COMMENTS, row -> Map.entry(row.getString(1), row.getString(2)), name).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                inFullNames(() -> query.list(PARTS, PostgresAttachments::part, name)),
                query.list(IMMOVABLE, row -> row.getString(1), name));
    }

    private static Attachments.Part part(ResultSet row) throws SQLException {
        return new Attachments.Part(
                Attachments.Part.Kind.valueOf(row.getString(2)),
                row.getString(3),
                row.getString(4),
                row.getString(5) == null ? null : new StoredTable.Name(row.getString(5), row.getString(6)));
    }

    List<View> views(List<StoredTable.Name> tables) throws SQLException {
        Map<StoredTable.Name, Set<Map.Entry<StoredTable.Name, String>>> reads = new LinkedHashMap<>();
        for (Deque<StoredTable.Name> rest = new ArrayDeque<>(tables); !rest.isEmpty(); ) {
            StoredTable.Name base = rest.pop();
            for (var reader : query.list(
                    READERS,
                    row -> Map.entry(new StoredTable.Name(row.getString(1), row.getString(2)), row.getString(3)),
                    sql(base))) {
                if (!reads.containsKey(reader.getKey())) {
                    rest.add(reader.getKey());
                }
                reads.computeIfAbsent(reader.getKey(), view -> new HashSet<>()).add(Map.entry(base, reader.getValue()));
            }
        }
        List<View> views = new ArrayList<>();
        for (var view : reads.entrySet()) {
            String name = sql(view.getKey());
            Attachments attachments = of(view.getKey());
            views.add(new View(
                    view.getKey(),
                    "CREATE VIEW " + name
                            + inFullNames(() -> query.list(VIEW, row -> row.getString(1), name))
                                    .get(0),
                    attachments,
                    (table, column) -> view.getValue().contains(Map.entry(table, column)),
                    view.getValue().stream().map(Map.Entry::getKey).collect(Collectors.toSet()),
                    View.ALIAS.equals(attachments.comments().get(""))));
        }
        return View.basesFirst(views);
    }

    /** The server leaves out the schemas that are on the search path, and a DBA's may be another. */
    private <T> T inFullNames(Reading<T> reading) throws SQLException {
        String setting = "SELECT set_config('search_path', ?, true)";
        String path = query.list("SELECT current_setting('search_path')", row -> row.getString(1))
                .get(0);
        query.list(setting, row -> true, "");
        T read = reading.run();
        query.list(setting, row -> true, path);
        return read;
    }

    private String sql(StoredTable.Name name) {
        return dialect.qualify(name.schema(), name.table());
    }

    private interface Reading<T> {
        T run() throws SQLException;
    }
}
