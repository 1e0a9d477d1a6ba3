package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Page;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.source.Trail;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Polls by time, which has no counter to give a restore away, while a server of its own is restarted and restored. */
class PostgresRestoreTest {
    private static final SourceSpec SPEC = SourceSpec.table("docs", List.of("id"), "doc")
            .with(new SourceSpec.Versioning(Mode.TIMESTAMP, "version", null, Duration.ZERO, true));

    @TempDir
    Path folder;

    private EmbeddedPostgres server;
    private Position position = Position.START;
    private Trail trail = Trail.NONE;

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsAllAgainOnlyIfTheServerMayHaveLostSomething(boolean tellsTimeline) throws Exception {
        Path live = folder.resolve("live");
        start(live);
        execute("CREATE TABLE docs (id int PRIMARY KEY, doc text, version timestamptz DEFAULT now())");
        execute("INSERT INTO docs VALUES (1, 'a'), (2, 'a')");
        execute("CREATE ROLE reader LOGIN IN ROLE pg_read_all_stats; GRANT SELECT ON docs TO reader");
        if (!tellsTimeline) {
            execute("REVOKE ALL ON FUNCTION pg_control_system() FROM PUBLIC");
        }
        assertThat(read()).containsExactly("1", "2");
        stop();
        Path backup = copy(live, "backup");

        start(live);
        execute("UPDATE docs SET doc = 'b', version = DEFAULT WHERE id = 2");
        assertThat(read())
                .as("after a restart, which may look like a failover")
                .isEqualTo(tellsTimeline ? Set.of("2") : Set.of("1", "2"));
        stop();

        promote(live);
        assertThat(read()).as("after a failover that lost nothing").isEmpty();
        stop();
        Path standby = copy(live, "standby");
        start(live);
        execute("INSERT INTO docs VALUES (3, 'a')");
        assertThat(read()).containsExactly("3");
        stop();

        promote(standby);
        execute("INSERT INTO docs VALUES (3, 'another')");
        assertThat(read()).as("after a failover that lost commits").containsExactly("1", "2", "3");
        stop();

        start(backup);
        assertThat(read()).as("after a restore").containsExactly("1", "2");
        stop();
        Path snapshot = copy(backup, "snapshot");
        start(backup);
        execute("INSERT INTO docs VALUES (4, 'a')");
        assertThat(read()).containsExactly("4");
        stop();

        start(snapshot);
        assertThat(read()).as("on an older copy of the same disk").containsExactly("1", "2");
    }

    private void start(Path data) throws IOException {
        server = TestPostgres.server()
                .setDataDirectory(data)
                .setCleanDataDirectory(false)
                .setServerConfig("restore_command", "false")
                .start();
    }

    /** A server that ends a recovery from the archive starts a new timeline, as a promoted standby does. */
    private void promote(Path data) throws IOException {
        Files.createFile(data.resolve("recovery.signal"));
        start(data);
        await().until(() -> execute("SELECT 1 WHERE NOT pg_is_in_recovery()"));
    }

    private Path copy(Path data, String name) throws IOException {
        Path copy = folder.resolve(name);
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(data.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        return copy;
    }

    private ConnectionSettings settings() {
        return new ConnectionSettings(
                "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres", "postgres", null);
    }

    /** Whether the statement found a row. */
    private boolean execute(String sql) throws SQLException {
        try (Connection connection = settings().open();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return false;
            }
            try (ResultSet result = statement.getResultSet()) {
                return result.next();
            }
        }
    }

    /** The keys that one run gives to a poller which resumes where the last one ended. */
    private Set<String> read() throws SQLException {
        Set<String> keys = new LinkedHashSet<>();
        try (Poller poller =
                Poller.open(new ConnectionSettings(settings().url(), "reader", null), SPEC, position, trail)) {
            await().pollInSameThread().pollInterval(Duration.ofMillis(2)).until(() -> {
                Page page = poller.poll();
                page.rows().forEach(row -> keys.add(row.key()));
                return page.endsRun();
            });
            position = poller.position();
            trail = poller.trail();
        }
        return keys;
    }
}
