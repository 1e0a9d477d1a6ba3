package dev.xshred.cli.records;

import static dev.xshred.cli.Orders.CONTRACT;
import static dev.xshred.cli.Orders.each;
import static dev.xshred.cli.Orders.order;
import static dev.xshred.cli.Orders.orders;
import static dev.xshred.cli.Orders.write;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitAndJoinTest {
    private static final String NOTE = "/tables/orders/0/note";
    private static final String DAYS = "<!DOCTYPE all [<!ENTITY e 'é'>]><all xmlns='urn:a'><day n='1'>"
            + order(1, "&e;") + "</day><day n='2'>" + order(2, "b&#13;b") + order(3, "c") + "</day></all>";

    @TempDir
    Path folder;

    @Test
    void splitThenJoinGivesTheSameRows() throws IOException {
        Path file = write(folder.resolve("days.xml"), DAYS);
        Path parts = folder.resolve("parts");
        Path joined = folder.resolve("joined.xml.gz");

        assertThat(Run.xshred("split", "--split", "order", "--gzip", "--out", parts, file)
                        .out())
                .contains("3 records in 3 files");
        assertThat(Run.xshred("join", "--root", "orders", "--out", joined, parts)
                        .status())
                .isZero();

        assertThat(each(Run.xshred("rows", "--contract", CONTRACT, parts), "/source"))
                .containsExactly("days-000000001.xml.gz", "days-000000002.xml.gz", "days-000000003.xml.gz");
        assertThat(Files.readAllBytes(joined)).startsWith(0x1f, (byte) 0x8b);
        assertThat(each(Run.xshred("rows", "--contract", CONTRACT, "--split", "/orders/order", joined), NOTE))
                .containsExactly("é", "b\rb", "c");
    }

    @Test
    void smallerRecordFilesKeepWhatWasAroundTheRecords() throws IOException {
        Path file = write(folder.resolve("days.xml.gz"), DAYS);
        Path parts = folder.resolve("parts");

        Run.xshred("split", "--split", "/all/day/order", "--records", 2, "--out", parts, file);

        assertThat(parts.resolve("days-000000002.xml"))
                .content()
                .contains("<day n='2'>")
                .doesNotContain("n='1'");
        Run rows = Run.xshred("rows", "--contract", CONTRACT, "--split", "/all/day/order", parts);
        assertThat(each(rows, "/source"))
                .containsExactly("days-000000001.xml#1", "days-000000001.xml#2", "days-000000002.xml#1");
        assertThat(each(rows, NOTE)).containsExactly("é", "b\rb", "c");
    }

    @Test
    void splitKeepsTheRecordsBeforeACutAndReplacesNoFile() throws IOException {
        Path file = write(folder.resolve("cut.xml"), orders(1, 3).replace("</orders>", "<order id="));
        Object[] command = {"split", "--split", "order", "--records", 10, "--out", folder.resolve("parts"), file};

        Run first = Run.xshred(command);
        assertThat(first.status()).isEqualTo(1);
        assertThat(first.out()).contains("3 records in 1 files, 1 left out");
        assertThat(first.err()).contains("cut.xml#4", "line 5");
        assertThat(Run.xshred(command).err()).contains("exists already");
        assertThat(Run.xshred("split", "--split", "order", "--out", folder.resolve("x"), folder)
                        .err())
                .contains("which is being read");
    }

    @Test
    void joinWritesOutWhatADoctypeGaveAndLeavesOutWhatIsBroken() throws IOException {
        Files.writeString(
                folder.resolve("1.xml"),
                "<?xml version='1.0' encoding='UTF-16'?><!DOCTYPE a [<!ATTLIST a d CDATA 'é'>]><a b='1&#10;2'/>",
                UTF_16);
        write(folder.resolve("2.xml"), "<a>");
        write(folder.resolve("3.xml"), "<?xml version='1.1'?><a>&#1;</a>");

        Run run = Run.xshred("join", folder);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).endsWith("<records>\n<a b=\"1&#10;2\" d=\"é\"/>\n</records>\n");
        assertThat(run.err()).contains("Left out 2.xml: malformed", "Left out 3.xml: xml_version");
        assertThat(Run.xshred("join", "--root", "a b='c'", folder).status()).isEqualTo(2);
    }

    private static final String STYLESHEET = """
        <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:template match="/*"><order id="{@id}"><note><xsl:value-of select="100 idiv (number(@id) - 3)"/></note></order></xsl:template>
        </xsl:stylesheet>""";

    @Test
    void aStylesheetRunsOnEachRecordInOrderAndOneThatFailsIsNamed() throws IOException {
        Path file = write(folder.resolve("all.xml"), orders(1, 1500).replace("<orders>", "<orders xmlns='urn:a'>"));
        Path xslt = write(folder.resolve("t.xsl"), STYLESHEET);
        List<String> others = IntStream.rangeClosed(1, 1500)
                .filter(id -> id != 3)
                .mapToObj(String::valueOf)
                .toList();
        Run join = Run.xshred("join", "--split", "order", "--xslt", xslt, "--workers", 4, file);
        Run split = Run.xshred(
                "split",
                "--split",
                "order",
                "--xslt",
                xslt,
                "--workers",
                4,
                "--records",
                1000,
                "--out",
                folder.resolve("parts"),
                file);
        for (Run run : List.of(join, split)) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).hasLineCount(1).contains("Left out all.xml#3: xslt");
        }
        assertThat(each(
                        Run.with(
                                Map.of(),
                                join.out().getBytes(UTF_8),
                                "rows",
                                "--contract",
                                CONTRACT,
                                "--split",
                                "order",
                                "-"),
                        "/key"))
                .isEqualTo(others);
        assertThat(each(
                        Run.xshred("rows", "--contract", CONTRACT, "--split", "order", folder.resolve("parts")),
                        "/key"))
                .isEqualTo(others);
        assertThat(folder.resolve("parts/all-000000001.xml"))
                .content()
                .contains("<orders xmlns='urn:a'>\n<order xmlns=\"\" id=\"1\"><note>-50</note>");
    }

    @Test
    void aCarriedValueBecomesAnAttributeOfTheRecord() throws IOException {
        Path file = write(folder.resolve("days.xml"), DAYS);
        assertThat(Run.xshred("join", "--split", "order", "--carry", "day=day/@n", file)
                        .out())
                .containsSubsequence("<order day=\"1\"", "<order day=\"2\"", "<order day=\"2\"");
        assertThat(Run.xshred("join", "--split", "order", "--carry", "id=day/@n", file)
                        .err())
                .contains("Left out days.xml#1: malformed");
    }

    @Test
    void partsOfConcatenatedDocumentsEachHaveOneRoot() throws IOException {
        Path file = write(folder.resolve("all.xml"), orders(1, 2) + orders(3, 3));
        assertThat(Run.xshred("split", "--split", "order", "--records", 10, "--out", folder.resolve("parts"), file)
                        .out())
                .contains("3 records in 2 files");
        assertThat(Run.xshred("join", folder.resolve("parts")).status()).isZero();
    }
}
