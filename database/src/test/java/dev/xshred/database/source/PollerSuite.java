package dev.xshred.database.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.source.SourceSpec.Bounds;
import dev.xshred.database.source.SourceSpec.Selection;
import dev.xshred.database.source.SourceSpec.Versioning;
import dev.xshred.engine.document.Xml;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the poller does on every database. A subclass gives the server, and the SQL that differs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class PollerSuite {
    private final List<AutoCloseable> opened = new ArrayList<>();

    protected abstract TestDatabase database();

    /** A type for text of any length and script. */
    protected abstract String text();

    protected abstract List<String> textTypes();

    protected abstract List<String> binaryTypes();

    /** Each type that a key may have, with three literals in ascending order and then the spelling of the first. */
    protected abstract Map<String, List<String>> keyTypes();

    protected abstract List<Mode> versionModes();

    /** The definition of a column that the database fills on insert. It skips the test on a server that cannot. */
    protected abstract String versionColumn(Mode mode);

    /** Sets the XML of a row of {@code docs}, and gives it a new version. */
    protected abstract String update(Mode mode, int id, String xml);

    /** Ends every connection that has read from {@code docs}, other than the test's own. */
    protected abstract void endPollersConnection();

    @AfterEach
    void closeWhatWasOpened() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        opened.clear();
    }

    @Test
    void readsEveryRowOnceInKeyOrder() throws SQLException {
        createDocuments(10);
        Poller poller = open(docs().with(pagesOf(3)), Position.START);

        List<SourceRow> rows = run(poller);

        assertThat(keys(rows)).isEqualTo(numbers(1, 10));
        assertThat(rows.get(6).document().xml()).isEqualTo(Xml.of("<d>7</d>"));
        assertThat(rows.get(9).position()).isEqualTo(Position.after(null));
        assertThat(keys(run(poller))).as("the next run").isEqualTo(numbers(1, 10));
    }

    @Test
    void aFullRunsRowThatArrivesAfterTheNextRunsIsOlder() throws SQLException {
        createDocuments(1);
        Poller poller = open(docs(), Position.START);
        SourceRow early = run(poller).get(0);
        until(() -> run(poller).get(0).readAt().isAfter(early.readAt()));
        SourceRow late = run(poller).get(0);

        assertThat(at(8, early).isOlderThan(at(7, late))).isTrue();
        assertThat(at(8, late).isOlderThan(at(7, early))).isFalse();
    }

    private static LedgerPosition at(long offset, SourceRow row) {
        return LedgerPosition.of(row.readAt(), new LedgerPosition.Place("docs", 0, 0, offset), row.version());
    }

    @Test
    void resumesAfterAnyRowOfACompositeKey() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE docs (region varchar(9) NOT NULL, id int NOT NULL, doc " + text() + ")",
                        "INSERT INTO docs VALUES ('b', 1, 'x'), ('a|', 2, 'x'), ('a|', 1, 'x'), ('b', 3, 'x')");
        SourceSpec spec =
                SourceSpec.table(table(), List.of("region", "id"), "doc").with(pagesOf(2));

        List<SourceRow> rows = run(open(spec, Position.START));

        assertThat(keys(rows)).containsExactly("1|a\\|", "2|a\\|", "1|b", "3|b");
        for (int i = 0; i < 3; i++) {
            assertThat(keys(run(open(spec, rows.get(i).position())))).isEqualTo(keys(rows.subList(i + 1, 4)));
        }
    }

    @Test
    void pagesByEveryTypeOfKey() throws SQLException {
        for (Map.Entry<String, List<String>> type : keyTypes().entrySet()) {
            List<String> literals = type.getValue();
            database().execute("CREATE TABLE docs (id " + type.getKey() + " NOT NULL, doc " + text() + ")");
            for (int i : new int[] {2, 0, 1}) {
                database().execute("INSERT INTO docs VALUES (" + literals.get(i) + ", '" + i + "')");
            }
            try (Poller poller = open(docs().with(pagesOf(1)), Position.START)) {
                List<SourceRow> rows = run(poller);
                assertThat(texts(rows)).as(type.getKey()).containsExactly("0", "1", "2");
                assertThat(rows.get(0).key()).as(type.getKey()).isEqualTo(literals.get(3));
            }
            database().execute("DROP TABLE docs");
        }
    }

    @Test
    void findsRowsByKeyAndPassesOverKeysThatCannotBe() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE docs (z int, a varchar(9), doc " + text() + ", PRIMARY KEY (z, a))",
                        "INSERT INTO docs VALUES (1, 'x|y', 'one'), (2, 'x', 'two'), (3, 'x', 'three'), (4, 'x', 'four')");
        Poller poller = open(SourceSpec.table("docs", List.of("z", "a"), "doc").with(pagesOf(1)), Position.START);
        List<SourceRow> found = new ArrayList<>();

        poller.find(List.of("x\\|y|1", "x|2", "x|9", "x|no number", "a.xml", "x|4"), found::addAll);

        assertThat(texts(found)).containsExactlyInAnyOrder("one", "two", "four");
    }

    @Test
    void readsEveryKindOfTextColumn() throws SQLException {
        for (String type : textTypes()) {
            database()
                    .execute(
                            "CREATE TABLE docs (id int PRIMARY KEY, doc " + type + ")",
                            "INSERT INTO docs VALUES (1, '<d>" + "é".repeat(9000) + "</d>'), (2, NULL)");
            try (Poller poller = open(docs(), Position.START)) {
                assertThat(texts(run(poller))).as(type).containsExactly("<d>" + "é".repeat(9000) + "</d>", null);
            }
            database().execute("DROP TABLE docs");
        }
    }

    @Test
    void readsBinaryColumnsAsBytes() throws SQLException {
        byte[] utf16 = "<d>é€</d>".getBytes(StandardCharsets.UTF_16);
        for (String type : binaryTypes()) {
            database().execute("CREATE TABLE docs (id int PRIMARY KEY, doc " + type + ")");
            try (PreparedStatement insert =
                    database().connection().prepareStatement("INSERT INTO docs VALUES (1, ?)")) {
                insert.setBytes(1, utf16);
                insert.execute();
            }
            try (Poller poller = open(docs(), Position.START)) {
                assertThat(poller.readsBytes()).isTrue();
                assertThat(((Xml.Bytes) run(poller).get(0).document().xml()).bytes())
                        .isEqualTo(utf16);
            }
            database().execute("DROP TABLE docs");
        }
    }

    @Test
    void aPageEndsAtItsBoundInBytesAndALargerDocumentIsRefused() throws SQLException {
        createDocuments(6);
        database()
                .execute(
                        "UPDATE docs SET doc = '" + "x".repeat(1000) + "'",
                        "UPDATE docs SET doc = '" + "x".repeat(3000) + "' WHERE id = 5");
        Poller poller = open(docs().with(new Bounds(100, 900, 1000, Duration.ofMinutes(1))), Position.START);

        assertThat(keys(poller.poll().rows())).containsExactly("1");
        List<SourceRow> rest = run(poller);

        assertThat(keys(rest)).isEqualTo(numbers(2, 6));
        assertThat(rest)
                .filteredOn(row -> row.refusal() != null)
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.key()).isEqualTo("5");
                    assertThat(row.refusal().code()).isEqualTo("limit");
                    assertThat(row.document().xml()).isNull();
                });
    }

    @Test
    void rowsThatShareAKeyAreRefusedWhereverAPageEnds() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE docs (id int NOT NULL, doc " + text() + ")",
                        "INSERT INTO docs VALUES (1, 'a'), (2, 'b'), (2, 'c'), (2, 'd'), (3, 'e'), (4, 'f'), (4, 'g')");
        for (int rows = 1; rows <= 7; rows++) {
            List<SourceRow> read = run(open(docs().with(pagesOf(rows)), Position.START));

            assertThat(keys(read)).isEqualTo(numbers(1, 4));
            assertThat(texts(read)).containsExactly("a", null, "e", null);
            assertThat(read.get(1).refusal().code()).isEqualTo("duplicate_source_key");
        }
    }

    @Test
    void aQuerysOtherColumnsReachTheContract() throws SQLException {
        createDocuments(2);
        database()
                .execute(
                        "CREATE TABLE owners (id int, code varchar(9), amount decimal(30,2), since date)",
                        "INSERT INTO owners VALUES (1, '007', 12345678901234567890.10, '2024-03-05')");
        String query = "SELECT d.id, d.doc, o.code, o.amount, o.since FROM " + table() + " d LEFT JOIN "
                + database().schema() + ".owners o ON o.id = d.id -- all of them\n;";

        List<SourceRow> rows = run(open(SourceSpec.query(query, List.of("ID"), "Doc"), Position.START));

        assertThat(rows.get(0).document().source())
                .containsOnly(
                        entry("id", "1"),
                        entry("code", "007"),
                        entry("amount", "12345678901234567890.10"),
                        entry("since", "2024-03-05"));
        assertThat(rows.get(1).document().source()).containsEntry("code", null);
    }

    @Test
    void aTablesOtherColumnsStayBehindUnlessNamed() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE \"My Docs\" (id int PRIMARY KEY, \"The; Doc\" " + text() + ", pin int)",
                        "INSERT INTO \"My Docs\" VALUES (1, 'x', 1234)");
        SourceSpec spec = SourceSpec.table(database().schema() + ".My Docs", List.of("id"), "\"The; Doc\"");

        assertThat(run(open(spec, Position.START)).get(0).document().source()).containsOnlyKeys("id");
        assertThat(run(open(spec.withSourceColumns(List.of("PIN")), Position.START))
                        .get(0)
                        .document()
                        .source())
                .containsOnly(entry("PIN", "1234"));
    }

    @Test
    void aKeyRangeAndALimitNarrowTheRun() throws SQLException {
        createDocuments(12);

        assertThat(keys(run(open(docs().with(new Selection("9", "11", 99, 0, 1)), Position.START))))
                .isEqualTo(numbers(9, 11));
        assertThat(keys(run(open(docs().with(new Selection("2", null, 5, 0, 1)).with(pagesOf(3)), Position.START))))
                .isEqualTo(numbers(2, 6));
    }

    @Test
    void sharesHoldEveryRowOnce() throws SQLException {
        createDocuments(60);
        List<String> all = new ArrayList<>();
        for (int share = 0; share < 3; share++) {
            SourceSpec spec =
                    docs().with(new Selection(null, null, 99, share, 3)).with(pagesOf(7));
            List<String> keys = keys(run(open(spec, Position.START)));
            assertThat(keys).hasSizeBetween(8, 35);
            all.addAll(keys);
        }
        assertThat(all).containsExactlyInAnyOrderElementsOf(numbers(1, 60));
    }

    @Test
    void goesOnWhereItWasAfterALostConnection() throws SQLException {
        createDocuments(4);
        Poller poller = open(docs().with(pagesOf(2)), Position.START);
        poller.poll();

        endPollersConnection();

        assertThatThrownBy(poller::poll).isInstanceOf(SQLException.class);
        assertThat(keys(run(poller))).isEqualTo(numbers(3, 4));
    }

    @Test
    void namesTheSettingAtFault() {
        createDocuments(1);
        List<String> id = List.of("id");

        assertRefused(SourceSpec.table("absent", id, "doc"), "table", "Check its name");
        assertRefused(SourceSpec.table(table() + "; DROP TABLE docs", id, "doc"), "table", "cannot be read");
        assertRefused(SourceSpec.query("DELETE FROM " + table(), id, "doc"), "query", "one SELECT");
        assertRefused(SourceSpec.table(table(), List.of("nr"), "doc"), "key.column", "its columns are id, doc");
        assertRefused(SourceSpec.table(table(), id, "id"), "xml.column", "text, xml or binary");
        assertRefused(docs().withSourceColumns(List.of("nr")), "source.columns", "no column nr");
        assertRefused(docs().with(new Selection(null, "ten", 1, 0, 1)), "key.to", "no value of the column id");
        assertRefused(docs().with(Versioning.of(Mode.TIMESTAMP, null)), "version.column", "needs version.column");
        assertRefused(docs().with(Versioning.of(Mode.TIMESTAMP, "id")), "version.column", "use mode incrementing");
        assertThat(database().query("SELECT id FROM docs")).containsExactly("1");
    }

    @Test
    void aRowWithoutAKeyIsNotPassedOver() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE docs (id int NULL, doc " + text() + ")",
                        "INSERT INTO docs VALUES (1, 'a'), (2, 'b'), (NULL, 'c')");

        assertThatThrownBy(open(docs().with(pagesOf(1)), Position.START)::poll)
                .isInstanceOf(InvalidSource.class)
                .hasMessageContaining("no value in the column id");
    }

    @Test
    void refusesAVersionThatTheDatabaseDoesNotFill() throws SQLException {
        versionColumn(Mode.INCREMENTING);
        createDocuments(2);

        assertRefused(docs().with(Versioning.of(Mode.INCREMENTING, null)), "version.column", "the key column itself");
        assertRefused(
                docs().with(Versioning.of(Mode.INCREMENTING, "id")), "version.column", "not filled by the database");

        Poller trusting =
                open(docs().with(new Versioning(Mode.INCREMENTING, "id", null, Duration.ZERO, false)), Position.START);
        List<SourceRow> rows = run(trusting);
        assertThat(keys(rows)).containsExactly("1", "2");
        assertThat(rows.get(0).version().scheme()).as("a key is no version").isEqualTo("reading");
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void followsInsertsAndUpdates(Mode mode) throws SQLException {
        Poller poller = open(createVersioned(mode), Position.START);
        assertThat(run(poller)).isEmpty();

        insert(database().connection(), 2, 1);
        List<SourceRow> inserted = collect(poller, 2);
        database().execute(update(mode, 2, "changed"));
        List<SourceRow> updated = collect(poller, 1);

        assertThat(keys(inserted)).containsExactlyInAnyOrder("1", "2");
        assertThat(texts(updated)).containsExactly("changed");
        assertThat(inserted)
                .allMatch(row -> row.version()
                                .position()
                                .compareTo(updated.get(0).version().position())
                        < 0);
        assertThat(run(poller)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void resumesAfterAnyRowOfOneStatement(Mode mode) throws SQLException {
        SourceSpec spec = createVersioned(mode).with(pagesOf(2));
        insert(database().connection(), 1, 2, 3, 4, 5);

        List<SourceRow> rows = collect(open(spec, Position.START), 5);

        assertThat(keys(rows)).isEqualTo(numbers(1, 5));
        for (int i = 0; i < 5; i++) {
            assertThat(keys(run(open(spec, rows.get(i).position())))).isEqualTo(keys(rows.subList(i + 1, 5)));
        }
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void aRowThatCommitsLateIsNotSkipped(Mode mode) throws SQLException {
        Poller poller = open(createVersioned(mode), Position.START);
        Connection slow = transaction();
        insert(slow, 1);
        insert(database().connection(), 2);

        assertWaits(poller);
        slow.commit();

        assertThat(keys(collect(poller, 2))).containsExactly("1", "2");
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void overlappingWritersDoNotHoldItUpForGood(Mode mode) throws SQLException {
        Poller poller = open(createVersioned(mode), Position.START);
        Connection first = transaction();
        insert(first, 1);
        insert(database().connection(), 2);
        assertWaits(poller);

        Connection second = transaction();
        insert(second, 3);
        first.rollback();

        assertThat(keys(collect(poller, 1))).containsExactly("2");
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void aMarkWaitsForOpenWritersAndStartsTheSync(Mode mode) throws Exception {
        SourceSpec spec = createVersioned(mode);
        Connection slow = transaction();
        insert(slow, 1);
        insert(database().connection(), 2);
        List<String> waitedFor = new ArrayList<>();
        Poller marker = open(spec, Position.START);
        assertWaits(marker);

        Mark mark = marker.awaitMark(transaction -> {
            waitedFor.add(transaction);
            unchecked(() -> {
                slow.commit();
                return null;
            });
        });
        List<String> loaded = keys(run(open(docs(), Position.START)));
        insert(database().connection(), 3);

        assertThat(waitedFor).isNotEmpty();
        assertThat(loaded).containsExactly("1", "2");
        List<String> synced = new ArrayList<>();
        Poller sync = open(spec, mark.position());
        until(() -> synced.addAll(keys(sync.poll().rows())) && synced.contains("3"));
        // A time is marked a tick early, so a row of the load may come once more.
        assertThat(synced).isSubsetOf(mode == Mode.TIMESTAMP ? numbers(1, 3) : List.of("3"));
        assertThatThrownBy(() -> open(spec, Position.after("yesterday"))).hasMessageContaining("write one like");
    }

    @ParameterizedTest
    @MethodSource("versionModes")
    void missesNothingWhileWritersCommitInAnyOrder(Mode mode) throws SQLException {
        Poller poller = open(createVersioned(mode).with(pagesOf(3)), Position.START);
        List<Connection> writers = List.of(transaction(), transaction(), transaction());
        Random random = new Random(7);
        List<SourceRow> read = new ArrayList<>();

        for (int id = 1; id <= 120; id++) {
            insert(writers.get(random.nextInt(3)), id);
            if (random.nextBoolean()) {
                writers.get(random.nextInt(3)).commit();
            }
            read.addAll(poller.poll().rows());
        }
        assertThat(read).as("rows read while the writers were at work").isNotEmpty();
        for (Connection writer : writers) {
            writer.commit();
        }
        read.addAll(collect(poller, 120 - read.size()));

        assertThat(keys(read)).containsExactlyInAnyOrderElementsOf(numbers(1, 120));
    }

    /** The poller reads nothing, and says what it is waiting for. */
    protected final void assertWaits(Poller poller) {
        List<SourceRow> read = new ArrayList<>();
        until(() -> {
            Page page = poller.poll();
            read.addAll(page.rows());
            return page.waitingFor() != null;
        });
        for (int i = 0; i < 3; i++) {
            Page page = unchecked(poller::poll);
            read.addAll(page.rows());
            assertThat(page.waitingFor()).contains("transaction");
        }
        assertThat(read).isEmpty();
    }

    protected final void assertRefused(SourceSpec spec, String setting, String message) {
        assertThatThrownBy(() -> open(spec, Position.START))
                .isInstanceOfSatisfying(
                        InvalidSource.class, e -> assertThat(e.setting()).isEqualTo(setting))
                .hasMessageContaining(message);
    }

    protected final SourceSpec createVersioned(Mode mode) {
        database()
                .execute(
                        "CREATE TABLE docs (id int PRIMARY KEY, doc " + text() + ", version " + versionColumn(mode)
                                + ")",
                        "CREATE INDEX docs_version ON docs (version, id)");
        return versioned(mode);
    }

    protected final SourceSpec versioned(Mode mode) {
        return docs().with(new Versioning(mode, "version", ZoneOffset.UTC, Duration.ZERO, true));
    }

    private void createDocuments(int count) {
        database().execute("CREATE TABLE docs (id int PRIMARY KEY, doc " + text() + ")");
        insert(database().connection(), IntStream.rangeClosed(1, count).toArray());
    }

    protected final void insert(Connection connection, int... ids) {
        String rows = Arrays.stream(ids)
                .mapToObj(id -> "(" + id + ", '<d>" + id + "</d>')")
                .collect(Collectors.joining(", "));
        execute(connection, "INSERT INTO " + table() + " (id, doc) VALUES " + rows);
    }

    protected static void execute(Connection connection, String sql) {
        unchecked(() -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    protected final Connection transaction() throws SQLException {
        Connection connection = database().settings().open();
        opened.add(connection);
        connection.setAutoCommit(false);
        return connection;
    }

    protected final String table() {
        return database().schema() + ".docs";
    }

    protected final SourceSpec docs() {
        return SourceSpec.table(table(), List.of("id"), "doc");
    }

    protected final Poller open(SourceSpec spec, Position start) throws SQLException {
        Poller poller = Poller.open(database().settings(), spec, start);
        opened.add(poller);
        return poller;
    }

    /** The rows of one run. */
    protected static List<SourceRow> run(Poller poller) {
        List<SourceRow> rows = new ArrayList<>();
        until(() -> {
            Page page = poller.poll();
            rows.addAll(page.rows());
            return page.endsRun();
        });
        return rows;
    }

    /** Polls, across runs, until so many rows have come. */
    protected static List<SourceRow> collect(Poller poller, int count) {
        List<SourceRow> rows = new ArrayList<>();
        until(() -> {
            rows.addAll(poller.poll().rows());
            return rows.size() >= count;
        });
        return rows;
    }

    protected static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static Bounds pagesOf(int rows) {
        return new Bounds(rows, 1 << 20, 1 << 20, Duration.ofMinutes(1));
    }

    protected static List<String> keys(List<SourceRow> rows) {
        return rows.stream().map(SourceRow::key).toList();
    }

    private static List<String> texts(List<SourceRow> rows) {
        return rows.stream()
                .map(row -> row.document().xml() instanceof Xml.Text xml ? xml.text() : null)
                .toList();
    }

    private static List<String> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(Integer::toString).toList();
    }
}
