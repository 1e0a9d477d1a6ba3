package dev.xshred.cli.load;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.sqlserver.TestSqlServer;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlServerSwitchingTest extends SwitchingSuite {
    @RegisterExtension
    final TestSqlServer database = new TestSqlServer();

    @Override
    TestDatabase database() {
        return database;
    }

    @Override
    List<String> types() {
        return List.of("datetime", "bit");
    }
}
