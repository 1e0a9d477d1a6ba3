package dev.xshred.cli.operate;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.sqlserver.TestSqlServer;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlServerInspectionTest extends InspectionSuite {
    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    TestDatabase database() {
        return database;
    }
}
