package dev.xshred.database.postgres;

import dev.xshred.database.Fault;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.SourceColumn.Base;
import dev.xshred.database.dialect.VersionIssuer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** Reads from the catalog where a source's column comes from, and what issues its versions. */
final class PostgresVersions {
    // The column as a, with its default as d, and each sequence that it draws on as s. A sequence is the column's
    // counter if the default is nothing but its next value, if the column owns it and has no default (as an identity
    // does), or if a trigger assigns its next value.
    private static final String COLUMN = """
            pg_attribute a
            JOIN pg_class c ON c.oid = a.attrelid
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            LEFT JOIN LATERAL (
                SELECT s.*, q.relnamespace, drawn.is_counter
                FROM (SELECT refobjid AS id, pg_get_expr(d.adbin, d.adrelid) ~ '^nextval[(][^()]*[)]$' AS is_counter
                      FROM pg_depend
                      WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass
                      UNION
                      SELECT objid, true FROM pg_depend
                      WHERE d.oid IS NULL AND classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass
                        AND refobjid = a.attrelid AND refobjsubid = a.attnum AND deptype IN ('a', 'i')
                      UNION
                      SELECT q.oid, true FROM pg_trigger t
                      JOIN pg_proc p ON p.oid = t.tgfoid
                      CROSS JOIN regexp_matches(p.prosrc,
                          'new[.]"?(\\w+)"?\\s*:?=\\s*nextval\\s*[(]\\s*''(?:"?(\\w+)"?[.])?"?(\\w+)"?''(?:::regclass)?\\s*[)]\\s*;', 'gi') m
                      JOIN pg_class q ON lower(q.relname) = lower(m[3])
                      JOIN pg_namespace n ON n.oid = q.relnamespace
                      WHERE t.tgrelid = c.oid AND lower(m[1]) = lower(a.attname)
                        AND COALESCE(lower(n.nspname) = lower(m[2]), n.oid = c.relnamespace)) drawn
                JOIN pg_sequence s ON s.seqrelid = drawn.id
                JOIN pg_class q ON q.oid = drawn.id) s ON true
            WHERE a.attrelid = ?::regclass AND a.attname = ?""";

    private static final String VERSIONS = """
            SELECT c.relkind IN ('m', 'f') OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid) AS copied,
                   a.attidentity <> '' OR d.adbin::text NOT LIKE '{CONST%'
                     OR EXISTS (SELECT FROM pg_trigger t WHERE t.tgrelid = c.oid AND NOT t.tgisinternal) AS filled,
                   s.seqrelid::regclass::text AS sequence, s.is_counter, count(*) OVER () AS sequences,
                   s.seqcache > 1 AS cached, s.seqcycle OR s.seqincrement < 0 AS backwards,
                   has_sequence_privilege(s.seqrelid, 'SELECT') AS readable, quote_ident(current_user) AS login,
                   CASE WHEN NOT has_schema_privilege(s.relnamespace, 'USAGE')
                        THEN s.relnamespace::regnamespace::text END AS closed_schema
            FROM\s""" + COLUMN;

    // After a promotion, the next checkpoint may be minutes away.
    private static final String HISTORY = """
            SELECT concat_ws(' ', (pg_control_system()).system_identifier,
                GREATEST((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline))""";

    // TRUNCATE gives a table a new file, and RESTART gives a sequence one.
    private static final String LINEAGE = """
            SELECT concat_ws(' ', db.oid, source.objects),
                extract(epoch FROM pg_postmaster_start_time()),
                   concat_ws(' ', extract(epoch FROM pg_postmaster_start_time())::numeric(20, 3), source.file)
            FROM pg_database db
            LEFT JOIN (SELECT c.oid || ' ' || COALESCE(pg_relation_filenode(s.seqrelid), 0) AS objects,
                              pg_relation_filenode(c.oid) AS file
                       FROM\s""" + COLUMN + """
             ORDER BY s.seqrelid LIMIT 1) source ON true
            WHERE db.datname = current_database()""";

    private PostgresVersions() {}

    static VersionIssuer versions(Connection connection, Base shown) throws SQLException {
        Base column = PostgresViews.behind(connection, shown);
        try (PreparedStatement statement = prepare(connection, VERSIONS, column);
                ResultSet result = statement.executeQuery()) {
            VersionIssuer found = VersionIssuer.UNKNOWN;
            while (found.hazard() == null && result.next()) {
                found = versions(connection, result);
            }
            return found;
        }
    }

    private static VersionIssuer versions(Connection connection, ResultSet column) throws SQLException {
        if (column.getBoolean("copied")) {
            return VersionIssuer.unsafe(
                    "belongs to a materialized view, a foreign table or a subscription, whose rows arrive after their versions were issued; poll the original, or use mode full");
        }
        if (!column.getBoolean("filled")) {
            return VersionIssuer.unsafe(
                    "is not filled by the database; give it an identity, a default of nextval() or now(), or a trigger");
        }
        String sequence = column.getString("sequence");
        if (column.getBoolean("cached")) {
            return VersionIssuer.unsafe(
                    "draws on a sequence that each session caches; run: ALTER SEQUENCE " + sequence + " CACHE 1");
        }
        if (column.getBoolean("backwards")) {
            return VersionIssuer.unsafe("draws on the sequence " + sequence + ", which cycles or descends");
        }
        if (!column.getBoolean("is_counter")) {
            return VersionIssuer.UNKNOWN;
        }
        if (column.getInt("sequences") > 1) {
            return VersionIssuer.unsafe("draws on several sequences, which do not count together");
        }
        String name = "the sequence " + sequence;
        String schema = column.getString("closed_schema");
        if (schema != null || !column.getBoolean("readable")) {
            String right = schema == null ? "SELECT ON SEQUENCE " + sequence : "USAGE ON SCHEMA " + schema;
            return VersionIssuer.hidden(name, "GRANT " + right + " TO " + column.getString("login"));
        }
        return VersionIssuer.drawnFrom(name, lastIssued(connection, sequence));
    }

    private static String lastIssued(Connection connection, String sequence) throws SQLException {
        String select = "SELECT last_value::numeric - CASE WHEN is_called THEN 0 ELSE 1 END FROM " + sequence;
        try (PreparedStatement statement = connection.prepareStatement(select);
                ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getString(1);
        }
    }

    /** The cluster and its timeline. Null if the login may not ask, or a managed service does not tell. */
    static @Nullable String history(Connection connection) throws SQLException {
        try {
            return new CatalogQuery(connection)
                    .list(HISTORY, row -> row.getString(1))
                    .get(0);
        } catch (SQLException e) {
            if (PostgresErrors.classify(e) == Fault.PASSING) {
                throw e;
            }
            return null;
        }
    }

    /** @param history without it, each start of the server counts as a failover */
    static Lineage lineage(Connection connection, @Nullable Base shown, @Nullable String history) throws SQLException {
        Base column = shown == null ? null : PostgresViews.behind(connection, shown);
        try (PreparedStatement statement = prepare(connection, LINEAGE, column);
                ResultSet result = statement.executeQuery()) {
            result.next();
            return Lineage.ofFacts(
                    result.getString(1), history == null ? result.getString(2) : history, result.getString(3));
        }
    }

    static PreparedStatement prepare(Connection connection, String sql, @Nullable Base column) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        // Without a type, it is read as a name or as an OID.
        statement.setObject(1, column == null ? null : column.table(), Types.OTHER);
        statement.setString(2, column == null ? null : column.column());
        return statement;
    }
}
