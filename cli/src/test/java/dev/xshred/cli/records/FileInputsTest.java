package dev.xshred.cli.records;

import static dev.xshred.cli.Orders.CONTRACT;
import static dev.xshred.cli.Orders.each;
import static dev.xshred.cli.Orders.gzip;
import static dev.xshred.cli.Orders.marc;
import static dev.xshred.cli.Orders.order;
import static dev.xshred.cli.Orders.orders;
import static dev.xshred.cli.Orders.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileInputsTest {
    private static final String ORIGIN = "/tables/orders/0/origin";

    @TempDir
    Path folder;

    @Test
    void recordsComeInInputOrderUnderTheirFileAndNumber() throws IOException {
        write(folder.resolve("a/1.xml.gz"), orders(1, 2000));
        write(folder.resolve("b.xml"), orders(2001, 2002));

        Run run = Run.xshred("rows", "--contract", CONTRACT, "--split", "/orders/order", "--workers", 4, folder);

        assertThat(each(run, "/key"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 2002).mapToObj(String::valueOf).toList());
        assertThat(each(run, ORIGIN)).startsWith("a/1.xml.gz#1").endsWith("a/1.xml.gz#2000", "b.xml#1", "b.xml#2");
    }

    @Test
    void standardInputMayBeGzipOfSeveralMembers() throws IOException {
        var members = new ByteArrayOutputStream();
        members.write(gzip("<orders>" + order(1, "a")));
        members.write(gzip(order(2, "b") + "</orders>"));

        Run run = Run.with(Map.of(), members.toByteArray(), "rows", "--contract", CONTRACT, "--split", "order", "-");

        assertThat(each(run, ORIGIN)).containsExactly("stdin#1", "stdin#2");
    }

    @Test
    void aCutOffArchiveGivesTheRecordsBeforeTheCut() throws IOException {
        byte[] packed = gzip(orders(1, 5000));
        Path file = Files.write(folder.resolve("cut.xml.gz"), Arrays.copyOf(packed, packed.length / 2));

        Run run = Run.xshred("rows", "--contract", CONTRACT, "--split", "order", file);

        List<String> statuses = each(run, "/status");
        assertThat(statuses)
                .hasSizeGreaterThan(2000)
                .containsOnlyOnce("rejected")
                .endsWith("rejected");
        assertThat(each(run, "/findings/0/message")).last().asString().contains("the file breaks at line");
        assertThat(each(Run.xshred("rows", "--contract", CONTRACT, file), "/findings/0/code"))
                .containsExactly("unreadable");
    }

    @Test
    void aListMayComeFromPowerShellAndNameAMissingFile() throws IOException {
        Path file = write(folder.resolve("größe 1.xml"), order(1, "a"));
        Path missing = folder.resolve("gone.xml");
        byte[] list = ("\uFEFF" + missing + "\r\n\r\n" + file + "\r\n").getBytes(UTF_16LE);

        Run run = Run.with(Map.of(), list, "rows", "--contract", CONTRACT, "--files-from", "-");

        assertThat(each(run, "/source")).containsExactly(missing.toString(), file.toString());
        assertThat(each(run, "/findings/0/code")).containsExactly("unreadable", "");
        assertThat(each(run, ORIGIN)).containsExactly("", "größe 1.xml");
    }

    @Test
    void aPackedFilePastTheLimitIsRejected() throws IOException {
        Path file = write(folder.resolve("big.xml.gz"), order(1, " ".repeat(100_000)));

        assertThat(each(
                        Run.xshred("rows", "--contract", CONTRACT, "--max-document-bytes", 5000, file),
                        "/findings/0/code"))
                .containsExactly("limit");
    }

    @Test
    void aFolderOfOtherNamesIsRefusedWithTheOptionThatReadsThem() throws IOException {
        write(folder.resolve("a.gpx"), order(1, "a"));
        write(folder.resolve("b/c.GPX.gz"), order(2, "a"));
        write(folder.resolve("b/d.gpx"), order(3, "a"));
        write(folder.resolve("e.pom"), order(4, "a"));

        Run refused = Run.xshred("rows", "--contract", CONTRACT, folder);

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("4 files (2 *.gpx, 1 *.gpx.gz, 1 *.pom)", "--include '*.gpx'");
        Run all = Run.xshred("rows", "--contract", CONTRACT, "--include", "*.gpx", "--include", "*.pom", folder);
        assertThat(each(all, ORIGIN)).containsExactly("a.gpx", "b/c.GPX.gz", "b/d.gpx", "e.pom");
        assertThat(all.err()).isEmpty();
        assertThat(each(Run.xshred("rows", "--contract", CONTRACT, "--include", "b/d*", folder), ORIGIN))
                .containsExactly("b/d.gpx");
        assertThat(Run.xshred("rows", "--contract", CONTRACT, "--include", "*.{gpx", folder)
                        .err())
                .contains("is not a valid glob");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "check", "infer", "join"})
    void filesThatArePassedOverAreCountedOnceAndChangeNothingElse(String command) throws IOException {
        write(folder.resolve("1.xml"), order(1, "a"));
        write(folder.resolve(".DS_Store"), "");
        write(folder.resolve(".git/config"), "");
        Object[] arguments = List.of("rows", "check").contains(command)
                ? new Object[] {command, "--contract", CONTRACT, folder}
                : new Object[] {command, folder};
        Run clean = Run.xshred(arguments);
        write(folder.resolve("2.txt"), order(2, "a"));
        write(folder.resolve("v1.0/README"), "");

        Run mixed = Run.xshred(arguments);

        assertThat(clean.err()).isEmpty();
        assertThat(mixed.err()).hasLineCount(1).contains("Skipped 2 files (1 without an extension, 1 *.txt)");
        assertThat(mixed.out()).isEqualTo(clean.out());
        assertThat(mixed.status()).isZero();
    }

    private static final String FEED =
            "<feed batch='B7'><head><sent>today</sent><by>us</by></head>" + order(1, "a") + order(2, "b") + "</feed>";
    private static final String CARRYING = CONTRACT.replace("$key", "$source.batch");

    @Test
    void checkReportsWhatLiesOutsideTheRecordsUntilItIsCarriedOrIgnored() throws IOException {
        Path file = write(folder.resolve("feed.xml"), FEED);
        Run lossy = Run.xshred(
                "check", "--strict", "--contract", CONTRACT, "--split", "order", "--carry", "batch=/feed/@batch", file);
        assertThat(lossy.status()).isEqualTo(1);
        assertThat(lossy.out()).contains("Left behind: 3 of", "/feed/@batch", "/feed/head/sent", "outside the records");
        String complete = CARRYING.replace("\"root\"", "\"ignore\": \"/feed/head\", \"root\"");
        Run whole = Run.xshred(
                "check", "--strict", "--contract", complete, "--split", "order", "--carry", "batch=/feed/@batch", file);
        assertThat(whole.out()).contains("Nothing is left behind");
        assertThat(whole.status()).isZero();
    }

    @Test
    void inferGivesACarriedValueAColumnAndAMistypedPathIsNamed() throws IOException {
        Path file = write(folder.resolve("feed.xml"), FEED);
        Run inferred = Run.xshred("infer", "--split", "order", "--carry", "batch=/feed/@batch", file);
        assertThat(inferred.err()).contains("values outside the records, such as /feed/head/by");
        assertThat(each(
                        Run.xshred(
                                "rows",
                                "--contract",
                                inferred.out(),
                                "--split",
                                "order",
                                "--carry",
                                "batch=/feed/@batch",
                                file),
                        "/tables/order_document/0/batch"))
                .containsExactly("B7", "B7");
        assertThat(Run.xshred("rows", "--contract", CARRYING, "--split", "order", "--carry", "batch=/feed/@bach", file)
                        .err())
                .contains("--carry batch gave no record a value");
    }

    @Test
    void theContractsEncodingAndEntitiesHoldUnderSplit() throws IOException {
        String contract =
                CARRYING.replace("\"root\"", "\"encoding\": \"windows-1252\", \"entities\": \"html\", \"root\"");
        Path file = Files.write(
                folder.resolve("a.xml"),
                ("<?xml version='1.0' encoding='UTF-8'?><f><h>é&euro;</h>" + order(1, "é&auml;") + "</f>")
                        .getBytes(ISO_8859_1));
        Run run = Run.xshred("rows", "--contract", contract, "--split", "order", "--carry", "batch=h", file);
        assertThat(each(run, "/tables/orders/0/note")).containsExactly("éä");
        assertThat(each(run, ORIGIN)).containsExactly("é€");
    }

    @Test
    void binaryMarcReadsAsMarcXmlAndADamagedRecordIsRejectedAlone() throws IOException {
        String contract = """
        {"xshred": 1, "root": "/record", "tables": {"book": {"key": "id", "columns": {
          "id": {"from": "controlfield[@tag='001']", "type": "text"},
          "title": {"from": "datafield[@tag='245']/subfield[@code='a']", "type": "text"}}}}}""";
        Files.write(
                folder.resolve("books.mrc"),
                (marc("1", "Größe & Co") + marc("2", "b").replaceFirst("245\\d{4}", "245xxxx") + marc("3", "c") + "\n")
                        .getBytes(ISO_8859_1));
        Run run = Run.xshred("rows", "--contract", contract, "--split", "record", folder);
        assertThat(each(run, "/tables/book/0/title")).containsExactly("Größe & Co", "", "c");
        assertThat(each(run, "/findings/0/code")).containsExactly("", "malformed", "");
        assertThat(Run.xshred("join", "--split", "record", folder).out())
                .contains("<subfield code=\"a\">Größe &amp; Co</subfield>");
    }
}
