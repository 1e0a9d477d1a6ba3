package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.DELETED;
import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.TargetSettings.ExistingRows;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.finding.Finding;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

interface OwnershipCases extends Cases {
    @Test
    default void rejectsTheSecondClaimToAKeyAndNamesBoth() {
        Shop shop = shop();

        List<Outcome> outcomes = shop.loader()
                .fitAndWrite(List.of(
                        shop.next("a", order(1, "first", contact(7, "Ann"))),
                        shop.next("b", order(1, "second")),
                        shop.next("c", order(3, "third", contact(7, "Bob")))));

        assertThat(outcomes).extracting(Outcome::result).containsExactly(LOADED, REJECTED, REJECTED);
        assertThat(outcomes.get(2).findings().get(0).toString())
                .isEqualTo("key_taken in contact: document 3 (source key c) has the key 7, whose row belongs to"
                        + " document 1 (source key a of pipeline shop)");
        assertThat(shop.rows("orders")).containsExactly("1|first");
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann");
        assertThat(shop.settle()).isZero();
    }

    @Test
    default void movesAChildWhenItsNewDocumentComesFirst() {
        Shop shop = shop();
        shop.load("a", order(1, "x", contact(7, "Ann", "home")));
        assertThat(shop.load("b", order(2, "y", contact(7, "Ann", "work"))).result())
                .isEqualTo(REJECTED);

        shop.load("a", order(1, "still", contact(7, "Ann", "home")));
        assertThat(shop.settle()).isOne();
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|rejected");

        shop.load("a", order(1, "x"));
        shop.settle();
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|loaded");
        assertThat(shop.rows("contact")).containsExactly("2|7|Ann");
        assertThat(shop.rows("address")).containsExactly("7|work|work");
    }

    @Test
    default void movesAChildWithinOneBatchInEitherOrder() {
        Shop shop = shop();
        shop.load("a", order(1, "x", contact(7, "Ann", "home")));

        assertThat(shop.write(shop.next("a", order(1, "x")), shop.next("b", order(2, "y", contact(7, "Ann", "work")))))
                .containsOnly(LOADED);
        assertThat(shop.rows("address")).containsExactly("7|work|work");
        assertThat(shop.write(shop.next("a", order(1, "x", contact(7, "Ann"))), shop.next("b", order(2, "y"))))
                .containsOnly(LOADED);

        assertThat(shop.rows("contact")).containsExactly("1|7|Ann");
        assertThat(shop.rows("address")).isEmpty();
    }

    @Test
    default void letsTwoDocumentsSwapChildrenOrKeys() {
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "a", contact(7, "Ann"))), shop.next("b", order(2, "b", contact(8, "Bob"))));

        shop.load("a", order(1, "a", contact(8, "Bob")));
        shop.load("b", order(2, "b", contact(7, "Ann")));
        shop.settle();
        assertThat(shop.rows("contact")).containsExactly("1|8|Bob", "2|7|Ann");

        shop.load("a", order(2, "a"));
        shop.load("b", order(1, "b"));
        shop.settle();
        assertThat(shop.rows("orders")).containsExactly("1|b", "2|a");
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|loaded");
    }

    @Test
    default void stopsRunningDocumentsAgainThatBlockEachOtherForGood() {
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "a", contact(7, "Ann"))), shop.next("b", order(2, "b", contact(8, "Bob"))));

        shop.load("a", order(1, "a", contact(7, "Ann"), contact(8, "Bob")));
        shop.load("b", order(2, "b", contact(7, "Ann"), contact(8, "Bob")));
        shop.settle();

        assertThat(shop.ledger()).containsExactly("a|rejected", "b|rejected");
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann", "2|8|Bob");
    }

    @Test
    default void takesTheKeysOfADeletedRow() {
        Shop shop = shop();
        shop.load("a", order(1, "a", line(1, "pen"), contact(7, "Ann", "home"), contact(8, "Bob", "home")));
        shop.load("b", order(2, "b", contact(7, "Anne", "work")));

        shop.write(shop.nextDelete("a"));
        shop.settle();
        assertThat(shop.rows("contact")).containsExactly("1|8|Bob", "2|7|Anne");
        assertThat(shop.rows("address")).containsExactly("7|work|work", "8|home|home");

        shop.load("c", order(1, "c"));
        assertThat(shop.rows("orders")).containsExactly("1|c", "2|b");
        assertThat(shop.rows("line")).isEmpty();
        assertThat(shop.write(shop.at(0, "a", order(1, "a")))).containsExactly(SKIPPED);
        assertThat(shop.ledger()).containsExactly("a|deleted", "b|loaded", "c|loaded");
    }

    @Test
    default void followsAChangeOfTheSourceKeyWithoutARejection() {
        for (Shop shop : List.of(
                shop(), shop(Shop.CONTRACT, TargetSettings.defaults("applies").with(TargetSettings.Deletes.APPLY)))) {
            shop.load("old", order(1, "x", line(1, "pen")));

            assertThat(shop.write(shop.nextDelete("old"), shop.next("new", order(1, "y", line(1, "pen")))))
                    .containsExactly(DELETED, LOADED);

            assertThat(shop.rows("orders")).containsExactly("1|y");
            assertThat(shop.rows("line")).containsExactly("1|1|pen");
            shop.write(shop.nextDelete("new"));
        }
    }

    @Test
    default void respectsAnotherPipelinesRowsAndWaitsForThem() {
        Shop cards = shop(Shop.CONTRACT, TargetSettings.defaults("cards"));
        Shop loans = shop(Shop.CONTRACT, TargetSettings.defaults("loans"));
        cards.load("1", order(1, "card"));
        loans.load("2", order(2, "loan"));

        assertThat(loans.load("1", order(1, "loan")).findings().get(0).message())
                .contains("pipeline cards");
        assertThat(cards.rows("orders")).containsExactly("1|card", "2|loan");

        cards.write(cards.nextDelete("1"));
        loans.settle();
        assertThat(cards.rows("orders")).containsExactly("1|loan", "2|loan");
    }

    @Test
    default void respectsRowsThatAreNotInTheLedgerUntilTheirDocumentGivesThemUp() {
        Shop shop = shop(ExistingRows.REPLACE);
        shop.loader().start();
        database().execute("INSERT INTO orders VALUES (1, 'old')", "INSERT INTO contact VALUES (1, 7, 'old')");

        assertThat(shop.load("b", order(2, "y", contact(7, "new")))
                        .findings()
                        .get(0)
                        .message())
                .contains("document 1 (not in the ledger)");
        shop.load("a", order(1, "x"));
        shop.settle();

        assertThat(shop.rows("contact")).containsExactly("2|7|new");
    }

    @Test
    default void neverStealsARowThatAnotherWriterInsertsMeanwhile() throws Exception {
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "x")), shop.next("b", order(2, "y")));
        Incoming claimant = shop.next("b", order(2, "changed", contact(7, "Bob")));

        try (Connection other = database().settings().open();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            // Holds the loader up after it has looked for the contact, and before it writes it.
            statement.execute("UPDATE orders SET note = 'held' WHERE order_id = 2");
            statement.execute("INSERT INTO contact VALUES (1, 7, 'Ann')");
            CompletableFuture<List<Outcome>> writing =
                    CompletableFuture.supplyAsync(() -> shop.loader().fitAndWrite(List.of(claimant)));
            await().until(() -> lockWaits() > 0);
            other.commit();

            assertThat(writing.get().get(0).findings())
                    .extracting(Finding::code)
                    .containsExactly("key_taken");
        }
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann");
    }

    @Test
    default void refusesARootTableThatIsAnotherPipelinesChildTable() {
        Shop shop = shop();
        shop.load("a", order(1, "x", contact(7, "first")));

        assertThatThrownBy(() -> people().load("p", "<contact id='7' order='1'/>"))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("contact is below", "orders, the root table of the pipeline shop");

        database().execute("DELETE FROM xshred_documents");
        assertThat(people().load("p", "<contact id='7' order='1'/>").result())
                .as("once that is retired")
                .isEqualTo(LOADED);
    }

    @Test
    default void refusesAChildTableThatAnotherPipelineHasBelowAnotherRoot() {
        database()
                .execute(
                        "CREATE TABLE line (order_id bigint, line_no int, sku varchar(20), PRIMARY KEY (order_id, line_no))");
        shop().load("a", order(1, "x", line(1, "pen")));
        String offers = Shop.CONTRACT
                .replace("\"orders\"", "\"offers\"")
                .replace("\"contact\":", "\"asker\":")
                .replace("\"parent\": \"contact\"", "\"parent\": \"asker\"")
                .replace("\"address\":", "\"place\":");

        assertThatThrownBy(() -> shop(offers, TargetSettings.defaults("offers")).load("b", order(1, "y")))
                .hasMessageContainingAll("line is below", "orders, the root table of the pipeline shop");
        assertThat(database().query("SELECT sku FROM line")).containsExactly("pen");
    }

    private Shop people() {
        return shop("""
                {"xshred": 1, "root": "/contact", "tables": {"contact": {"key": ["contact_id"], "columns": {
                  "contact_id": {"from": "@id", "type": "int"},
                  "order_id": {"from": "@order", "type": "bigint"}}}}}""", TargetSettings.defaults("people"));
    }

    @Test
    default void stopsRatherThanDeleteTheDocumentsOfAPipelineWhoseRootIsItsChildTable() {
        Shop shop = shop();
        shop.loader().start();
        Shop people = people();
        people.loader().start();
        shop.load("a", order(1, "x"));
        people.load("p", "<contact id='7' order='1'/>");

        assertThatThrownBy(() -> shop.load("a", order(1, "y")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("contact is the root table of the pipeline people");
        assertThatThrownBy(() -> shop().loader().start()).hasMessageContaining("pipeline people");
        assertThat(database().query("SELECT contact_id FROM contact")).containsExactly("7");
    }
}
