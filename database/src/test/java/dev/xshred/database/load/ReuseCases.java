package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.ENTRY_CHANGED;
import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the commands need: files, conditional writes and the queue. */
interface ReuseCases extends Cases {
    Duration WAIT = Duration.ofSeconds(30);

    @Test
    default void rejectsTheSecondOfTwoFilesWithOneKeyInOneRun() {
        Shop shop = shop();

        shop.write(shop.file("a.xml", order(1, "a"), "monday"), shop.file("b.xml", order(1, "b"), "monday"));
        assertThat(shop.rows("orders")).containsExactly("1|a");
        assertThat(shop.ledger()).containsExactly("1|loaded", "b.xml|rejected");
        assertThat(shop.findings("b.xml").get(0).message()).contains("a.xml");

        shop.write(shop.file("b.xml", order(1, "b"), "tuesday"));
        assertThat(shop.rows("orders")).containsExactly("1|b");
        assertThat(shop.ledger()).containsExactly("1|loaded");
        assertThat(shop.rows("xshred_findings")).isEmpty();
    }

    @Test
    default void skipsWhatItHasUnderTheSameContractWhenAsked() {
        Shop shop = shop();
        shop.write(shop.file("a.xml", order(1, "a"), "1"));

        assertThat(shop.write(
                        shop.file("a.xml", order(1, "a"), "2").on(Incoming.Condition.UNLESS_LOADED),
                        shop.file("copy.xml", order(1, "a"), "2").on(Incoming.Condition.UNLESS_LOADED),
                        shop.file("a.xml", order(1, "b"), "3").on(Incoming.Condition.UNLESS_LOADED)))
                .containsExactly(SKIPPED, REJECTED, LOADED);

        Shop changed = shop(Shop.CONTRACT.replace("@sku", "@code"));
        Change.Upsert same = changed.upsert("a.xml", Xml.of(order(1, "b")), null, Instant.now());
        assertThat(changed.write(new Incoming.FromFile(same, "a.xml", "4").on(Incoming.Condition.UNLESS_LOADED)))
                .containsExactly(LOADED);
    }

    @Test
    default void retriesAKeptDocumentButNeverOverANewerVersion() {
        Shop strict = shop();
        strict.write(strict.next("a", order(1, "x".repeat(21))), strict.next("b", order(2, "x".repeat(21))));
        strict.write(strict.file("c.xml", "<order key='3'/>", "run"));
        Shop mended = shop(Shop.CONTRACT
                .replace("\"@note\",", "\"@note\", \"on_too_long\": \"truncate\",")
                .replace("\"@id\", \"type\": \"bigint\"", "\"@id | @key\", \"type\": \"bigint\""));
        Incoming[] retries = Stream.of("a", "b", "c.xml")
                .map(key -> {
                    Document kept = mended.kept(key).orElseThrow();
                    return Incoming.Rerun.of(mended.entry(key), kept, mended.shred(kept), null);
                })
                .toArray(Incoming[]::new);
        strict.load("b", order(2, "newer"));

        assertThat(mended.write(retries)).containsExactly(LOADED, ENTRY_CHANGED, LOADED);

        assertThat(mended.rows("orders")).containsExactly("1|" + "x".repeat(20), "2|newer", "3|null");
        assertThat(mended.ledger()).containsExactly("3|loaded", "a|loaded", "b|loaded");
    }

    @Test
    default void repairsOnlyIfTheEntryIsAsItWasRead() {
        Shop shop = shop();
        shop.load("a", order(1, "x"));
        Function<String, Incoming.Direct> repair = key -> new Incoming.FromSource(
                shop.upsert(key, Xml.of(order(key.equals("a") ? 1 : 2, "repaired")), null, Instant.now()));

        assertThat(shop.write(
                        repair.apply("a").on(new Incoming.Condition.IfStillAt("a", Entry.ABSENT)),
                        repair.apply("b").on(new Incoming.Condition.IfStillAt("b", Entry.ABSENT)),
                        repair.apply("a")
                                .on(new Incoming.Condition.IfStillAt(
                                        "a", shop.entry("a").revision()))))
                .containsExactly(ENTRY_CHANGED, LOADED, LOADED);
    }

    @Test
    default void queueHoldsItsProducerBackWhileTheDatabaseIsBusy() throws Exception {
        Shop shop = shop();
        shop.load("k0", order(0, "x"));
        List<Incoming> changes = IntStream.range(0, 100)
                .mapToObj(i -> shop.next("k" + i, order(i, "y")))
                .toList();

        try (WriteQueue queue =
                        new WriteQueue(shop.loader(), new WriteQueue.Bounds(10_000, 1_000, Duration.ZERO), "writer");
                Connection other = database().settings().open();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE orders SET note = 'held'");
            changes.forEach(change -> queue.add(shop.loader().fit(change), null));
            assertThat(queue.awaitRoom(Duration.ofMillis(50))).isFalse();
            other.rollback();

            assertThat(queue.drain(WAIT)).isTrue();
            assertThat(queue.bytes()).isZero();
        }
        assertThat(shop.rows("orders")).hasSize(100).allMatch(row -> row.endsWith("|y"));
        assertThat(shop.transactions).as("a batch is bounded in bytes").hasValueGreaterThan(10);
    }

    @Test
    default void queueRunsUnblockedDocumentsAgainByItself() {
        Shop cards = shop(Shop.CONTRACT, TargetSettings.defaults("cards"));
        Shop loans = shop(Shop.CONTRACT, TargetSettings.defaults("loans"));
        cards.load("a", order(1, "card"));
        Incoming blocked = loans.next("b", order(1, "loan"));

        try (WriteQueue queue = new WriteQueue(loans.loader(), WriteQueue.Bounds.DEFAULT, "writer")) {
            queue.add(loans.loader().fit(blocked), null);
            await().atMost(WAIT).untilAsserted(() -> assertThat(loans.ledger()).containsExactly("b|rejected"));
            cards.write(cards.nextDelete("a"));

            await().atMost(WAIT)
                    .untilAsserted(() -> assertThat(loans.rows("orders")).containsExactly("1|loan"));
        }
    }

    @Test
    default void queuePassesItsWritersFailureOn() {
        Shop shop = shop();
        Fitted change = shop.loader().fit(shop.next("a", order(1, "x", line(1, "pen"))));
        database().execute("DROP TABLE line");

        try (WriteQueue queue = new WriteQueue(shop.loader(), WriteQueue.Bounds.DEFAULT, "writer")) {
            queue.add(change, null);

            assertThatThrownBy(() -> queue.drain(WAIT)).isInstanceOf(SetupException.class);
            assertThatThrownBy(() -> queue.add(change, null)).isInstanceOf(SetupException.class);
        }
    }

    @Test
    default void loadsEverythingAgainOnceADroppedTableIsCreatedAnew() {
        String xml = order(1, "x", line(1, "pen"));
        shop().load("1", xml);

        for (List<String> dropped : List.of(List.of("line"), List.of("address", "contact", "line", "orders"))) {
            dropped.forEach(table -> database().execute("DROP TABLE " + table));
            Shop again = shop();

            assertThat(again.claim(Shop.PARTITION).progress().nextOffset()).isZero();
            assertThat(again.write(again.reread("1", xml))).containsExactly(LOADED);
            assertThat(again.write(again.next("1", xml))).containsExactly(LOADED);
            assertThat(again.rows("line")).containsExactly("1|1|pen");
        }
    }

    @Test
    default void loadsEverythingAgainOnceTheTablesAreEmptied() {
        Shop running = shop();
        running.load("1", order(1, "x"));
        database().execute("DELETE FROM orders");

        assertThat(running.write(running.next("2", order(2, "y"))))
                .as("its claim has ended")
                .isEmpty();

        Shop again = shop();
        assertThat(again.claim(Shop.PARTITION).progress().nextOffset()).isZero();
        assertThat(again.outdated()).isOne();
        assertThat(again.write(again.reread("1", order(1, "x")))).containsExactly(LOADED);
        assertThat(again.outdated()).isZero();
    }

    @Test
    default void stopsRatherThanRefillATableThatSomethingDrains() {
        Shop shop = shop();
        Function<String, List<Outcome.Result>> loadAndDrain = run -> {
            List<Outcome.Result> results =
                    shop.write(shop.file("a.xml", order(1, "x"), run).on(Incoming.Condition.UNLESS_LOADED));
            database().execute("DELETE FROM orders");
            return results;
        };

        assertThat(loadAndDrain.apply("first")).containsExactly(LOADED);
        assertThat(loadAndDrain.apply("refill")).containsExactly(LOADED);
        assertThatThrownBy(() -> loadAndDrain.apply("third")).hasMessageContaining("emptied a second time");
    }

    @Test
    default void refillsEveryPipelineThatHadADroppedTableButNoneForANewTableOfTheLedger() {
        String other = Shop.CONTRACT.replace("@sku", "@code");
        shop().load("a", order(1, "x", line(1, "pen")));
        shop(other, TargetSettings.defaults("other")).load("b", order(2, "x", line(1, "pen")));

        database().execute("DROP TABLE xshred_forgotten");
        assertThat(shop().claim(Shop.PARTITION).progress().nextOffset()).isOne();

        database().execute("DROP TABLE line");
        shop().loader().start();
        assertThat(shop(other, TargetSettings.defaults("other"))
                        .claim(Shop.PARTITION)
                        .progress()
                        .nextOffset())
                .isZero();
    }

    @Test
    default void loadsEverythingAgainOnceADroppedColumnIsAddedAnew() {
        shop().load("a", order(1, "x"));
        database().execute("ALTER TABLE orders DROP COLUMN note");

        assertThat(shop().claim(Shop.PARTITION).progress().nextOffset()).isZero();
    }

    @Test
    default void keepsItsOffsetsWhenItsOwnDeletesEmptyTheTables() {
        Shop shop = shopThatDeletes();
        shop.load("a", order(1, "x"));
        shop.write(shop.nextDelete("a"));

        assertThat(shop().claim(Shop.PARTITION).progress().nextOffset()).isEqualTo(2);
    }

    @Test
    default void aReplayReachesADocumentThatWasReadFromTheSourceSinceAndHasNotChanged() {
        Shop shop = shop();
        List<String> versions = List.of(order(1, "b", line(1, "pen")), order(1, "a"), order(1, "b", line(1, "pen")));
        versions.forEach(xml -> shop.load("a", xml));
        shop.write(new Incoming.FromSource(shop.upsert("a", Xml.of(versions.get(2)), null, Instant.now())));
        Shop changed = shop(Shop.CONTRACT.replace("\"@sku\"", "\"@no\""));
        assertThat(changed.outdated()).isOne();

        assertThat(changed.write(changed.at(0, "a", versions.get(0)), changed.at(1, "a", versions.get(1))))
                .containsExactly(LOADED, SKIPPED);

        assertThat(changed.rows("line")).containsExactly("1|1|1");
        assertThat(changed.outdated()).isZero();
    }

    @Test
    default void noReplayBringsAForgottenDocumentBack() {
        Shop shop = shopThatDeletes();
        shop.write(shop.next("a", order(1, "secret")), shop.next("b", order(2, "x")));
        shop.loader().forget(Erasure.By.SOURCE_KEY, "a");
        Function<String, Incoming> later = xml ->
                shop.next(shop.upsert("a", Xml.of(xml), null, Instant.now().plusSeconds(1)));

        assertThat(shop.write(shop.at(0, "a", order(1, "secret")), shop.at(1, "b", order(2, "x"))))
                .containsExactly(SKIPPED, LOADED);
        assertThat(shop.write(
                        shop.next(shop.upsert("a", Xml.of(order(1, "lagging")), null, Shop.START.plusSeconds(9)))))
                .containsExactly(SKIPPED);
        assertThat(shop.ledger()).containsExactly("b|loaded");

        assertThat(shop.write(later.apply("<broken"), shop.at(0, "a", order(1, "secret"))))
                .as("not even as the last good version")
                .containsExactly(REJECTED, SKIPPED);
        assertThat(shop.write(later.apply(order(1, "new")))).containsExactly(LOADED);
    }

    @Test
    default void keepsItsOffsetsWhenAChangedContractAddsATable() {
        shop().load("a", order(1, "x"));

        PartitionProgress kept = shop(Shop.CONTRACT.replace("\"line\": {", "\"item\": {"))
                .claim(Shop.PARTITION)
                .progress();

        assertThat(kept.nextOffset()).isEqualTo(1);
    }

    @Test
    default void skipsNothingThatWasLoadedIntoAnotherSchema() {
        Shop shop = shop();
        shop.write(shop.file("a.xml", order(1, "a"), "1"));
        database().execute("UPDATE xshred_documents SET root_table = 'elsewhere.orders'", "DELETE FROM orders");

        assertThat(shop.write(shop.file("a.xml", order(1, "a"), "2").on(Incoming.Condition.UNLESS_LOADED)))
                .containsExactly(LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|a");
    }
}
