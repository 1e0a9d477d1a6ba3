package dev.xshred.cli.operate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code drift} and {@code show} after {@code load}, on every database. */
abstract class InspectionSuite {
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/loan", "tables": {
              "loan": {"key": "no", "columns": {
                "no": {"from": "@no", "type": "int"},
                "amount": {"from": "terms/amount", "type": "int"},
                "town": {"from": "@town", "type": "text(4)", "on_too_long": "truncate", "default": "none"},
                "fees": {"expr": "COUNT({fee})", "type": "int"}}},
              "fee": {"parent": "loan", "rows": "fee", "key": ["no", "n"], "columns": {
                "n": {"from": "position()", "type": "int"},
                "due": {"from": "@due", "type": "int"}}}}}""";

    @TempDir
    Path folder;

    Desk desk;
    String contract = CONTRACT;

    abstract TestDatabase database();

    @BeforeEach
    void makeDesk() {
        desk = new Desk(folder);
    }

    Run run(String command, Object... more) {
        ConnectionSettings login = database().settings();
        return desk.withContract(contract)
                .run(
                        command,
                        Stream.of(
                                        Stream.of("--target", login.url()),
                                        Stream.ofNullable(login.user()).map(user -> "--user=" + user),
                                        Stream.of(more))
                                .flatMap(part -> part)
                                .toArray());
    }

    Run load(int first, int last, UnaryOperator<String> change) {
        IntStream.rangeClosed(first, last)
                .forEach(
                        no -> desk.write(
                                "documents/%03d.xml".formatted(no),
                                change.apply(
                                        "<loan no='" + no
                                                + "' town='Oslo'><terms><amount>5</amount></terms><fee due='1'/><fee due='2'/></loan>")));
        return run("load", desk.documents());
    }

    void atTheTop(String keys) {
        contract = CONTRACT.replace("\"root\"", keys + ", \"root\"");
    }

    @Test
    void aRenamedElementIsNamedWithItsColumnAndItsLineMendsTheContract() {
        load(1, 20, xml -> xml);
        assertThat(run("drift")).isEqualTo(new Run(0, "No drift.\n", ""));
        load(21, 23, xml -> xml.replace("amount", "principal").replace("fee", "charge"));

        Run drift = run("drift");

        assertThat(drift.status()).isEqualTo(1);
        assertThat(drift.out())
                .contains(
                        "/loan/terms/principal is unread in 3 documents, such as 23",
                        "new name for loan.amount: in tables.loan.columns.amount set \"from\": \"terms/amount | terms/principal\"",
                        "new name for fee: in tables.fee set \"rows\": \"fee | charge\"",
                        "To map it: in tables.loan.columns set \"principal\": {\"from\":\"terms/principal\",\"type\":\"text\"}",
                        "loan.amount has stopped filling: empty in the last 3 documents, filled by 20 of 20",
                        "fee has stopped filling")
                .doesNotContain("fee.due", "loan.town");
        contract = contract.replace("terms/amount", "terms/amount | terms/principal")
                .replace("\"rows\": \"fee", "\"rows\": \"fee | charge");
        assertThat(run("migrate", "--apply", desk.documents()).status()).isZero();
        assertThat(run("drift").out()).isEqualTo("No drift.\n");
        assertThat(database().query("SELECT SUM(amount) FROM loan")).containsExactly("115");
    }

    @Test
    void aColumnWhoseElementHasGoneIsListedUntilTheCountsAreCleared() {
        load(1, 30, xml -> xml);
        load(31, 32, xml -> xml.replace("<amount>5</amount>", ""));
        assertThat(run("drift").status()).isZero();
        load(33, 45, xml -> xml.replace("<amount>5</amount>", ""));
        assertThat(Desk.JSON
                        .readTree(run("drift", "--json").out())
                        .at("/stopped/0/emptySince")
                        .asInt())
                .isEqualTo(15);
        run("drift", "--clear");
        assertThat(run("drift").status()).isZero();
    }

    @Test
    void theListThatCheckPrintsSilencesCheckAndDriftWithoutAReload() {
        load(1, 3, xml -> xml.replace("<terms>", "<notes><a>x</a><b>y</b></notes><terms by='' at='1'>"));
        assertThat(run("check", "--strict", desk.documents()).status()).isEqualTo(1);
        JsonNode report =
                Desk.JSON.readTree(run("check", "--json", desk.documents()).out());
        assertThat(report.path("accepted").asInt()).isEqualTo(3);
        assertThat(report.at("/leftBehind/0/path").asString()).isEqualTo("/loan/notes");

        JsonNode ignore = Desk.JSON
                .readTree(run("check", "--ignore-list", desk.documents()).out())
                .path("ignore");

        assertThat(ignore.valueStream().map(JsonNode::asString))
                .containsExactly("/loan/notes", "/loan/terms/@at", "/loan/terms/@by");
        atTheTop("\"ignore\": " + ignore);
        assertThat(run("check", "--strict", desk.documents()).status()).isZero();
        assertThat(run("drift").status()).isZero();
        assertThat(run("load", desk.documents()).out()).contains("3 skipped");
    }

    @Test
    void aRejectedDocumentCountsAndAForgottenOneIsNoExample() {
        atTheTop("\"on_unread\": \"reject\"");
        assertThat(load(1, 1, xml -> xml.replace("town", "city")).err()).contains("unread at /loan/@city");
        assertThat(run("drift").out()).contains("/loan/@city is unread in 1 document, such as 1,");
        run("forget", 1);
        assertThat(run("drift").out()).contains("/loan/@city is unread in 1 document, from");
    }

    @Test
    void showPutsEachCellBesideItsPlace() throws IOException {
        load(1, 1, xml -> xml.replace(" town='Oslo'", ""));
        assertThat(load(2, 2, xml -> xml.replace("Oslo", "Bergen")).out()).contains("Loaded with findings", ": 1 (");

        assertThat(run("show", 2, desk.documents()).out())
                .contains("2: loaded; read at", "002.xml", "too_long in loan.town", "value: Bergen")
                .containsPattern("town +Berg +/loan/@town\n")
                .containsPattern("fees +2 +COUNT\\(\\{fee}\\) at /loan\n")
                .containsPattern("due +2 +/loan/fee\\[2]/@due\n");
        assertThat(run("show", 1, desk.documents()).out())
                .containsPattern("town +none +/loan/@town \\(absent, so the default");
        assertThat(run("show", 1).out()).contains("XML was not found").containsPattern("amount +5 +terms/amount\n");
        assertThat(run("show", 2, "--xml", desk.documents()).out())
                .isEqualTo(Files.readString(desk.documents().resolve("002.xml")));
        assertThat(run("show", 3).err()).contains("has no source key 3");
        assertThat(run("rejects", "--changed").out())
                .startsWith("2  too_long in loan.town")
                .hasLineCount(1);
        assertThat(run("verify", desk.documents()).out()).contains("no difference", "Loaded with findings");

        load(2, 2, xml -> xml.replace(">5<", ">five<"));
        assertThat(run("show", 2, "--xml").out()).contains("five");
        assertThat(run("show", 2).out())
                .contains("2: rejected", "an earlier version")
                .containsPattern("amount +5 ");
    }
}
