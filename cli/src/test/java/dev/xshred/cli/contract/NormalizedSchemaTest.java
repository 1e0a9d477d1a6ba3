package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import dev.xshred.database.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Every command on the example trades, and the schema that a DBA wrote for them. */
class NormalizedSchemaTest {
    private static final Path CONTRACT = Path.of("../contracts/trade.json");
    private static final Path TRADE = Path.of("../contracts/trade/trade.xml");
    private static final String NOTE = """
            {"xshred": 1, "root": "/note", "when": "{@kind} = 'memo'", "tables": {"memo": {"key": "no", "columns": {
              "no": {"from": "@no", "type": "int"}, "words": {"from": ".", "type": "text"}}}}}""";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @TempDir
    Path folder;

    private Desk desk;

    @BeforeEach
    void createTheSchema() throws IOException {
        desk = new Desk(folder)
                .withContract(Files.readString(CONTRACT))
                .withDocuments(List.of(Files.readString(TRADE)));
        database.execute(Files.readString(Path.of("../contracts/trade.sql")));
    }

    private Run onTarget(String command, Object... more) {
        return desk.run(
                command,
                Stream.concat(
                                Stream.of(
                                        "--target",
                                        database.settings().url(),
                                        "--user",
                                        "postgres",
                                        "--target-schema",
                                        database.schema()),
                                Stream.of(more))
                        .toArray());
    }

    @Test
    void rowsPrintsNaturalKeysInThePlaceOfIds() {
        JsonNode tables = desk.rows().get(0);

        assertThat(tables.at("/trade/0").toString()).isEqualTo("""
                {"trade_id":"T-1001","uti":"T-1001","traded_on":"2025-03-05","counterparty_id":"EXAMPLE0000000000001","broker_id":"EXAMPLE0000000000002"}""");
        assertThat(tables.at("/payment/2/leg_id").asString()).isEqualTo("T-1001|floating");
        assertThat(tables.at("/currency").findValuesAsString("iso")).containsExactly("EUR", "USD");
    }

    @Test
    void checkPlanLoadVerifyExportAndForgetAllTakeIt() {
        Run checked = onTarget("check", desk.documents());
        assertThat(checked.out())
                .contains(
                        "0 errors and 0 warnings",
                        "1 accepted",
                        "Nothing is left behind",
                        "Every mapping matches",
                        "id of counterparty");
        assertThat(onTarget("plan").out()).containsSubsequence("counterparty", "trade", "leg", "payment");
        assertThat(onTarget("load", desk.documents()).out()).contains("1 loaded");
        assertThat(onTarget("verify", desk.documents()).out()).contains("no difference");

        Run exported = onTarget("export", "T-1001");
        assertThat(exported.status()).as(exported.err()).isZero();
        assertThat(exported.out())
                .contains("<broker lei=\"EXAMPLE0000000000002\" name=\"Example Brokers\"/>", "ccy=\"USD\"", "23112.50");

        assertThat(onTarget("forget", "T-1001").out())
                .contains("these shared rows stay", "counterparty EXAMPLE0000000000001", "currency USD");
        assertThat(database.query("SELECT (SELECT count(*) FROM payment), count(*) FROM counterparty"))
                .containsExactly("0|2");
    }

    @Test
    void retryLoadsADocumentOnceItsCodeIsThere() throws IOException {
        desk.withDocuments(List.of(Files.readString(TRADE).replace("USD", "NOK")));
        assertThat(onTarget("check", desk.documents()).out())
                .contains("add the rows to the shared table")
                .doesNotContain("\"type\"");
        assertThat(onTarget("load", desk.documents()).out()).contains("unknown_code in currency.iso");
        database.execute("INSERT INTO currency (iso) VALUES ('NOK')");

        assertThat(onTarget("retry").out()).contains("1 document loaded, 0 still rejected");
    }

    @Test
    void ddlPrintsTablesThatLoadAndHaveTheDescriptionsAsComments() {
        database.execute("DROP TABLE payment, leg, trade, counterparty, currency");
        String script = desk.run("ddl", "--dialect", "postgresql").out();
        database.execute(script, "INSERT INTO currency (iso) VALUES ('EUR'), ('USD')");

        assertThat(script).contains("GRANT SELECT ON \"currency\"", "GRANT SELECT, INSERT ON \"counterparty\"");
        assertThat(onTarget("load", "--no-create", desk.documents()).status()).isZero();
        assertThat(
                        database.query(
                                "SELECT obj_description('counterparty'::regclass), col_description('counterparty'::regclass, 2)"))
                .containsExactly("A firm that we trade with.|Its legal entity identifier.");
    }

    @Test
    void adoptProposesIdsReferencesAndAuditColumns() {
        desk.withContract("""
                {"xshred": 1, "root": "/trade", "tables": {
                  "trade": {"key": "uti", "columns": {"uti": {"from": "@uti"},
                    "counterparty_lei": {"from": "party/@lei"}, "counterparty_name": {"from": "party/@name"}}},
                  "leg": {"parent": "trade", "rows": "leg", "key": ["uti", "leg_ref"], "columns": {
                    "leg_ref": {"from": "@ref"}, "currency": {"from": "@ccy"}}},
                  "payment": {"parent": "leg", "rows": "payment", "key": ["uti", "leg_ref", "due_on"], "columns": {
                    "due_on": {"from": "@due"}}}}}""");

        database.execute("ALTER TABLE counterparty ADD loaded_on date NOT NULL");

        Run adopted = onTarget("check", "--adopt");
        desk.withContract(adopted.out());

        assertThat(adopted.err()).contains("trade.broker_id holds the id of a row of counterparty");
        assertThat(adopted.out())
                .contains("\"updated_at\": { \"audit\": \"updated_at\" }", "\"on_missing\": \"reject\"", "loaded_on")
                .doesNotContain("created_at");
        assertThat(onTarget("load", "--no-evolve", desk.documents()).status())
                .as(adopted.out())
                .isZero();
        assertThat(
                        database.query(
                                "SELECT name, iso, due_on FROM payment JOIN leg USING (leg_id) JOIN currency USING (currency_id)"
                                        + " JOIN trade USING (trade_id) JOIN counterparty USING (counterparty_id) WHERE leg_ref = 'floating'"))
                .containsExactly("Example Bank|USD|2025-09-05");
    }

    @Test
    void aColumnIsAddedAloudAndNotAtAllIfTheContractSaysSo() throws IOException {
        String wider = Files.readString(CONTRACT)
                .replace("\"traded_on\": {", "\"desk\": {\"from\": \"@desk\", \"type\": \"text\"}, \"traded_on\": {");
        desk.withContract(wider.replace("\"root\"", "\"auto_evolve\": false, \"root\""));
        assertThat(onTarget("load", desk.documents()).err()).contains("trade.desk: the column is missing", "--evolve");

        assertThat(onTarget("load", "--quiet", "--evolve", desk.documents()).err())
                .matches("Ran ALTER TABLE .*\"trade\" ADD COLUMN \"desk\" text\n");
    }

    @Test
    void severalContractsShareOneRun() throws IOException {
        Path second = desk.write("note.json", NOTE);
        desk.withDocuments(List.of(
                Files.readString(TRADE), "<note no='1' kind='memo'>call</note>", "<note no='2' kind='draft'/>"));

        assertThat(desk.run("rows", "--contract", second, desk.documents())
                        .out()
                        .lines()
                        .toList()
                        .get(1))
                .contains("\"key\":\"1\"", "\"memo\":[")
                .doesNotContain("\"leg\"");
        assertThat(desk.run("check", "--contract", second, desk.documents()).out())
                .contains("no_contract", "Columns filled under contract 2, memo");
        assertThat(onTarget("load", "--contract", second, desk.documents()).out())
                .contains("2 loaded", "1  no_contract");
        assertThat(onTarget("verify", "--contract", second, desk.documents()).out())
                .contains("no difference", "Rejected: 1");

        Run exported = onTarget("export", "--contract", second);
        assertThat(exported.status()).as(exported.err()).isZero();
        assertThat(exported.out()).contains("<trade ", "kind=\"memo\"", ">call</note>");
    }
}
