package dev.xshred.database.postgres;

import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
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
                   has_any_column_privilege(c.oid, 'UPDATE'), has_table_privilege(c.oid, 'DELETE')
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relkind IN ('r', 'p')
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
            SELECT ARRAY(SELECT CAST(attname AS text) FROM pg_attribute
                         WHERE attrelid = conrelid AND attnum = ANY (conkey)),
                   nspname, relname, condeferred
            FROM pg_constraint JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE conrelid = CAST(? AS oid) AND contype = 'f' AND conparentid = 0""";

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

    String typesStamp(List<String> qualifiedNames) throws SQLException {
        Object names = qualifiedNames.toArray(String[]::new);
        return query.list(TYPES_STAMP, row -> row.getString(1), names).get(0);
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
                query.list(INDEXES, row -> new StoredTable.Index(names(row), row.getBoolean(2)), id),
                query.list(
                        REFERENCES, row -> new StoredTable.ForeignKey(names(row), name(row, 2), row.getBoolean(4)), id),
                query.list(REFERRERS, row -> name(row, 1), id),
                privileges);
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

    private static List<String> names(ResultSet row) throws SQLException {
        return List.of((String[]) row.getArray(1).getArray());
    }

    private static StoredTable.Name name(ResultSet row, int first) throws SQLException {
        return new StoredTable.Name(row.getString(first), row.getString(first + 1));
    }
}
