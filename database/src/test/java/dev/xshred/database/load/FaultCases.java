package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

interface FaultCases extends Cases {
    @Test
    default void loadsAllButTheOneDocumentThatTheDatabaseRefuses() {
        Shop shop = shop();
        shop.loader().start();
        database().execute("ALTER TABLE line ADD CONSTRAINT no_secrets CHECK (sku <> 'secret')");
        Incoming[] batch = IntStream.range(0, 1_000)
                .mapToObj(i -> shop.next("k" + i, order(i, "x", line(1, i == 617 ? "secret" : "pen"))))
                .toArray(Incoming[]::new);

        assertThat(shop.write(batch)).hasSize(1_000).containsOnlyOnce(REJECTED);

        assertThat(shop.rows("orders")).hasSize(999).doesNotContain("617|x");
        assertThat(shop.findings("k617").get(0).message())
                .contains("no_secrets")
                .doesNotContain("secret)", "'secret'");
        assertThat(shop.kept("k617")).isPresent();
        assertThat(shop.claim(Shop.PARTITION).progress().nextOffset()).isEqualTo(1_000);
        assertThat(shop.transactions).hasValue(1);
    }

    @Test
    default void findsManyRefusedInsertsUpdatesAndDeletesWithoutATransactionForEach() {
        Shop shop = shopThatDeletes();
        shop.write(IntStream.range(0, 100)
                .mapToObj(i -> shop.next("k" + i, order(i, "old", line(1, "pen"), contact(i, "Ann", "home"))))
                .toArray(Incoming[]::new));
        database()
                .execute(
                        "ALTER TABLE line ADD CONSTRAINT no_secrets CHECK (sku <> 'secret')",
                        "CREATE TABLE invoice (order_id bigint, CONSTRAINT invoiced FOREIGN KEY (order_id) REFERENCES orders (order_id))",
                        "INSERT INTO invoice VALUES (0), (10)");
        shop.transactions.set(0);

        List<Outcome.Result> results = shop.write(IntStream.range(0, 200)
                .mapToObj(i -> i < 20
                        ? shop.nextDelete("k" + i)
                        : shop.next(
                                "k" + i,
                                order(i, "new", line(2, i % 10 == 0 ? "secret" : "ink"), contact(i, "Bob", "work"))))
                .toArray(Incoming[]::new));

        assertThat(IntStream.range(0, 200).filter(i -> results.get(i) == REJECTED))
                .hasSize(20)
                .allMatch(i -> i % 10 == 0);
        assertThat(shop.transactions).hasValue(1);
        assertThat(shop.findings("k10").get(0).toString())
                .startsWith("delete_refused")
                .contains("invoiced");
        assertThat(shop.findings("k150").get(0).toString())
                .startsWith("refused")
                .contains("no_secrets")
                .doesNotContain("'secret'");
        assertThat(database().query("SELECT note, COUNT(*) FROM orders GROUP BY note ORDER BY note"))
                .containsExactly("new|162", "old|10");
        assertThat(shop.rows("address")).hasSize(172).contains("20|home|home", "21|work|work");
    }

    @Test
    default void fallsBackOnAnEarlierVersionOfTheBatchWhenTheDatabaseRefusesTheLaterOnes() {
        Shop shop = shop();
        shop.loader().start();
        database().execute("ALTER TABLE line ADD CONSTRAINT no_nibs CHECK (sku <> 'nib')");

        shop.write(Stream.of("pen", "ink", "nib", "nib", "nib")
                .map(sku -> shop.next("a", order(1, "x", line(1, sku))))
                .toArray(Incoming[]::new));

        assertThat(shop.rows("line")).containsExactly("1|1|ink");
        assertThat(shop.ledger()).containsExactly("a|rejected");
    }

    @Test
    default void keepsTheLastGoodRowsWhenTheDatabaseRefusesAnUpdate() {
        Shop shop = shop();
        shop.load("a", order(1, "good", line(1, "pen"), line(2, "ink")));
        database().execute("ALTER TABLE line ADD CONSTRAINT no_nibs CHECK (sku <> 'nib')");

        assertThat(shop.write(shop.next("a", order(1, "bad", line(1, "nib"))), shop.next("b", order(2, "y"))))
                .containsExactly(REJECTED, LOADED);

        assertThat(shop.rows("orders")).containsExactly("1|good", "2|y");
        assertThat(shop.rows("line")).containsExactly("1|1|pen", "1|2|ink");
    }

    @Test
    default void stopsAndRejectsNothingWhenATableIsDropped() {
        Shop shop = shop();
        shop.load("a", order(1, "x"));
        database().execute("DROP TABLE line");

        assertThatThrownBy(() -> shop.load("b", order(2, "y", line(1, "pen"))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("line");
        assertThatThrownBy(() -> shop.load("b", order(2, "y")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("line is missing");

        assertThat(shop.ledger()).containsExactly("a|loaded");
        assertThat(shop.rows("orders")).containsExactly("1|x");
    }

    @Test
    default void worksWithTheLeastGrantsAndStopsWhenOneIsRevoked() {
        Mapping mapping = Mapping.of(Contracts.load(Shop.CONTRACT));
        TargetSettings settings = new TargetSettings(
                "shop",
                database().schema(),
                null,
                TargetSettings.Deletes.KEEP,
                TargetSettings.ExistingRows.REJECT,
                false,
                false);
        ConnectionSettings login = newLogin();
        TargetPlan plan = TargetPlan.offline(mapping.layout(), settings, login.dialect());
        plan.statements().stream().filter(sql -> !sql.contains("CREATE SCHEMA")).forEach(database()::execute);
        plan.grants(login.user()).forEach(this::grant);
        Shop shop = shop(mapping, settings, login);

        assertThat(shop.write(
                        shop.next("a", "<broken"),
                        shop.next("a", order(1, "x", line(1, "pen"))),
                        shop.next("b", order(1, "z"))))
                .containsExactly(REJECTED, LOADED, REJECTED);
        shop.load("a", order(2, "y"));
        shop.settle();
        database().execute("REVOKE INSERT ON line FROM " + login.user());

        assertThatThrownBy(() -> shop.load("c", order(3, "y", line(1, "pen")))).isInstanceOf(SetupException.class);
        assertThatThrownBy(shop(mapping, settings, login).loader()::start).hasMessageContaining("GRANT INSERT ON");
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|loaded");
    }

    @Test
    default void reconnectsAndGoesOn() {
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "v1")), shop.next("a", order(1, "v2")));

        dropOtherConnections();

        assertThat(shop.load("a", order(1, "v3")).result()).isEqualTo(LOADED);
        assertThat(shop.retries()).isNotEmpty();
        assertThat(shop.rows("orders")).containsExactly("1|v3");
    }

    @Test
    default void triesAgainAfterADeadlock() throws Exception {
        Shop shop = shop();
        shop.load("a", order(1, "x", line(1, "pen")));
        Incoming update = shop.next("a", order(1, "y", line(1, "ink")));

        try (Connection other = database().settings().open();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE line SET sku = 'held'");
            CompletableFuture<List<Outcome.Result>> writing = CompletableFuture.supplyAsync(() -> shop.write(update));
            await().until(() -> lockWaits() > 0);
            // One of the two is the victim; the loader must finish either way.
            Throwable lost = catchThrowable(() -> statement.execute("UPDATE orders SET note = 'held'"));
            other.rollback();

            assertThat(writing.get()).containsExactly(LOADED);
            assertThat(shop.retries()).hasSize(lost == null ? 1 : 0);
        }
        assertThat(shop.rows("line")).containsExactly("1|1|ink");
    }

    @Test
    default void letsSeveralWritersStartTogetherAndFightOverTheSameKeys() {
        List<Shop> shops = IntStream.range(0, 3).mapToObj(i -> shop()).toList();
        ExecutorService threads = Executors.newFixedThreadPool(shops.size());

        List<CompletableFuture<Void>> writers = IntStream.range(0, shops.size())
                .mapToObj(n -> CompletableFuture.runAsync(() -> writeShuffled(shops.get(n), n), threads))
                .toList();
        writers.forEach(CompletableFuture::join);
        threads.shutdown();

        assertThat(database().query("SELECT COUNT(*), MIN(note), MAX(note) FROM orders"))
                .containsExactly("20|2 2|2 2");
        assertThat(database().query("SELECT COUNT(*), MIN(name), MAX(name) FROM contact"))
                .containsExactly("20|2 2|2 2");
        assertThat(database().query("SELECT DISTINCT status FROM xshred_documents"))
                .containsExactly("loaded");
    }

    private static void writeShuffled(Shop shop, int writer) {
        Random random = new Random(writer);
        for (int turn = 0; turn < 3; turn++) {
            List<Integer> ids = new ArrayList<>(IntStream.range(0, 20).boxed().toList());
            Collections.shuffle(ids, random);
            String mark = turn + " " + writer;
            shop.write(ids.stream()
                    .map(id -> shop.upsert(
                            "k" + id,
                            Xml.of(order(id, mark, contact(id, mark))),
                            new SourceVersion("n", mark),
                            Shop.START))
                    .map(Incoming.FromSource::new)
                    .toArray(Incoming[]::new));
        }
    }
}
