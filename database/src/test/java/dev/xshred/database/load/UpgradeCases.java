package dev.xshred.database.load;

import static dev.xshred.database.decide.Outcome.Result.LOADED;
import static dev.xshred.database.decide.Outcome.Result.SKIPPED;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.FormatOneFiles;
import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.FormatOne;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.schema.Rights;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A target that xshred 0.1.0 filled goes on with nothing lost. See {@link FormatOneFiles}. */
interface UpgradeCases extends Cases {
    Mapping OLD_MAPPING = Mapping.of(Contracts.load(FormatOneFiles.contract()));
    TargetSettings OLD_SETTINGS = TargetSettings.defaults("shop");

    /** After all that the files hold. */
    Instant UPGRADED = Instant.parse("2027-02-01T00:00:00Z");

    @Test
    default void readsALedgerOfFormatOneWithoutMigratingIt() throws SQLException {
        Shop shop = oldShop();

        assertThat(shop.report(StoredLedger::counts))
                .containsAllEntriesOf(Map.of(Status.LOADED, 4L, Status.REJECTED, 6L, Status.DELETED, 1L));
        assertThat(shop.rejected())
                .extracting(rejection -> rejection.entry().sourceKey())
                .containsExactlyInAnyOrder("bad", "refused", "twin", "one", "three", "four");
        assertThat(shop.findings("bad")).extracting(Finding::value).containsExactly("far too long for its column");
        assertThat(shop.kept("twin").orElseThrow().xml()).isEqualTo(Xml.of("<order id='2' note='twin'/>"));
        assertThat(shop.outdated()).as("the contract's fingerprint is the same").isZero();
        assertThat(shop.report(StoredLedger::offsets).get(Shop.PARTITION).nextOffset())
                .isEqualTo(19);
        assertThat(shop.report(StoredLedger::marks))
                .containsExactly(new Marks.Mark(
                        "table=docs key.column=id xml.column=xml mode=incrementing version.column=version",
                        "1@0bccab1d-44370eaf-95274c03"));
        try (Transactions transactions = new Transactions(database().settings(), Duration.ZERO)) {
            StoredDocuments documents = new StoredDocuments(transactions, OLD_SETTINGS, OLD_MAPPING);
            assertThat(documents.existing(documents.policy().tables().roots().get(0), List.of("2", "24")))
                    .containsExactly("2");
            assertThat(new StoredLedger(transactions, OLD_SETTINGS)
                            .owners(List.of(documents.policy().document(0, "2")))
                            .get(documents.policy().document(0, "2"))
                            .sourceKey())
                    .isEqualTo("good");
        }
        assertThat(hasFormatOne()).isTrue();
    }

    @Test
    default void migratesToTheShapeOfANewLedgerAndRewritesNoEntry() throws SQLException {
        Shop shop = oldShop();
        String entries = "SELECT pipeline, source_key, format, revision, contract FROM xshred_documents ORDER BY 1, 2";
        List<String> before = database().query(entries);
        List<String> offsets = shop.rows("xshred_offsets");

        shop(FormatOneFiles.contract(), OLD_SETTINGS.creatingNothing()).loader().start();

        assertThat(database().query(entries)).isEqualTo(before);
        assertThat(shop.rows("xshred_offsets")).isEqualTo(offsets);
        List<String> migrated = ledgerShape();
        LedgerTables.ALL.forEach(table -> database().execute("DROP TABLE " + table.name()));
        shop.loader().start();
        assertThat(migrated).containsExactlyInAnyOrderElementsOf(ledgerShape());
    }

    @Test
    default void loadsTheDocumentsThatFormatOneLeftWaitingForEachOther() {
        Shop shop = oldShop();

        shop.settle();

        assertThat(shop.rows("contact")).containsExactly("1|30|c30", "1|40|c40", "3|10|c10", "4|11|c11");
        assertThat(shop.ledger()).contains("one|loaded", "three|loaded", "four|loaded", "twin|rejected");

        shop.write(shop.in(Shop.PARTITION, 19, shop.upsert("good", Xml.of(order(8, "moved")), null, UPGRADED)));
        shop.settle();
        assertThat(shop.rows("orders")).contains("2|twin", "8|moved");
    }

    @Test
    default void bringsBackNothingThatFormatOneHadForgottenOrDeleted() {
        Shop shop = oldShop();
        Shop events = shop(FormatOneFiles.contract(), TargetSettings.defaults("events"));
        List<String> orders = shop.rows("orders");
        SourceVersion logged = new SourceVersion(SourceVersion.POSTGRESQL_LOG, "00000000039d3ba0@001798774564315");

        assertThat(send(shop, "orders", 8, "secret", 24, null, Instant.parse("2027-01-01T03:36:28.887706Z")))
                .isEqualTo(SKIPPED);
        // Its rows were kept, so a replay reaches them.
        send(shop, "orders", 5, "gone", 7, null, Instant.parse("2027-01-01T03:36:27.787818Z"));
        assertThat(send(events, "events", 2, "pg", 101, logged, Instant.parse("2027-01-01T03:36:05.024Z")))
                .isEqualTo(SKIPPED);
        assertThat(shop.rows("orders")).noneMatch(row -> row.startsWith("24|") || row.startsWith("101|"));
        assertThat(shop.rows("orders")).hasSameSizeAs(orders);
        assertThat(shop.ledger()).contains("gone|deleted");

        SourceVersion later = new SourceVersion(SourceVersion.POSTGRESQL_LOG, "0000000004000000").at(UPGRADED);
        assertThat(send(shop, "orders", 19, "secret", 24, null, UPGRADED)).isEqualTo(LOADED);
        assertThat(send(events, "events", 4, "pg", 101, later, UPGRADED)).isEqualTo(LOADED);
    }

    @Test
    default void ordersDebeziumsEventsAgainstTheVersionsOfFormatOne() {
        FormatOneFiles.installTarget(database());
        Shop rowSets = shop(FormatOneFiles.contract(), TargetSettings.defaults("rowsets"));
        Instant early = Instant.parse("2027-01-01T03:00:00Z");
        SourceVersion oldOnPostgres = new SourceVersion(SourceVersion.POSTGRESQL_LOG, "00000000039d3c37").at(early);
        SourceVersion oldCommit = new SourceVersion(SourceVersion.SQL_SERVER_LOG, "00000027:00000758:0004").at(early);
        SourceVersion sameCommit = new SourceVersion(SourceVersion.SQL_SERVER_LOG, "00000027:00000758:0005").at(early);

        assertThat(send(rowSets, "rowsets", 3, "pg", 201, oldOnPostgres, UPGRADED))
                .isEqualTo(SKIPPED);
        assertThat(send(rowSets, "rowsets", 4, "ms", 202, oldCommit, UPGRADED)).isEqualTo(SKIPPED);
        assertThat(rowSets.rows("orders")).contains("201|v1", "202|v1");
        assertThat(send(rowSets, "rowsets", 5, "ms", 202, sameCommit, UPGRADED)).isEqualTo(LOADED);
    }

    @Test
    default void erasesTheRowsThatFormatOneLeftUnderFormerKeys() {
        Loader loader = oldShop().loader();

        assertThat(loader.forget(Erasure.By.SOURCE_KEY, "rekeyed").documentKeys())
                .containsExactly("21", "20");
        assertThat(loader.forget(Erasure.By.SOURCE_KEY, "k".repeat(340)).documentKeys())
                .containsExactly("23", "22");
        assertThat(loader.forget(Erasure.By.SOURCE_KEY, "f".repeat(340)).documentKeys())
                .containsExactly("25");
    }

    @Test
    default void migratesBeforeItPurges() throws SQLException {
        Shop shop = oldShop();

        long purged =
                shop.report(ledger -> new Rejections(ledger).purge(new Rejections.Filter(List.of("twin"), null, null)));

        assertThat(purged).isOne();
        assertThat(hasFormatOne()).isFalse();
        assertThat(shop.kept("twin")).isEmpty();
        assertThat(database().query("SELECT source_key FROM xshred_waits"))
                .containsExactlyInAnyOrder("one", "three", "four");
    }

    @Test
    default void migratesOnceWhenSeveralWritersStartTogether() {
        FormatOneFiles.installTarget(database());

        Stream.of("shop", "shop", "events", "rowsets")
                .map(pipeline -> shop(FormatOneFiles.contract(), TargetSettings.defaults(pipeline)))
                .map(shop -> CompletableFuture.runAsync(shop.loader()::start, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(database().query("SELECT source_key FROM xshred_waits"))
                .containsExactlyInAnyOrder("one", "three", "four", "twin");
    }

    @Test
    default void leavesTheMigrationToADbaWhoMayBeInterrupted() throws SQLException {
        FormatOneFiles.installTarget(database());
        ConnectionSettings login = newLogin();
        oldPlan(database().settings()).grants(login.user()).stream()
                .filter(grant -> !grant.matches(".*xshred_(waits|catalog|contracts|owed|paths|shared_rows).*"))
                .forEach(this::grant);

        assertThatThrownBy(shop(OLD_MAPPING, OLD_SETTINGS, login).loader()::start)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("has format 1", "have a DBA run what xshred ddl prints");

        List<String> script = oldPlan(login).statements();
        script.subList(0, script.size() - 1).forEach(database()::execute);
        assertThat(hasFormatOne()).isTrue();
        oldPlan(database().settings()).statements().forEach(database()::execute);
        try (TargetConnection target = login.openTarget()) {
            new Rights(oldPlan(login), OLD_MAPPING.layout(), target).missing().forEach(this::grant);
        }
        Shop shop = shop(OLD_MAPPING, OLD_SETTINGS, login);
        shop.loader().startPipeline();
        shop.settle();
        assertThat(shop.ledger()).contains("one|loaded", "three|loaded", "four|loaded");
    }

    private Shop oldShop() {
        FormatOneFiles.installTarget(database());
        return shop(FormatOneFiles.contract());
    }

    private static Outcome.Result send(
            Shop shop, String topic, long offset, String key, long order, SourceVersion version, Instant readAt) {
        return shop.write(shop.in(
                        new Partition(topic, 0),
                        offset,
                        shop.upsert(key, Xml.of(order(order, "sent")), version, readAt)))
                .get(0);
    }

    private static TargetPlan oldPlan(ConnectionSettings login) throws SQLException {
        try (TargetConnection target = login.openTarget()) {
            return TargetPlan.read(OLD_MAPPING.layout(), OLD_SETTINGS, target);
        }
    }

    private boolean hasFormatOne() throws SQLException {
        return FormatOne.describes(oldPlan(database().settings()).ledger());
    }

    /** Every column and index. Added columns come last, so their order is left out. */
    private List<String> ledgerShape() throws SQLException {
        List<String> shape = new ArrayList<>();
        for (StoredTable table : oldPlan(database().settings()).ledger().tables()) {
            table.columns()
                    .forEach(column -> shape.add(table.name() + " " + column.name() + " " + column.sqlType() + " "
                            + column.collation() + " " + column.nullable()));
            table.indexes().forEach(index -> shape.add(table.name() + " " + index));
        }
        return shape;
    }
}
