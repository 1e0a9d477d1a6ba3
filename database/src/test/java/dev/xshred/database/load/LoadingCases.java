package dev.xshred.database.load;

import static dev.xshred.database.load.Shop.contact;
import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

interface LoadingCases extends Cases {
    @Test
    default void storesRowsEntriesAndOffsetInOneTransaction() {
        Shop shop = shop();

        shop.write(
                shop.next("a", order(1, "x", line(1, "pen"), line(2, "ink"), contact(7, "Ann", "home"))),
                shop.next("b", order(2, "y")));

        assertThat(shop.rows("orders")).containsExactly("1|x", "2|y");
        assertThat(shop.rows("line")).containsExactly("1|1|pen", "1|2|ink");
        assertThat(shop.rows("contact")).containsExactly("1|7|Ann");
        assertThat(shop.rows("address")).containsExactly("7|home|home");
        assertThat(shop.ledger()).containsExactly("a|loaded", "b|loaded");
        assertThat(shop.report(StoredLedger::offsets).get(Shop.PARTITION).nextOffset())
                .isEqualTo(2);
        assertThat(shop.transactions).hasValue(1);
    }

    @Test
    default void createsKeysAndForeignKeys() {
        shop().load("a", order(1, "x"));

        assertThatThrownBy(() -> database().execute("INSERT INTO orders VALUES (1, 'again')"))
                .hasCauseInstanceOf(SQLException.class);
        assertThatThrownBy(() -> database().execute("INSERT INTO line VALUES (2, 1, 'orphan')"))
                .hasCauseInstanceOf(SQLException.class);
    }

    @Test
    default void keepsARejectedDocumentWithItsReasonUntilAGoodVersionComes() {
        Shop shop = shop();
        String xml = order(1, "x".repeat(21));

        shop.load("a", xml);

        assertThat(shop.rows("orders")).isEmpty();
        assertThat(shop.kept("a").orElseThrow().xml()).isEqualTo(Xml.of(xml));
        assertThat(shop.reasons()).containsExactly(new Reason("too_long", "orders", "note", 1));
        assertThat(shop.rejected().get(0).findings().get(0).value()).isEqualTo("x".repeat(21));
        assertThat(shop.report(StoredLedger::counts))
                .containsEntry(Status.REJECTED, 1L)
                .containsEntry(Status.LOADED, 0L);

        shop.load("a", order(1, "x"));

        assertThat(shop.ledger()).containsExactly("a|loaded");
        assertThat(shop.rows("xshred_findings")).isEmpty();
        assertThat(shop.kept("a")).isEmpty();
    }

    @Test
    default void keepsAnyTextOrBytesUnderAnyKey() {
        Shop shop = shop();
        String text = "<a>\0 \ud800 \u241b0041 ";
        byte[] bytes = {0, (byte) 0xff, '<'};
        String longKey = "k".repeat(5_000);
        Map<String, String> source = new HashMap<>(Map.of("region", text));
        source.put("absent", null);
        RowSet rejected = new RowSet.Rejected(null, List.of(new Finding("odd", null, null, null, "odd", text)));

        shop.write(
                shop.next(new Change.Upsert(text, null, Shop.START, rejected, Xml.of(text), source)),
                shop.next(shop.upsert("bytes", Xml.of(bytes), null, Shop.START)),
                shop.next("bytes ", order(1, "x")),
                shop.next(longKey, "<broken"));

        assertThat(shop.kept(text)).contains(new Document(text, Xml.of(text), source));
        assertThat(shop.findings(text)).isEqualTo(rejected.findings());
        assertThat(((Xml.Bytes) shop.kept("bytes").orElseThrow().xml()).bytes()).isEqualTo(bytes);
        assertThat(shop.entry("bytes ").seen().status()).isEqualTo(Status.LOADED);
        assertThat(shop.kept(StoredText.asKey(longKey)).orElseThrow().key()).isEqualTo(longKey);
    }

    @Test
    default void booksAKeylessRecordUnderItsDocumentsKeyOrItsOwnName() {
        Shop shop = shop();

        shop.write(shop.next(null, order(5, "old")), shop.next(null, "<broken"), shop.next(null, order(5, "new")));

        assertThat(shop.rows("orders")).containsExactly("5|new");
        assertThat(shop.ledger()).containsExactly("5|loaded", "orders-0@1|rejected");
    }

    @Test
    default void recordsSkippedElementsAndLenientChanges() {
        Shop shop = shop(Shop.CONTRACT.replace("\"@note\",", "\"@note\", \"on_too_long\": \"truncate\","));
        RowSet.Accepted rows = (RowSet.Accepted) shop.shred(new Document("a", Xml.of(order(1, "x".repeat(21)))));
        RowSet skipping =
                new RowSet.Accepted(rows.key(), rows.tables(), rows.findings(), Map.of("line", 2, "contact", 1));

        shop.write(shop.next(new Change.Upsert("a", null, Shop.START, skipping, null, Map.of())));

        assertThat(shop.entry("a").seen().skipped()).isEqualTo(3);
        assertThat(database().query("SELECT code, original_value FROM xshred_findings"))
                .containsExactly("too_long|" + "x".repeat(21));
        assertThat(shop.reasons()).isEmpty();
    }

    @Test
    default void storesEveryTypeExactlyWhetherNewOrUpdated() throws SQLException {
        Map<String, List<String>> samples = new LinkedHashMap<>();
        samples.put("text", List.of("Zoë 𝄞 ' \\", "é".repeat(40_000), ""));
        samples.put("boolean", List.of("true", "false", "true"));
        samples.put("smallint", List.of("-32768", "32767", "0"));
        samples.put("int", List.of("-2147483648", "2147483647", "0"));
        samples.put("bigint", List.of("-9223372036854775808", "9223372036854775807", "0"));
        samples.put("decimal(38,9)", List.of("-99999999999999999999999999999.999999999", "0.000000001", "0"));
        samples.put("decimal(12,0)", List.of("100000000", "-1", "9999"));
        samples.put("double", List.of("1.7976931348623157E308", "-0.1", "0"));
        samples.put("date", List.of("0001-01-01", "9999-12-31", "1582-10-10"));
        samples.put("time", List.of("00:00:00", "23:59:59.999999", "12:00:00.5"));
        samples.put("timestamp", List.of("0001-01-01T00:00:00", "1999-12-31T23:59:59.999999", "2024-03-31T02:30:00"));
        samples.put(
                "timestamptz",
                List.of("1969-12-31T23:59:59.000001Z", "2024-06-01T10:00:00+02:00", "9999-01-01T00:00:00-11:00"));
        samples.put(
                "uuid", List.of("ffffffff-0000-0000-8000-000000000001", "00000000-0000-0000-0000-000000000000", ""));
        samples.put("binary", List.of("AP8A", "AA==", ""));
        List<String> types = List.copyOf(samples.keySet());
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> ", \"c%d\": {\"from\": \"c%d\", \"type\": \"%s\"}".formatted(i, i, types.get(i)))
                .collect(Collectors.joining());
        Contract contract = Contracts.load("""
                {"xshred": 1, "root": "/v", "tables": {"v": {"key": ["id"], "columns": {
                  "id": {"from": "@id", "type": "int"} %s}}}}""".formatted(columns));
        Shop shop = shop(contract.json());

        for (int turn = 0; turn < 2; turn++) {
            List<Row> expected = new ArrayList<>();
            for (int id = 0; id < 3; id++) {
                StringBuilder xml = new StringBuilder("<v id='" + id + "'>");
                for (int i = 0; i < types.size(); i++) {
                    xml.append("<c%d>%s</c%d>"
                            .formatted(i, samples.get(types.get(i)).get((id + turn) % 3), i));
                }
                Outcome outcome = shop.load("k" + id, xml + "</v>");
                assertThat(outcome.findings()).isEmpty();
                expected.add(
                        ((RowSet.Accepted) ((Change.Upsert) outcome.incoming().change()).rows())
                                .tables()
                                .get(0)
                                .get(0));
            }
            assertThat(spell(readBack(contract.layout().root()))).isEqualTo(spell(expected));
        }
    }

    private static List<String> spell(List<Row> rows) {
        return rows.stream()
                .flatMap(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) == null ? "null" : Keys.spell(List.of(row.get(i)))))
                .toList();
    }

    private List<Row> readBack(Table table) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (TargetConnection target = database().settings().openTarget()) {
            BoundTable bound = BoundTable.of(table, target.inspect(null, List.of(table)), target.dialect());
            target.query("SELECT * FROM " + bound.sql() + " ORDER BY id", 0, row -> {
                Object[] values = new Object[bound.columns().size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = target.target().read(row, i + 1, bound.columns().get(i));
                }
                rows.add(new Row(values));
            });
        }
        return rows;
    }

    @Test
    default void findsADocumentAgainByAnyKindOfKey() {
        Shop shop = shop("""
                {"xshred": 1, "root": "/v", "tables": {"Odd \\"table\\"": {"key": ["a b", "select", "d", "t"], "columns": {
                  "a b": {"from": "@a", "type": "text(20)"}, "select": {"from": "@b", "type": "decimal(9,2)"},
                  "d": {"from": "@d", "type": "date"}, "t": {"from": "@t", "type": "timestamptz"},
                  "n": {"from": "@n", "type": "int"}}}}}""", TargetSettings.defaults("shop").with(TargetSettings.Deletes.APPLY));
        String xml = "<v a='x|\\,{\"?' b='100.00' d='2024-02-29' t='2024-01-01T10:00:00.5+02:00' n='%d'/>";
        String query = "SELECT n FROM " + database().settings().dialect().quote("Odd \"table\"");

        shop.load("a", xml.formatted(1));
        shop.load("a", xml.formatted(2));
        assertThat(database().query(query)).containsExactly("2");

        shop.write(shop.nextDelete("a"));
        assertThat(database().query(query)).isEmpty();
    }

    @Test
    default void rejectsADocumentWhoseKeyIsTooLongForTheLedger() {
        Shop shop = shop(Shop.CONTRACT.replace("\"bigint\"", "\"text(400)\""));

        Outcome outcome = shop.load("a", "<order id='" + "k".repeat(351) + "'/>");

        assertThat(outcome.findings()).extracting(Finding::code).containsExactly("key_too_long");
    }

    @Test
    default void putsTablesAndLedgerInTheSchemasGiven() {
        String tables = database().schema() + "_tables";
        String ledger = database().schema() + "_ledger";

        shop(
                        Shop.CONTRACT,
                        new TargetSettings(
                                "shop",
                                tables,
                                ledger,
                                TargetSettings.Deletes.KEEP,
                                TargetSettings.ExistingRows.REJECT,
                                true,
                                true))
                .load("a", order(1, "x"));

        assertThat(database().query("SELECT note FROM " + tables + ".orders")).containsExactly("x");
        assertThat(database().query("SELECT root_table FROM " + ledger + ".xshred_documents"))
                .containsExactly(tables + ".orders");
    }

    @Test
    default void refusesALedgerOfAnotherFormat() {
        Shop shop = shop();
        shop.load("a", order(1, "x"));
        database().execute("UPDATE xshred_documents SET format = 3");

        assertThatThrownBy(() -> shop.load("a", order(1, "y")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("format 3");
    }

    /** A database may take each size of batch by another way. */
    @ParameterizedTest
    @ValueSource(ints = {3, 400, 2_100})
    default void storesTheSameValuesInABatchOfAnySize(int size) {
        Shop shop = shop("""
                {"xshred": 1, "root": "/v", "zone": "UTC", "tables": {
                  "v": {"key": ["id"], "columns": {
                    "id": {"from": "@id", "type": "int"}, "t": {"from": "@t", "type": "text(9)"},
                    "d": {"from": "@d", "type": "decimal(9,3)"}, "f": {"from": "@f", "type": "double"},
                    "b": {"from": "@b", "type": "boolean"}, "day": {"from": "@day", "type": "date"},
                    "at": {"from": "@at", "type": "timestamp"}, "tz": {"from": "@at", "type": "timestamptz"},
                    "raw": {"from": "@raw", "type": "binary", "encoding": "hex"}}},
                  "w": {"parent": "v", "rows": "w", "key": ["id"], "columns": {"u": {"from": "@u", "type": "uuid"}}}}}""");
        String values =
                " t='é€' d='-1.5' f='1e-7' b='1' day='%s' at='2024-03-31T02:30:00.123456' raw='00ff'><w u='00112233-4455-6677-8899-aabbccddeeff'/></v>";
        IntFunction<Incoming> document = id -> shop.next(
                "k" + id,
                "<v id='" + id + "'"
                        + (id % 3 == 0 ? "/>" : values.formatted(id % 3 == 1 ? "2024-02-29" : "1582-10-10")));
        IntStream.of(-3, 10_000, 10_001).forEach(id -> shop.write(document.apply(id)));
        Function<String, List<String>> distinct = table -> shop.rows(table).stream()
                .map(row -> row.substring(row.indexOf('|')))
                .distinct()
                .sorted()
                .toList();
        List<String> alone = distinct.apply("v");

        assertThat(shop.write(IntStream.range(0, size).mapToObj(document).toArray(Incoming[]::new)))
                .containsOnly(Outcome.Result.LOADED);

        assertThat(shop.rows("v")).hasSize(size + 3);
        assertThat(distinct.apply("v")).isEqualTo(alone).hasSize(3);
        assertThat(distinct.apply("w")).hasSize(1);
    }

    @Test
    default void aRealPipelineTakesATrialsRowsOver() {
        shop(Shop.CONTRACT, TargetSettings.defaults(TargetSettings.TRIAL_PREFIX + "shop"))
                .load("1.xml", Shop.order(1, "trial", Shop.contact(7, "Ann")));
        Shop real = shop();

        assertThat(real.write(
                        real.next("2", Shop.order(2, "x", Shop.contact(7, "Bob"))),
                        real.next("1", Shop.order(1, "real"))))
                .containsOnly(Outcome.Result.LOADED);
        assertThat(real.rows("orders")).containsExactly("1|real", "2|x");
        assertThat(real.rows("contact")).containsExactly("2|7|Bob");
    }
}
