package dev.xshred.pipeline.verify;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.postgres.TestPostgres;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresVerifierTest extends VerifierSuite {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    protected TestDatabase database() {
        return database;
    }
}
