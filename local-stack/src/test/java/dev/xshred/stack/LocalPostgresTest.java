package dev.xshred.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class LocalPostgresTest {
    @Test
    void keepsCommittedRowsAcrossAKillAndLeavesNothingBehind() throws SQLException {
        Path folder;
        Server server;
        try (LocalPostgres postgres = LocalPostgres.start()) {
            server = postgres.server();
            folder = server.logFile().getParent();
            String database = postgres.createDatabase("Kept");
            try (Connection connection = DriverManager.getConnection(database);
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE t AS SELECT 7 AS n");
                server.pause();
                assertThat(connection.isValid(1)).isFalse();
                server.resume();
            }

            server.kill();
            assertThatThrownBy(() -> DriverManager.getConnection(database)).isInstanceOf(SQLException.class);
            assertThatThrownBy(server::requireAlive).hasMessageContaining("the local postgres has stopped");
            server.start();

            try (Connection connection = DriverManager.getConnection(database);
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT n, current_setting('listen_addresses') FROM t")) {
                assertThat(row.next()).isTrue();
                assertThat(row.getInt(1)).isEqualTo(7);
                assertThat(row.getString(2)).isEqualTo("127.0.0.1");
            }
        }
        assertThat(server.isAlive()).isFalse();
        assertThat(folder).doesNotExist();
    }
}
