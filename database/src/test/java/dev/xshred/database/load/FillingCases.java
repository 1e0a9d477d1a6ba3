package dev.xshred.database.load;

import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.load.CatchingUp.Pace;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** New tables get their foreign keys once they are filled, and several writers may fill them. */
interface FillingCases extends Cases {

    private List<StoredTable.ForeignKey> foreignKeys(String contract) throws SQLException {
        try (TargetConnection target = database().settings().openTarget()) {
            return target.inspect(null, Contracts.load(contract).layout().tables()).tables().stream()
                    .flatMap(table -> table.references().stream())
                    .toList();
        }
    }

    private static void pay(Shop shop) {
        try (Settlement owed = shop.loader().settlement(Duration.ofSeconds(30)).orElseThrow()) {
            owed.pay();
        }
    }

    @Test
    default void theNextWriterAddsTheKeysThatAKilledOneOwed() throws SQLException {
        Shop killed = shop(Shop.CONTRACT);
        killed.loader().startPipeline();
        killed.write(
                killed.next("a", order(1, "x", line(1, "pen"), contact(7, "Ann", "home"))),
                killed.next("b", order(2, "x", contact(8, "Bob"))));
        killed.load("a", order(1, "y", contact(7, "Ann", "work")));
        assertThat(killed.load("c", order(3, "x", contact(7, "Cy"))).findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        killed.close();
        assertThat(foreignKeys(Shop.CONTRACT)).isEmpty();
        assertThat(killed.report(StoredLedger::owed))
                .hasSize(3)
                .anyMatch(key -> key.matches(".*address \\(contact_id\\) to .*contact"));

        Shop next = shop(Shop.CONTRACT);
        next.loader().startPipeline();
        pay(next);
        pay(next);

        assertThat(foreignKeys(Shop.CONTRACT))
                .extracting(key -> key.columns() + " " + key.table().table())
                .containsExactlyInAnyOrder("[order_id] orders", "[order_id] orders", "[contact_id] contact");
        assertThat(next.report(StoredLedger::owed)).isEmpty();
        assertThat(next.rows("address")).containsExactly("7|work|work");
    }

    @Test
    default void aFirstFillNoticesEachKindOfDocumentThatIsNotNew() {
        Shop first = shop(Shop.CONTRACT);
        first.loader().startPipeline();
        assertThat(amongNewOnes(first, 1_000, "a", order(1, "old", contact(7, "Ann")))
                        .result())
                .isEqualTo(Outcome.Result.LOADED);
        assertThat(first.transactions).hasValue(1);
        database().execute("INSERT INTO orders (order_id, note) VALUES (5, 'theirs')");

        assertThat(amongNewOnes(first, 2_000, "a", order(1, "new", contact(7, "Ann")))
                        .result())
                .isEqualTo(Outcome.Result.LOADED);
        assertThat(amongNewOnes(shop(Shop.CONTRACT), 3_000, "b", order(1, "x")).findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        assertThat(amongNewOnes(shop(Shop.CONTRACT), 4_000, "c", order(3, "x", contact(7, "Cy")))
                        .findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        assertThat(amongNewOnes(shop(Shop.CONTRACT), 5_000, "d", order(5, "ours"))
                        .findings())
                .extracting(Finding::code)
                .containsExactly("existing_rows");
        assertThat(amongNewOnes(shop(Shop.CONTRACT), 6_000, "a", order(1, "far too long for its column"))
                        .result())
                .isEqualTo(Outcome.Result.REJECTED);

        assertThat(first.rows("orders")).hasSize(6 * 120 + 2).contains("1|new", "5|theirs");
        assertThat(first.rows("contact")).containsExactly("1|7|Ann");
        assertThat(first.entry("a").applied().documentKey()).isEqualTo("1");
    }

    /** In a batch that is large enough to be written without asking. */
    private static Outcome amongNewOnes(Shop shop, int firstId, String key, String xml) {
        List<Incoming> batch = new ArrayList<>(List.of(shop.reread(key, xml)));
        IntStream.range(firstId, firstId + 120).forEach(id -> batch.add(shop.reread("k" + id, order(id, "x"))));
        return shop.loader().fitAndWrite(batch).get(0);
    }

    @Test
    default void aKeyThatAStrangersRowBreaksStaysOwed() {
        Shop shop = shop(Shop.CONTRACT);
        shop.loader().startPipeline();
        database().execute("INSERT INTO line (order_id, line_no) VALUES (99, 1)");

        assertThatThrownBy(() -> pay(shop)).hasMessageContaining("pending foreign keys");
        assertThat(shop.report(StoredLedger::owed)).anyMatch(key -> key.contains("line"));

        database().execute("DELETE FROM line");
        pay(shop);
        assertThat(shop.report(StoredLedger::owed)).isEmpty();
    }

    @Test
    default void aNewChildOfATableThatExistsHasItsKeyAtOnce() throws SQLException {
        shop(Shop.CONTRACT).loader().start();
        database().execute("DROP TABLE line");
        Shop shop = shop(Shop.CONTRACT);

        shop.loader().startPipeline();

        assertThat(foreignKeys(Shop.CONTRACT)).hasSize(3);
        assertThat(shop.loader().settlement(Duration.ZERO)).isEmpty();
    }

    @Test
    default void nobodyPaysWhileAnotherTaskIsBehind() throws SQLException {
        Shop shop = shop(Trades.CONTRACT);
        shop.loader().startPipeline();
        AtomicInteger glances = new AtomicInteger();
        AtomicReference<Pace> other = new AtomicReference<>(Pace.BEHIND);
        Supplier<Settlement> owed =
                () -> shop.loader().settlement(Duration.ofSeconds(30)).orElseThrow();

        try (CatchingUp unusedIdle = new CatchingUp(owed.get(), () -> {
                    glances.incrementAndGet();
                    return Pace.KEEPING_UP;
                });
                CatchingUp unusedBusy = new CatchingUp(owed.get(), other::get)) {
            await().until(() -> glances.get() > 8);
            assertThat(foreignKeys(Trades.CONTRACT)).isEmpty();
            other.set(Pace.KEEPING_UP);
            await().until(() -> shop.report(StoredLedger::owed).isEmpty());
        }

        assertThat(foreignKeys(Trades.CONTRACT))
                .extracting(key -> key.table().table())
                .contains("trade", "counterparty", "currency");
    }

    @Test
    default void severalWritersKeepTheOrderOfDocumentsThatMeet() throws InterruptedException {
        Shop shop = shop(Shop.CONTRACT);
        Shop helper = shop(Shop.CONTRACT);
        shop.loader().start();
        assertThat(shop.loader().allowsAnyOrder()).isTrue();
        int orders = 0;

        try (WriteQueue queue =
                new WriteQueue(shop.loader(), new WriteQueue.Bounds(1 << 26, 5, Duration.ofSeconds(1)), "writer")) {
            queue.addHelper(helper.loader());
            // The first of each batch wants the contact of the last before it.
            while (helper.transactions.get() < 10) {
                for (int i = 0; i < 50; i++, orders++) {
                    queue.add(
                            shop.loader()
                                    .fit(shop.reread(
                                            "k" + orders,
                                            order(orders, "x", contact(orders % 5 == 0 ? orders - 1 : orders, "c")))),
                            null);
                }
                assertThat(queue.drain(Duration.ofMinutes(1))).isTrue();
            }
        }

        assertThat(database().query("SELECT order_id FROM orders WHERE order_id % 5 = 0"))
                .containsExactly("0");
        assertThat(shop.rows("orders")).hasSize(orders / 5 * 4 + 1);
    }

    @Test
    default void oneWriterServesTablesThatCanTellWhichDocumentCameFirst() {
        shop(Shop.CONTRACT).loader().start();
        database().execute("CREATE UNIQUE INDEX one_note ON orders (note)");

        assertThat(shop(Shop.CONTRACT).loader().allowsAnyOrder()).isFalse();
        assertThat(shop(Trades.CONTRACT).loader().allowsAnyOrder()).isFalse();
    }
}
