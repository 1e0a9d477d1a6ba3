package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a login sees the open transactions of other sessions.
 *
 * @param azureTier the service objective in Azure SQL Database, whose grants stop at the database. Null elsewhere
 * @param user the login's name in the database
 */
record Sight(
        boolean isReadOnly,
        @Nullable String azureTier,
        String login,
        String user,
        boolean seesServer,
        boolean seesDatabase) {
    // Engine edition 5 is Azure SQL Database.
    private static final String QUERY = """
            SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(20)),
                CASE WHEN CAST(SERVERPROPERTY('EngineEdition') AS int) = 5
                    THEN COALESCE(CAST(DATABASEPROPERTYEX(DB_NAME(), 'ServiceObjective') AS nvarchar(128)), '') END,
                SUSER_SNAME(), USER_NAME(),
                CASE WHEN HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1
                    OR HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER PERFORMANCE STATE') = 1
                    OR IS_SRVROLEMEMBER('##MS_ServerStateReader##') = 1 THEN 1 ELSE 0 END,
                HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'VIEW DATABASE STATE')""";

    /** Here only the administrator and the server's role may read the views of sessions. */
    private static final Set<String> SHARED_TIERS = Set.of("Basic", "S0", "S1", "ElasticPool");

    static Sight read(Connection connection) throws SQLException {
        return new CatalogQuery(connection)
                .list(
                        QUERY,
                        row -> new Sight(
                                "READ_ONLY".equals(row.getString(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getInt(5) == 1,
                                row.getInt(6) == 1))
                .get(0);
    }

    /** @throws InvalidSource if the mode could miss rows */
    void require(Mode mode, Dialect dialect) {
        if (isReadOnly) {
            throw new InvalidSource(
                    Mode.SETTING,
                    "a read-only replica cannot see the primary's open transactions; connect to the primary, or use mode full");
        }
        boolean databaseWillDo = azureTier != null && !SHARED_TIERS.contains(azureTier);
        if (mode == Mode.ROWVERSION || seesServer || (databaseWillDo && seesDatabase)) {
            return;
        }
        String remedy = databaseWillDo
                ? ": GRANT VIEW DATABASE STATE TO " + dialect.quote(user)
                : (azureTier == null
                                ? " in master: GRANT VIEW SERVER STATE TO "
                                : " in master: ALTER SERVER ROLE [##MS_ServerStateReader##] ADD MEMBER ")
                        + dialect.quote(login);
        throw new InvalidSource(
                Mode.SETTING,
                "the login cannot see open transactions, so it could miss their rows; use mode rowversion, or run"
                        + remedy);
    }
}
