package dev.xshred.pipeline.verify;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.sqlserver.TestSqlServer;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlServerVerifierTest extends VerifierSuite {
    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    protected TestDatabase database() {
        return database;
    }
}
