package dev.xshred.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A move from the Python extractor, into the tables that its DBA made. */
abstract class SwitchingSuite {
    @TempDir
    Path folder;

    private Path old;

    abstract TestDatabase database();

    /** The DBA's types for a date with a time, and for a bit. */
    abstract List<String> types();

    @BeforeEach
    void createTables() throws IOException {
        old = Files.writeString(
                folder.resolve("old.json"),
                Files.readString(Path.of("src/test/resources/switching/extractor.json"))
                        .replace("SCHEMA", database().schema()));
        database()
                .execute(
                        "CREATE TABLE stages (id smallint PRIMARY KEY)",
                        "INSERT INTO stages VALUES (1), (2)",
                        "CREATE TABLE app_base (app_id int PRIMARY KEY, received %s NOT NULL, stage smallint NOT NULL REFERENCES stages (id), signed %s NOT NULL, amount decimal(8,2) CHECK (amount >= 0), branch varchar(6), remark varchar(10))"
                                .formatted(types().toArray()),
                        "CREATE TABLE app_contact_base (con_id int PRIMARY KEY, app_id int NOT NULL REFERENCES app_base (app_id), last_name varchar(20) NOT NULL, birth_date date NOT NULL)",
                        "CREATE INDEX by_app ON app_contact_base (app_id)",
                        "CREATE TABLE processing_log (app_id int, status varchar(20), failure_reason varchar(500))",
                        "CREATE TABLE inbox (app_id int PRIMARY KEY, body varchar(2000))");
    }

    private void apply(int id, String attributes, String people) {
        database()
                .execute(
                        "INSERT INTO inbox VALUES (%d, '<Provenir><Request ID=\"%d\"><CustData><loan %s>%s</loan></CustData></Request></Provenir>')"
                                .formatted(id, id, attributes, people)
                                .replace('`', '"'));
    }

    private static String person(int id, String born) {
        return "<person con_id=`" + id + "` role=`MAIN` last_name=`Doe` birth_date=`" + born + "`/>";
    }

    private void flawedApplications() {
        apply(1, "received=`2024-03-05`", person(10, "03/04/1980"));
        apply(2, "received=`2024-02-30`", "");
        apply(3, "stage=`HUH` signed=`Maybe`", "");
        apply(4, "branch=`north` amount=`$5`", "");
        apply(5, "remark=`longer than its column`", "");
        apply(6, "", person(60, "25/03/1980"));
        apply(7, "", person(10, "1990-01-01"));
    }

    private Run run(String command, Path contract, Object... more) {
        ConnectionSettings settings = database().settings();
        Map<String, String> environment =
                settings.user() == null ? Map.of() : Map.of("XSHRED_TARGET_USER", settings.user());
        Stream<Object> source = command.equals("retry") ? Stream.of() : Stream.of("--source", settings.url());
        return Run.with(
                environment,
                new byte[0],
                Stream.of(
                                Stream.<Object>of(command, "--contract", contract, "--target", settings.url()),
                                source,
                                Stream.of(more))
                        .flatMap(part -> part)
                        .toArray());
    }

    private Path lenient() throws IOException {
        return Files.writeString(
                folder.resolve("lenient.json"),
                Run.xshred("import", "--lenient", old).out());
    }

    private static JsonNode json(Run run) {
        assertThat(run.status()).as(run.err()).isLessThan(2);
        return JsonMapper.shared().readTree(run.out());
    }

    @Test
    void aLenientImportAloneLoadsThemAllWithAFindingForEachChange() throws IOException {
        flawedApplications();

        assertThat(json(run("check", lenient(), "--json")).path("accepted").asInt())
                .isEqualTo(7);
        Run load = run("load", lenient(), "--json");

        assertThat(json(load).path("loaded").asInt()).isEqualTo(7);
        assertThat(load.err()).isEmpty();
        assertThat(database().query("SELECT con_id, app_id, birth_date FROM app_contact_base"))
                .containsExactlyInAnyOrder("10|1|1980-03-04", "60|6|1980-03-25");
        assertThat(
                        database()
                                .query(
                                        "SELECT app_id, stage, amount, branch, remark FROM app_base WHERE received = '19000101' AND signed = '0' AND app_id < 6"))
                .containsExactlyInAnyOrder(
                        "2|1|null|null|null", "3|1|null|null|null", "4|1|null|nort|null", "5|1|null|null|longer tha");
        assertThat(database().query("SELECT source_key, code, column_name FROM xshred_findings"))
                .containsExactlyInAnyOrder(
                        "2|invalid|received",
                        "3|unknown_code|stage",
                        "3|unknown_code|signed",
                        "4|invalid|amount",
                        "4|too_long|branch",
                        "5|too_long|remark",
                        "6|invalid|birth_date",
                        "7|key_taken|null");
    }

    @Test
    void checkSaysWhatLoadWillDoAndAdvisesWithinTheRealColumns() {
        flawedApplications();
        apply(8, "stage=`LOST`", "");
        apply(9, "amount=`-1`", "");
        apply(10, "", "");
        database().execute("INSERT INTO app_base (app_id, received, stage, signed) VALUES (10, '20200101', 2, '1')");

        Run check = run("check", old, "--json");
        JsonNode report = json(check);
        JsonNode loaded = json(run("load", old, "--json"));

        assertThat(report.path("accepted").asInt())
                .isEqualTo(loaded.path("loaded").asInt())
                .isOne();
        Map<String, String> changes = report.path("rejections")
                .valueStream()
                .collect(Collectors.toMap(
                        cause -> cause.path("cause").asString().replaceFirst(":.*", ""),
                        cause -> cause.path("change").asString() + " / "
                                + cause.path("or").asString("")));
        assertThat(changes)
                .containsKeys(
                        "refused in app_base.stage",
                        "refused in app_base.amount",
                        "existing_rows in app_base.received");
        assertThat(changes.get("too_long in app_base.branch")).contains("text(6)");
        assertThat(changes.get("too_long in app_base.remark"))
                .contains("truncate")
                .doesNotContain("type");
        assertThat(changes.get("invalid in app_base.received"))
                .contains("on_invalid")
                .doesNotContain("text");
        assertThat(changes.get("invalid in app_contact_base.birth_date"))
                .containsSubsequence("[\"en-US\",\"en-GB\"]", " / ", "03/04/1980 would be 1980-04-03");
        assertThat(changes.get("key_taken in app_contact_base")).contains("on_taken");
        assertThat(check.out()).contains("import --lenient");
        assertThat(report.path("mismatchesWithTheTarget")
                        .valueStream()
                        .map(warning -> warning.path("what").asString()))
                .satisfiesExactly(
                        narrow -> assertThat(narrow).contains("remark", "holds less"),
                        lookup -> assertThat(lookup).contains("stages lacks 5"));
    }

    @Test
    void fixMakesOnlyTheChangesThatLoseNothing() {
        apply(1, "branch=`north` remark=`longer than its column`", "");

        Run fix = run("check", old, "--fix");

        assertThat(json(fix).at("/tables/app_base/columns/branch/type").asString())
                .isEqualTo("text(6)");
        assertThat(fix.out()).doesNotContain("truncate");
        assertThat(fix.err()).containsPattern("left to you: .*truncate");
    }

    @Test
    void keepsWhatTheExtractorLoadedAndLogsRetriesAndRepairs() throws IOException {
        apply(1, "branch=`new`", "");
        apply(2, "branch=`north`", "");
        database()
                .execute(
                        "INSERT INTO app_base (app_id, received, stage, signed, branch) VALUES (1, '20200101', 2, '1', 'old')",
                        "INSERT INTO processing_log (app_id, status) VALUES (1, 'success')");

        assertThat(json(run("load", old, "--json")).path("rejected").asInt()).isOne();
        assertThat(run("retry", lenient()).status()).isZero();
        database().execute("UPDATE app_base SET branch = 'hand' WHERE app_id = 2");
        run("verify", lenient(), "--repair", "--wait", 0);

        assertThat(database().query("SELECT branch FROM app_base ORDER BY app_id"))
                .containsExactly("old", "nort");
        assertThat(database().query("SELECT status FROM processing_log WHERE app_id = 2"))
                .containsExactlyInAnyOrder("failed", "success", "success");
    }

    @Test
    void readsOnlyTheListedApplicationsOfATableInTheContractsSchema() throws IOException {
        String schema = "staging_" + database().schema();
        apply(1, "", "");
        apply(2, "", "");
        database()
                .execute(
                        "CREATE SCHEMA " + schema,
                        "CREATE TABLE " + schema + ".later (app_id int PRIMARY KEY, body varchar(2000))",
                        "INSERT INTO " + schema + ".later SELECT * FROM inbox",
                        "CREATE TABLE " + schema + ".loan (app_id int)",
                        "INSERT INTO " + schema + ".loan VALUES (2)");
        String contract = Files.readString(lenient());
        assertThat(contract).contains("\"listed_in\": \"dbo.loan\"");
        Path moved = Files.writeString(
                folder.resolve("moved.json"),
                contract.replace("dbo.loan", schema + ".loan")
                        .replace("\"schema\": \"" + database().schema(), "\"schema\": \"" + schema));

        assertThat(json(run("load", moved, "--table", "later", "--json"))
                        .path("documents")
                        .asInt())
                .isOne();
        assertThat(database().query("SELECT app_id FROM app_base")).containsExactly("2");
    }
}
