package dev.xshred.cli.records;

import static dev.xshred.cli.Orders.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest {
    @RegisterExtension
    final TestPostgres shop = new TestPostgres();

    @RegisterExtension
    final TestPostgres bank = new TestPostgres();

    @TempDir
    Path folder;

    private Run merge(String inputs, Object... options) throws IOException {
        String json = ("{'xshred': 1, 'root': 'customer', 'inputs': {" + inputs + "}}")
                .replace('\'', '"')
                .replace(
                        "SHOP",
                        "\"connection.user\": \"${env:LOGIN}\", \"connection.url\": \""
                                + shop.settings().url() + "\"")
                .replace(
                        "BANK",
                        "\"connection.user\": \"postgres\", \"connection.url\": \""
                                + bank.settings().url() + "\"");
        return Run.with(
                Map.of("LOGIN", "postgres"),
                new byte[0],
                Stream.concat(Stream.of("merge", write(folder.resolve("merge.json"), json)), Stream.of(options))
                        .toArray());
    }

    @Test
    void filesColumnsAndRowsNestUnderTheirKeyAndLoad() throws IOException {
        write(
                folder.resolve("people.xml.gz"),
                "<all from='crm'><person id='7'>Ann</person><person id='8'>Bo</person><person/></all>");
        shop.execute(
                "CREATE TABLE orders (customer numeric(5,1), doc xml, secret text)",
                "INSERT INTO orders VALUES (7, '<o n=\"1\"/>', 's'), (9, '<o n=\"2\"/>', 's'), (7, '<o n=\"3\"/>', 's')");
        bank.execute(
                "CREATE TABLE paid (who char(4), amount numeric(6,2), day date, note text)",
                "INSERT INTO paid VALUES ('7', 1.5, '2024-03-05', E'<a> &\\r'), (NULL, 2, NULL, NULL), ('8', 3, NULL, NULL)");
        Run run = merge("""
                'profile': {'files': 'people.xml.gz', 'split': 'person', 'key': '@id', 'carry': {'system': '/all/@from'}},
                'orders': {SHOP, 'table': 'orders', 'xml.column': 'doc', 'key.column': 'customer'},
                'payments': {BANK, 'query': 'SELECT * FROM paid', 'key.column': 'who', 'element': 'payment'}""");
        assertThat(run.out().lines().skip(2))
                .containsExactly(
                        "<customer key=\"7\"><profile><person system=\"crm\" id=\"7\">Ann</person></profile><orders><o n=\"1\"/><o n=\"3\"/></orders><payments><payment><who>7   </who><amount>1.50</amount><day>2024-03-05</day><note>&lt;a&gt; &amp;&#13;</note></payment></payments></customer>",
                        "<customer key=\"8\"><profile><person system=\"crm\" id=\"8\">Bo</person></profile><payments><payment><who>8   </who><amount>3.00</amount></payment></payments></customer>",
                        "<customer key=\"9\"><orders><o n=\"2\"/></orders></customer>",
                        "</documents>");
        assertThat(run.err())
                .contains(
                        "Left out people.xml.gz#3 of profile: required",
                        "Left out row 2 of payments: required",
                        "Merged 3 documents, and left out 2",
                        "orders: 3 records; 1 with a key that no other input has, such as 9");
        assertThat(run.status()).isEqualTo(1);

        byte[] merged = run.out().getBytes(UTF_8);
        String contract = Run.with(Map.of(), merged, "infer", "--split", "/documents/*", "-")
                .out();
        assertThat(Run.with(
                                Map.of(),
                                merged,
                                "load",
                                "--contract",
                                contract,
                                "--target",
                                shop.settings().url(),
                                "--user",
                                "postgres",
                                "--split",
                                "/documents/*",
                                "-")
                        .out())
                .contains("3 loaded");
    }

    @Test
    void whatExceedsTheMemoryIsSortedOnDiskAndKeepsItsOrder() throws IOException {
        int keys = 7_000;
        write(
                folder.resolve("a.xml"),
                IntStream.range(0, 3 * keys)
                        .mapToObj(i -> "<a k='" + i * 31 % keys + "' n='" + i + "'>" + "x".repeat(400) + "</a>")
                        .collect(Collectors.joining()));
        shop.execute("CREATE TABLE b AS SELECT generate_series(0, " + (keys - 1) + ") AS k");
        String inputs =
                "'one': {'files': 'a.xml', 'split': '/*', 'key': '@k'}, 'two': {SHOP, 'table': 'b', 'key.column': 'k'}";
        Run onDisk = merge(inputs, "--memory", 1);
        assertThat(onDisk.status()).as(onDisk.err()).isZero();
        assertThat(onDisk.out().equals(merge(inputs).out())).isTrue();
        assertThat(onDisk.out().lines().filter(line -> line.startsWith("<customer")))
                .hasSize(keys)
                .allSatisfy(line -> assertThat(Pattern.compile(" n=\"(\\d+)\"")
                                .matcher(line)
                                .results()
                                .map(found -> Integer.valueOf(found.group(1))))
                        .hasSize(3)
                        .isSorted());
    }

    @Test
    void anInputThatMatchesNothingIsNoSuccess() throws IOException {
        write(folder.resolve("a.xml"), "<a k='007'/>");
        Run run = merge(
                "'one': {'files': 'a.xml', 'key': '@k'}, 'two': {SHOP, 'query': 'SELECT 7 AS k', 'key.column': 'k'}");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("one: 1 record; all with a key that no other input has, such as 007");
    }

    @Test
    void aDocumentPastTheLimitIsLeftOutAlone() throws IOException {
        write(folder.resolve("a.xml"), "<a k='1'/>".repeat(50) + "<a k='2'/>");
        Run run = merge("'one': {'files': 'a.xml', 'split': 'a', 'key': '@k'}", "--max-document-bytes", 200);
        assertThat(run.out()).contains("key=\"2\"").doesNotContain("key=\"1\"");
        assertThat(run.err()).contains("Left out the document 1: limit");
    }

    @Test
    void aSyntaxErrorDoesNotQuoteAPassword() throws IOException {
        Run run = merge("'one': {'connection.password': hunter2}");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("not valid JSON at line 1, column").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'one': {'files': 'merge.json'}                                 | inputs.one: give "key"
            'one': {'files': 'merge.json', 'key': '@k['}                   | inputs.one: key: at position 4
            'one': {'files': 'merge.json', 'key': '@k', 'spilt': 'a'}      | "spilt" does not belong here
            'one': {'files': 'gone.xml', 'key': '@k'}                      | one: there is no file
            'a b': {'files': 'merge.json', 'key': '@k'}                    | not a valid XML element name
            'one': {SHOP, 'query': 'SELECT 1 AS k, 2', 'key.column': 'k'}  | not a valid XML name
            'one': {SHOP, 'query': 'SELECT 1 AS k', 'key.column': 'id'}    | one: the source has no column id
            'one': {SHOP, 'key.column': 'id'}                              | either "table" or "query"
            """)
    void aMistakeIsRefusedBeforeAnythingIsWritten(String inputs, String message) throws IOException {
        Run run = merge(inputs);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void anInputThatIsCutOffGivesNoDocumentUnlessThatIsAllowed() throws IOException {
        write(folder.resolve("a.xml"), "<all><a k='1'/><a k='1'");
        String inputs = "'one': {'files': 'a.xml', 'split': 'a', 'key': '@k'}";
        Run refused = merge(inputs);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.out()).doesNotContain("<customer");
        assertThat(refused.err()).contains("Left out a.xml#2 of one: malformed", "nothing was merged");
        assertThat(merge(inputs, "--allow-incomplete").out()).contains("<customer key=\"1\">");
    }
}
