package dev.xshred.cli.load;

import static dev.xshred.cli.Orders.CONTRACT;
import static dev.xshred.cli.Orders.marc;
import static dev.xshred.cli.Orders.order;
import static dev.xshred.cli.Orders.orders;
import static dev.xshred.cli.Orders.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LoadTest {
    private static final String WITH_SOURCE = CONTRACT.replace(
            "\"root\"",
            "\"source\": {\"table\": \"staged\", \"key_column\": \"app_id\", \"xml_column\": \"xml\"}, \"root\"");

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @TempDir
    Path folder;

    private Run load(String contract, Object... arguments) {
        Map<String, String> environment =
                Map.of("XSHRED_TARGET", database.settings().url(), "XSHRED_TARGET_USER", "postgres");
        return Run.with(
                environment,
                new byte[0],
                Stream.concat(Stream.of("load", "--json", "--contract", contract), Stream.of(arguments))
                        .toArray());
    }

    private Run loadTable(Object... arguments) {
        return load(
                WITH_SOURCE,
                Stream.concat(Stream.of("--source", database.settings().url()), Stream.of(arguments))
                        .toArray());
    }

    private static JsonNode summary(Run run) {
        assertThat(run.status()).as(run.err()).isLessThan(2);
        return JsonMapper.shared().readTree(run.out());
    }

    /** Loaded, skipped and rejected. */
    private static String counts(Run run) {
        JsonNode summary = summary(run);
        assertThat(run.status()).isEqualTo(summary.get("rejected").asInt() > 0 ? 1 : 0);
        return summary.get("loaded") + " " + summary.get("skipped") + " " + summary.get("rejected");
    }

    private void stage(int rows) throws SQLException {
        database.execute(
                "CREATE TABLE staged (app_id int PRIMARY KEY, xml text, version bigserial)",
                "INSERT INTO staged SELECT n, format('<order id=\"%s\"><note>n</note></order>', n)"
                        + " FROM generate_series(1, " + rows + ") n");
    }

    @Test
    void aSecondRunWritesOnlyWhatHasChanged() throws Exception {
        write(folder.resolve("1.xml"), order(1, "a"));
        write(folder.resolve("2.xml.gz"), order(2, "b"));
        write(folder.resolve("3.xml"), order(3, "a secret, too long"));

        Run first = load(CONTRACT, folder);
        assertThat(counts(first)).isEqualTo("2 0 1");
        assertThat(summary(first).at("/reasons/0/column").asString()).isEqualTo("note");
        assertThat(first.err()).contains("Rejected 3.xml: too_long").doesNotContain("secret");

        write(folder.resolve("3.xml"), order(3, "c"));
        database.execute("UPDATE orders SET note = 'by hand'");
        assertThat(counts(load(CONTRACT, folder))).isEqualTo("1 2 0");
        assertThat(database.query("SELECT note FROM orders ORDER BY id")).containsExactly("by hand", "by hand", "c");
        assertThat(counts(load(CONTRACT, "--reload", folder))).isEqualTo("3 0 0");
        assertThat(database.query("SELECT note FROM orders ORDER BY id")).containsExactly("a", "b", "c");
        assertThat(counts(load(CONTRACT.replace("\"root\"", "\"trim\": false, \"root\""), folder)))
                .isEqualTo("3 0 0");
    }

    @Test
    void ofTwoFilesWithOneKeyTheFirstWinsEvenIfTheirNamesAreTheSame() throws Exception {
        Path january = write(folder.resolve("jan/1.xml"), order(1, "first")).getParent();
        Path february = write(folder.resolve("feb/1.xml"), order(1, "second")).getParent();

        assertThat(counts(load(CONTRACT, january, february))).isEqualTo("1 0 1");
        assertThat(counts(load(CONTRACT, january, february))).isEqualTo("0 1 1");
        assertThat(database.query("SELECT note FROM orders")).containsExactly("first");
    }

    @Test
    void filesThatArePassedOverStillCountAsTheFirstWithTheirKey() throws Exception {
        for (int id = 1_000; id < 4_000; id++) {
            write(folder.resolve(id + ".xml"), order(id, "old"));
        }
        assertThat(counts(load(CONTRACT, folder))).isEqualTo("3000 0 0");
        assertThat(
                        database.query(
                                "SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND NOT convalidated UNION SELECT count(*) FROM xshred_owed"))
                .containsExactly("0");
        database.execute("CREATE TABLE revisions AS SELECT source_key, revision FROM xshred_documents");
        write(folder.resolve("0.xml"), order(3_997, "earlier"));
        write(folder.resolve("3998.xml"), order(3_998, "changed"));
        write(folder.resolve("9.xml"), order(3_999, "later"));

        Run again = load(CONTRACT, "--memory", 1, folder);

        assertThat(counts(again)).isEqualTo("2 2998 2");
        assertThat(again.err())
                .contains("3997.xml: duplicate_key: the file 0.xml", "9.xml: duplicate_key: the file 3999.xml");
        assertThat(database.query("SELECT note FROM orders WHERE id > 3995 ORDER BY id"))
                .containsExactly("old", "earlier", "changed", "old");
        assertThat(database.query("SELECT source_key FROM revisions NATURAL JOIN xshred_documents"))
                .as("entries that were left alone")
                .isNotEmpty();
    }

    @Test
    void aCutOffFileLoadsItsRecordsAndTheWholeFileSettlesTheRest() throws Exception {
        String whole = orders(1, 500);
        Path file = write(folder.resolve("all.xml"), whole.substring(0, whole.indexOf("n301")));

        Run cut = load(CONTRACT, "--split", "/orders/order", "--batch-size", 100, file);
        assertThat(counts(cut)).isEqualTo("300 0 1");
        assertThat(cut.err()).contains("all.xml#301", "the file breaks at line 302", "after 300 records");

        write(file, whole);
        assertThat(counts(load(CONTRACT, "--split", "/orders/order", file))).isEqualTo("200 300 0");
        assertThat(database.query("SELECT status, COUNT(*) FROM xshred_documents GROUP BY 1"))
                .containsExactly("loaded|500");
        assertThat(database.query("SELECT origin FROM orders WHERE id = 301")).containsExactly("all.xml#301");
    }

    @Test
    void aDocumentThatALaterOneUnblocksCountsAsLoaded() throws IOException {
        write(folder.resolve("2.xml"), order(2, "a"));
        load(CONTRACT, folder);
        write(folder.resolve("1.xml"), order(1, "a").replace("s1", "s2"));
        write(folder.resolve("2.xml"), order(2, "a").replace("s2", "s3"));

        assertThat(counts(load(CONTRACT, "--batch-size", 1, folder))).isEqualTo("2 0 0");
    }

    @Test
    void runsWithALimitWorkThroughARangeAndPastItsRejections() throws SQLException {
        stage(20);
        database.execute("UPDATE staged SET xml = NULL WHERE app_id IN (3, 4, 5)");
        Object[] range = {"--app-id-start", 3, "--app-id-end", 10, "--limit", 3};

        Run first = loadTable(range);
        assertThat(counts(first)).isEqualTo("0 0 3");
        assertThat(summary(first).get("complete").asBoolean()).isFalse();
        assertThat(counts(loadTable(range))).isEqualTo("3 0 3");
        Run last = loadTable(range);
        assertThat(counts(last)).isEqualTo("2 3 3");
        assertThat(summary(last).get("complete").asBoolean()).isTrue();
        assertThat(database.query("SELECT origin FROM orders ORDER BY id")).containsExactly("6", "7", "8", "9", "10");
    }

    @Test
    void aTablesRowsAreNotSkippedAfterADropOrForAnotherSchema() throws SQLException {
        stage(3);
        loadTable();
        database.execute("DROP TABLE orders CASCADE");

        assertThat(counts(loadTable())).isEqualTo("3 0 0");
        assertThat(counts(loadTable())).isEqualTo("0 3 0");
        String ledger = database.query("SELECT current_schema").get(0);
        assertThat(counts(loadTable("--target-schema", ledger + "_copy", "--ledger-schema", ledger)))
                .isEqualTo("3 0 0");
    }

    @Test
    void shardsShareATable() throws SQLException {
        stage(50);

        int first = summary(loadTable("--modulo-shard", 2, "--modulo-instance", 0))
                .get("loaded")
                .asInt();

        assertThat(first).isBetween(1, 49);
        assertThat(counts(loadTable("--shards", 2, "--shard", 1))).isEqualTo((50 - first) + " 0 0");
    }

    @Test
    void onlyARunToTheEndRecordsTheMark() throws SQLException {
        stage(10);

        assertThat(counts(loadTable("--mode", "incrementing", "--version-column", "version", "--limit", 9)))
                .isEqualTo("9 0 0");
        assertThat(database.query("SELECT mark FROM xshred_marks")).isEmpty();
        loadTable("--mode", "incrementing", "--version-column", "version");
        database.execute("UPDATE staged SET xml = replace(xml, '>n<', '>m<'), version = DEFAULT WHERE app_id = 2");
        Run again = loadTable("--mode", "incrementing", "--version-column", "version");

        assertThat(counts(again)).isEqualTo("1 9 0");
        assertThat(summary(again).at("/mark/version").asString()).startsWith("11@");
        assertThat(database.query("SELECT mark FROM xshred_marks"))
                .singleElement()
                .asString()
                .startsWith("11@");
    }

    @Test
    void aMarkOfTheFirstReleaseWithoutAVersionColumnIsFoundForTheKey() throws SQLException, IOException {
        stage(3);
        loadTable("--pipeline", "p", "--mode", "incrementing", "--version-column", "app_id", "--no-validate-version");
        database.execute("UPDATE xshred_marks SET format = 1,"
                + " source = 'table=staged key.column=app_id xml.column=xml mode=incrementing'");

        assertThat(deployFromMark("app_id").out()).containsPattern("\"version.after\" : \"3@");
        assertThat(deployFromMark("version").err()).contains("has no high-water mark");
    }

    private Run deployFromMark(String versionColumn) throws IOException {
        Files.writeString(folder.resolve("c.json"), CONTRACT);
        Path file = Files.writeString(
                folder.resolve("p.json"), """
                {"xshred": 1, "name": "p", "contract": "c.json",
                 "source": {"connection.url": "%1$s", "table": "staged", "key.column": "app_id", "xml.column": "xml",
                            "mode": "incrementing", "version.column": "%2$s"},
                 "target": {"connection.url": "%1$s", "connection.user": "postgres"}}""".formatted(database.settings().url(), versionColumn));
        return Run.xshred("deploy", "--dry-run", "--from-mark", file);
    }

    @Test
    void theExtractorsLogGetsOneRowForEachDocumentInItsTransaction() throws SQLException {
        stage(4);
        loadTable("--key-to", 1);
        database.execute(
                "CREATE TABLE processing_log (log_id int GENERATED ALWAYS AS IDENTITY, app_id int NOT NULL,"
                        + " status varchar(20) NOT NULL, failure_reason varchar(40), processing_time timestamp,"
                        + " session_id varchar(50), app_id_start int, app_id_end int)",
                "UPDATE staged SET xml = '<order' WHERE app_id = 2",
                // The database refuses the batch, which is then rolled back and halved.
                "ALTER TABLE orders ADD CHECK (id <> 3)");

        assertThat(counts(loadTable("--app-id-start", 1, "--app-id-end", 9))).isEqualTo("1 1 2");

        assertThat(database.query("SELECT app_id, status, split_part(COALESCE(failure_reason, ''), ':', 1),"
                        + " app_id_start, app_id_end FROM processing_log ORDER BY log_id"))
                .containsExactly("2|failed|parsing|1|9", "3|failed|constraint_violation|1|9", "4|success||1|9");
        assertThat(database.query("SELECT COUNT(*) FROM processing_log p JOIN xshred_documents d"
                        + " ON d.source_key = p.app_id::text AND d.xmin = p.xmin WHERE session_id ~ '^\\d{8}_\\d{6}$'"
                        + " AND processing_time BETWEEN (now() AT TIME ZONE 'UTC') - interval '1 minute'"
                        + " AND (now() AT TIME ZONE 'UTC') + interval '1 minute'"))
                .containsExactly("3");
        loadTable("--no-processing-log", "--reload");
        assertThat(database.query("SELECT COUNT(*) FROM processing_log")).containsExactly("3");
    }

    @Test
    void whatCannotRunEndsInAPlainLine() throws Exception {
        Path file = write(folder.resolve("1.xml"), order(1, "a"));

        assertThat(Stream.of(
                        loadTable(),
                        load(CONTRACT, "--no-create", file),
                        load(CONTRACT, "--limit", 1, file),
                        load(CONTRACT, "--user", "nobody", file),
                        load(CONTRACT)))
                .allSatisfy(run -> {
                    assertThat(run.status()).isEqualTo(2);
                    assertThat(run.err()).hasLineCount(1).startsWith("xshred load: ");
                });
    }

    @Test
    void aColumnIsCutIntoRecordsThatKeepTheirRowsWhenTheyMove() {
        String contract = WITH_SOURCE.replace("$key", "concat($source.app_id, $source.batch)");
        database.execute(
                "CREATE TABLE staged (app_id int PRIMARY KEY, xml text)",
                "INSERT INTO staged VALUES (1, '<?xml version=\"1.0\" encoding=\"UTF-16\"?><b n=\"x\"><order id=\"1\"><note>é</note></order><order id=\"2\"/></b>'), (2, '<order id=\"3\"/><order id=\"4\"/>')");
        Object[] options = {"--source", database.settings().url(), "--split", "order", "--carry", "batch=/b/@n"};
        assertThat(counts(load(contract, options))).isEqualTo("4 0 0");
        assertThat(database.query("SELECT id, origin, note FROM orders ORDER BY id"))
                .containsExactly("1|1x|é", "2|1x|null", "3|2|null", "4|2|null");
        assertThat(counts(load(contract, options))).isEqualTo("0 4 0");
        database.execute(
                "UPDATE staged SET xml = '<b n=\"y\"><order id=\"2\"/><order id=\"1\"/></b>' WHERE app_id = 1");
        assertThat(counts(load(contract, options))).isEqualTo("2 2 0");
        assertThat(database.query("SELECT origin FROM orders WHERE id < 3")).containsExactly("1y", "1y");
        Run verify = Run.xshred(Stream.concat(
                        Stream.of(
                                "verify",
                                "--contract",
                                contract,
                                "--target",
                                database.settings().url(),
                                "--user",
                                "postgres",
                                "--wait",
                                0),
                        Stream.of(options))
                .toArray());
        assertThat(verify.out()).contains("Compared 4 documents: no difference");
    }

    @Test
    void aColumnOfBinaryMarcLoadsWithAndWithoutSplitting() {
        String contract = """
        {"xshred": 1, "root": "/record", "source": {"table": "staged", "key_column": "id", "xml_column": "marc"},
         "tables": {"book": {"key": "id", "columns": {"id": {"from": "controlfield", "type": "text"}, "title": {"from": "datafield", "type": "text"}}}}}""";
        String insert = "INSERT INTO staged VALUES (%d, '\\x%s')";
        database.execute(
                "CREATE TABLE staged (id int PRIMARY KEY, marc bytea)",
                insert.formatted(1, HexFormat.of().formatHex(marc("1", "Größe").getBytes(ISO_8859_1))));
        assertThat(counts(load(contract, "--source", database.settings().url())))
                .isEqualTo("1 0 0");
        database.execute(
                "DELETE FROM staged",
                insert.formatted(2, HexFormat.of().formatHex((marc("2", "b") + marc("3", "c")).getBytes(ISO_8859_1))));
        assertThat(counts(load(contract, "--source", database.settings().url(), "--split", "record")))
                .isEqualTo("2 0 0");
        assertThat(database.query("SELECT title FROM book ORDER BY id")).containsExactly("Größe", "b", "c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"numeric(1) | 0", "numeric | 1"})
    void aKeyThatTheLogCannotHoldRefusesNoDocument(String type, String logged) throws Exception {
        stage(10);
        database.execute("CREATE TABLE processing_log (app_id " + type + ", status varchar(20), failure_reason text)");
        assertThat(counts(loadTable("--app-id-start", 10))).isEqualTo("1 0 0");
        assertThat(database.query("SELECT COUNT(*) FROM processing_log")).containsExactly(logged);
    }
}
