package dev.xshred.database.postgres;

import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads table definitions from pg_catalog, which unlike information_schema shows what the login may not touch. */
final class PostgresCatalog {
    private static final String TABLES = """
            SELECT c.oid, c.relname,
                   has_any_column_privilege(c.oid, 'SELECT'), has_any_column_privilege(c.oid, 'INSERT'),
                   has_any_column_privilege(c.oid, 'UPDATE'), has_table_privilege(c.oid, 'DELETE'), c.relkind IN ('v', 'm'),
                   c.relrowsecurity OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relkind IN ('r', 'p', 'v', 'm')
              AND lower(c.relname) IN (SELECT lower(wanted COLLATE "C") FROM unnest(CAST(? AS text[])) wanted)""";

    /** Follows domains down to their base type, so that staging tables are free of the domains' constraints. */
    private static final String COLUMNS = """
            WITH RECURSIVE col AS (
                SELECT attnum, attname, attcollation, attidentity, attgenerated, atttypid AS type,
                       atttypmod AS modifier, attnotnull AS not_null, pg_get_expr(adbin, adrelid) AS fallback
                FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
                WHERE attrelid = CAST(? AS oid) AND attnum > 0 AND NOT attisdropped
              UNION ALL
                SELECT attnum, attname, attcollation, attidentity, attgenerated, typbasetype,
                       typtypmod, not_null OR typnotnull, coalesce(fallback, pg_get_expr(typdefaultbin, 0))
                FROM col JOIN pg_type t ON t.oid = type AND typtype = 'd')
            SELECT attname, format_type(type, modifier), CASE typtype WHEN 'e' THEN 'enum' ELSE typname END, modifier,
                   (SELECT format('%s.%I', CAST(collnamespace AS regnamespace), collname) FROM pg_collation c
                    WHERE c.oid = attcollation AND (attcollation <> typcollation OR typname = 'citext')),
                   not_null, fallback, attidentity <> '', attgenerated <> ''
            FROM col JOIN pg_type t ON t.oid = type AND typtype <> 'd'
            ORDER BY attnum""";

    private static final String INDEXES = """
            SELECT ARRAY(SELECT CAST(attname AS text) FROM unnest(indkey) WITH ORDINALITY k(number, place)
                         JOIN pg_attribute ON attrelid = indrelid AND attnum = number
                         WHERE place <= indnkeyatts ORDER BY place),
                   indisunique
            FROM pg_index
            WHERE indrelid = CAST(? AS oid) AND indisvalid AND indpred IS NULL AND indexprs IS NULL""";

    private static final String REFERENCES = """
            SELECT ARRAY(SELECT CAST(attname AS text) FROM unnest(conkey) WITH ORDINALITY k(number, place)
                         JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place),
                   nspname, relname, condeferred,
                   ARRAY(SELECT CAST(attname AS text) FROM unnest(confkey) WITH ORDINALITY k(number, place)
                         JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place)
            FROM pg_constraint JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE conrelid = CAST(? AS oid) AND contype = 'f' AND conparentid = 0""";

    private static final String UNCHECKED = """
            SELECT conname FROM pg_constraint
            WHERE conrelid = CAST(? AS regclass) AND contype = 'f' AND NOT convalidated AND conkey = ARRAY(
                SELECT attnum FROM unnest(CAST(? AS text[])) WITH ORDINALITY k(name, place)
                JOIN pg_attribute ON attrelid = conrelid AND attname = name ORDER BY place)""";

    private static final String PARTITION_KEY = """
            SELECT coalesce(attname, '') FROM pg_partitioned_table CROSS JOIN unnest(partattrs) number
            LEFT JOIN pg_attribute ON attrelid = partrelid AND attnum = number WHERE partrelid = CAST(? AS oid)""";

    /** Those of identity columns, and those that a default takes its value from. */
    private static final String SEQUENCES = """
            SELECT attname, format('%s.%I', CAST(relnamespace AS regnamespace), relname), seqmax,
                   attidentity <> '' OR has_sequence_privilege(seqrelid, 'USAGE, UPDATE'),
                   has_sequence_privilege(seqrelid, 'SELECT') AND has_sequence_privilege(seqrelid, 'UPDATE')
            FROM (SELECT refobjid, refobjsubid, objid FROM pg_depend
                  WHERE refclassid = CAST('pg_class' AS regclass) AND refobjid = CAST(? AS oid) AND deptype = 'i'
                    AND classid = CAST('pg_class' AS regclass)
                  UNION
                  SELECT adrelid, adnum, refobjid FROM pg_attrdef d
                  JOIN pg_depend ON classid = CAST('pg_attrdef' AS regclass) AND objid = d.oid
                                AND refclassid = CAST('pg_class' AS regclass)
                  WHERE adrelid = CAST(? AS oid) AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%') used(owner, number, sequence)
            JOIN pg_sequence ON seqrelid = sequence AND seqincrement > 0 JOIN pg_class c ON c.oid = seqrelid
            JOIN pg_attribute ON attrelid = owner AND attnum = number""";

    private static final String TRIGGERS = """
            SELECT tgname, relname, proname FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid
            WHERE tgrelid = ANY (CAST(CAST(? AS text[]) AS regclass[])) AND NOT tgisinternal AND tgenabled <> 'D'
            ORDER BY relname, tgname""";

    private static final String REFERRERS = """
            SELECT DISTINCT nspname, relname
            FROM pg_depend d JOIN pg_constraint k ON k.oid = d.objid AND k.confrelid = d.refobjid
            JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE d.refclassid = CAST('pg_class' AS regclass) AND d.refobjid = CAST(? AS oid)
              AND d.classid = CAST('pg_constraint' AS regclass) AND conparentid = 0""";

    private static final String TYPES_STAMP = """
            SELECT md5(string_agg(concat_ws(' ', attrelid, attnum, atttypid, atttypmod), ',' ORDER BY attrelid, attnum))
            FROM pg_attribute WHERE attrelid = ANY (CAST(CAST(? AS text[]) AS regclass[])) AND attnum > 0""";

    private static final List<String> PRIVILEGES = List.of("SELECT", "INSERT", "UPDATE", "DELETE");

    /** A literal with any casts, as pg_get_expr prints it. */
    private static final Pattern CONSTANT = Pattern.compile(
            "\\(*(?:'(?:[^']|'')*+'|-?[\\d.]+|true|false)(?:\\)|::[\\w .\"]+(?:\\([\\d,]+\\))?[a-z ]*)*");

    private final CatalogQuery query;

    PostgresCatalog(Connection connection) {
        this.query = new CatalogQuery(connection);
    }

    boolean hasSchema(String schema) throws SQLException {
        return !query.list("SELECT 1 FROM pg_namespace WHERE nspname = ?", row -> true, schema)
                .isEmpty();
    }

    boolean hasBaseGrants(String schema) throws SQLException {
        String sql = "SELECT 1 WHERE has_database_privilege(current_database(), 'TEMPORARY') AND NOT EXISTS"
                + " (SELECT 1 FROM pg_namespace WHERE nspname = ? AND NOT has_schema_privilege(oid, 'USAGE'))";
        return !query.list(sql, row -> true, schema).isEmpty();
    }

    List<StoredTable> tables(String schema, List<String> names) throws SQLException {
        return query.list(TABLES, row -> table(schema, row), schema, names.toArray(String[]::new));
    }

    /** The names of the foreign keys on these columns that are not validated yet. */
    List<String> unchecked(String qualifiedName, List<String> columns) throws SQLException {
        return query.list(UNCHECKED, row -> row.getString(1), qualifiedName, columns.toArray(String[]::new));
    }

    String typesStamp(List<String> qualifiedNames) throws SQLException {
        Object names = qualifiedNames.toArray(String[]::new);
        return query.list(TYPES_STAMP, row -> row.getString(1), names).get(0);
    }

    List<Trigger> triggers(List<String> qualifiedNames) throws SQLException {
        Object names = qualifiedNames.toArray(String[]::new);
        return query.list(TRIGGERS, row -> new Trigger(row.getString(1), row.getString(2), row.getString(3)), names);
    }

    private StoredTable table(String schema, ResultSet found) throws SQLException {
        long id = found.getLong(1);
        Set<String> privileges = new HashSet<>();
        for (int i = 0; i < PRIVILEGES.size(); i++) {
            if (found.getBoolean(3 + i)) {
                privileges.add(PRIVILEGES.get(i));
            }
        }
        return new StoredTable(
                new StoredTable.Name(schema, found.getString(2)),
                query.list(COLUMNS, PostgresCatalog::column, id),
                query.list(INDEXES, row -> new StoredTable.Index(names(row, 1), row.getBoolean(2)), id),
                query.list(
                        REFERENCES,
                        row -> new StoredTable.ForeignKey(
                                names(row, 1), name(row, 2), names(row, 5), row.getBoolean(4)),
                        id),
                query.list(REFERRERS, row -> name(row, 1), id),
                privileges,
                new StoredTable.Traits(
                        found.getBoolean(7),
                        found.getBoolean(8),
                        query.list(PARTITION_KEY, row -> row.getString(1), id),
                        query.list(
                                SEQUENCES,
                                row -> new StoredTable.Sequence(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getLong(3),
                                        row.getBoolean(4),
                                        row.getBoolean(5)),
                                id,
                                id)));
    }

    private static StoredColumn column(ResultSet row) throws SQLException {
        String base = row.getString(3);
        String fallback = row.getString(7);
        StoredColumn.Generation generation = StoredColumn.Generation.NONE;
        if (row.getBoolean(8)) {
            generation = StoredColumn.Generation.IDENTITY;
        } else if (row.getBoolean(9)) {
            generation = StoredColumn.Generation.COMPUTED;
        }
        return new StoredColumn(
                row.getString(1),
                row.getString(2),
                PostgresTypes.of(base, row.getInt(4)),
                row.getString(5),
                !row.getBoolean(6),
                fallback == null
                        ? null
                        : new StoredColumn.Default(
                                fallback, CONSTANT.matcher(fallback).matches()),
                generation,
                PostgresTypes.narrowing(base));
    }

    private static List<String> names(ResultSet row, int index) throws SQLException {
        return List.of((String[]) row.getArray(index).getArray());
    }

    private static StoredTable.Name name(ResultSet row, int first) throws SQLException {
        return new StoredTable.Name(row.getString(first), row.getString(first + 1));
    }
}
