package dev.xshred.cli.operate;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.postgres.TestPostgres;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresInspectionTest extends InspectionSuite {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    TestDatabase database() {
        return database;
    }
}
