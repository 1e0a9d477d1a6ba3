package dev.xshred.database.load;

import static dev.xshred.database.load.Outcome.Result.LOADED;
import static dev.xshred.database.load.Outcome.Result.REJECTED;
import static dev.xshred.database.load.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

interface OrderCases extends Cases {
    private static Incoming version(Shop shop, int partition, String note, String position, int second) {
        SourceVersion version = position == null ? null : new SourceVersion("lsn", position);
        Change change = shop.upsert("a", Xml.of(order(1, note)), version, Shop.START.plusSeconds(second));
        return shop.in(new Partition("orders", partition), 0, change);
    }

    @Test
    default void neverLetsAnOlderVersionOverwriteANewerOne() {
        Shop shop = shop();
        shop.write(shop.at(5, "a", order(1, "new")));

        assertThat(shop.write(shop.at(4, "a", order(1, "old")), shop.at(3, "a", "<broken"), shop.nextDelete("a")))
                .containsOnly(SKIPPED);

        assertThat(shop.rows("orders")).containsExactly("1|new");
        assertThat(shop.ledger()).containsExactly("a|loaded");
    }

    @Test
    default void ordersPartitionsByTheSourcesVersionElseByTime() {
        Shop shop = shop();

        List<Outcome.Result> results = shop.write(
                version(shop, 0, "first", "05", 10),
                version(shop, 1, "lower", "04", 20),
                version(shop, 2, "higher", "06", 5),
                version(shop, 3, "earlier", null, 4),
                version(shop, 4, "later", null, 6));

        assertThat(results).containsExactly(LOADED, SKIPPED, LOADED, SKIPPED, LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|later");
    }

    @Test
    default void doesNotCompareOffsetsOfARecreatedTopic() {
        Shop shop = shop();
        shop.write(shop.at(9, "a", order(1, "old")));
        Change newer = shop.upsert("a", Xml.of(order(1, "new")), null, Shop.START.plusSeconds(1));

        shop.write(Incoming.fromTopic(newer, new Origin(shop.claim(Shop.PARTITION), 1, 0, 0, null)));

        assertThat(shop.rows("orders")).containsExactly("1|new");
    }

    @Test
    default void fillsANewColumnOnAReplay() {
        String xml = "<order id='1' note='x' colour='red'/>";
        shop().load("a", xml);
        Shop evolved = shop(Shop.CONTRACT.replace(
                "\"note\": {", "\"colour\": {\"from\": \"@colour\", \"type\": \"text(9)\"}, \"note\": {"));

        evolved.load("a", xml);

        assertThat(evolved.rows("orders")).containsExactly("1|x|red");
    }

    @Test
    default void restoresTheLastGoodVersionIntoEmptiedTablesWhenTheNewestIsRejected() {
        Shop shop = shop();
        List<String> versions = List.of(order(1, "v1"), order(1, "v2", line(1, "pen")), order(1, "x".repeat(21)));
        versions.forEach(xml -> shop.load("a", xml));
        assertThat(shop.rows("orders")).containsExactly("1|v2");
        database().execute("DELETE FROM line", "DELETE FROM orders");

        List<Outcome.Result> replay = IntStream.range(0, 3)
                .mapToObj(i -> shop.write(shop.at(i, "a", versions.get(i))).get(0))
                .toList();

        assertThat(replay).containsExactly(SKIPPED, LOADED, REJECTED);
        assertThat(shop.rows("line")).containsExactly("1|1|pen");
        assertThat(shop.ledger()).containsExactly("a|rejected");
    }

    @Test
    default void keepsTheRejectionWhileAnOlderVersionIsApplied() {
        Shop shop = shop();
        shop.write(shop.at(1, "a", "<broken"));

        shop.write(shop.at(0, "a", order(1, "late")));

        assertThat(shop.rows("orders")).containsExactly("1|late");
        assertThat(shop.kept("a").orElseThrow().xml()).isEqualTo(Xml.of("<broken"));
        assertThat(shop.rejected()).hasSize(1);
    }

    @Test
    default void doesNotBringADeletedDocumentBack() {
        Shop shop = shopThatDeletes();
        shop.write(shop.next("a", order(1, "x")), shop.nextDelete("a"));

        assertThat(shop.write(shop.at(0, "a", order(1, "x")))).containsExactly(SKIPPED);

        assertThat(shop.rows("orders")).isEmpty();
    }

    @Test
    default void fencesTheFormerOwnerOfAPartition() {
        Shop former = shop();
        Partition other = new Partition("orders", 1);
        former.load("a", order(1, "x"));
        Claim successor = shop().claim(Shop.PARTITION);

        List<Outcome.Result> results = former.write(
                former.next("a", order(1, "late")),
                former.in(other, 0, former.upsert("b", Xml.of(order(2, "y")), null, Shop.START)));

        assertThat(successor.progress().nextOffset()).isOne();
        assertThat(former.claim(Shop.PARTITION).state()).isEqualTo(Claim.State.FENCED);
        assertThat(results).containsExactly(LOADED);
        assertThat(former.rows("orders")).containsExactly("1|x", "2|y");
    }

    @Test
    default void fencesTheOwnerWhenOffsetsAreMoved() {
        Shop shop = shop();
        shop.load("a", order(1, "x"));

        shop().loader().moveOffsets(Map.of());

        assertThat(shop.write(shop.next("b", order(2, "y")))).isEmpty();
        assertThat(shop().claim(Shop.PARTITION).progress().nextOffset()).isZero();
    }

    @Test
    default void writesNothingPastAHoleThatARestoreLeft() {
        Shop shop = shop();
        shop.write(shop.next("a", order(1, "x")), shop.next("b", order(2, "y")));
        database().execute("UPDATE xshred_offsets SET next_offset = 1, last_offset = 0");

        assertThat(shop.write(shop.next("c", order(3, "z")))).isEmpty();

        assertThat(shop.claim(Shop.PARTITION).state()).isEqualTo(Claim.State.DISPLACED);
        assertThat(shop.rows("orders")).hasSize(2);
    }
}
