package dev.xshred.cli.load;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.postgres.TestPostgres;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresSwitchingTest extends SwitchingSuite {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    TestDatabase database() {
        return database;
    }

    @Override
    List<String> types() {
        return List.of("timestamp(3)", "boolean");
    }
}
