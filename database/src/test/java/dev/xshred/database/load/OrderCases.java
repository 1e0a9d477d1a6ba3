package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

        List<Outcome.Result> results = Stream.of(
                        version(shop, 0, "first", "05", 10),
                        version(shop, 1, "lower", "04", 20),
                        version(shop, 2, "higher", "06", 5),
                        version(shop, 3, "earlier", null, 9),
                        version(shop, 4, "later", null, 11))
                .map(change -> shop.write(change).get(0))
                .toList();

        assertThat(results).containsExactly(LOADED, SKIPPED, LOADED, SKIPPED, LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|later");
    }

    private static Incoming event(Shop shop, String note, String lsn, int committed, int processed) {
        SourceVersion version =
                new SourceVersion(SourceVersion.POSTGRESQL_LOG, lsn).at(Shop.START.plusSeconds(committed));
        return shop.next(shop.upsert("a", Xml.of(order(1, note)), version, Shop.START.plusSeconds(processed)));
    }

    @Test
    default void knowsAnOldEventThatIsSentAgainAfterASnapshot() {
        Shop shop = shop();
        shop.write(event(shop, "v5", "5", 50, 50));
        shop.write(event(shop, "snapshot", "", 60, 60));

        assertThat(shop.write(event(shop, "v4", "4", 40, 70), event(shop, "v5", "5", 50, 70)))
                .containsOnly(SKIPPED);
        assertThat(shop.rows("orders")).containsExactly("1|snapshot");

        assertThat(shop.write(event(shop, "v6", "6", 55, 70)))
                .as("committed while the snapshot began")
                .containsExactly(LOADED);
    }

    @Test
    default void anOldEventThatIsProcessedLateLeavesANewerLoadAlone() {
        Shop shop = shop();
        shop.write(new Incoming.FromSource(
                shop.upsert("a", Xml.of(order(1, "loaded")), null, Shop.START.plusSeconds(50))));

        assertThat(shop.write(event(shop, "old", "4", 40, 60))).containsExactly(SKIPPED);
        assertThat(shop.rows("orders")).containsExactly("1|loaded");

        assertThat(shop.write(event(shop, "new", "5", 55, 60))).containsExactly(LOADED);
    }

    @Test
    default void writesAHotKeyOnceAndFallsBackOnItsLastGoodVersion() {
        Shop shop = shop();
        shop.load("b", order(2, "y", Shop.contact(7, "Ann")));
        List<Incoming> versions = new ArrayList<>();
        IntStream.range(0, 500).forEach(i -> versions.add(shop.next("a", order(1, "v" + i, line(i, "pen")))));
        versions.add(shop.next("a", "<broken"));
        versions.add(shop.next("a", order(1, "blocked", Shop.contact(7, "Ann"))));

        assertThat(shop.write(versions.toArray(Incoming[]::new)))
                .containsOnlyOnce(LOADED)
                .endsWith(LOADED, REJECTED, REJECTED);
        assertThat(shop.rows("line")).containsExactly("1|499|pen");
        assertThat(shop.findings("a")).extracting(Finding::code).containsExactly("key_taken");
    }

    @Test
    default void doesNotCompareOffsetsOfARecreatedTopic() {
        Shop shop = shop();
        shop.write(shop.at(9, "a", order(1, "old")));
        Change newer = shop.upsert("a", Xml.of(order(1, "new")), null, Shop.START.plusSeconds(1));

        shop.write(new Incoming.FromTopic(
                newer,
                new TopicRecord(Shop.PARTITION, shop.claim(Shop.PARTITION).epoch(), 1, 0, 0, null)));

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
