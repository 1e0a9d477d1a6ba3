package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.REJECTED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TargetSettings.ExistingRows;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.finding.Finding;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Rows that were in the tables before xshred. */
interface ExistingRowCases extends Cases {
    String AS_MIGRATED = order(1, "old", line(1, "pen"), contact(7, "Ann"));

    /** An earlier migration wrote {@link #AS_MIGRATED}. Since then a person has edited a value and added a contact. */
    private Shop edited(ExistingRows policy) {
        Shop shop = migrated(policy);
        database().execute("UPDATE line SET sku = 'edited'", "INSERT INTO contact VALUES (1, 8, 'added')");
        return shop;
    }

    private Shop migrated(ExistingRows policy) {
        Shop shop = shop(policy);
        shop.loader().start();
        database()
                .execute(
                        "INSERT INTO orders VALUES (1, 'old')",
                        "INSERT INTO line VALUES (1, 1, 'pen')",
                        "INSERT INTO contact VALUES (1, 7, 'Ann')");
        return shop;
    }

    private static void assertStillEdited(Shop shop) {
        assertThat(shop.rows("line")).containsExactly("1|1|edited");
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann", "1|8|added");
    }

    @Test
    default void byDefaultRejectsADocumentWhoseRowsWereThereFirstAndDiffer() {
        Shop shop = edited(TargetSettings.defaults("shop").existingRows());

        Outcome outcome = shop.load("a", AS_MIGRATED);

        assertThat(outcome.findings())
                .singleElement()
                .asString()
                .startsWith("existing_rows in line.sku")
                .contains("line.sku, contact (extra rows)", "keep", "replace")
                .doesNotContain("edited");
        assertStillEdited(shop);

        Shop deleting = shopThatDeletes();
        deleting.write(new Incoming.FromSource(new Change.Delete("a", null, Instant.now())));
        assertStillEdited(shop);
    }

    @Test
    default void booksRowsThatEqualTheDocumentAndThenUpdatesThem() {
        Shop shop = migrated(ExistingRows.REJECT);

        assertThat(shop.write(shop.next("a", AS_MIGRATED), shop.next("a", order(1, "new"))))
                .endsWith(LOADED);

        assertThat(shop.rows("orders")).containsExactly("1|new");
        assertThat(shop.rows("contact")).isEmpty();
    }

    @Test
    default void keepsThemThroughAnyReplayUntilTheNextVersion() {
        Shop shop = edited(ExistingRows.KEEP);

        assertThat(shop.load("a", AS_MIGRATED).result()).isEqualTo(LOADED);
        assertThat(shop.write(shop.at(0, "a", AS_MIGRATED))).containsExactly(SKIPPED);
        assertThat(shop.load("a", AS_MIGRATED).result())
                .as("read again, unchanged")
                .isEqualTo(SKIPPED);
        assertStillEdited(shop);
        assertThat(shop.findings("a")).extracting(Finding::code).containsExactly("existing_rows");

        shop.load("a", order(1, "new", line(1, "ink")));
        assertThat(shop.rows("line")).containsExactly("1|1|ink");
        assertThat(shop.rows("contact")).isEmpty();
        assertThat(shop.findings("a")).isEmpty();
    }

    @Test
    default void replacesThemWhenToldEvenAfterTheyWereKept() {
        edited(ExistingRows.KEEP).load("a", AS_MIGRATED);
        Shop shop = shop(ExistingRows.REPLACE);

        assertThat(shop.write(shop.reread("a", AS_MIGRATED))).containsExactly(LOADED);

        assertThat(shop.rows("line")).containsExactly("1|1|pen");
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann");
    }

    @Test
    default void takesAColumnsDefaultForTheNullThatItStandsFor() {
        database()
                .execute(
                        "CREATE TABLE orders (order_id bigint PRIMARY KEY, note varchar(20) DEFAULT 'none' NOT NULL)",
                        "INSERT INTO orders (order_id) VALUES (1)");

        assertThat(shop().load("a", "<order id='1'/>").result()).isEqualTo(LOADED);
    }

    @Test
    default void holdsRowsThatOutlivedTheirRootToTheSameRule() {
        database()
                .execute(
                        "CREATE TABLE line (order_id bigint, line_no int, sku varchar(20), PRIMARY KEY (order_id, line_no))",
                        "INSERT INTO line VALUES (1, 1, 'old'), (2, 9, 'old')");
        Shop shop = shop();

        assertThat(shop.write(shop.next("a", order(1, "x", line(1, "new"))), shop.next("b", order(2, "x"))))
                .containsOnly(REJECTED);
        assertThat(shop.rows("line")).containsExactly("1|1|old", "2|9|old");

        Shop replacing = shop(ExistingRows.REPLACE);
        replacing.write(replacing.reread("a", order(1, "x", line(1, "new"))));
        assertThat(shop.rows("line")).containsExactly("1|1|new", "2|9|old");
    }
}
