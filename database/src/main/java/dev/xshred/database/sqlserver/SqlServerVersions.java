package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.SourceColumn.Base;
import dev.xshred.database.dialect.VersionIssuer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from the catalog what issues the versions of a source's column. */
final class SqlServerVersions {
    // In a new or truncated table there is no last_value, and IDENT_CURRENT is the next to be issued.
    private static final String COLUMN = """
            SELECT c.is_identity, c.default_object_id, QUOTENAME(USER_NAME()) AS grantee,
                   CASE WHEN c.generated_always_type <> 0
                          OR EXISTS (SELECT 1 FROM sys.triggers g WHERE g.parent_id = c.object_id)
                        THEN 1 ELSE 0 END AS filled,
                   CASE WHEN c.default_object_id <> 0 THEN OBJECT_DEFINITION(c.default_object_id) END AS fallback,
                   CASE WHEN c.is_identity = 1 THEN IDENT_INCR(?) END AS step,
                   CASE WHEN c.is_identity = 1
                        THEN IDENT_CURRENT(?) - CASE WHEN i.last_value IS NULL THEN 1 ELSE 0 END END AS last_issued
            FROM sys.columns c JOIN sys.tables t ON t.object_id = c.object_id
            LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
            WHERE c.object_id = OBJECT_ID(?) AND c.name = ?""";

    private static final String SEQUENCE = """
            SELECT CAST(current_value AS decimal(38,0)) AS last_issued,
                   CASE WHEN is_cycling = 1 OR CAST(increment AS decimal(38,0)) < 0 THEN 1 ELSE 0 END AS backwards
            FROM sys.sequences WHERE object_id = OBJECT_ID(?)""";

    // Each start of the server makes tempdb anew.
    private static final String LINEAGE = """
            SELECT OBJECT_ID(?), (SELECT create_date FROM sys.databases WHERE name = 'tempdb'),
                   OBJECT_ID('sys.database_recovery_status')""";

    // A restore, and a failover that may have lost commits, start a new fork. Azure SQL Database does not show it.
    private static final String FORK =
            "SELECT recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID()";

    private static final Pattern NEXT_VALUE =
            Pattern.compile("\\(NEXT VALUE FOR (\\[[^()]+])\\)", Pattern.CASE_INSENSITIVE);

    private SqlServerVersions() {}

    static VersionIssuer versions(Connection connection, Base column) throws SQLException {
        String table = column.table();
        CatalogQuery catalog = new CatalogQuery(connection);
        CatalogQuery.Mapper<VersionIssuer> base =
                row -> row.getBoolean("is_identity") ? ofIdentity(table, row) : ofDefault(catalog, row);
        return catalog.list(COLUMN, base, table, table, table, column.column()).stream()
                .findFirst()
                .orElse(VersionIssuer.UNKNOWN);
    }

    private static VersionIssuer ofIdentity(String table, ResultSet column) throws SQLException {
        if (column.getLong("step") < 0) {
            return VersionIssuer.unsafe("is an identity that descends");
        }
        String name = "the identity of " + table;
        String lastIssued = column.getString("last_issued");
        return lastIssued == null
                ? VersionIssuer.hidden(name, grant(table, column))
                : VersionIssuer.drawnFrom(name, lastIssued);
    }

    private static VersionIssuer ofDefault(CatalogQuery catalog, ResultSet column) throws SQLException {
        String definition = column.getString("fallback");
        if (definition == null && column.getInt("default_object_id") != 0) {
            return VersionIssuer.unsafe(
                    "has a default that the login cannot read; grant it VIEW DEFINITION on the table");
        }
        // A constant starts a counter that the application keeps for each row.
        if (definition == null || SqlServerCatalog.isConstant(definition)) {
            return column.getInt("filled") == 1
                    ? VersionIssuer.UNKNOWN
                    : VersionIssuer.unsafe("is not filled by the database; add a rowversion column, or give it an"
                            + " identity, a trigger, or a default from a sequence or the clock");
        }
        Matcher next = NEXT_VALUE.matcher(definition);
        return next.matches()
                ? ofSequence(catalog, next.group(1), grant(next.group(1), column))
                : VersionIssuer.UNKNOWN;
    }

    private static VersionIssuer ofSequence(CatalogQuery catalog, String sequence, String grant) throws SQLException {
        String name = "the sequence " + sequence;
        CatalogQuery.Mapper<VersionIssuer> base = row -> row.getInt("backwards") == 1
                ? VersionIssuer.unsafe("draws on " + name + ", which cycles or descends")
                : VersionIssuer.drawnFrom(name, row.getString("last_issued"));
        return catalog.list(SEQUENCE, base, sequence).stream().findFirst().orElse(VersionIssuer.hidden(name, grant));
    }

    private static String grant(String object, ResultSet column) throws SQLException {
        return "GRANT VIEW DEFINITION ON " + object + " TO " + column.getString("grantee");
    }

    static Lineage lineage(Connection connection, @Nullable Base column) throws SQLException {
        CatalogQuery catalog = new CatalogQuery(connection);
        CatalogQuery.Mapper<Lineage> lineage = row -> {
            String table = String.valueOf(row.getString(1));
            String boot = String.valueOf(row.getString(2));
            return Lineage.ofFacts(table, row.getString(3) == null ? "" : fork(catalog), boot);
        };
        return catalog.list(LINEAGE, lineage, column == null ? "" : column.table())
                .get(0);
    }

    private static String fork(CatalogQuery catalog) throws SQLException {
        return String.join("", catalog.list(FORK, row -> String.valueOf(row.getString(1))));
    }
}
