package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Trades.leg;
import static dev.xshred.database.load.Trades.party;
import static dev.xshred.database.load.Trades.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.Incoming;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose keys the database generates, and the audit columns that such tables tend to have. */
interface IdCases extends Cases {
    /** {@link Shop#CONTRACT} with an id for each table that has children. */
    String SHOP_WITH_IDS = Shop.CONTRACT
            .replace("\"orders\": {", "\"orders\": {\"id\": \"oid\", ")
            .replace("[\"order_id\", \"line_no\"]", "[\"oid\", \"line_no\"]")
            .replace("\"contact\": {", "\"contact\": {\"id\": \"cid\", ")
            .replace("[\"contact_id\", \"kind\"]", "[\"cid\", \"kind\"]");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    default void keepsEachIdThroughUpdatesAndAReplay(boolean uuids) {
        Trades trades = uuids ? new Trades(database()).withUuids() : new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT);
        String second = trade("T1", party("B", "Bank"), leg("a", "USD", 5), leg("c", "EUR", 7, 8));
        shop.write(
                shop.next("1", trade("T1", party("A", "Acme"), leg("a", "EUR", 1, 2), leg("b", "EUR", 3))),
                shop.next("2", trade("T2", party("A", "Acme"), leg("a", "USD", 4))));
        assertThat(trades.joined()).containsExactly("T1|A|a|EUR|1", "T1|A|a|EUR|2", "T1|A|b|EUR|3", "T2|A|a|USD|4");
        List<String> first =
                trades.ids().stream().filter(row -> !row.contains("|b|")).toList();

        assertThat(shop.write(shop.at(2, "1", second))).containsExactly(LOADED);
        List<String> updated = trades.ids();
        shop.write(shop.at(2, "1", second));

        assertThat(trades.joined()).containsExactly("T1|B|a|USD|5", "T1|B|c|EUR|7", "T1|B|c|EUR|8", "T2|A|a|USD|4");
        assertThat(trades.ids()).containsAll(first).containsExactlyInAnyOrderElementsOf(updated);
    }

    @Test
    default void createsTablesWithIdsAndForeignKeysToThem() {
        Shop shop = shop(
                Trades.CONTRACT.replace("\"key\": \"uti\",", "\"key\": \"uti\", \"description\": \"It's a deal.\","),
                TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY));
        shop.loader().start();
        database().execute("INSERT INTO currency (iso) VALUES ('EUR')");
        shop.write(
                shop.next("1", trade("T1", party("A", "Acme"), leg("a", "EUR", 1))),
                shop.next("2", trade("T2", leg("a", "EUR", 2))));
        shop.write(shop.nextDelete("2"));

        assertThat(new Trades(database()).joined()).containsExactly("T1|A|a|EUR|1");
        assertThat(shop.rows("payment")).hasSize(1);
        assertThatThrownBy(() -> database().execute("DELETE FROM counterparty"))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    default void findsTheRefusedAmongNewAndKnownDocumentsInOneRound() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT);
        shop.write(shop.next("1", trade("T1", leg("a", "EUR", 1))), shop.next("2", trade("T2", leg("a", "EUR", 2))));
        int before = shop.transactions.get();

        assertThat(shop.write(
                        shop.next("1", trade("T1", leg("new", "EUR", 13))),
                        shop.next("2", trade("T2", leg("new", "EUR", 3))),
                        shop.next("3", trade("T3", party("X", "Refused"), leg("a", "EUR", 13))),
                        shop.next("4", trade("T4", party("Y", "Taken"), leg("a", "EUR", 4)))))
                .containsExactly(REJECTED, LOADED, REJECTED, LOADED);

        assertThat(trades.joined()).containsExactly("T1|null|a|EUR|1", "T2|null|new|EUR|3", "T4|Y|a|EUR|4");
        assertThat(trades.parties()).containsExactly("Y|Taken");
        assertThat(shop.transactions.get() - before).isOne();
    }

    @Test
    default void holdsRowsThatWereThereFirstAgainstTheirDocuments() {
        new Trades(database()).withIdentities();
        String same = trade("T1", party("A", "Acme"), leg("a", "EUR", 1));
        Shop earlier = shop(Trades.CONTRACT);
        earlier.write(earlier.next("1", same), earlier.next("2", trade("T2", leg("a", "EUR", 2))));
        database().execute("DELETE FROM xshred_documents");
        Shop shop = shop(Trades.CONTRACT);

        assertThat(shop.load("1", same).result()).isEqualTo(LOADED);
        assertThat(shop.load("2", trade("T2", leg("a", "USD", 2))).findings())
                .singleElement()
                .asString()
                .contains("existing_rows", "leg.currency_id");
    }

    @Test
    default void followsAKeyThatItsColumnSpellsAnotherWay() {
        Trades trades = new Trades(database()).withIdentities();
        Shop shop = shop(Trades.CONTRACT.replace("\"text(3)\"", "\"text(3)\", \"trim\": false"));

        database().execute("INSERT INTO currency (iso) VALUES ('EU')");
        shop.load("1", trade("T1", leg("a", "EU ", 1), leg("b", "EU", 2)));

        assertThat(trades.joined()).containsExactly("T1|null|a|EU |1", "T1|null|b|EU |2");
    }

    @Test
    default void linksNestedRowsByTheirIds() {
        Shop shop = shop("""
                {"xshred": 1, "root": "/tree", "tables": {
                  "tree": {"key": "name", "id": "id", "columns": {"name": {"from": "@name", "type": "text(9)"}}},
                  "branch": {"parent": "tree", "parent_key": "tree_id", "rows": "b", "key": ["tree_id", "name"], "id": "id",
                    "recursive": {"link": {"id": "parent_id"}}, "columns": {"name": {"from": "@name", "type": "text(9)"}}}}}""");
        String query = "SELECT b.name, p.name FROM branch b LEFT JOIN branch p ON p.id = b.parent_id ORDER BY b.name";
        shop.load("t", "<tree name='t'><b name='a'><b name='b'><b name='c'/></b></b></tree>");
        assertThat(database().query(query)).containsExactly("a|null", "b|a", "c|b");
        List<String> id = database().query("SELECT id FROM branch WHERE name = 'c'");

        shop.load("t", "<tree name='t'><b name='x'><b name='y'><b name='c'><b name='a'/></b></b></b></tree>");

        assertThat(database().query(query)).containsExactly("a|c", "c|y", "x|null", "y|x");
        assertThat(database().query("SELECT id FROM branch WHERE name = 'c'")).isEqualTo(id);
    }

    /** Children move, wait and are deleted as they do under natural keys, which the model test vouches for. */
    @Test
    default void endsWithTheSameRowsAsUnderNaturalKeys() {
        TargetSettings deleting = TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY);
        Shop natural = shop(Shop.CONTRACT, deleting);
        Shop generated = shop(
                SHOP_WITH_IDS.replaceAll("\"(orders|line|contact|address)\"(:|, \"rows)", "\"g_$1\"$2"),
                TargetSettings.defaults("ids").with(TargetSettings.Deletes.APPLY));
        Random random = new Random(15);
        for (int batch = 0; batch < 25; batch++) {
            List<Incoming> forNatural = new ArrayList<>();
            List<Incoming> forGenerated = new ArrayList<>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                int id = random.nextInt(6);
                String[] children = Stream.concat(
                                random.ints(2, 0, 3).distinct().mapToObj(no -> Shop.line(no, "s" + random.nextInt(2))),
                                random.ints(random.nextInt(3), 0, 12)
                                        .distinct()
                                        .mapToObj(no -> Shop.contact(no, "n" + id, "k" + random.nextInt(3))))
                        .toArray(String[]::new);
                String xml = random.nextInt(6) == 0
                        ? null
                        : Shop.order(random.nextInt(9) == 0 ? id + 6 : id, "v" + batch, children);
                forNatural.add(xml == null ? natural.nextDelete("k" + id) : natural.next("k" + id, xml));
                forGenerated.add(xml == null ? generated.nextDelete("k" + id) : generated.next("k" + id, xml));
            }
            assertThat(generated.write(forGenerated.toArray(Incoming[]::new)))
                    .isEqualTo(natural.write(forNatural.toArray(Incoming[]::new)));
            assertThat(generated.settle()).isEqualTo(natural.settle());
            assertThat(database().query("SELECT order_id, line_no, sku FROM g_line l JOIN g_orders o ON o.oid = l.oid"))
                    .containsExactlyInAnyOrderElementsOf(natural.rows("line"));
            assertThat(
                            database()
                                    .query(
                                            "SELECT order_id, contact_id, name FROM g_contact c JOIN g_orders o ON o.oid = c.oid"))
                    .containsExactlyInAnyOrderElementsOf(natural.rows("contact"));
            assertThat(database()
                            .query("SELECT contact_id, kind, city FROM g_address a JOIN g_contact c ON c.cid = a.cid"))
                    .containsExactlyInAnyOrderElementsOf(natural.rows("address"));
        }
        assertThat(natural.rows("address")).isNotEmpty();
    }

    @Test
    default void writesAuditColumnsOnlyWhenARowChanges() {
        Shop shop = shop(Shop.CONTRACT.replace("\"sku\": {", """
                "born": {"audit": "inserted_at"}, "changed": {"audit": "updated_at"}, "source": {"audit": "source_key", "type": "int"},
                "log": {"audit": "topic"}, "part": {"audit": "partition"}, "place": {"audit": "offset"}, "sku": {"""));
        shop.load("7", Shop.order(1, "x", Shop.line(1, "pen"), Shop.line(2, "ink")));
        shop.load("7", Shop.order(1, "x", Shop.line(1, "pen"), Shop.line(2, "nib")));

        assertThat(
                        database()
                                .query(
                                        "SELECT line_no, source, log, part, place, CASE WHEN changed > born THEN 'later' ELSE 'same' END FROM line ORDER BY line_no"))
                .containsExactly("1|7|orders|0|0|same", "2|7|orders|0|1|later");
        assertThat(shop.load("seven", Shop.order(2, "x", Shop.line(1, "pen"))).findings())
                .singleElement()
                .asString()
                .contains("line.source", "source_key");
    }

    @Test
    default void namesWhatKeepsAColumnFromBeingAnId() {
        database()
                .execute(
                        "CREATE TABLE orders (oid bigint PRIMARY KEY, order_id bigint, note varchar(20))",
                        "CREATE TABLE line (oid date, line_no int, sku varchar(20))");
        assertThatThrownBy(() -> shop(SHOP_WITH_IDS).loader().start())
                .hasMessageContainingAll(
                        "orders.oid: the database does not generate this id",
                        "line.oid: the column is date, and must hold orders.oid");
    }
}
