package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.layout.FixedNames;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

interface UpdateCases extends Cases {
    @Test
    default void deletesUpdatesAndInsertsRowsOfAKnownDocument() {
        Shop shop = shop();
        shop.load(
                "a",
                order(
                        1,
                        "x",
                        line(1, "pen"),
                        line(2, "ink"),
                        contact(7, "Ann", "home", "work"),
                        contact(8, "Bob", "home")));
        shop.load("b", order(2, "x", line(1, "cap"), contact(9, "Cy", "home")));

        shop.load("a", order(1, "X", line(2, "nib"), line(3, "pad"), contact(7, "Anne", "work")));

        assertThat(shop.rows("orders")).containsExactly("1|X", "2|x");
        assertThat(shop.rows("line")).containsExactly("1|2|nib", "1|3|pad", "2|1|cap");
        assertThat(shop.rows("contact")).containsExactly("1|7|Anne", "2|9|Cy");
        assertThat(shop.rows("address")).containsExactly("7|work|work", "9|home|home");
    }

    @Test
    default void leavesUnmappedColumnsAndCascadingTablesAlone() {
        shop().load("a", order(1, "x", line(1, "pen")));
        addColumn("line", "picked int");
        database()
                .execute(
                        "UPDATE line SET picked = 3",
                        "CREATE TABLE review (order_id bigint, FOREIGN KEY (order_id) REFERENCES orders (order_id) ON DELETE CASCADE)",
                        "INSERT INTO review VALUES (1)");
        Shop shop = shop();

        shop.load("a", order(1, "y", line(1, "ink")));

        assertThat(shop.rows("line")).containsExactly("1|1|ink|3");
        assertThat(shop.rows("review")).containsExactly("1");
    }

    @Test
    default void writesOnlyTheNewestOfSeveralVersionsInABatch() {
        Shop shop = shop();

        List<Outcome.Result> results = shop.write(
                shop.next("a", order(1, "v1", line(1, "pen"), line(2, "ink"))),
                shop.next("a", order(1, "v2", line(2, "nib"))),
                shop.nextDelete("a"),
                shop.next("a", order(1, "v3", line(3, "pad"))));

        assertThat(results).containsExactly(SKIPPED, SKIPPED, SKIPPED, LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|v3");
        assertThat(shop.rows("line")).containsExactly("1|3|pad");
        assertThat(shop.transactions).hasValue(1);
    }

    @Test
    default void movesARowToANewParentWhoseOldOneIsGone() {
        String contract = Shop.CONTRACT.replace("[\"contact_id\", \"kind\"]", "[\"kind\"]");
        shop(contract).load("a", order(1, "x", contact(7, "Ann", "home")));
        addColumn("address", "checked int");
        database().execute("UPDATE address SET checked = 1");
        Shop shop = shop(contract);

        shop.load("a", order(1, "x", contact(8, "Bob", "home")));

        assertThat(shop.rows("contact")).containsExactly("1|8|Bob");
        assertThat(shop.rows("address")).containsExactly("8|home|home|1");
    }

    @Test
    default void rearrangesARecursiveTable() {
        Shop shop = shop("""
                {"xshred": 1, "root": "/order", "tables": {
                  "orders": {"key": ["id"], "columns": {"id": {"from": "@id", "type": "int"}}},
                  "part": {"parent": "orders", "rows": "part", "key": ["id", "n"],
                           "recursive": {"link": {"n": "inside"}},
                           "columns": {"n": {"from": "@n", "type": "int"}}}}}""");
        shop.load("a", order(1, "", "<part n='1'><part n='2'><part n='3'/></part></part>"));

        shop.load("a", order(1, "", "<part n='9'><part n='3'><part n='2'/></part></part>"));

        assertThat(database().query("SELECT n, inside FROM part ORDER BY n")).containsExactly("2|3", "3|9", "9|null");
    }

    @Test
    default void deletesOnlyTheNamesThatTheContractCanWrite() {
        Mapping plain = Mapping.of(Contracts.load(Shop.CONTRACT));
        FixedNames kinds = new FixedNames(List.of("kind"), List.of(List.of("home"), List.of("o'\\k")));
        FixedNames contacts = new FixedNames(List.of("contact_id"), List.of(List.of(7)));
        Layout layout = new Layout(plain.layout().tables().stream()
                .map(t -> new Table(
                        t.name(),
                        t.columns(),
                        t.key(),
                        t.parent(),
                        null,
                        Map.of("address", kinds, "contact", contacts).get(t.name()),
                        false,
                        null,
                        null,
                        false,
                        null))
                .toList());
        Shop shop = shop(
                new Mapping(layout, "f", plain.json(), Set.of(), plain.shredder(), plain.heapBytes()),
                TargetSettings.defaults("shop"),
                database().settings());
        shop.load("a", order(1, "x", contact(7, "Ann", "home")));
        database()
                .execute(
                        "INSERT INTO contact VALUES (1, 8, 'theirs')",
                        "INSERT INTO address VALUES (7, 'theirs', 'x'), (7, 'o''\\k', 'x'), (8, 'home', 'x')");

        shop.load("a", order(1, "x", contact(7, "Ann")));

        assertThat(shop.rows("contact")).containsExactly("1|7|Ann", "1|8|theirs");
        assertThat(shop.rows("address")).containsExactly("7|theirs|x", "8|home|x");
    }

    @Test
    default void notesADeleteAndKeepsTheRows() {
        Shop shop = shop();
        shop.load("a", order(1, "x", line(1, "pen")));

        shop.write(shop.nextDelete("a"), shop.nextDelete("a"), shop.nextDelete("never seen"));

        assertThat(shop.rows("line")).containsExactly("1|1|pen");
        assertThat(shop.ledger()).containsExactly("a|deleted", "never seen|deleted");
    }

    @Test
    default void appliesADeleteWhenTold() {
        Shop shop = shopThatDeletes();
        shop.load("a", order(1, "x", line(1, "pen"), contact(7, "Ann", "home")));
        shop.load("b", order(2, "y", contact(8, "Bob", "home")));

        shop.write(shop.nextDelete("a"));

        assertThat(shop.rows("orders")).containsExactly("2|y");
        assertThat(shop.rows("address")).containsExactly("8|home|home");
        assertThat(shop.ledger()).containsExactly("a|deleted", "b|loaded");
    }

    @Test
    default void booksADeleteThatTheDatabaseRefuses() {
        Shop shop = shopThatDeletes();
        shop.load("a", order(1, "x", line(1, "pen")));
        database()
                .execute(
                        "CREATE TABLE invoice (order_id bigint, FOREIGN KEY (order_id) REFERENCES orders (order_id))",
                        "INSERT INTO invoice VALUES (1)");

        assertThat(shop.write(shop.nextDelete("a"))).containsExactly(REJECTED);

        assertThat(shop.rows("line")).containsExactly("1|1|pen");
        assertThat(database().query("SELECT code FROM xshred_findings")).containsExactly("delete_refused");
    }

    @Test
    default void removesTheOldDocumentWhenARowsKeyChanges() {
        Shop shop = shopThatDeletes();
        shop.load("a", order(1, "x", line(1, "pen"), contact(7, "Ann", "home", "work")));

        shop.load("a", order(2, "x", contact(7, "Ann", "home")));

        assertThat(shop.rows("orders")).containsExactly("2|x");
        assertThat(shop.rows("line")).isEmpty();
        assertThat(shop.rows("contact")).containsExactly("2|7|Ann");
        assertThat(shop.rows("address")).containsExactly("7|home|home");
    }

    @Test
    default void keepsTheOldDocumentAsADeletedOneWhenARowsKeyChanges() {
        Shop shop = shop();
        shop.load("a", order(1, "x", contact(7, "Ann"), contact(8, "Bob")));

        shop.load("a", order(2, "x", contact(7, "Ann")));
        assertThat(shop.rows("contact")).containsExactly("1|8|Bob", "2|7|Ann");

        assertThat(shop.load("b", order(3, "y", contact(8, "Bob"))).result()).isEqualTo(LOADED);
        assertThat(shop.load("c", order(1, "z")).result()).isEqualTo(LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|z", "2|x", "3|y");
        assertThat(shop.report(StoredLedger::counts)).containsEntry(Status.REPLACED, 0L);
    }

    @Test
    default void takesUnchangedXmlOnlyForADocumentThatItHas() {
        Shop shop = shop();
        shop.write(
                shop.next("a", order(1, "x")),
                shop.next("bad", "<broken"),
                shop.next("gone", order(2, "y")),
                shop.nextDelete("gone"));

        List<Outcome.Result> results = shop.write(Stream.of("a", "bad", "gone", "new")
                .map(key -> shop.next(new Change.Unchanged(key, null, Shop.START)))
                .toArray(Incoming[]::new));

        assertThat(results).containsExactly(SKIPPED, SKIPPED, REJECTED, REJECTED);
        assertThat(shop.ledger()).containsExactly("a|loaded", "bad|rejected", "gone|rejected", "new|rejected");
        assertThat(shop.kept("bad")).isPresent();
        assertThat(shop.rows("orders")).containsExactly("1|x", "2|y");
    }

    @Test
    default void rejectsUnchangedXmlIfTheContractReadsOtherColumns() {
        shop().load("a", order(1, "x"));
        Shop shop = shop(Shop.CONTRACT.replace("@note", "$source.note"));

        assertThat(shop.write(shop.in(Shop.PARTITION, 1, new Change.Unchanged("a", null, Shop.START))))
                .containsExactly(REJECTED);

        assertThat(database().query("SELECT code FROM xshred_findings")).containsExactly("unavailable_value");
        assertThat(shop.rows("orders")).containsExactly("1|x");
    }
}
