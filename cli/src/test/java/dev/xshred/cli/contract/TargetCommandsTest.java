package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.postgres.TestPostgres;
import dev.xshred.database.schema.TargetPlan;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What ddl, plan and check do with a database. */
class TargetCommandsTest {
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/r", "tables": {
              "sale": {"key": ["id"], "columns": {"id": {"from": "@id", "type": "int"}, "note": {"from": "@n", "type": "text"},
                "total": {"from": "@t", "type": "text"}, "state": {"from": "@s", "type": "text"}}},
              "item": {"parent": "sale", "rows": "i", "key": ["no"], "columns": {"no": {"from": "@no", "type": "int"},
                "box": {"from": "@b", "type": "int"}, "title": {"from": ".", "type": "text"}}},
              "box": {"parent": "sale", "rows": "b", "key": ["no"], "columns": {"no": {"from": "@no", "type": "int"}}}}}""";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @TempDir
    Path folder;

    private Desk desk;

    @BeforeEach
    void writeContract() {
        desk = new Desk(folder).withContract(CONTRACT);
    }

    private Run as(String login, String command, Object... more) {
        Stream<Object> target =
                Stream.of("--target", database.settings().url(), "--user", login, "--target-schema", database.schema());
        return desk.run(command, Stream.concat(target, Stream.of(more)).toArray());
    }

    private void createTables() throws SQLException {
        database.execute(desk.run("ddl", "--dialect", "postgresql").out());
    }

    private String newLogin() throws SQLException {
        String login = "loader_" + database.schema();
        database.execute("CREATE ROLE " + login + " LOGIN");
        return login;
    }

    @Test
    void theScriptIsAllThatALoginWithoutRightsNeeds() throws SQLException {
        String login = newLogin();
        String schema = database.schema() + "_new";
        desk.withDocuments(List.of("<r id='1'><i no='1'>x</i></r>"));

        database.execute(desk.run("ddl", "--dialect", "postgresql", "--target-schema", schema, "--grant-to", login)
                .out());

        String[] target = {
            "--target", database.settings().url(), "--user", login, "--target-schema", schema, "--no-create"
        };
        Run ddl = desk.run("ddl", "--target", database.settings().url(), "--user", login, "--target-schema", schema);
        assertThat(ddl.out()).as(ddl.err()).isEqualToIgnoringNewLines("-- Nothing is missing.");
        assertThat(desk.run("check", (Object[]) target).out()).contains("0 errors and 0 warnings");
        Run load = desk.run(
                "load",
                Stream.concat(Stream.of(target), Stream.of(desk.documents())).toArray());
        assertThat(load.status()).as(load.err()).isZero();
        assertThat(database.query("SELECT title FROM " + schema + ".item")).containsExactly("x");
    }

    @Test
    void missingGrantsAndColumnsAreNamedAndMended() throws SQLException {
        String login = newLogin();
        createTables();
        database.execute("ALTER TABLE sale DROP note", "GRANT SELECT, INSERT ON item TO " + login);

        Run check = as(login, "check");
        String script = as(login, "ddl").out();

        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out())
                .contains(
                        "GRANT USAGE ON SCHEMA",
                        "needs GRANT UPDATE, DELETE ON " + database.schema() + ".item",
                        "sale.note");
        assertThat(script)
                .contains("ADD COLUMN \"note\"", "GRANT UPDATE, DELETE ON")
                .doesNotContain("CREATE TABLE");
        database.execute(script);
        assertThat(as(login, "check", "--no-evolve").status()).isZero();
    }

    @Test
    void checkPredictsWhetherTheLoginMayCreateWhatIsMissing() throws SQLException {
        String login = newLogin();
        desk.withDocuments(List.of("<r id='1'/>"));
        database.execute("GRANT USAGE ON SCHEMA " + database.schema() + " TO " + login);

        assertRefused(login, "CREATE TABLE", "permission denied for schema");
        assertRefused(login, "CREATE SCHEMA", "permission denied for database", "--ledger-schema", login);

        database.execute("GRANT CREATE ON SCHEMA " + database.schema() + " TO " + login);
        assertThat(as(login, "check").out()).contains("0 errors and 0 warnings");
        assertThat(database.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))
                .isEmpty();

        createTables();
        database.execute(
                "ALTER TABLE sale DROP note",
                "GRANT ALL ON ALL TABLES IN SCHEMA " + database.schema() + " TO " + login);
        assertRefused(login, "ALTER TABLE", "must be owner");
    }

    private void assertRefused(String login, String statement, String reason, Object... more) {
        Run check = as(login, "check", more);
        Run load = as(
                login,
                "load",
                Stream.concat(Stream.of(more), Stream.of(desk.documents())).toArray());

        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out()).contains("the login cannot run " + statement, reason);
        assertThat(load.err()).contains(reason);
    }

    @Test
    void aParentThatIsRenamedInTheContractAloneIsRefused() throws SQLException {
        createTables();
        desk.withContract(CONTRACT.replace("\"sale\"", "\"deal\""));

        assertThat(as("postgres", "check").out())
                .contains("belong to the table " + database.schema() + ".sale", "xshred migrate");

        database.execute("ALTER TABLE sale RENAME TO deal");
        assertThat(as("postgres", "check").out()).contains("0 errors and 0 warnings");
    }

    @Test
    void ddlNamesTheStatementThatWidensAColumn() throws SQLException {
        createTables();
        database.execute("ALTER TABLE sale ALTER note TYPE varchar(3)", "ALTER TABLE item ALTER box TYPE smallint");

        List<String> remarks = as("postgres", "ddl").out().lines().toList();

        assertThat(remarks).hasSize(2).allMatch(line -> line.startsWith("-- "));
        remarks.forEach(line -> database.execute(line.substring(line.indexOf("ALTER TABLE"))));
        assertThat(as("postgres", "ddl").out()).contains("Nothing is missing");
    }

    @Test
    void aPipelinesFileNamesTheContractAndTheTarget() {
        desk.write("sale.json", CONTRACT);
        Path file = desk.write(
                "sale.pipeline.json", """
                {"xshred": 1, "contract": "sale.json", "topic": "sales",
                 "target": {"connection.url": "%s", "connection.user": "postgres", "auto.create": false}}""".formatted(database.settings().url()));

        assertThat(Run.xshred("check", "-f", file).out()).contains("switch auto.create on");
        database.execute(Run.xshred("ddl", "-f", file).out());

        assertThat(Run.xshred("check", "-f", file).out()).contains("0 errors and 0 warnings");
        assertThat(Run.xshred("check", "--workers", 1, file).out()).contains("0 errors and 0 warnings");
        assertThat(Run.xshred("ddl", file).out())
                .isEqualTo(Run.xshred("ddl", "-f", file).out());
        assertThat(Run.xshred("show", file, "a.json").err()).contains("a.json").doesNotContain("pipeline's file");
        assertThat(Run.xshred("show", "-f", file, "a.json")).isEqualTo(Run.xshred("show", file, "a.json"));
    }

    @Test
    void noStatementIsAdvisedWhereTheDatabaseHasNoWiderType() throws SQLException {
        desk.withContract(CONTRACT.replace("\"@s\", \"type\": \"text\"", "\"@s\", \"type\": \"timestamptz(7)\""));
        createTables();

        assertThat(as("postgres", "ddl").out())
                .contains("sale.state", "\"round\": true")
                .doesNotContain("ALTER");
    }

    @Test
    void checkDoesNotWaitForALoaderThatIsCreatingTables() throws SQLException {
        try (TargetConnection loader = database.settings().openTarget();
                Statement statement = loader.jdbc().createStatement()) {
            loader.target().lock(statement, TargetPlan.DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);

            assertThat(as("postgres", "check").out()).contains("0 errors and 1 warning", "could not try");
        }
    }

    @Test
    void checkDoesNotWaitForATableThatIsInUse() throws SQLException {
        createTables();
        database.execute("ALTER TABLE sale DROP note");
        try (Connection reader = database.settings().open();
                Statement statement = reader.createStatement()) {
            reader.setAutoCommit(false);
            statement.execute("SELECT * FROM " + database.schema() + ".sale");

            assertThat(as("postgres", "check").out()).contains("0 errors and 1 warning", "could not try");
        }
    }

    @Test
    void adoptTakesTypesNullabilityAndDefaults() throws SQLException {
        database.execute(
                "CREATE TABLE sale (id bigint PRIMARY KEY, note varchar(7) NOT NULL, total numeric(9,2) DEFAULT -1.5,"
                        + " state varchar(9) NOT NULL DEFAULT 'it''s new')");
        assertThat(as("postgres", "check").out()).contains("sale.note");

        desk.withContract(CONTRACT.replace(", \"type\": \"text\"", ""));

        Run adopt = as("postgres", "check", "--adopt");

        assertThat(adopt.out())
                .contains(
                        "\"id\": { \"from\": \"@id\", \"type\": \"bigint\" }",
                        "\"type\": \"text(7)\", \"required\": true }",
                        "\"type\": \"decimal(9,2)\", \"default\": -1.5",
                        "\"type\": \"text(9)\", \"default\": \"it's new\" }");
        assertThat(adopt.err()).contains("no table item");
        Path yaml = desk.write(
                "contract.yaml", "# YAML, of which JSON is a part\n" + CONTRACT.replace(", \"type\": \"text\"", ""));
        assertThat(Run.xshred(
                                "check",
                                "--adopt",
                                "--contract",
                                yaml,
                                "--target",
                                database.settings().url(),
                                "--user",
                                "postgres",
                                "--target-schema",
                                database.schema())
                        .out())
                .isEqualTo(adopt.out());
        desk.withContract(adopt.out());
        assertThat(as("postgres", "check").out()).contains("0 errors and 0 warnings");
    }

    @Test
    void planFollowsTheTargetsOwnKeysAndNamesACycle() throws SQLException {
        assertThat(desk.run("plan").out().replaceAll(" +", " "))
                .contains(" 1 sale 328 664\n 2 item 136 136 sale\n 3 box 32 32 sale");
        createTables();
        database.execute("ALTER TABLE item ADD FOREIGN KEY (box) REFERENCES box (no)");

        assertThat(as("postgres", "plan", "--format", "mermaid").out())
                .contains("t2[\"2: box<br/>own 32, movement 304\"]", "t1 --> t2", "t2 -.-> t3");

        database.execute("ALTER TABLE box ADD FOREIGN KEY (no) REFERENCES item (no)");
        Run cycle = as("postgres", "plan");
        assertThat(cycle.status()).isEqualTo(2);
        assertThat(cycle.err()).contains("box <- item <- box");
    }

    @Test
    void anInferredContractLoadsHoweverWideOrDeepItsSamples() throws SQLException {
        String wide = IntStream.range(0, 1_700)
                .mapToObj(i -> "<f" + i + ">some twenty letters</f" + i + ">")
                .collect(Collectors.joining());
        String deep = "end";
        for (int i = 0; i < 40; i++) {
            deep = "<d%d/><d%1$d>%s</d%1$d>".formatted(i, deep);
        }
        desk.withDocuments(
                List.of("<order xmin='1' user='u'><flat>" + wide + "</flat>" + deep + "<pkey/><pkey/></order>"));

        JsonNode tables = desk.infer(desk.documents()).path("tables");
        Run load = as("postgres", "load", desk.documents());

        assertThat(tables)
                .allMatch(table ->
                        table.path("key").size() <= 16 && table.path("columns").size() <= 250);
        assertThat(load.status()).as(load.err()).isZero();
        assertThat(database.query("SELECT order_xmin, order_user FROM order_document"))
                .containsExactly("1|u");
        assertThat(desk.run("check", "--strict", desk.documents()).status()).isZero();
    }
}
