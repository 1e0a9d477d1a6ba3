package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.PollerSuite;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PostgresPollerTest extends PollerSuite {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    protected TestDatabase database() {
        return database;
    }

    @Override
    protected String text() {
        return "text";
    }

    @Override
    protected List<String> textTypes() {
        return List.of("text", "varchar", "xml");
    }

    @Override
    protected List<String> binaryTypes() {
        return List.of("bytea");
    }

    @Override
    protected Map<String, List<String>> keyTypes() {
        String uuid = "'%s0000000-0000-0000-0000-00000000000A'";
        return Map.of(
                "bigint", List.of("-1", "9007199254740993", "9007199254740994", "-1"),
                "numeric(30,2)", List.of("1.50", "1.51", "10", "1.5"),
                "char(3)", List.of("'a'", "'a''b'", "'é'", "a  "),
                "uuid",
                        List.of(
                                uuid.replace("%s", "0"),
                                uuid.replace("%s", "7"),
                                uuid.replace("%s", "f"),
                                "00000000-0000-0000-0000-00000000000a"),
                "bytea", List.of("'\\x00'", "'\\x7f'", "'\\xff'", "AA=="),
                "date", List.of("'1500-01-01'", "'2024-03-05'", "'2024-03-06'", "1500-01-01"),
                "timestamp",
                        List.of(
                                "'2024-03-31 02:30'",
                                "'2024-03-31 02:30:00.000001'",
                                "'2025-01-01'",
                                "2024-03-31T02:30:00"),
                "timestamptz",
                        List.of(
                                "'2024-03-05 10:00+02'",
                                "'2024-03-05 09:00Z'",
                                "'2025-01-01Z'",
                                "2024-03-05T08:00:00Z"));
    }

    @Override
    protected List<Mode> versionModes() {
        return List.of(Mode.INCREMENTING, Mode.TIMESTAMP);
    }

    @Override
    protected String versionColumn(Mode mode) {
        return mode == Mode.TIMESTAMP ? "timestamptz DEFAULT now()" : "bigserial";
    }

    @Override
    protected String update(Mode mode, int id, String xml) {
        return "UPDATE docs SET doc = '" + xml + "', version = DEFAULT WHERE id = " + id;
    }

    @Override
    protected void endPollersConnection() {
        database.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                + " WHERE pid <> pg_backend_pid() AND query LIKE '%" + database.schema() + "\".\"docs%'");
    }

    @ParameterizedTest
    @EnumSource(names = {"INCREMENTING", "TIMESTAMP"})
    void waitsForATransactionThatHasNotWrittenYet(Mode mode) throws SQLException {
        Poller poller = open(createVersioned(mode), Position.START);
        Connection slow = transaction();
        execute(slow, mode == Mode.TIMESTAMP ? "SELECT 1" : "SELECT nextval('docs_version_seq')");
        insert(database.connection(), 2);

        assertWaits(poller);
        execute(slow, "INSERT INTO docs VALUES (1, 'x', " + (mode == Mode.TIMESTAMP ? "now()" : "lastval()") + ")");
        slow.commit();

        assertThat(keys(collect(poller, 2))).containsExactly("1", "2");
    }

    @ParameterizedTest
    @EnumSource(names = {"INCREMENTING", "TIMESTAMP"})
    void keepsWaitingWhenATransactionIsPrepared(Mode mode) throws SQLException {
        SourceSpec spec = createVersioned(mode);
        Poller poller = open(spec, Position.START);
        Connection slow = transaction();
        insert(slow, 1);
        insert(database.connection(), 2);
        assertWaits(poller);

        execute(slow, "PREPARE TRANSACTION 'late'");
        try {
            assertWaits(poller);
            assertThat(open(spec, Position.START).poll().waitingFor()).contains("'late'");
        } finally {
            database.execute("COMMIT PREPARED 'late'");
        }

        assertThat(keys(collect(poller, 2))).containsExactly("1", "2");
    }

    @Test
    void readsTimesBeforeTheOldestTransactionWithoutWaiting() throws SQLException {
        SourceSpec spec = createVersioned(Mode.TIMESTAMP);
        insert(database.connection(), 1);
        insert(transaction(), 2);
        insert(database.connection(), 3);
        Poller poller = open(spec, Position.START);

        assertThat(keys(poller.poll().rows())).containsExactly("1");
        assertWaits(poller);
    }

    @Test
    void aTimeRoundedToTheSecondIsNotMarkedUntilThatSecondIsOver() throws SQLException {
        database.execute(
                "CREATE TABLE docs (id int PRIMARY KEY, doc text, version timestamp(0) DEFAULT timezone('utc', now()))");
        assertRefused(docs().with(SourceSpec.Versioning.of(Mode.TIMESTAMP, "version")), "version.zone", "no time zone");
        Poller poller = open(versioned(Mode.TIMESTAMP), Position.START);
        int read = 0;
        int written = 0;

        // Each row has a lower key than the one before, and most have the same time.
        while (database.query("SELECT DISTINCT version FROM docs").size() < 2) {
            insert(database.connection(), - ++written);
            read += run(poller).size();
        }

        assertThat(read + collect(poller, written - read).size()).isEqualTo(written);
    }

    @Test
    void aRowWithoutAVersionIsNotPassedOver() throws SQLException {
        Poller poller = open(createVersioned(Mode.TIMESTAMP), Position.START);
        database.execute("INSERT INTO docs VALUES (1, 'x', NULL)");

        assertThatThrownBy(poller::poll).hasMessageContaining("no value in the column version");
    }

    @Test
    void refusesSequencesThatRunBackwards() {
        SourceSpec spec = createVersioned(Mode.INCREMENTING);

        database.execute("ALTER SEQUENCE docs_version_seq CACHE 20");
        assertRefused(spec, "version.column", "ALTER SEQUENCE docs_version_seq CACHE 1");
        database.execute("ALTER SEQUENCE docs_version_seq CACHE 1 CYCLE");
        assertRefused(spec, "version.column", "cycles");
        database.execute("CREATE TABLE other (id int GENERATED ALWAYS AS IDENTITY (CACHE 5), doc text)");
        assertRefused(
                SourceSpec.query("SELECT * FROM other", List.of("id"), "doc")
                        .with(SourceSpec.Versioning.of(Mode.INCREMENTING, "id")),
                "version.column",
                "CACHE 1");
    }

    @Test
    void namesTheGrantThatALoginLacks() throws SQLException {
        SourceSpec spec = createVersioned(Mode.INCREMENTING);
        String reader = database.schema() + "_reader";
        database.execute(
                "CREATE ROLE " + reader + " LOGIN",
                "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + reader,
                "GRANT SELECT ON docs TO " + reader);
        Connection slow = transaction();
        insert(slow, 1);
        insert(database.connection(), 2);

        assertThatThrownBy(() -> Poller.open(database.settingsFor(reader), spec, Position.START))
                .hasMessageContainingAll(
                        "GRANT pg_read_all_stats TO " + reader, "GRANT SELECT ON SEQUENCE docs_version_seq");

        database.execute("GRANT pg_read_all_stats TO " + reader, "GRANT SELECT ON docs_version_seq TO " + reader);
        try (Poller poller = Poller.open(database.settingsFor(reader), spec, Position.START)) {
            assertWaits(poller);
            database.execute("REVOKE pg_read_all_stats FROM " + reader);
            assertThatThrownBy(poller::poll).hasMessageContaining("GRANT pg_read_all_stats");
        }
    }
}
