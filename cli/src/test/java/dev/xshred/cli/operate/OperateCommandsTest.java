package dev.xshred.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.postgres.TestPostgres;
import dev.xshred.pipeline.output.DocumentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class OperateCommandsTest {
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/note", "tables": {
              "note": {"key": ["id"], "columns": {
                "id": {"from": "@id", "type": "int"}, "day": {"from": "@day", "type": "date"}}},
              "word": {"parent": "note", "rows": "w", "key": ["id", "n"], "columns": {
                "n": {"from": "position()", "type": "int"}, "word": {"from": ".", "type": "text"}}}}}""";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @TempDir
    Path folder;

    private Path contract;
    private Path notes;
    private String url;

    @BeforeEach
    void prepare() throws Exception {
        url = database.settings().url();
        contract = Files.writeString(folder.resolve("notes.json"), CONTRACT);
        notes = Files.createDirectory(folder.resolve("notes"));
    }

    private Run run(String command, Object... more) {
        return Run.xshred(Stream.concat(
                        Stream.of(
                                command,
                                "--contract",
                                contract,
                                "--target",
                                url,
                                "--user",
                                database.settings().user()),
                        Stream.of(more))
                .toArray());
    }

    private void write(int id, String day) throws IOException {
        Files.writeString(notes.resolve(id + ".xml"), note(id, day));
    }

    private static String note(int id, String day) {
        return "<note id='" + id + "' day='" + day + "'><w>a</w><w>b</w></note>";
    }

    @Test
    void rejectedDocumentsAreListedShownRetriedAndPurged() throws Exception {
        write(1, "2024-03-04");
        write(2, "3/4/2024");
        write(3, "secret");
        run("load", notes);

        Run listed = run("rejects");
        assertThat(listed.status()).isEqualTo(1);
        assertThat(listed.out())
                .contains("2  ambiguous in note.day", "3  invalid")
                .doesNotContain("secret");
        assertThat(run("rejects", "--code", "invalid", "--json").out())
                .hasLineCount(1)
                .doesNotContain("secret");
        assertThat(run("rejects", 3).out()).contains("from 3.xml", "value: secret");
        assertThat(run("rejects", 3, "--xml").out()).isEqualTo(note(3, "secret"));
        assertThat(run("rejects", 1).err()).contains("1 is loaded, not rejected");
        assertThat(run("rejects", "--pipeline", "notes").err()).contains("only of note");

        Files.writeString(contract, CONTRACT.replace("\"root\"", "\"locale\": \"de-DE\", \"root\""));
        assertThat(run("retry", "--dry-run").out()).contains("1 document would pass");
        assertThat(database.query("SELECT id FROM note")).containsExactly("1");
        assertThat(run("retry").out()).contains("1 document loaded, 1 still rejected");
        assertThat(database.query("SELECT day FROM note WHERE id = 2")).containsExactly("2024-04-03");

        assertThat(run("rejects", "--purge", "--older-than", 1).out()).contains("of 0 documents");
        assertThat(run("rejects", "--purge").out()).contains("of 1 document");
        assertThat(database.query(
                        "SELECT original_value FROM xshred_findings UNION SELECT xml::text FROM xshred_documents"))
                .containsExactly("null");
        assertThat(run("retry").out()).contains("no XML of 1 document");
    }

    @Test
    void aRetryOfSeveralBatchesTakesEachDocumentOnceAndReportsInOrder() throws Exception {
        Path all = Files.writeString(
                folder.resolve("all.xml"),
                IntStream.range(1_000, 3_500)
                        .mapToObj(id -> note(id, id % 500 == 0 ? "never" : "3/4/2024"))
                        .collect(Collectors.joining("", "<notes>", "</notes>")));
        run("load", "--split", "note", all);
        Files.writeString(contract, CONTRACT.replace("\"root\"", "\"locale\": \"de-DE\", \"root\""));

        List<String> told = run("retry", "--workers", 4).out().lines().toList();

        assertThat(told.subList(0, 5))
                .map(line -> line.substring(0, 4))
                .containsExactly("1000", "1500", "2000", "2500", "3000");
        assertThat(told.subList(5, told.size())).containsExactly("2,495 documents loaded, 5 still rejected.");
        assertThat(database.query("SELECT count(*) FROM note WHERE day = '2024-04-03'"))
                .containsExactly("2495");
    }

    @Test
    void filesAreVerifiedRepairedAndForgotten() throws Exception {
        for (int id = 1; id <= 4; id++) {
            write(id, "2024-03-04");
        }
        run("load", notes);
        assertThat(run("verify", notes)).isEqualTo(new Run(0, "Compared 4 documents: no difference.\n", ""));

        database.execute("UPDATE word SET word = 'secret' WHERE id = 1 AND n = 2");
        Files.delete(notes.resolve("2.xml"));
        write(5, "2024-03-05");
        assertThat(run("verify", notes).out())
                .contains("word 1|2: word differs", "1 missing, 1 extra, 1 differing")
                .doesNotContain("secret");
        assertThat(run("verify", notes.resolve("1.xml"), "--partial", "--values")
                        .out())
                .contains("'secret' in the table, 'b' in the source", "0 extra");
        assertThat(run("verify", notes, "--repair", "--deletes", "apply").status())
                .isZero();
        assertThat(database.query("SELECT DISTINCT id FROM word ORDER BY id")).containsExactly("1", "3", "4", "5");

        Files.writeString(notes.resolve("3.xml"), "<note id='3'");
        Files.writeString(notes.resolve("twin.xml"), note(4, "2024-01-01"));
        run("load", notes);
        assertThat(run("verify", notes, "--repair", "--deletes", "apply").out())
                .contains("no difference", "Rejected: 2");

        assertThat(run("forget", 4, 99).out()).contains("4: erased the rows", "99: the pipeline note has no such");
        assertThat(database.query("SELECT DISTINCT id FROM word ORDER BY id")).containsExactly("1", "3", "5");
    }

    @Test
    void rowsThatStayAfterADeleteAreCounted() throws Exception {
        write(1, "2024-03-04");
        write(2, "2024-03-04");
        run("load", notes);
        Files.delete(notes.resolve("2.xml"));

        assertThat(run("verify", notes, "--repair").out()).contains("recorded as deleted", "still in the tables: 1");
        assertThat(run("verify", notes, "--repair", "--deletes", "apply").out())
                .contains("  repaired")
                .doesNotContain("still in the tables");
        assertThat(database.query("SELECT id FROM note")).containsExactly("1");
    }

    @Test
    void aRepairDoesNotDeleteTheRecordsBehindTheBreakInAFile() throws Exception {
        StringBuilder xml = new StringBuilder("<notes>");
        for (int id = 1; id <= 30; id++) {
            xml.append(note(id, "2024-03-04"));
        }
        Path file = Files.writeString(folder.resolve("all.xml"), xml + "</notes>");
        run("load", file, "--split", "note");
        Files.writeString(file, xml.substring(0, xml.indexOf("<note id='28'")));

        Run refused = run("verify", file, "--split", "note", "--repair", "--deletes", "apply");
        assertThat(database.query("SELECT count(*) FROM note")).containsExactly("30");
        assertThat(refused.out()).contains("all.xml#28 could not be read", "add --max-deletes 3");
        assertThat(refused.status()).isEqualTo(1);

        run("verify", file, "--split", "note", "--repair", "--deletes", "apply", "--max-deletes", 3);
        assertThat(database.query("SELECT id FROM note WHERE id > 28")).isEmpty();
    }

    @Test
    void aTableIsVerifiedThroughThePipelinesFileByALoginThatOnlyReads() throws Exception {
        database.execute(
                "CREATE TABLE docs AS SELECT n AS id, '<note id=\"' || n || '\"/>' AS xml FROM generate_series(1, 20) n");
        run("load", "--source", url, "--table", "docs", "--key-column", "id", "--xml-column", "xml");
        database.execute("DELETE FROM docs WHERE id = 7; UPDATE docs SET xml = '"
                + note(8, "2024-03-04").replace('\'', '"')
                + "' WHERE id = 8; CREATE ROLE reader LOGIN IN ROLE pg_read_all_data");
        Path file = Files.writeString(folder.resolve("notes.pipeline.json"), """
                {"xshred": 1, "contract": "notes.json",
                 "source": {"connection.url": "${env:URL}", "connection.user": "${env:WHO}",
                            "table": "docs", "key.column": "id", "xml.column": "xml"},
                 "target": {"connection.url": "${env:URL}", "connection.user": "${env:WHO}", "deletes": "apply"}}""");

        Run looked =
                Run.with(Map.of("URL", url, "WHO", "reader"), new byte[0], "verify", "-f", file, "--wait", 0, "--json");
        Run repaired = Run.with(
                Map.of("URL", url, "WHO", database.settings().user()),
                new byte[0],
                "verify",
                "-f",
                file,
                "--wait",
                0,
                "--repair");

        assertThat(looked.out())
                .as(looked.err())
                .contains("{\"key\":\"7\",\"verdict\":\"extra\"", "\"compared\":19,\"same\":18");
        assertThat(repaired.out()).contains("Repaired 2 of 2");
        assertThat(database.query("SELECT id FROM note WHERE id BETWEEN 7 AND 8 AND (id = 7 OR day IS NOT NULL)"))
                .containsExactly("8");
    }

    @Test
    void anExportedInvoiceGivesTheSameRowsAgain() throws Exception {
        contract = Path.of("../contracts/ubl-invoice.json");
        Path original = Path.of("../contracts/ubl-invoice");
        run("load", original);

        Run export = run("export", "--out", folder.resolve("out"));

        assertThat(export.status()).as(export.err()).isZero();
        assertThat(export.err()).contains("invoice.document: it is the source's key");
        assertThat(Run.xshred("rows", "--contract", contract, folder.resolve("out")))
                .isEqualTo(Run.xshred("rows", "--contract", contract, original));
        assertThat(run("export", "--out", folder.resolve("out")).err()).contains("is not empty");
    }

    @Test
    void anExportIsOneStreamAndSaysWhatDoesNotComeBack() throws Exception {
        Files.writeString(contract, CONTRACT.replace("\"from\": \"@day\"", "\"expr\": \"DATEADD(day, 1, {@day})\""));
        write(1, "2024-03-04");
        write(2, "");
        run("load", notes);

        Run export = run("export");

        assertThat(export.status()).isEqualTo(1);
        assertThat(export.err()).contains("note.day gets another value: 1 document, such as 1");
        assertThat(Run.with(
                                Map.of(),
                                export.out().getBytes(UTF_8),
                                "rows",
                                "--contract",
                                contract,
                                "--split",
                                "/documents/note",
                                "-")
                        .out())
                .hasLineCount(2);
        assertThat(run("export", 2).out()).endsWith("?>\n<note id=\"2\">\n  <w>a</w>\n  <w>b</w>\n</note>\n");
    }

    @Test
    void noKeyLeadsOutOfTheFolderOrOverAnotherFile() throws IOException {
        Path out = folder.resolve("out");
        DocumentFolder files = new DocumentFolder(out);

        Stream.of("../a", "/b", "c", "c.xml", "d/e.xml", "f:\0").forEach(key -> files.write(key, new byte[0]));

        try (Stream<Path> written = Files.walk(out)) {
            assertThat(written.filter(Files::isRegularFile)
                            .map(file -> out.relativize(file).toString()))
                    .containsExactlyInAnyOrder("%2E./a.xml", "_/b.xml", "c.xml", "c~2.xml", "d/e.xml", "f%3A%00.xml");
        }
    }
}
