package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Mark;
import dev.xshred.database.source.Page;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.source.Trail;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each read is that of a new poller, which has only what a task would have stored with its last record. */
class PostgresReseedTest {
    private static final String THREE_ROWS = "INSERT INTO docs (id, doc) VALUES (1, 'x'), (2, 'x'), (3, 'x')";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private SourceSpec spec = incrementing("docs");
    private String login = "postgres";
    private Position position = Position.START;
    private Trail trail = Trail.NONE;

    private static SourceSpec incrementing(String table) {
        return SourceSpec.table(table, List.of("id"), "doc")
                .with(SourceSpec.Versioning.of(Mode.INCREMENTING, "version"));
    }

    private void createAndRead(String version) throws SQLException {
        database.execute("CREATE TABLE docs (id int PRIMARY KEY, doc text, version " + version + ")", THREE_ROWS);
        assertThat(read()).containsExactly("1", "2", "3");
    }

    private Set<String> read() throws SQLException {
        try (Poller poller = Poller.open(database.settingsFor(login), spec, position, trail)) {
            return read(poller);
        }
    }

    private Set<String> read(Poller poller) {
        Set<String> keys = new LinkedHashSet<>();
        await().pollInSameThread().pollInterval(Duration.ofMillis(2)).until(() -> {
            Page page = poller.poll();
            for (SourceRow row : page.rows()) {
                keys.add(row.key());
                position = row.position();
                trail = poller.trail();
            }
            return page.endsRun();
        });
        return keys;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bigserial",
                "int GENERATED ALWAYS AS IDENTITY",
                "numeric(20) DEFAULT nextval('docs_version_seq')"
            })
    void readsAllAgainWhenTheCounterGoesBackButNotWhenTheNewestRowsGo(String column) throws SQLException {
        if (column.contains("nextval")) {
            database.execute("CREATE SEQUENCE docs_version_seq");
        }
        createAndRead(column);

        database.execute("DELETE FROM docs WHERE id > 1");
        assertThat(read()).isEmpty();

        database.execute("SELECT setval('docs_version_seq', 1)", "INSERT INTO docs VALUES (4, 'x')");
        assertThat(read()).containsExactly("1", "4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VACUUM FULL docs",
                "UPDATE docs SET doc = 'no new version' WHERE id > 1",
                "DELETE FROM docs WHERE id > 1; UPDATE docs SET doc = 'no new version'",
                "ALTER TABLE docs ADD note text",
                "SELECT setval('docs_version_seq', 100)"
            })
    void goesOnAfter(String upkeep) throws SQLException {
        createAndRead("bigserial");

        database.execute(upkeep, "INSERT INTO docs VALUES (4, 'x')");

        assertThat(read()).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE docs RESTART IDENTITY",
                "DROP TABLE docs; CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigserial)"
            })
    void noticesARefillThatHasPassedThePositionAgain(String emptying) throws SQLException {
        createAndRead("bigserial");

        database.execute(emptying, THREE_ROWS, "INSERT INTO docs VALUES (4, 'x')");

        assertThat(read()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void noticesAReseedThatHasPassedThePositionAgain() throws SQLException {
        createAndRead("bigserial");

        database.execute(
                "SELECT setval('docs_version_seq', 1)", "INSERT INTO docs VALUES (-1, 'x'), (-2, 'x'), (-3, 'x')");

        assertThat(read()).contains("-1", "-2", "-3");
    }

    @Test
    void aRewriteIsNoBreakIfTheLastRowHasMerelyChanged() throws SQLException {
        createAndRead("bigserial");

        database.execute("VACUUM FULL docs", "UPDATE docs SET version = DEFAULT WHERE id = 3");

        assertThat(read()).containsExactly("3");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void aRunningPollerNoticesARefillBetweenTwoRunsWhetherOrNotItsKeysAreNew(int shift) throws SQLException {
        createAndRead("bigserial");

        try (Poller poller = Poller.open(database.settings(), spec, position, trail)) {
            assertThat(read(poller)).isEmpty();
            database.execute(refill(shift + 1, shift + 4));
            assertThat(read(poller)).hasSize(4);
        }
    }

    @Test
    void eachOfSeveralTasksNoticesARefill() throws SQLException {
        database.execute("CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigserial)");
        int read = 0;
        for (int share = 0; share < 4; share++) {
            spec = incrementing("docs").with(new SourceSpec.Selection(null, null, Long.MAX_VALUE, share, 4));
            position = Position.START;
            trail = Trail.NONE;
            database.execute(refill(1, 100));
            assertThat(read()).isNotEmpty();
            database.execute(refill(1001, 1110));
            read += read().size();
        }

        assertThat(read).isEqualTo(110);
    }

    private static String refill(int firstKey, int lastKey) {
        return "DELETE FROM docs; SELECT setval('docs_version_seq', 1, false);"
                + " INSERT INTO docs (id, doc) SELECT n, 'new' FROM generate_series(" + firstKey + ", " + lastKey
                + ") n";
    }

    @Test
    void aComputedVersionMayFall() throws SQLException {
        createAndRead("bigserial");
        database.execute(
                "CREATE TABLE note (id int, version bigint DEFAULT nextval('docs_version_seq'))",
                "INSERT INTO docs SELECT n, 'x' FROM generate_series(4, 9) n",
                "INSERT INTO note VALUES (2)");
        spec = SourceSpec.query(
                        "SELECT id, doc, GREATEST(d.version, n.version) AS version FROM docs d LEFT JOIN note n USING (id)",
                        List.of("id"),
                        "doc")
                .with(spec.versioning());
        assertThat(read()).contains("2");

        database.execute("DELETE FROM note", "INSERT INTO docs VALUES (10, 'x')");

        assertThat(read()).containsExactly("10");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(SELECT region FROM branch LIMIT 1)",
                "(SELECT id FROM branch LIMIT 1)",
                "string_agg(d.doc, '}')"
            })
    void aViewsOtherColumnsDoNotPassForItsVersion(String other) {
        database.execute(
                "CREATE TABLE branch (id serial, region text)",
                "CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigserial)",
                "ALTER SEQUENCE docs_version_seq CACHE 20",
                "CREATE VIEW shown AS SELECT version, id, doc, " + other + " AS \"a {b\" FROM docs d GROUP BY id");
        spec = incrementing("shown");

        assertThatThrownBy(this::read).hasMessageContaining("ALTER SEQUENCE docs_version_seq CACHE 1");
    }

    @Test
    void aViewThatIsPointedAtAnotherTableIsReadAgain() throws SQLException {
        createAndRead("bigserial");
        database.execute(
                "CREATE VIEW shown AS SELECT * FROM docs",
                "CREATE TABLE green (id int PRIMARY KEY, doc text, version bigserial)",
                "INSERT INTO green VALUES (7, 'x')");

        try (Poller poller = Poller.open(database.settings(), incrementing("shown"), position, trail)) {
            assertThat(read(poller)).isEmpty();
            database.execute("CREATE OR REPLACE VIEW shown AS SELECT * FROM green");
            assertThat(read(poller)).containsExactly("7");
        }
    }

    @Test
    void refusesAMaterializedView() throws SQLException {
        createAndRead("bigserial");
        database.execute("CREATE MATERIALIZED VIEW copied AS SELECT * FROM docs");
        spec = incrementing("copied");

        assertThatThrownBy(this::read).hasMessageContaining("materialized view");
    }

    @Test
    void aCounterBehindTheColumnStopsThePollerAtTheStart() throws SQLException {
        createAndRead("bigserial");
        database.execute("SELECT setval('docs_version_seq', 1)", "INSERT INTO docs VALUES (4, 'x')");

        assertThatThrownBy(this::read).hasMessageContainingAll("holds 3", "stands at 2", "move it past 3");
        database.execute("SELECT setval('docs_version_seq', 3)");

        assertThat(read()).containsExactly("1", "2", "4", "3");
    }

    @Test
    void aCounterThatCannotBeWatchedShowsAReseedByTheVersionsThatItIssuesAgain() throws SQLException {
        database.execute("CREATE SEQUENCE s");
        createAndRead("bigint DEFAULT nextval('s') + 1000");

        database.execute("SELECT setval('s', 1)", "INSERT INTO docs VALUES (4, 'x')");

        assertThat(read()).contains("4");
    }

    @Test
    void findsTheSequenceThatOnlyATriggerNamesAndLooksThroughViews() throws SQLException {
        database.execute(
                "CREATE SEQUENCE versions CACHE 5",
                "CREATE TABLE docs (id int PRIMARY KEY, doc text, stamp bigint)",
                "CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql"
                        + " AS $$ BEGIN NEW.stamp := nextval('versions'); RETURN NEW; END $$",
                "CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON docs FOR EACH ROW EXECUTE FUNCTION stamp()",
                "CREATE VIEW near AS SELECT doc, id, stamp AS \"a stamp\" FROM (SELECT * FROM docs) d",
                "CREATE VIEW far AS SELECT \"a stamp\" AS version, id, doc FROM near");
        spec = incrementing("far");
        assertThatThrownBy(this::read).hasMessageContaining("ALTER SEQUENCE versions CACHE 1");

        database.execute("ALTER SEQUENCE versions CACHE 1", THREE_ROWS);
        assertThat(read()).containsExactly("1", "2", "3");
        database.execute("DELETE FROM docs", "SELECT setval('versions', 1)", "INSERT INTO docs VALUES (4, 'x')");

        assertThat(read()).containsExactly("4");
    }

    @Test
    void refusesAColumnThatTheDatabaseDoesNotFillBehindAView() {
        database.execute(
                "CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigint)",
                "CREATE VIEW shown AS SELECT * FROM docs");
        spec = incrementing("shown");

        assertThatThrownBy(this::read).hasMessageContaining("not filled by the database");
    }

    @Test
    void namesTheGrantsThatWatchingTheCounterTakes() throws SQLException {
        String closed = database.schema() + "_closed";
        login = database.schema() + "_reader";
        database.execute(
                "CREATE SCHEMA " + closed,
                "CREATE TABLE " + closed + ".docs (id int PRIMARY KEY, doc text, version bigserial)",
                "CREATE VIEW docs AS SELECT * FROM " + closed + ".docs",
                THREE_ROWS,
                "CREATE ROLE " + login + " LOGIN IN ROLE pg_read_all_stats",
                "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + login,
                "GRANT SELECT ON docs TO " + login);

        for (String right :
                List.of("USAGE ON SCHEMA " + closed, "SELECT ON SEQUENCE " + closed + ".docs_version_seq")) {
            String grant = "GRANT " + right + " TO " + login;
            assertThatThrownBy(this::read).hasMessageContaining(grant);
            database.execute(grant);
        }

        assertThat(read()).containsExactly("1", "2", "3");
    }

    @Test
    void aMarkHoldsOnlyForTheTableThatItWasTakenFrom() throws Exception {
        createAndRead("bigserial");
        Mark mark;
        try (Poller poller = Poller.open(database.settings(), spec, Position.START)) {
            mark = Mark.parse(String.valueOf(poller.awaitMark(transaction -> {})));
        }
        database.execute(
                "INSERT INTO docs VALUES (4, 'x')", "CREATE TABLE other (id int, doc text, version bigserial)");
        database.execute("INSERT INTO other SELECT id, doc FROM docs ORDER BY id");

        position = mark.position();
        trail = mark.trail();
        assertThat(read()).containsExactly("4");

        position = mark.position();
        trail = mark.trail();
        spec = incrementing("other");
        assertThat(read()).containsExactly("1", "2", "3", "4");
    }
}
