package dev.xshred.engine.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
    private static final Path MANUAL = Path.of("../docs/library.md");
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/order", "tables": {
              "orders": {"key": "no", "columns": {"no": {"from": "@no", "type": "int"}}},
              "order_line": {"parent": "orders", "rows": "line", "key": ["no", "sku"], "columns": {
                "sku": {"from": "@sku", "type": "text(5)"},
                "price": {"from": "@price", "type": "decimal(9,2)"}}}}}""";

    @TempDir
    Path folder;

    /** Compiles and runs the manual's program as a user would, without Saxon. */
    private String runExample(String contract, String document) throws IOException, InterruptedException {
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(MANUAL));
        assertThat(example.find()).isTrue();
        Files.writeString(folder.resolve("Example.java"), example.group(1));
        Files.writeString(folder.resolve("orders.json"), contract);
        Files.writeString(folder.resolve("order.xml"), document);
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> !jar.matches("(?i).*(saxon|xmlresolver)[^/\\\\]*"))
                .collect(Collectors.joining(File.pathSeparator));
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        "Example.java")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(java.getInputStream().readAllBytes(), UTF_8);
        java.waitFor();
        return printed;
    }

    @Test
    void theManualsExampleRunsWithoutSaxon() throws Exception {
        assertThat(runExample(CONTRACT, "<order no='7'><line sku='a' price='1.5'/><line sku='b'/></order>")
                        .lines())
                .containsExactly("a costs 1.50", "b costs null");
    }

    @Test
    void aStylesheetWithoutSaxonNamesWhatIsMissing() throws Exception {
        assertThat(runExample(CONTRACT.replace("\"root\"", "\"xslt\": \"<a/>\", \"root\""), "<order/>"))
                .contains("xslt: a stylesheet needs net.sf.saxon:Saxon-HE");
    }

    @Test
    void aRejectedDocumentIsNeverTakenForAnEmptyOne() {
        ShreddedDocument document = XmlShredder.parse(CONTRACT).shred("<order no='7'><line sku='secret'/></order>");
        assertThat(document.isRejected()).isTrue();
        assertThat(document.key()).contains("7");
        assertThat(document.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("too_long");
            assertThat(finding.value()).isEqualTo("secret");
            assertThat(finding.toString()).contains("order_line.sku").doesNotContain("secret");
        });
        assertThatThrownBy(() -> document.rows("order_line"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("too_long");
    }

    @Test
    void aMistypedNameGetsTheNearest() {
        ShreddedDocument document =
                XmlShredder.parse(CONTRACT).shred("<order no='7'><line sku='a'/></order>".getBytes(UTF_8));
        assertThat(document.rows("order_line").get(0).asMap())
                .containsKeys("no", "sku", "price")
                .containsEntry("no", 7);
        assertThatThrownBy(() -> document.rows("order_lines"))
                .hasMessageContaining("did you mean")
                .hasMessageContaining("order_line");
        assertThatThrownBy(() -> document.rows("orders").get(0).get("nr")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> XmlShredder.parse(CONTRACT.replace("\"rows\"", "\"row\"")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("tables.order_line");
    }

    @Test
    void limitsCanBeSet() {
        assertThat(XmlShredder.parse(CONTRACT)
                        .withLimits(10, 10)
                        .shred("<order no='7'/>")
                        .findings())
                .extracting(Finding::code)
                .containsExactly("limit");
    }

    @Test
    void aJarAddsAFunctionWhoseExceptionMakesTheValueInvalid() {
        XmlShredder shredder = XmlShredder.parse(
                CONTRACT.replace("{\"from\": \"@price\"", "{\"expr\": \"CHECK_DIGIT({@price}) + 1\""));
        assertThat(shredder.shred("<order no='1'><line sku='a' price='100'/><line sku='b'/></order>")
                        .rows("order_line"))
                .extracting(row -> row.get("price", BigDecimal.class))
                .containsExactly(new BigDecimal("4.00"), null);
        assertThat(shredder.shred("<order no='1'><line sku='a' price='secret'/></order>")
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.code()).isEqualTo("invalid");
                    assertThat(finding.message()).contains("check_digit").doesNotContain("secret");
                });
    }
}
