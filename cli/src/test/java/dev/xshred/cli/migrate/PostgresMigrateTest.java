package dev.xshred.cli.migrate;

import static dev.xshred.cli.migrate.Sales.sale;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.postgres.TestPostgres;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

class PostgresMigrateTest extends MigrateSuite {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @Override
    TestDatabase database() {
        return database;
    }

    @Override
    ConnectionSettings newLogin() {
        String login = "login_" + UUID.randomUUID().toString().substring(0, 8);
        database.execute(
                "CREATE ROLE " + login + " LOGIN", "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + login);
        return database.settingsFor(login);
    }

    @Test
    void theStepsByHandStillWork() {
        loadThree();
        database.execute(
                "ALTER TABLE sale ALTER note TYPE varchar(30), ALTER qty TYPE int USING CAST(qty AS int), DROP city; ALTER TABLE sale RENAME ref TO code; ALTER TABLE sale RENAME TO purchase; DROP TABLE line");
        sales.retype("note", "text(30)")
                .retype("qty", "int")
                .remove("city")
                .add("code", "@ref", "text(10)")
                .remove("ref")
                .renameRoot("purchase");
        sales.table("purchase").remove("was");
        sales.json.withObject("/tables").remove("line");

        assertThat(succeeds("load").out()).contains("3 loaded");
        assertIsRight();
    }

    @Test
    void tablesThatWereDroppedAreMadeAnewUnderAnyContract() {
        loadThree();
        database.execute("DROP TABLE line, sale");
        sales.keyByRef().retype("qty", "int").remove("note");

        assertThat(succeeds("load", "--deletes", "apply").out()).contains("3 loaded");
    }

    @Test
    void aLongQueryHoldsUpTheMigrationAndNoOtherReader() throws Exception {
        loadThree();
        sales.retype("qty", "int");
        try (Connection reader = database.settings().open();
                Statement query = reader.createStatement()) {
            reader.setAutoCommit(false);
            query.execute("SELECT * FROM line");
            assertThat(stops("--lock-wait", 0)).contains("never free");
            CompletableFuture<Run> migration = CompletableFuture.supplyAsync(() -> run("migrate", "--apply"));
            await().pollInterval(Duration.ofMillis(10))
                    .until(() ->
                            !rows("SELECT 1 FROM pg_locks WHERE NOT granted AND relation = CAST('line' AS regclass)")
                                    .isEmpty());

            // It queues behind the migration, which gives way.
            assertThat(rows("SELECT DISTINCT pg_typeof(qty) FROM sale JOIN line USING (sale_no)"))
                    .containsExactly("character varying");
            reader.commit();
            assertThat(migration.get().err()).contains("Trying again");
        }
        assertIsRight();
    }

    @Test
    void aRebuiltTableIsWhatADbaHadMadeOfIt() {
        ConnectionSettings owner = newLogin();
        ConnectionSettings stranger = newLogin();
        database.execute("""
                CREATE TABLE known (city text PRIMARY KEY); INSERT INTO known VALUES ('Oslo');
                CREATE TABLE sale (sale_id serial PRIMARY KEY, sale_no int NOT NULL UNIQUE, ref char(10) NOT NULL, note text DEFAULT '-',
                    qty varchar(5), city text REFERENCES known ON DELETE CASCADE, spare date) WITH (fillfactor = 80);
                CREATE TABLE line (line_id uuid PRIMARY KEY DEFAULT gen_random_uuid(), sale_id int NOT NULL REFERENCES sale,
                    sku text NOT NULL, price int, added_at timestamp, UNIQUE (sale_id, sku));
                CREATE INDEX loud ON sale (upper(note)) WHERE note <> 'note';
                ALTER TABLE sale OWNER TO %s; GRANT SELECT (note) ON sale TO PUBLIC;
                CREATE VIEW notes WITH (security_barrier) AS SELECT s.note FROM sale s;
                ALTER DEFAULT PRIVILEGES IN SCHEMA %s GRANT SELECT ON TABLES TO %s""".formatted(owner.user(), database.schema(), stranger.user()));
        sales.withIds();
        loadThree();
        put(4, sale(4, "longer than ten", "a"));
        run("load");
        String ids = "SELECT sale_id, line_id, added_at FROM line";
        List<String> before = rows(ids);
        sales.retype("qty", "int")
                .retype("note", "text")
                .rename("note", "Remark")
                .renameRoot("purchase");

        migrate();
        migrate("--drop");
        put(5, sale(5, "n5"));
        succeeds("load");

        assertThat(rows(ids)).containsAll(before).hasSize(7);
        assertThat(rows("SELECT note FROM notes")).hasSize(5);
        assertThat(
                        rows(
                                "SELECT attname, format_type(atttypid, atttypmod), attnotnull, attacl FROM pg_attribute WHERE attrelid = CAST('purchase' AS regclass) AND attname IN ('ref', 'Remark', 'spare')"))
                .containsExactly(
                        "Remark|text|f|{=r/" + owner.user() + "}", "ref|character(10)|t|null", "spare|date|f|null");
        assertThat(
                        rows(
                                "SELECT relname, reloptions, has_table_privilege('" + stranger.user()
                                        + "', oid, 'SELECT') FROM pg_class WHERE oid IN (CAST('purchase' AS regclass), CAST('notes' AS regclass))"))
                .containsExactly("notes|{security_barrier=true}|f", "purchase|{fillfactor=80}|f");
        assertThat(
                        rows(
                                "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema AND tablename = 'purchase'"))
                .containsExactly("loud", "purchase_pkey", "purchase_sale_no_key");
        assertThat(rows("SELECT pg_get_indexdef(CAST('loud' AS regclass))").get(0))
                .contains("upper(\"Remark\")", "<> 'note'");
        assertThat(
                        rows(
                                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = CAST('purchase' AS regclass) AND contype = 'f'"))
                .containsExactly("FOREIGN KEY (city) REFERENCES known(city) ON DELETE CASCADE");
    }

    @Test
    void whatOnlyPostgresAttachesIsNamed() {
        loadThree();
        database.execute("""
                CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
                CREATE TRIGGER watch BEFORE INSERT ON line FOR EACH ROW EXECUTE FUNCTION nothing();
                CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM line;
                ALTER TABLE sale ENABLE ROW LEVEL SECURITY""");
        sales.retype("qty", "int");

        assertThat(stops()).contains("trigger watch", "materialized view totals", "row-level security");
    }

    @Test
    void aViewThatTheNewTypeBreaksShowsBeforeTheTablesAreFilled() {
        loadThree();
        database.execute("CREATE VIEW dear AS SELECT sum(price) FROM line");
        sales.column("line", "price").put("type", "text(3)");

        assertThat(stops()).contains("cannot run CREATE VIEW", "dear").doesNotContain("Fill the new");
    }

    @Test
    void aColumnIsWidenedUnderAViewAndInAKey() {
        sales.keyByRef();
        loadThree();
        database.execute("CREATE VIEW refs AS SELECT ref FROM line");
        sales.retype("ref", "text(40)");

        assertThat(migrate().out()).contains("in place", "line.ref changes");
        assertThat(
                        rows(
                                "SELECT character_maximum_length FROM information_schema.columns WHERE table_schema = current_schema AND column_name = 'ref'"))
                .containsExactly("40", "40", "40");
    }

    @Test
    void aLoginWithoutTheRightIsToldWhomToAskAndGoesOnAfterwards() {
        loadThree();
        ConnectionSettings writer = newLogin();
        database.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA " + database.schema() + " TO "
                + writer.user());
        sales.split();

        for (int refusals = 0; ; refusals++) {
            Run run = Run.xshred(arguments(writer, true, "migrate", "--apply"));
            if (run.status() == 0) {
                assertThat(refusals).isEqualTo(3);
                break;
            }
            assertThat(run.err()).contains("have a DBA run");
            assertThat(refusals).isLessThan(3);
            runAsDba(JsonMapper.shared()
                    .readTree(Run.xshred(arguments(writer, true, "migrate", "--json"))
                            .out())
                    .path("steps")
                    .valueStream()
                    .filter(step -> !step.path("sql").isEmpty())
                    .findFirst()
                    .orElseThrow());
        }
        put(4, sale(4, "x"));
        assertThat(Run.xshred(arguments(writer, true, "load")).out()).contains("1 loaded");
    }
}
