package dev.xshred.database.postgres;

import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.LoaderSuite;
import dev.xshred.database.load.Shop;
import dev.xshred.database.load.Trades;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresLoaderTest extends LoaderSuite {
    private static final String VALUE = """
            {"xshred": 1, "root": "/v", "tables": {"v": {"key": ["id"], "columns": {
              "id": {"from": "@id", "type": "%s"}, "x": {"from": "x", "type": "%s"}}}}}""";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public void dropOtherConnections() {
        database.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                + " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");
    }

    @Override
    public ConnectionSettings newLogin() {
        String login = database.schema() + "_login";
        database.execute("CREATE ROLE " + login + " LOGIN");
        return database.settingsFor(login);
    }

    @Override
    public int lockWaits() {
        return database.query("SELECT 1 FROM pg_locks WHERE NOT granted").size();
    }

    @Test
    void theLedgerFollowsARootTableThatIsRenamed() {
        shop().load("a", Shop.order(1, "x", Shop.line(1, "pen")));
        database.execute("ALTER TABLE orders RENAME TO sales");
        Shop renamed = shop(
                Shop.CONTRACT.replace("\"orders\"", "\"sales\""),
                TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY));

        assertThat(renamed.loader().forget(Erasure.By.SOURCE_KEY, "a").documentKeys())
                .containsExactly("1");

        assertThat(renamed.rows("sales")).isEmpty();
        assertThat(renamed.rows("line")).isEmpty();
    }

    @Test
    void doesNotTouchARowThatIsTheSame() {
        Shop shop = shop();
        shop.load("a", order(1, "x", line(1, "pen"), line(2, "ink")));

        shop.load("a", order(1, "x", line(1, "pen"), line(2, "nib")));

        assertThat(database.query("SELECT line_no FROM line, orders WHERE line.xmin = orders.xmin"))
                .containsExactly("1");
    }

    @Test
    void keepsGivenIdentityValuesAndLeavesATablesOwnAlone() {
        database.execute(
                "CREATE TABLE orders (order_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, note text NOT NULL DEFAULT 'none')",
                "CREATE TABLE line (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, order_id bigint, line_no int, sku text)");
        Shop shop = shop();

        shop.load("a", order(50, "x", line(1, "pen")));
        shop.load("a", order(50, "x", line(1, "ink"), line(2, "nib")));
        shop.load("b", "<order id='60'/>");

        assertThat(shop.rows("orders")).containsExactly("50|x", "60|none");
        assertThat(shop.rows("line")).containsExactly("1|50|1|ink", "2|50|2|nib");
    }

    @Test
    void firesTriggersAndRejectsWhatTheyRefuseWithoutQuotingIt() {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
                        + " IF NEW.note = 'secret' THEN RAISE 'no %', NEW.note; END IF; RETURN NEW; END $$",
                "CREATE TRIGGER vet BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION vet()");

        assertThat(shop.load("a", order(1, "secret")).findings().toString())
                .contains("trigger")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            EXECUTE 'SELECT ' || NEW.note                           # a column does not exist
            EXECUTE 'SELECT 1 FROM ' || NEW.note                    # a table does not exist
            EXECUTE NEW.note                                        # a syntax error
            EXECUTE 'CREATE TABLE ' || NEW.note || '.t ()'          # a schema does not exist
            PERFORM current_setting(NEW.note)                       # SQLSTATE 42704
            PERFORM NEW.note::regclass                              # a table does not exist
            """)
    void quotesNothingOfAnErrorInATrigger(String statement, String meaning) {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + statement
                        + "; RETURN NEW; END $$",
                "CREATE TRIGGER vet BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION vet()");

        Throwable failure = catchThrowable(() -> shop.load("a", order(1, "secret")));

        assertThat(failure).hasMessageContainingAll(meaning, "in a trigger or function");
        assertThat(Throwables.getStackTrace(failure)).doesNotContain("secret");
    }

    @Test
    void aTriggerThatRaisesAnyStateRejectsTheDocument() {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE insufficient_privilege; END $$",
                "CREATE TRIGGER vet BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION vet()");
        assertThat(shop.load("a", order(1, "x")).result()).isEqualTo(Outcome.Result.REJECTED);
    }

    @Test
    @Override
    @DisabledIfEnvironmentVariable(
            named = TestPostgres.ADDRESS_VARIABLE,
            matches = ".+",
            disabledReason = "a pooler hides the loss of a connection")
    public void reconnectsAndGoesOn() {
        super.reconnectsAndGoesOn();
    }

    @Test
    void quotesNoValueThatAConstraintTakesForAName() {
        Shop shop = shop();
        shop.loader().start();
        database.execute("ALTER TABLE orders ADD CHECK (note::regclass IS NOT NULL)");

        assertThat(catchThrowable(() -> shop.load("a", order(1, "secret"))))
                .hasMessageContaining("42P01")
                .hasMessageNotContaining("secret");
    }

    @Test
    void drawsOneValueFromASequenceForEachNewVersion() {
        database.execute("CREATE TABLE v (id int PRIMARY KEY, x serial)");
        Shop shop = shop(VALUE.formatted("int", "int"));

        Stream.of("<v id='1'/>", "<v id='1' />", "<v id='1' />", "<v id='1'/>").forEach(xml -> shop.load("a", xml));

        assertThat(shop.rows("v")).containsExactly("1|3");
    }

    @Test
    void keepsAClockDefaultThroughReplays() {
        database.execute("CREATE TABLE v (id int PRIMARY KEY, x timestamp NOT NULL DEFAULT clock_timestamp())");
        Shop shop = shop(VALUE.formatted("int", "timestamp"));
        shop.load("a", "<v id='1'/>");
        List<String> first = shop.rows("v");

        shop.load("a", "<v id='1'/>");

        assertThat(shop.rows("v")).hasSize(1).isEqualTo(first);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            double        | real          | 0.1                       | 0.1                 | 0.123456789
            decimal(30,2) | float8        | 0.1                       | 0.1                 | 12345678901234567890.12
            double        | numeric       | 1e20                      | 100000000000000000000 | INF
            int           | numeric(3,-2) | 1200                      | 1200                | 1250
            int           | boolean       | 1                         | t                   | 2
            int           | varchar(2)    | 12                        | 12                  | 123
            text          | mood          | sad                       | sad                 | cross
            decimal(9,3)  | price         | 1.5                       | 1.50                | 1.555
            decimal(9,3)  | price         | 2                         | 2.00                | -1
            timestamptz   | timestamp(0)  | 2024-01-01T10:00:00+02:00 | 2024-01-01 08:00:00 | 2024-01-01T10:00:00.1Z
            timestamp     | date          | 2024-01-01T00:00:00       | 2024-01-01          | 2024-01-01T10:00:00
            time(7)       | time          | 10:00:00.000001           | 10:00:00.000001     | 10:00:00.0000001
            text          | xml           | &lt;é/>                   | <é/>                | &lt;a>
            """)
    void storesAValueExactlyInAnotherTypeOrRejectsIt(
            String given, String real, String good, String stored, String bad) {
        database.execute(
                "CREATE TYPE mood AS ENUM ('sad')",
                "CREATE DOMAIN price AS numeric(6,2) CHECK (VALUE > 0)",
                "CREATE TABLE v (id int PRIMARY KEY, x " + real + ")");
        Shop shop = shop(VALUE.formatted("int", given));

        List<Outcome.Result> results = shop.write(
                shop.next("a", "<v id='1'><x>" + good + "</x></v>"),
                shop.next("b", "<v id='2'/>"),
                shop.next("b", "<v id='2'><x>" + good + "</x></v>"),
                shop.next("c", "<v id='3'><x>" + bad + "</x></v>"));

        assertThat(results).containsOnlyOnce(Outcome.Result.REJECTED);
        assertThat(shop.rows("v")).containsExactly("1|" + stored, "2|" + stored);
    }

    @Test
    void followsTheNewSpellingOfAKeyThatTheDatabaseHoldsEqual() {
        database.execute(
                "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE TABLE orders (order_id text COLLATE anycase PRIMARY KEY)");
        assertFollowsTheSpellingOfKeys();
    }

    @Test
    void endsTheStuckTransactionOfAPartitionsFormerOwner() throws Exception {
        Shop former = shop();
        former.load("a", order(1, "x"));
        Incoming stuck = former.next("a", order(1, "stuck", line(1, "pen")));
        database.execute("BEGIN", "LOCK TABLE line IN SHARE MODE");
        CompletableFuture<List<Outcome.Result>> writing = CompletableFuture.supplyAsync(() -> former.write(stuck));
        await().until(() -> lockWaits() > 0);

        shop().loader().claim(List.of(Shop.PARTITION));

        await().until(() -> !former.retries().isEmpty());
        database.execute("COMMIT");
        assertThat(writing.get()).isEmpty();
        assertThat(former.rows("orders")).containsExactly("1|x");
    }

    @Test
    void halvesABatchThatKeepsTimingOut() {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
                        + " IF (SELECT count(*) FROM added) > 1 THEN RAISE query_canceled; END IF; RETURN NULL; END $$",
                "CREATE TRIGGER slow AFTER INSERT ON orders REFERENCING NEW TABLE AS added EXECUTE FUNCTION slow()");

        assertThat(shop.write(shop.next("a", order(1, "x")), shop.next("b", order(2, "y"))))
                .containsExactly(Outcome.Result.LOADED, Outcome.Result.LOADED);
    }

    @Test
    void rejectsWhatADeferredConstraintRefusesAtTheCommit() {
        Shop shop = shop();
        shop.loader().start();
        database.execute("ALTER TABLE orders ADD UNIQUE (note) DEFERRABLE INITIALLY DEFERRED");

        assertThat(shop.write(shop.next("a", order(1, "x")), shop.next("b", order(2, "x"))))
                .containsExactly(Outcome.Result.LOADED, Outcome.Result.REJECTED);
    }

    @Test
    void findsAPaddedKeyAgain() {
        database.execute("CREATE TABLE v (id char(5) PRIMARY KEY, x int)");
        Shop shop = shop(VALUE.formatted("text", "int"));
        shop.load("a", "<v id='ab'><x>1</x></v>");

        shop.load("a", "<v id='ab'><x>2</x></v>");

        assertThat(shop.rows("v")).containsExactly("ab   |2");
        assertThat(shop.load("b", "<v id='ab'/>").result()).isEqualTo(Outcome.Result.REJECTED);
    }

    @Test
    void noticesAColumnThatIsNarrowedWhileItRuns() {
        Shop shop = shop(VALUE.formatted("int", "decimal(9,3)"));
        shop.load("a", "<v id='1'><x>1</x></v>");
        database.execute("ALTER TABLE v ALTER x TYPE numeric(9,1)");

        assertThat(shop.load("b", "<v id='2'><x>1.25</x></v>").findings())
                .extracting(Finding::code)
                .containsExactly("too_precise");
    }

    @ParameterizedTest
    @CsvSource({"bigint GENERATED ALWAYS AS IDENTITY", "bigint GENERATED BY DEFAULT AS IDENTITY", "bigserial"})
    void keepsASequenceAheadOfTheValuesThatDocumentsGive(String type) {
        database.execute("CREATE TABLE orders (order_id " + type + " PRIMARY KEY, note text)");
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "x")), shop.next("b", order(50, "x")));
        shop.load("c", order(7, "x"));

        assertThat(database.query("INSERT INTO orders (note) VALUES ('theirs') RETURNING order_id"))
                .containsExactly("51");
    }

    @Test
    void namesAndGrantsTheSequencesThatInsertsNeed() throws SQLException {
        database.execute("CREATE TABLE orders (order_id serial PRIMARY KEY, row_no serial, note text)");
        shop().loader().start();
        Mapping mapping = Mapping.of(Contracts.load(Shop.CONTRACT));
        TargetSettings settings = TargetSettings.defaults("shop");
        ConnectionSettings login = newLogin();
        List<String> grants;
        try (TargetConnection target = database.settings().openTarget()) {
            grants = TargetPlan.read(mapping.layout(), settings, target).grants(login.user());
        }
        grants.stream().filter(grant -> !grant.contains("SEQUENCE")).forEach(this::grant);
        assertThatThrownBy(shop(mapping, settings, login).loader()::start)
                .hasMessageContainingAll("GRANT USAGE ON SEQUENCE", "orders_row_no_seq");

        grants.forEach(this::grant);
        shop(mapping, settings, login).load("a", order(50, "x"));

        assertThat(database.query("INSERT INTO orders (note) VALUES ('theirs') RETURNING order_id, row_no"))
                .containsExactly("51|2");
    }

    @Test
    void aRowWithoutAPartitionIsAFaultOfTheSetUp() throws SQLException {
        database.execute(
                "CREATE TABLE v (id int, x int) PARTITION BY RANGE (x)",
                "CREATE TABLE v_low PARTITION OF v FOR VALUES FROM (0) TO (10)");
        Layout layout = Contracts.load(VALUE.formatted("int", "int")).layout();
        Shop shop = shop(VALUE.formatted("int", "int"));
        shop.load("a", "<v id='1'><x>1</x></v>");
        try (TargetConnection target = database.settings().openTarget()) {
            List<String> advice = TargetPlan.read(layout, TargetSettings.defaults("shop"), target)
                    .statements();
            assertThat(advice).singleElement().asString().startsWith("CREATE INDEX");
            database.execute(advice.get(0));
            assertThat(TargetPlan.read(layout, TargetSettings.defaults("shop"), target)
                            .mismatches())
                    .isEmpty();
        }

        assertThat(catchThrowable(() -> shop.write(
                        shop.next("b", "<v id='2'><x>2</x></v>"), shop.next("c", "<v id='3'><x>11</x></v>"))))
                .hasMessageContaining("the table v has no partition for a row");
        assertThat(shop.ledger()).containsExactly("a|loaded");
    }

    @ParameterizedTest
    @CsvSource({"BEFORE, 1", "BEFORE, 3", "AFTER, 1", "AFTER, 3"})
    void namesTheTriggerThatRefusedAndKeepsItsWordsAsTheValue(String when, int documents) {
        Shop shop = shop();
        shop.loader().start();
        database.execute(
                "CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF NEW.sku = 'secret' THEN RAISE 'no %', NEW.sku; END IF; RETURN NEW; END $$",
                "CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$",
                "CREATE TRIGGER other BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION pass()",
                "CREATE TRIGGER sku_check " + when + " INSERT ON line FOR EACH ROW EXECUTE FUNCTION vet()");

        Finding refused = shop.loader()
                .fitAndWrite(IntStream.range(0, documents)
                        .mapToObj(id -> shop.next("k" + id, order(id, "x", line(1, id == 0 ? "secret" : "pen"))))
                        .toList())
                .get(0)
                .findings()
                .get(0);

        assertThat(refused.toString())
                .contains("refused in line", "the trigger is sku_check on line")
                .doesNotContain("secret");
        assertThat(refused.value()).isEqualTo("no secret");
    }

    @Test
    void findsASharedRowUnderAnotherSpellingThatTheDatabaseHoldsEqual() {
        Trades trades = new Trades(database).withIdentities();
        database.execute(
                "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "ALTER TABLE counterparty ALTER lei TYPE varchar(20) COLLATE anycase");
        Shop shop = shop(Trades.CONTRACT);

        assertThat(shop.write(
                        shop.next("1", Trades.trade("T1", Trades.party("ab", "Acme"))),
                        shop.next("2", Trades.trade("T2", Trades.party("AB", "Acme")))))
                .containsOnly(Outcome.Result.LOADED);
        assertThat(trades.joined()).containsExactly("T1|ab|null|null|null", "T2|ab|null|null|null");
    }

    /** Autovacuum leaves such statistics if it comes before the first rows are committed. */
    @Test
    @DisabledIfEnvironmentVariable(
            named = TestPostgres.ADDRESS_VARIABLE,
            matches = ".+",
            disabledReason = "a pooler keeps its backends")
    void looksKeysUpThoughTheStatisticsSayThatTheTablesAreEmpty() {
        String own = " WHERE relid IN (SELECT oid FROM pg_class WHERE relnamespace = '" + database.schema()
                + "'::regnamespace)";
        IntFunction<Long> readAfter = first -> {
            try (Shop shop = shop()) {
                shop.write(IntStream.range(first, first + (first == 0 ? 3_000 : 100))
                        .mapToObj(id -> shop.reread("k" + id, order(id, "x", Shop.contact(id % 3_000, "Ann"))))
                        .toArray(Incoming[]::new));
                shop.loader().rerunAllWaiting();
            }
            // A backend hands its counts over when it ends.
            await().until(() -> database.query(
                            "SELECT 1 FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()")
                    .isEmpty());
            return Long.valueOf(database.query("SELECT sum(idx_tup_read) FROM pg_stat_user_indexes" + own)
                    .get(0));
        };
        long before = readAfter.apply(0);
        database.execute("UPDATE pg_class SET reltuples = 0, relpages = 9 WHERE relkind = 'r' AND relnamespace = '"
                + database.schema() + "'::regnamespace");

        assertThat(readAfter.apply(3_000) - before).isBetween(100L, 2_000L);
    }
}
