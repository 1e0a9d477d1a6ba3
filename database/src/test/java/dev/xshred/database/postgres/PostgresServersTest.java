package dev.xshred.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.Shop;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What poolers, failovers, triggers and policies ask of the loader. */
class PostgresServersTest {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private Shop shop(ConnectionSettings connection) {
        return new Shop(
                database, connection, Mapping.of(Contracts.loadAll(Shop.CONTRACT)), TargetSettings.defaults("shop"));
    }

    private void trigger(String table, String body) {
        database.execute(
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE n int; BEGIN " + body
                        + " RETURN COALESCE(NEW, OLD); END $$",
                "CREATE TRIGGER t BEFORE INSERT OR UPDATE OR DELETE ON " + table
                        + " FOR EACH ROW EXECUTE FUNCTION f()");
    }

    @Test
    void leavesNothingInItsSessionBetweenTransactions() throws SQLException {
        String state =
                "SELECT concat_ws(' ', (SELECT coalesce(string_agg(name, ','), '0') FROM pg_settings WHERE source = 'session' AND name NOT IN ('DateStyle', 'TimeZone', 'application_name', 'extra_float_digits', 'transaction_isolation')), (SELECT count(*) FROM pg_class WHERE relnamespace = pg_my_temp_schema()), (SELECT count(*) FROM pg_prepared_statements WHERE name <> ''))";
        try (TargetConnection target = database.settings().openTarget()) {
            StoredColumn id = StoredColumn.plain("id", "int", ColumnType.of(ColumnType.Kind.INT));
            for (int i = 0; i < 10; i++) {
                target.begin();
                target.stage(
                        target.target().stageName("s"), List.of(id), List.of(id), List.of(new Row(new Object[] {i})));
                assertThat(target.exists(
                                "SELECT FROM pg_settings WHERE name = ? AND setting = 'off'", "enable_seqscan"))
                        .isTrue();
                target.end(true);
            }
            assertThat(new CatalogQuery(target.jdbc()).list(state, row -> row.getString(1)))
                    .containsExactly("0 0 0");
        }
    }

    @Test
    void aTriggerPlansItsQueriesAsForAnyOtherWriter() {
        try (Shop first = shop(database.settings())) {
            first.loader().start();
        }
        database.execute("CREATE TABLE seen (what text)");
        trigger("line", "INSERT INTO seen VALUES (TG_OP || ' ' || current_setting('enable_seqscan'));");
        try (Shop shop = shop(database.settings())) {
            shop.load("a", Shop.order(1, "x", Shop.line(1, "pen"), Shop.line(2, "ink")));
            shop.load("a", Shop.order(1, "x", Shop.line(1, "pad"), Shop.line(3, "cap")));
        }
        assertThat(database.query("SELECT DISTINCT what FROM seen"))
                .containsExactlyInAnyOrder("INSERT on", "UPDATE on", "DELETE on");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAISE 'no' USING ERRCODE = 'XS001';",
                "RAISE insufficient_privilege;",
                "SELECT 1 INTO STRICT n WHERE false;",
                "ASSERT false;",
                "n := (SELECT generate_series(1, 2));"
            })
    void whateverATriggerRaisesRejectsItsDocument(String refusal) {
        try (Shop shop = shop(database.settings())) {
            shop.loader().start();
            trigger("orders", "IF NEW.note = 'bad' THEN " + refusal + " END IF;");
            assertThat(shop.write(
                            shop.next("a", Shop.order(1, "good")),
                            shop.next("b", Shop.order(2, "bad")),
                            shop.next("c", Shop.order(3, "good"))))
                    .containsExactly(Outcome.Result.LOADED, Outcome.Result.REJECTED, Outcome.Result.LOADED);
        }
    }

    @Test
    void waitsForAServerThatIsReadOnlyForNow() throws Exception {
        String login = database.schema() + "_writer";
        database.execute(
                "CREATE ROLE " + login + " LOGIN SUPERUSER",
                "ALTER ROLE " + login + " SET default_transaction_read_only = on");
        try (Shop shop = shop(database.settingsFor(login))) {
            CompletableFuture<Outcome> loading =
                    CompletableFuture.supplyAsync(() -> shop.load("a", Shop.order(1, "x")));
            await().until(() -> shop.retries().stream().anyMatch(fault -> fault.contains("25006")));
            database.execute("ALTER ROLE " + login + " RESET ALL");
            assertThat(loading.get().result()).isEqualTo(Outcome.Result.LOADED);
        }
    }

    @Test
    void writesUnderRowLevelSecurityAndRejectsWhatAPolicyRefuses() {
        try (Shop owner = shop(database.settings())) {
            owner.loader().start();
        }
        String login = database.schema() + "_tenant";
        database.execute(
                "CREATE ROLE " + login + " LOGIN",
                "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + login,
                "GRANT ALL ON ALL TABLES IN SCHEMA " + database.schema() + " TO " + login,
                "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY own ON orders USING (note <> 'foreign')");
        try (Shop shop = shop(database.settingsFor(login))) {
            assertThat(shop.write(
                            shop.next("a", Shop.order(1, "x", Shop.line(1, "pen"))),
                            shop.next("b", Shop.order(2, "foreign"))))
                    .containsExactly(Outcome.Result.LOADED, Outcome.Result.REJECTED);
            shop.load("a", Shop.order(1, "y"));
            assertThat(shop.rows("orders")).containsExactly("1|y");
        }
    }
}
