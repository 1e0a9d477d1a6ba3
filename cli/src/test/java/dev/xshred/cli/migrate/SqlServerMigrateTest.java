package dev.xshred.cli.migrate;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.sqlserver.TestSqlServer;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlServerMigrateTest extends MigrateSuite {
    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    TestDatabase database() {
        return database;
    }

    @Override
    ConnectionSettings newLogin() {
        return database.newLogin();
    }
}
