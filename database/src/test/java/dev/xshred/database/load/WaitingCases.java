package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.finding.Finding;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Documents that need each other's rows. */
interface WaitingCases extends Cases {
    private static String holding(int order, int... contacts) {
        return order(
                order,
                "x",
                IntStream.of(contacts)
                        .mapToObj(id -> contact(id, "c" + id, "home"))
                        .toArray(String[]::new));
    }

    /** Each of the three needs a row of another, and the first needs rows of both. */
    private static void tangle(Shop first, Shop second, Shop third) {
        first.write(
                first.reread("1", holding(1, 10, 11)),
                first.reread("3", holding(3, 30)),
                first.reread("4", holding(4, 40)));
        assertThat(first.write(first.reread("1", holding(1, 30, 40)))).containsExactly(REJECTED);
        assertThat(second.write(second.reread("3", holding(3, 10)))).containsExactly(REJECTED);
        assertThat(second.settle()).as("nothing can be written yet").isZero();
        assertThat(third.write(third.reread("4", holding(4, 11)))).containsExactly(REJECTED);
    }

    @Test
    default void writesAnySetOfWaitingDocumentsThatFitsTogetherWhoeverBookedThem() {
        Shop shop = shop();
        tangle(shop, shop(), shop());

        assertThat(shop.settle()).isEqualTo(3);

        assertThat(shop.ledger()).containsExactly("1|loaded", "3|loaded", "4|loaded");
        assertThat(shop.rows("contact")).containsExactly("1|30|c30", "1|40|c40", "3|10|c10", "4|11|c11");
        assertThat(shop.rows("xshred_waits")).isEmpty();
    }

    @Test
    default void keepsThemTogetherWhenTheDatabaseRefusesAnotherOfTheirBatch() {
        Shop shop = shop();
        shop.write(shop.reread("0", holding(0, 1)));
        database().execute("ALTER TABLE orders ADD CONSTRAINT no_twos CHECK (order_id <> 2)");
        shop.write(shop.reread("2", holding(2, 1)));
        tangle(shop, shop, shop);
        shop.write(shop.reread("0", holding(0)));

        shop.settle();

        assertThat(shop.ledger()).containsExactly("0|loaded", "1|loaded", "2|rejected", "3|loaded", "4|loaded");
        assertThat(shop.findings("2")).extracting(Finding::code).containsExactly("refused");
    }

    @Test
    default void writesAChainOfMovedChildrenAtOnceWhenItsEndComesFree() {
        int length = 300;
        Shop shop = shop();
        shop.write(IntStream.rangeClosed(0, length)
                .mapToObj(i -> shop.next("k" + i, holding(i, i)))
                .toArray(Incoming[]::new));
        for (int task = 0; task < 3; task++) {
            int own = task;
            shop.write(IntStream.range(0, length)
                    .filter(i -> i % 3 == own)
                    .mapToObj(i -> shop.next("k" + i, holding(i, i + 1)))
                    .toArray(Incoming[]::new));
            assertThat(shop.settle()).isZero();
        }
        shop.load("k" + length, holding(length));
        shop.transactions.set(0);

        assertThat(shop.loader().rerunWaiting()).isEqualTo(length);

        assertThat(shop.transactions).hasValue(1);
        assertThat(database().query("SELECT COUNT(*) FROM contact WHERE contact_id = order_id + 1"))
                .containsExactly("" + length);
    }

    @Test
    default void noticesThatRowsWithoutAnOwnerHaveBeenBookedAndDeletedSince() {
        Shop shop = shopThatDeletes();
        shop.loader().start();
        database().execute("INSERT INTO orders VALUES (1, 'x'), (9, 'x')", "INSERT INTO contact VALUES (1, 7, 'Ann')");
        shop.load("b", holding(2, 7));
        shop.load("a", order(1, "x", contact(7, "Ann")));
        shop.write(shop.nextDelete("a"));

        shop.settle();

        assertThat(shop.ledger()).containsExactly("a|deleted", "b|loaded");
    }

    @Test
    default void keepsWhatADeletedDocumentDidNotYieldHoweverItIsBatched() {
        Shop shop = shop();

        shop.write(shop.next("a", holding(1, 7, 8)), shop.nextDelete("a"), shop.next("b", holding(2, 7)));

        assertThat(shop.rows("contact")).containsExactly("1|8|c8", "2|7|c7");
        assertThat(shop.rows("address")).hasSize(2);
    }
}
