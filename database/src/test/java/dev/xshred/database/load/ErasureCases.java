package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.Keys;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What {@code forget} has erased stays erased. */
interface ErasureCases extends Cases {
    @Test
    default void skipsChangesThatWereCommittedBeforeAnErasureAndAreProcessedAfterIt() {
        Shop shop = shop();
        shop.load("a", order(1, "secret"));
        Instant committed = Instant.now().minusSeconds(1);
        Instant processed =
                shop.loader().forget(Erasure.By.SOURCE_KEY, "a").upTo().plusSeconds(60);

        for (String scheme : List.of(SourceVersion.POSTGRESQL_LOG, SourceVersion.SQL_SERVER_LOG)) {
            assertThat(shop.write(
                            shop.next(shop.upsert(
                                    "a",
                                    Xml.of(order(1, "secret")),
                                    new SourceVersion(scheme, "").at(committed),
                                    processed)),
                            shop.next(shop.upsert(
                                    "a",
                                    Xml.of(order(1, "secret")),
                                    new SourceVersion(scheme, "1").at(committed),
                                    processed)),
                            shop.next(new Change.Delete("a", new SourceVersion(scheme, "2").at(committed), processed))))
                    .containsOnly(SKIPPED);
        }

        assertThat(shop.rows("orders")).isEmpty();
        assertThat(shop.ledger()).isEmpty();
    }

    @Test
    default void erasesAKeyWhoseFirstVersionIsStillOnItsWay() {
        Shop shop = shop();

        assertThat(shop.loader().forget(Erasure.By.SOURCE_KEY, "a").foundAny()).isFalse();

        assertThat(shop.load("a", order(1, "secret")).result()).isEqualTo(SKIPPED);
    }

    @Test
    default void erasesNothingForADocumentKeyThatTheColumnWouldTruncateOrRound() {
        Shop shop = shop("""
                {"xshred": 1, "root": "/sale", "tables": {"sale": {"key": ["code", "rate"], "columns": {
                  "code": {"from": "@code", "type": "text(3)"},
                  "rate": {"from": "@rate", "type": "decimal(3,1)"}}}}}""");
        shop.load("a", "<sale code='abc' rate='1.5'/>");

        for (List<Object> key : List.<List<Object>>of(List.of("abcd", "1.5"), List.of("abc", "1.54"))) {
            assertThat(shop.loader()
                            .forget(Erasure.By.DOCUMENT_KEY, Keys.spell(key))
                            .documentKeys())
                    .isEmpty();
        }

        assertThat(shop.rows("sale")).hasSize(1);
        shop.loader().forget(Erasure.By.DOCUMENT_KEY, Keys.spell(List.of("abc", "1.50")));
        assertThat(shop.rows("sale")).isEmpty();
    }

    @Test
    default void erasesTheRowsOfFormerDocumentKeysWhateverTheLengthOfTheSourceKey() {
        Shop shop = shop();
        String neighbour = "k".repeat(339) + "x";
        shop.load(neighbour, order(8, "x"));
        shop.load(neighbour, order(9, "x"));

        for (String key : List.of("k".repeat(321), "k".repeat(340), "k".repeat(5_000), "\0".repeat(66))) {
            shop.load(key, order(1, "secret", line(1, "pen")));
            shop.load(key, order(2, "secret"));

            assertThat(shop.loader().forget(Erasure.By.SOURCE_KEY, key).documentKeys())
                    .containsExactly("2", "1");
            assertThat(shop.rows("orders")).containsExactly("8|x", "9|x");
        }
    }

    @Test
    default void waitsForAWriterThatHasTheFirstVersionInHand() throws Exception {
        Shop shop = shop();
        Loader eraser = shop().loader();
        eraser.start();
        Incoming first = shop.next("a", order(1, "secret"));
        try (Connection other = database().settings().open();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            // Holds the writer up just before it commits.
            statement.execute("UPDATE xshred_offsets SET generation = 0");
            CompletableFuture<List<Outcome.Result>> writing =
                    CompletableFuture.supplyAsync(() -> shop.write(first), task -> new Thread(task).start());
            await().until(() -> lockWaits() == 1);
            CompletableFuture<Erasure> erasing = CompletableFuture.supplyAsync(
                    () -> eraser.forget(Erasure.By.SOURCE_KEY, "a"), task -> new Thread(task).start());
            await().until(() -> lockWaits() == 2 || erasing.isDone());
            other.commit();

            assertThat(writing.get()).containsExactly(LOADED);
            assertThat(erasing.get().documentKeys()).containsExactly("1");
        }
        assertThat(shop.rows("orders")).isEmpty();
    }
}
