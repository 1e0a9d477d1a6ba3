package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Erasure;
import org.junit.jupiter.api.Test;

/** Several contracts in one pipeline. */
interface KindCases extends Cases {
    String REFUND = """
            {"xshred": 1, "root": "/refund", "tables": {
              "refund": {"key": "refund_id", "columns": {"refund_id": {"from": "@id", "type": "int"}}},
              "reason": {"parent": "refund", "rows": "why", "key": "code", "columns": {"code": {"from": ".", "type": "int"}}}}}""";

    /** Fills the shop's root table, with a column and a child of its own. */
    String GIFT = """
            {"xshred": 1, "root": "/order", "when": "{@note} = 'gift'", "tables": {
              "orders": {"key": "order_id", "columns": {
                "order_id": {"from": "@id", "type": "bigint"}, "paper": {"from": "@paper", "type": "text(9)"}}},
              "card": {"parent": "orders", "rows": "card", "key": "order_id", "columns": {"words": {"from": ".", "type": "text(9)"}}}}}""";

    String BOTH = "[" + Shop.CONTRACT + "," + REFUND + "]";

    @Test
    default void eachKindGoesToItsOwnTablesUnderOneEntryForEachSourceKey() {
        Shop shop = shop(BOTH);

        assertThat(shop.write(
                        shop.next("a", Shop.order(1, "x")),
                        shop.next("b", "<refund id='1'><why>3</why></refund>"),
                        shop.next("c", "<refund id='1'/>"),
                        shop.next("d", "<other/>")))
                .containsExactly(LOADED, LOADED, REJECTED, REJECTED);
        assertThat(shop.write(
                        shop.file("1.xml", Shop.order(5, "x"), "run"), shop.file("2.xml", "<refund id='5'/>", "run")))
                .containsExactly(LOADED, LOADED);

        assertThat(shop.rows("orders")).containsExactly("1|x", "5|x");
        assertThat(shop.rows("refund")).containsExactly("1", "5");
        assertThat(shop.ledger())
                .containsExactly("5|loaded", "a|loaded", "b|loaded", "c|rejected", "d|rejected", "refund:5|loaded");
        assertThatThrownBy(() -> shop.loader().forget(Erasure.By.DOCUMENT_KEY, "1"))
                .hasMessageContaining("several root tables");
    }

    @Test
    default void aRowThatChangesKindLeavesItsTablesAsADeleteDoes() {
        Shop shop = shop(BOTH, TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY));
        shop.write(
                shop.next("a", Shop.order(1, "x", Shop.line(1, "pen"))),
                shop.next("b", "<refund id='2'><why>3</why></refund>"));
        assertThat(shop.load("c", "<refund id='4'><why>3</why></refund>").isWaiting())
                .isTrue();

        shop.write(shop.next("a", "<refund id='1'/>"), shop.next("b", Shop.order(2, "y")));
        shop.settle();

        assertThat(shop.rows("orders")).containsExactly("2|y");
        assertThat(shop.rows("line")).isEmpty();
        assertThat(shop.rows("refund")).containsExactly("1", "4");
        assertThat(shop.rows("reason")).containsExactly("4|3");
    }

    @Test
    default void forgetReachesTheRowsThatAFormerKindHasLeft() {
        Shop shop = shop(BOTH);
        shop.load("a", Shop.order(1, "x"));
        shop.load("a", "<refund id='1'/>");
        assertThat(shop.rows("orders")).containsExactly("1|x");

        shop.loader().forget(Erasure.By.SOURCE_KEY, "a");

        assertThat(shop.rows("orders")).isEmpty();
        assertThat(shop.rows("refund")).isEmpty();
    }

    @Test
    default void aPipelineGoesOnWhenAContractIsPutBeforeItsOwn() {
        shop().load("a", Shop.order(1, "x"));
        Shop shop = shop("[" + REFUND + "," + Shop.CONTRACT + "]");

        assertThat(shop.write(shop.at(1, "a", Shop.order(1, "y")))).containsExactly(LOADED);
        assertThat(shop.rows("orders")).containsExactly("1|y");
    }

    @Test
    default void twoKindsMayFillOneRootTable() {
        Shop shop = shop("[" + GIFT + "," + Shop.CONTRACT + "]");
        shop.write(
                shop.next("a", Shop.order(1, "x", Shop.line(1, "pen"))),
                shop.next("b", "<order id='2' note='gift' paper='red'><card>hi</card></order>"));
        shop.write(
                shop.next("b", Shop.order(2, "plain", Shop.line(1, "ink"))),
                shop.next("a", "<order id='1' note='gift' paper='blue'><card>yo</card></order>"));

        assertThat(shop.rows("orders")).containsExactly("1|blue|null", "2|null|plain");
        assertThat(shop.rows("line")).containsExactly("2|1|ink");
        assertThat(shop.rows("card")).containsExactly("1|yo");
    }
}
