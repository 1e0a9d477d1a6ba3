package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Trades.leg;
import static dev.xshred.database.load.Trades.party;
import static dev.xshred.database.load.Trades.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that belong to no document, and rows that are left to the document which has them. */
interface SharedRowCases extends Cases {
    @Test
    default void insertsASharedRowOnceAndRejectsWhatContradictsIt() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT);

        assertThat(shop.write(
                        shop.next("1", trade("T1", party("A", "Acme"))),
                        shop.next(
                                "2", trade("T2", party("A", "Acme"), "<leg ref='a'>" + party("B", "Bank") + "</leg>")),
                        shop.next(
                                "3",
                                trade("T3", party("A", "Other"), "<leg ref='a'>" + party("C", "Lost") + "</leg>"))))
                .containsExactly(LOADED, LOADED, REJECTED);
        Finding differs =
                shop.load("4", trade("T4", party("B", "Secret"))).findings().get(0);

        assertThat(differs.toString())
                .contains("shared_row_differs in counterparty.name")
                .doesNotContain("Secret");
        assertThat(differs.value()).isEqualTo("B: Secret");
        assertThat(shop.load("5", trade("T5", "<party lei='B'/>")).result()).isEqualTo(LOADED);
        assertThat(shop.load("6", trade("T6", "<party lei='D'/>")).findings())
                .singleElement()
                .asString()
                .contains("required in counterparty.name");
        assertThat(trades.parties()).containsExactly("A|Acme", "B|Bank");
    }

    @Test
    default void rejectsACodeThatTheLookupLacksAndNeverWritesToIt() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT);

        assertThat(shop.write(
                        shop.next("1", trade("T1", leg("a", "EUR", 1))),
                        shop.next("1", trade("T1", party("A", "Acme"), leg("a", "XXX", 2)))))
                .containsExactly(LOADED, REJECTED);

        assertThat(shop.findings("1"))
                .extracting(Finding::code, Finding::table, Finding::value)
                .containsExactly(tuple("unknown_code", "currency", "XXX"));
        assertThat(trades.joined()).containsExactly("T1|null|a|EUR|1");
        assertThat(trades.parties()).isEmpty();
        assertThat(shop.rows("currency")).hasSize(2);
    }

    @Test
    default void keepsTheStoredValuesWithAFinding() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.onChange("keep"));
        shop.write(shop.next("1", trade("T1", party("A", "Acme"))), shop.next("2", trade("T2", party("A", "Second"))));
        shop.load("3", trade("T3", party("A", "Third")));

        assertThat(shop.ledger()).containsExactly("1|loaded", "2|loaded", "3|loaded");
        assertThat(trades.parties()).containsExactly("A|Acme");
        assertThat(Stream.of("1", "2", "3")
                        .flatMap(key -> shop.findings(key).stream())
                        .map(Finding::value))
                .containsExactly("A: Second", "A: Third");
    }

    @Test
    default void theVersionReadLastUpdatesASharedRowInAnyOrderOfArrival() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.onChange("update"));
        BiFunction<Integer, String, Incoming> readAt = (second, name) -> shop.in(
                Shop.PARTITION,
                second,
                shop.upsert(
                        "k" + second,
                        Xml.of(trade("T" + second, party("A", name))),
                        null,
                        Shop.START.plusSeconds(second)));
        shop.write(readAt.apply(1, "One"));
        List<String> id = database().query("SELECT counterparty_id FROM counterparty");
        shop.write(readAt.apply(3, "Three"), readAt.apply(2, "Two"));
        assertThat(trades.parties()).containsExactly("A|Three");

        // The fifth changes nothing, and still outdates the fourth.
        shop.write(readAt.apply(5, "Three"));
        shop.write(readAt.apply(4, "Four"));
        shop.write(readAt.apply(1, "One"));

        assertThat(trades.parties()).containsExactly("A|Three");
        assertThat(database().query("SELECT counterparty_id FROM counterparty")).isEqualTo(id);
    }

    @Test
    default void ofTwoThatWereReadAtOnceTheLaterWinsAndAReplayTakesNothingBack() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.onChange("update"));
        shop.write(shop.at(0, "1", trade("T1", party("A", "One"))));
        shop.write(shop.at(1, "2", trade("T2", party("A", "Two"))));
        shop.write(shop.at(0, "1", trade("T1", party("A", "One"))));

        assertThat(trades.parties()).containsExactly("A|Two");
    }

    @Test
    default void aWriterThatLosesTheRaceForASharedRowUsesTheWinners() throws Exception {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT);
        Incoming document = shop.next("1", trade("T1", party("A", "Acme")));
        CompletableFuture<List<Outcome.Result>> writing;
        try (Connection winner = database().settings().open();
                Statement statement = winner.createStatement()) {
            winner.setAutoCommit(false);
            statement.execute("INSERT INTO counterparty (lei, name) VALUES ('A', 'Acme')");
            writing = CompletableFuture.supplyAsync(() -> shop.write(document));
            await().until(() -> lockWaits() > 0);
            winner.commit();
        }

        assertThat(writing.get()).containsExactly(LOADED);
        assertThat(trades.joined()).containsExactly("T1|A|null|null|null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reject", "update"})
    default void writersThatBringTheSameSharedRowsNeitherDeadlockNorReject(String onChange) {
        Trades trades = new Trades(database()).withIdentities();
        List<Shop> writers = IntStream.range(0, 3)
                .mapToObj(writer -> shop(Trades.onChange(onChange)))
                .toList();
        writers.forEach(writer -> writer.loader().start());
        IntStream.range(0, writers.size())
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            for (int batch = 0; batch < 5; batch++) {
                                List<Integer> parties = new ArrayList<>(IntStream.range(20 * batch, 20 * batch + 20)
                                        .boxed()
                                        .toList());
                                Collections.shuffle(parties, new Random(writer));
                                writers.get(writer)
                                        .write(parties.stream()
                                                .map(party -> writers.get(writer)
                                                        .reread(
                                                                writer + "-" + party,
                                                                trade(
                                                                        writer + "-" + party,
                                                                        party("L" + party, "N" + party))))
                                                .toArray(Incoming[]::new));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(writers.get(0).ledger()).hasSize(300).allMatch(entry -> entry.endsWith("loaded"));
        assertThat(trades.parties()).hasSize(100);
        assertThat(writers).flatMap(Shop::retries).noneMatch(fault -> fault.contains("deadlock"));
    }

    @Test
    default void aSharedRowMayReferToAnotherAndBePartOfADocumentsKey() {
        Shop shop = shop("""
                {"xshred": 1, "root": "/bill",
                 "shared": {
                   "supplier": {"key": ["country", "tax_no"], "id": "supplier_id", "columns": {
                     "country": {"from": "@in", "refers": "country"}, "tax_no": {"from": "@no", "type": "int"}}},
                   "country": {"key": "code", "columns": {"code": {"from": ".", "type": "text(2)"}}}},
                 "tables": {
                   "bill": {"key": ["supplier_id", "bill_no"], "columns": {
                     "supplier_id": {"from": "by", "refers": "supplier"}, "bill_no": {"from": "@no", "type": "int"}}},
                   "item": {"parent": "bill", "rows": "item", "key": ["supplier_id", "bill_no", "title"], "columns": {
                     "title": {"from": ".", "type": "text(9)"}}}}}""");
        String bill = "<bill no='1'><by in='%s' no='7'/><item>%s</item></bill>";
        shop.write(shop.next("a", bill.formatted("NO", "pen")), shop.next("b", bill.formatted("SE", "ink")));
        shop.load("a", bill.formatted("NO", "nib"));

        assertThat(shop.load("c", bill.formatted("SE", "pad")).findings())
                .extracting(Finding::code)
                .containsExactly("key_taken");
        assertThat(
                        database()
                                .query(
                                        "SELECT country, title FROM item i JOIN supplier s ON s.supplier_id = i.supplier_id ORDER BY country"))
                .containsExactly("NO|nib", "SE|ink");
        assertThat(shop.loader().forget(Erasure.By.SOURCE_KEY, "b").sharedRows())
                .containsExactly(new Erasure.SharedRow("country", "SE"), new Erasure.SharedRow("supplier", "SE|7"));
        assertThat(shop.rows("item")).hasSize(1);
        assertThat(shop.rows("supplier")).hasSize(2);
    }

    @Test
    default void leavesOutARowThatAnotherDocumentHasWithItsChildren() {
        Shop shop = shop(Shop.CONTRACT.replace("\"contact\": {", "\"contact\": {\"on_taken\": \"skip\", "));
        shop.write(
                shop.next("a", Shop.order(1, "x", Shop.contact(7, "Ann", "home"))),
                shop.next("b", Shop.order(2, "x", Shop.contact(7, "Bob", "work"), Shop.contact(8, "Cy"))));
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|loaded");
        assertThat(shop.findings("b")).singleElement().asString().contains("key_taken in contact", "7");
        assertThat(shop.rows("address")).containsExactly("7|home|home");

        // Each wants the other's and keeps its own, and then they swap.
        shop.write(
                shop.next("b", Shop.order(2, "y", Shop.contact(7, "Bob"), Shop.contact(8, "Cy"))),
                shop.next("a", Shop.order(1, "y", Shop.contact(7, "Ann"), Shop.contact(8, "Di"))));
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann", "2|8|Cy");
        shop.write(
                shop.next("a", Shop.order(1, "z", Shop.contact(8, "Di"))),
                shop.next("b", Shop.order(2, "z", Shop.contact(7, "Bob"))));
        assertThat(shop.rows("contact")).containsExactly("1|8|Di", "2|7|Bob");
        assertThat(shop.findings("b")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"reject", "update"})
    default void aNodeWithOnlyTheKeySaysNothingThoughTheTableHasDefaults(String onChange) {
        Shop shop = shop("""
        {"xshred": 1, "root": "/o",
         "shared": {"party": {"key": "code", "id": "party_id", "on_change": "%s", "columns": {
           "code": {"from": "@code", "type": "text(9)"}, "title": {"from": ".", "type": "text(9)"},
           "country": {"from": "@in", "type": "text(2)", "default": "US"}, "origin": {"value": "xml", "type": "text(3)"}}}},
         "tables": {"deal": {"key": "deal_no", "columns": {
           "deal_no": {"from": "@no", "type": "int"}, "party_id": {"from": "p", "refers": "party"}}}}}""".formatted(onChange));

        shop.load("1", "<o no='1'><p code='a' in='DE'>Acme</p></o>");
        shop.write(shop.next("2", "<o no='2'><p code='a'/></o>"), shop.next("3", "<o no='3'><p code='b'/></o>"));

        assertThat(shop.ledger()).containsExactly("1|loaded", "2|loaded", "3|loaded");
        assertThat(database().query("SELECT code, title, country, origin FROM party ORDER BY code"))
                .containsExactly("a|Acme|DE|xml", "b|null|US|xml");
    }

    @Test
    default void readingALoadedDocumentAgainTakesNothingBack() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.onChange("update"));
        BiFunction<Integer, String, Incoming> read = (second, name) -> new Incoming.FromSource(
                shop.upsert(name, Xml.of(trade(name, party("A", name))), null, Shop.START.plusSeconds(second)));

        shop.write(read.apply(1, "Old"));
        shop.write(read.apply(2, "New"));
        shop.write(read.apply(3, "Old"));

        assertThat(trades.parties()).containsExactly("A|New");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "id": "head_id",  |                  | head.head_id, and the contract fills it from head.num
        "refers": "buyer" | "refers": "maker" | buyer.buyer_id, and the contract fills it from maker.maker_id""")
    default void refusesAContractThatARealForeignKeyContradicts(String right, String wrong, String complaint) {
        String contract = """
        {"xshred": 1, "root": "/o",
         "shared": {"buyer": {"key": "code", "id": "buyer_id", "columns": {"code": {"from": ".", "type": "int"}}},
                    "maker": {"key": "code", "id": "maker_id", "columns": {"code": {"from": ".", "type": "int"}}}},
         "tables": {
           "head": {"key": "num", "id": "head_id", "columns": {"num": {"from": "@no", "type": "bigint"},
             "sold_to": {"from": "@to", "refers": "buyer"}, "also": {"from": "@also", "refers":"buyer"},
             "made_by": {"from": "@by", "refers": "maker"}}},
           "item": {"parent": "head", "parent_key": "head_id", "rows": "i", "key": ["head_id", "n"], "columns": {
             "n": {"from": ".", "type": "int"}}}}}""";
        shop(contract).loader().start();

        assertThatThrownBy(shop(contract.replace(right, wrong == null ? "" : wrong))
                        .loader()::start)
                .hasMessageContaining(complaint);
    }

    @Test
    default void anErasureSaysSoIfAChangedKeyHidesTheRows() {
        Shop shop = shop(Shop.CONTRACT);
        shop.write(shop.next("a", Shop.order(1, "x")), shop.next("b", Shop.order(2, "x")));
        database().execute("UPDATE orders SET order_id = 9 WHERE order_id = 1");

        assertThat(shop.loader().forget(Erasure.By.SOURCE_KEY, "a").unfound())
                .extracting(DocumentId::key)
                .containsExactly("1");
        assertThat(shop.loader().forget(Erasure.By.SOURCE_KEY, "b").unfound()).isEmpty();
    }
}
