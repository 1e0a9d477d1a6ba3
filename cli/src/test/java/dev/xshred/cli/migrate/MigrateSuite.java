package dev.xshred.cli.migrate;

import static dev.xshred.cli.migrate.Sales.sale;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import dev.xshred.cli.Xshred;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.migrate.Swap;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code migrate} without Kafka, on every database. The documents are in a table beside the target's, or in files. */
abstract class MigrateSuite {
    @TempDir
    Path folder;

    Sales sales = new Sales();
    private boolean readsFiles;

    abstract TestDatabase database();

    /** A login that has no rights yet. */
    abstract ConnectionSettings newLogin();

    @BeforeEach
    void createSource() {
        database().execute("CREATE TABLE docs (id int PRIMARY KEY, body varchar(1000))");
    }

    void put(int id, String xml) {
        if (readsFiles) {
            new Desk(folder).write("documents/" + id + ".xml", xml);
        } else {
            database()
                    .execute(
                            "DELETE FROM docs WHERE id = " + id,
                            "INSERT INTO docs VALUES (" + id + ", '" + xml.replace("'", "\"") + "')");
        }
    }

    void loadThree() {
        IntStream.rangeClosed(1, 3).forEach(number -> put(number, sale(number, "n" + number, "a", "b")));
        succeeds("load");
    }

    Object[] arguments(ConnectionSettings login, boolean withDocuments, String command, Object... more) {
        List<Object> all =
                new ArrayList<>(List.of(command, "--contract", sales.json.toString(), "--target", login.url()));
        all.addAll(login.user() == null ? List.of() : List.of("--user", login.user()));
        if (withDocuments) {
            all.addAll(
                    readsFiles
                            ? List.of(folder.resolve("documents"))
                            : List.of(
                                    "--source",
                                    login.url(),
                                    "--table",
                                    "docs",
                                    "--key-column",
                                    "id",
                                    "--xml-column",
                                    "body"));
        }
        all.addAll(List.of(more));
        return all.toArray();
    }

    Run run(String command, Object... more) {
        return Run.xshred(arguments(database().settings(), !command.equals("forget"), command, more));
    }

    Run succeeds(String command, Object... more) {
        Run run = run(command, more);
        assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
        return run;
    }

    /** Migrates, after which the tables are right and nothing is left to do. */
    Run migrate(Object... options) {
        Run run = succeeds(
                "migrate",
                Stream.concat(Stream.of("--apply"), Stream.of(options)).toArray());
        assertIsRight();
        return run;
    }

    void assertIsRight() {
        assertThat(run("verify", "--wait", 0).out())
                .contains("no difference")
                .doesNotContain("not in the ledger", "Rejected");
        assertThat(succeeds("load").out()).contains(" 0 loaded");
        assertThat(succeeds("migrate").out())
                .contains("has this contract already")
                .doesNotContain("Step");
    }

    String stops(Object... options) {
        Run run = run(
                "migrate",
                Stream.concat(Stream.of("--apply"), Stream.of(options)).toArray());
        assertThat(run.status()).as("%s%s", run.out(), run.err()).isEqualTo(2);
        return run.out() + run.err();
    }

    List<String> rows(String query) {
        return database().query(query).stream().sorted().toList();
    }

    List<String> tablesAside() {
        return rows("SELECT table_name FROM information_schema.tables WHERE table_schema = '"
                        + database().schema() + "'")
                .stream()
                .filter(name -> name.matches("xshred_\\p{XDigit}{6}_.*"))
                .toList();
    }

    @Test
    void aNewColumnIsBackfilledAndWhatWasTooLongLoadsOnceItIsWider() {
        loadThree();
        put(4, sale(4, "longer than ten"));
        run("load");
        sales.add("shop", "@shop", "text(5)").retype("note", "text(30)");

        assertThat(succeeds("migrate").out())
                .contains(
                        "in place",
                        "sale.shop is new",
                        "sale.note changes from text(10) to text(30)",
                        "Tried 3 of 3",
                        "ALTER TABLE");
        assertThat(database().query("SELECT * FROM sale WHERE sale_no = 1")).containsExactly("1|R1|n1|1|Oslo");

        assertThat(migrate().out()).contains("wrote 4 documents");
        assertThat(rows("SELECT shop, note FROM sale"))
                .containsExactly("S1|n1", "S2|n2", "S3|n3", "S4|longer than ten");
    }

    @Test
    void aRenameNeedsNoDocumentsAndLeavesTheFormerNameToReaders() {
        loadThree();
        sales.rename("note", "remark")
                .rename("sale_no", "number")
                .table("sale")
                .putArray("key")
                .add("number");
        sales.table("line").putArray("key").add("number").add("sku");
        sales.renameRoot("purchase");

        Run run = Run.xshred(arguments(database().settings(), false, "migrate", "--apply"));

        assertThat(run.status()).as(run.err()).isZero();
        assertIsRight();
        assertThat(rows("SELECT p.remark, l.sku FROM purchase p JOIN line l ON l.number = p.number WHERE p.number = 1"))
                .containsExactly("n1|a", "n1|b");
        assertThat(rows("SELECT note FROM sale WHERE sale_no = 2")).containsExactly("n2");
        put(2, sale(2, "new", "c"));
        assertThat(succeeds("load").out()).contains("1 loaded");

        assertThat(succeeds("migrate", "--rollback").out()).contains("Put the former one back");
        sales = new Sales();
        assertIsRight();
        migrate("--drop");
        assertThatThrownBy(() -> rows("SELECT * FROM purchase")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aPipelineThatIsNamedAfterItsRootTableKeepsItsName() {
        sales.json.remove("name");
        loadThree();
        sales.renameRoot("purchase");

        assertThat(run("load").err()).contains("\"name\": \"sale\"");
        assertThat(stops()).contains("\"name\": \"sale\"");
        sales.json.put("name", "sale");
        migrate();
    }

    @Test
    void thePlanNamesAColumnThatIsReadFromElsewhere() {
        loadThree();
        sales.column("sale", "note").put("from", "@shop");

        assertThat(run("migrate").out())
                .contains("sale.note is filled differently")
                .doesNotContain("sale.ref");
        migrate();
        assertThat(rows("SELECT note FROM sale")).containsExactly("S1", "S2", "S3");
    }

    @Test
    void loadRefusesAllButAdditions() {
        loadThree();
        for (Sales changed : List.of(
                new Sales().remove("note"),
                new Sales().rename("note", "remark"),
                new Sales().retype("note", "text(30)"),
                new Sales().retype("note", "text(2)"),
                new Sales().retype("qty", "int"),
                new Sales().keyByRef(),
                new Sales().split(),
                new Sales().renameRoot("purchase"))) {
            sales = changed;
            assertThat(run("load").err()).as("%s", changed.json).contains("xshred migrate");
        }
        assertThat(database().query("SELECT * FROM sale WHERE sale_no = 1")).containsExactly("1|R1|n1|1|Oslo");

        sales = new Sales().add("shop", "@shop", "text");
        assertThat(succeeds("load").out()).contains("3 loaded");
    }

    @Test
    void whatADbaHasRunIsNotDoneAgain() {
        loadThree();
        sales.add("shop", "@shop", "text(5)")
                .retype("ref", "text(30)")
                .rename("note", "remark")
                .remove("city")
                .renameRoot("purchase");

        JsonNode plan = JsonMapper.shared()
                .readTree(succeeds("migrate", "--json", "--drop").out());
        assertThat(plan.path("changes")
                        .valueStream()
                        .map(change -> change.path("kind").asString()))
                .containsExactlyInAnyOrder("add", "widen", "rename", "rename", "remove");
        runAsDba(plan.at("/steps/0"));

        assertThat(JsonMapper.shared()
                        .readTree(succeeds("migrate", "--json").out())
                        .path("changes"))
                .isEmpty();
        migrate();
        assertThat(rows("SELECT shop FROM purchase")).containsExactly("S1", "S2", "S3");
    }

    void runAsDba(JsonNode step) {
        try (Connection dba = database().settings().open();
                Statement statement = dba.createStatement()) {
            dba.setAutoCommit(false);
            for (JsonNode sql : step.path("sql")) {
                statement.execute(sql.asString());
            }
            dba.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void whatIsNoLongerFilledIsDroppedOrKeptAsTheUserSays() {
        loadThree();
        sales.remove("note");
        assertThat(stops()).contains("sale.note is no longer filled", "--drop", "--keep");
        migrate("--drop");
        assertThat(database().query("SELECT * FROM sale WHERE sale_no = 1")).containsExactly("1|R1|1|Oslo");

        sales.remove("city").json.withObject("/tables").remove("line");
        migrate("--keep");
        succeeds("forget", 1);
        assertThat(rows("SELECT city FROM sale")).containsExactly("Oslo", "Oslo");
        assertThat(rows("SELECT sku FROM line")).hasSize(6);
    }

    @Test
    void aBackfillRejectsNoLoadedDocumentUnasked() {
        loadThree();
        put(10, sale(10, "x"));
        succeeds("load");
        sales.add("shop", "@shop", "text(2)");

        assertThat(stops()).contains("rejects 1, such as 10", "too_long", "--accept-rejections");
        Run unsampled = run("migrate", "--apply", "--sample", 0);

        assertThat(unsampled.status()).isEqualTo(1);
        assertThat(unsampled.out()).contains("would reject them: 1 document (10)");
        assertThat(rows("SELECT DISTINCT status FROM xshred_documents")).containsExactly("loaded");
        assertThat(run("migrate", "--apply", "--accept-rejections").out()).contains("rejected now: 1 document (10)");
    }

    @Test
    void aRebuildTakesAlongWhatPeopleHaveAttachedAndCanBeRolledBack() {
        loadThree();
        ConnectionSettings reader = newLogin();
        database()
                .execute(
                        "CREATE INDEX by_city ON sale (city, note)",
                        "CREATE UNIQUE INDEX one_ref ON sale (ref)",
                        "ALTER TABLE line ADD CHECK (price > 0)",
                        "CREATE VIEW sizes AS SELECT sale_no, qty FROM sale",
                        "CREATE VIEW first_size AS SELECT qty FROM sizes WHERE sale_no = 1",
                        database()
                                .settings()
                                .dialect()
                                .target()
                                .comment(database().schema(), "sale", "city", "Where it goes"),
                        "GRANT SELECT ON line TO " + reader.user(),
                        "GRANT SELECT ON first_size TO " + reader.user());
        List<String> attached = attached();
        sales.retype("qty", "int").rename("note", "remark");

        assertThat(migrate().out()).contains("a rebuild", "--drop");

        assertThat(rows("SELECT SUM(qty) FROM sizes")).containsExactly("6");
        assertThat(attached())
                .isEqualTo(attached.stream()
                        .map(part -> part.replace("note", "remark"))
                        .toList())
                .anyMatch(part -> part.contains("Where it goes"))
                .anyMatch(part -> part.contains("remark"));
        put(1, sale(1, "changed", "c").replace("qty='1'", "qty='9'"));
        put(4, sale(4, "new", "d"));
        succeeds("load");

        succeeds("migrate", "--rollback");
        sales = new Sales();
        assertIsRight();
        assertThat(rows("SELECT qty FROM first_size")).containsExactly("9");
        assertThat(attached()).isEqualTo(attached);
        assertThat(run("migrate", "--rollback").err()).contains("no migration to roll back");

        assertThat(tablesAside()).hasSize(5);
        migrate("--drop");
        assertThat(tablesAside()).isEmpty();
    }

    /** All that hangs on the tables and on a view, without the names that a server chooses. */
    private List<String> attached() {
        List<String> found = new ArrayList<>();
        try (TargetConnection target = database().settings().openTarget()) {
            Alterations catalog = target.target().alterations(target);
            for (StoredTable table :
                    target.target().tables(target.jdbc(), database().schema(), List.of("sale", "line", "first_size"))) {
                Attachments attached = catalog.attachments(table);
                attached.parts()
                        .forEach(part -> found.add(
                                table.name() + " " + (part.kind().name().contains("INDEX") ? part.name() : "")
                                        + part.definition().replace("\"", "")));
                found.add(table.name() + " " + attached.grants() + attached.comments());
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return found.stream().sorted().toList();
    }

    @Test
    void aRebuildKeepsWhatTheContractsOwnForeignKeysDoOnDelete() {
        database()
                .execute(
                        "CREATE TABLE sale (sale_no int PRIMARY KEY)",
                        "CREATE TABLE line (sale_no int NOT NULL, sku varchar(10) NOT NULL, PRIMARY KEY (sale_no, sku),"
                                + " FOREIGN KEY (sale_no) REFERENCES sale (sale_no) ON DELETE CASCADE)");
        put(1, sale(1, "n1", "a", "b"));
        put(2, sale(2, "n2", "c"));
        succeeds("load", "--evolve");
        sales.retype("qty", "int");

        migrate();

        database().execute("DELETE FROM sale WHERE sale_no = 1");
        assertThat(rows("SELECT sku FROM line")).containsExactly("c");
    }

    @Test
    void aDbasTimesOfWritingAreMappedBeforeARebuildAndSurviveIt() {
        loadThree();
        database().execute("ALTER TABLE sale ADD created_on date NOT NULL DEFAULT '2001-02-03'");
        sales.retype("qty", "int");
        assertThat(stops()).contains("created_on has data that no document gives", "\"audit\"");
        sales.column("sale", "created_on").put("audit", "inserted_at");
        assertThat(stops()).contains("only the new contract maps it");

        sales.retype("qty", "text(5)");
        migrate();
        sales.retype("qty", "int");
        assertThat(migrate().out()).contains("a rebuild");

        assertThat(rows("SELECT DISTINCT created_on FROM sale")).containsExactly("2001-02-03");
    }

    @Test
    void rebuildsFollowEachOtherAndIdsStay() {
        sales.withIds();
        loadThree();
        put(1, sale(1, "n1", "z", "b"));
        succeeds("load");
        String lines =
                "SELECT s.sale_no, s.sale_id, l.sku, l.line_id, l.added_at FROM sale s JOIN line l ON l.sale_id = s.sale_id";
        List<String> before = rows(lines);

        sales.retype("qty", "int");
        migrate();
        assertThat(rows(lines)).isEqualTo(before);
        sales.keyByRef();
        migrate();
        assertThat(rows(lines)).isEqualTo(before);

        put(4, sale(4, "longer than ten", "a"));
        run("load");
        sales.retype("qty", "decimal(5,1)").retype("note", "text(30)");
        migrate();
        put(5, sale(5, "n5", "a"));
        succeeds("load");
        List<String> after = rows(lines);
        assertThat(after).containsAll(before).hasSize(8);
        assertThat(rows("SELECT DISTINCT line_id FROM line")).hasSize(8);

        assertThat(run("migrate", "--rollback", "--accept-rejections", "--json").out())
                .contains("\"rejected\":1");
        assertThat(rows(lines))
                .isEqualTo(after.stream().filter(row -> !row.startsWith("4|")).toList());
    }

    @Test
    void filesAreSplitAndGetAnotherKey() {
        readsFiles = true;
        loadThree();
        sales.split();
        assertThat(migrate().out()).contains("sale.city moves to shipment");
        assertThat(rows("SELECT * FROM shipment")).containsExactly("1|Oslo", "2|Oslo", "3|Oslo");

        put(2, sale(2, "edited", "a"));
        sales.keyByRef().table("shipment").putArray("key").add("ref");
        migrate();

        assertThat(rows("SELECT source_key FROM xshred_documents")).containsExactly("R1", "R2", "R3");
        assertThat(rows("SELECT note FROM sale WHERE ref = 'R2'")).containsExactly("edited");
        succeeds("forget", "R1");
        for (String table :
                tablesAside().stream().filter(name -> name.endsWith("_sale")).toList()) {
            assertThat(rows("SELECT sale_no FROM " + table)).containsExactly("2", "3");
        }
    }

    @Test
    void whatIsForgottenStaysSoAndGoesFromTheFormerTablesToo() {
        loadThree();
        succeeds("forget", 1);
        sales.retype("qty", "int");
        succeeds("migrate", "--apply");
        succeeds("forget", 2);

        assertThat(rows("SELECT sale_no FROM sale")).containsExactly("3");
        assertThat(tablesAside())
                .hasSize(5)
                .allSatisfy(table -> assertThat(String.join("\n", rows("SELECT * FROM " + table)))
                        .doesNotContain("R2", "sales|2|"));
        succeeds("migrate", "--rollback");
        assertThat(rows("SELECT DISTINCT sale_no FROM line")).containsExactly("3");
    }

    @Test
    void whatCannotBeCarriedOverStopsThePlanAndIsNamed() {
        loadThree();
        database().execute("DELETE FROM docs WHERE id = 3");
        run("verify", "--repair", "--wait", 0);
        database()
                .execute(
                        database().settings().dialect().target().addColumn("sale", "checked_by varchar(10)"),
                        database().settings().dialect().target().addColumn("sale", "spare int"),
                        "UPDATE sale SET checked_by = 'Ann' WHERE sale_no = 1",
                        "INSERT INTO sale (sale_no) VALUES (99)",
                        "CREATE TABLE refund (sale_no int, FOREIGN KEY (sale_no) REFERENCES sale (sale_no))",
                        "CREATE VIEW cities AS SELECT city FROM sale");
        sales.split();

        assertThat(stops())
                .contains(
                        "sale.checked_by has data",
                        "refund refers to",
                        "kept rows of 1 document (3)",
                        "that the ledger lacks",
                        "cities reads sale.city")
                .doesNotContain("spare");
        assertThat(tablesAside()).isEmpty();
    }

    @Test
    void theSwapIsRefusedIfALoadedDocumentWouldBeRejected() {
        loadThree();
        put(4, sale(4, "x").replace("qty='4'", "qty='many'"));
        put(5, sale(5, "x").replace("ref='R5'", "ref='R1'"));
        succeeds("load");
        sales.retype("qty", "int").keyByRef();

        assertThat(stops("--sample", 0)).contains("2 documents (", "would lose their rows", "--accept-rejections");
        assertThat(rows("SELECT qty FROM sale")).contains("many");

        assertThat(run("migrate", "--apply", "--accept-rejections").status()).isEqualTo(1);
        assertThat(rows("SELECT source_key FROM xshred_documents WHERE status = 'rejected'"))
                .containsExactly("4", "5");
    }

    @Test
    void aDocumentThatIsDeletedDuringARebuildKeepsItsRows() {
        loadThree();
        sales.retype("qty", "int");
        killedAt(Swap.TITLE, "--apply");
        Sales changed = sales;
        sales = new Sales();
        database().execute("DELETE FROM docs WHERE id = 3");
        put(1, sale(1, "changed", "c"));
        put(2, sale(2, "longer than ten"));
        run("verify", "--repair", "--wait", 0);
        sales = changed;

        succeeds("migrate", "--apply");

        assertThat(rows("SELECT sale_no, note, qty + 1 FROM sale")).containsExactly("1|changed|2", "2|n2|3", "3|n3|4");
        assertThat(rows("SELECT source_key, status FROM xshred_documents"))
                .containsExactly("1|loaded", "2|rejected", "3|deleted");
        assertThat(rows("SELECT source_key, code FROM xshred_findings")).containsExactly("2|too_long");
    }

    @Test
    void aDbaCanCreateAndSwapTheTablesButNotTooEarly() {
        loadThree();
        sales.retype("qty", "int");
        JsonNode steps = JsonMapper.shared()
                .readTree(succeeds("migrate", "--json").out())
                .path("steps");
        runAsDba(steps.get(0));
        assertThatThrownBy(() -> runAsDba(steps.get(3))).hasMessageContaining("The new tables are behind");

        killedAt("Add their foreign keys", "--apply");
        runAsDba(steps.get(2));
        runAsDba(steps.get(3));

        migrate();
        assertThat(rows("SELECT SUM(qty) FROM sale")).containsExactly("6");
    }

    @Test
    void anotherPipelineOfTheLedgerIsLeftAlone() {
        loadThree();
        Sales own = sales;
        sales = new Sales().renameRoot("other");
        sales.json.put("name", "other").withObject("/tables").remove("line");
        sales.table("other").remove("was");
        succeeds("load");
        String others = "SELECT * FROM xshred_documents WHERE pipeline = 'other'";
        List<String> before = rows(others);

        sales = own.retype("qty", "int");
        migrate();
        succeeds("migrate", "--rollback");

        sales = new Sales();
        assertIsRight();
        assertThat(rows(others)).hasSize(3).isEqualTo(before);
    }

    @Test
    void aWriterUnderTheFormerContractIsKeptOut() {
        loadThree();
        sales.keyByRef();
        migrate();
        sales = new Sales();

        assertThat(run("verify", "--repair").err()).contains("has switched the pipeline sales to another contract");
    }

    @Test
    void killedAtAnyStepItEndsTheSame() {
        sales.withIds();
        loadThree();
        String lines = "SELECT s.sale_id, s.qty, l.* FROM sale s JOIN line l ON l.sale_id = s.sale_id";
        List<String> before = rows(lines);
        int width = 5;
        for (String step : List.of("Create the new", "Fill the new", "Add their foreign keys", Swap.TITLE)) {
            sales.retype("qty", "text(" + --width + ")");
            killedAt(step, "--apply", "--drop");
            migrate("--drop");
            assertThat(rows(lines)).as(step).isEqualTo(before);
            assertThat(tablesAside()).as(step).hasSize(5);
        }
        for (String step : List.of("Drop what", "Alter the tables", "Backfill")) {
            sales.add("shop" + ++width, "@shop", "text");
            killedAt(step, "--apply", "--drop");
            migrate("--drop");
            assertThat(rows("SELECT shop" + width + " FROM sale")).as(step).containsExactly("S1", "S2", "S3");
        }
        killedAt("Backfill", "--rollback", "--drop");
        succeeds("migrate", "--rollback");
        sales.remove("shop" + width);
        assertIsRight();
    }

    /** The command ends, with all its connections, as it announces the step. */
    void killedAt(String step, Object... options) {
        var err = new ByteArrayOutputStream() {
            private boolean killed;

            @Override
            public void flush() {
                if (!killed && toString(UTF_8).contains(step)) {
                    killed = true;
                    throw new CancellationException("killed");
                }
            }
        };
        int status = Xshred.run(
                Terminal.of(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, Map.of()),
                Stream.of(arguments(database().settings(), true, "migrate", options))
                        .map(String::valueOf)
                        .toArray(String[]::new));
        assertThat(err.killed).as(err.toString(UTF_8)).isTrue();
        assertThat(status).isEqualTo(2);
    }
}
