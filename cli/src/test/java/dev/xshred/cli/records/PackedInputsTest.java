package dev.xshred.cli.records;

import static dev.xshred.cli.Orders.CONTRACT;
import static dev.xshred.cli.Orders.each;
import static dev.xshred.cli.Orders.gzip;
import static dev.xshred.cli.Orders.order;
import static dev.xshred.cli.Orders.orders;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackedInputsTest {
    private static final String ORIGIN = "/tables/orders/0/origin";

    @TempDir
    Path folder;

    private static byte[] compressed(String format, byte[] content) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }

    /** @param files names and contents in turn */
    private static byte[] zip(Object... files) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(packed)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (int i = 0; i < files.length; i += 2) {
                out.putNextEntry(new ZipEntry((String) files[i]));
                out.write(bytes(files[i + 1]));
            }
        }
        return packed.toByteArray();
    }

    private static byte[] tar(Object... files) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new TarArchiveOutputStream(packed)) {
            for (int i = 0; i < files.length; i += 2) {
                var entry = new TarArchiveEntry((String) files[i]);
                entry.setSize(bytes(files[i + 1]).length);
                out.putArchiveEntry(entry);
                out.write(bytes(files[i + 1]));
                out.closeArchiveEntry();
            }
        }
        return packed.toByteArray();
    }

    private static byte[] bytes(Object content) {
        return content instanceof byte[] raw ? raw : content.toString().getBytes(UTF_8);
    }

    private Run rows(String name, byte[] content, Object... options) throws IOException {
        return Run.xshred(Stream.concat(
                        Stream.of("rows", "--contract", CONTRACT, Files.write(folder.resolve(name), content)),
                        Stream.of(options))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource({"gz, gz", "bzip2, bz2", "xz, xz", "zstd, zst"})
    void everyCompressionReadsInAFolderAndAllItsMembersThroughAPipe(String format, String ending) throws IOException {
        Files.write(folder.resolve("1.xml." + ending), compressed(format, bytes(order(1, "a"))));
        Files.write(folder.resolve("more.tar." + ending), compressed(format, tar("./b/2.xml", order(2, "b"))));
        assertThat(each(Run.xshred("rows", "--contract", CONTRACT, folder), ORIGIN))
                .containsExactly("1.xml." + ending, "more.tar." + ending + "/b/2.xml");
        var members = new ByteArrayOutputStream();
        members.write(compressed(format, bytes(order(1, "a"))));
        members.write(compressed(format, bytes(order(2, "b"))));
        assertThat(each(
                        Run.with(Map.of(), members.toByteArray(), "rows", "--contract", CONTRACT, "--split", "/*", "-"),
                        "/key"))
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd"})
    void aCutOffFileIsUnreadable(String format) throws IOException {
        byte[] whole = compressed(format, bytes(order(1, "a")));
        assertThat(each(rows("a", Arrays.copyOf(whole, whole.length - 6)), "/findings/0/code"))
                .containsExactly("unreadable");
    }

    @Test
    void anArchiveReadsAsAFolderDoes() throws IOException {
        Object[] files = {
            "a/1.xml",
            order(1, "a"),
            "notes.txt",
            "",
            "__MACOSX/a/._1.xml",
            "\0",
            "2.xml.gz",
            gzip(order(2, "b")),
            "in.zip",
            zip("3.xml", order(3, "c"))
        };
        for (byte[] archive : List.of(zip(files), tar(files), compressed("gz", zip(files)))) {
            Run run = rows("all", archive);
            assertThat(each(run, ORIGIN)).containsExactly("a/1.xml", "2.xml.gz", "in.zip/3.xml");
            assertThat(each(run, "/source")).startsWith("all/a/1.xml");
            assertThat(run.err()).contains("Skipped 1 file (1 *.txt)");
            assertThat(each(Run.with(Map.of(), archive, "rows", "--contract", CONTRACT, "-"), "/key"))
                    .containsExactly("1", "2", "3");
        }
    }

    @Test
    void anArchiveWithoutDocumentsIsNoSuccess() throws IOException {
        Run run = rows("a.zip", zip("a.gpx", order(1, "a")));
        assertThat(each(run, "/findings/0/message")).singleElement().asString().contains("has no *.xml file");
        assertThat(run.err()).contains("--include '*.gpx'");
        assertThat(rows("a.zip", zip("a.gpx", order(1, "a")), "--include", "*.gpx")
                        .status())
                .isZero();
    }

    @Test
    void aFlippedBitInAZipRejectsItsDocumentAlone() throws IOException {
        byte[] damaged = new String(zip("1.xml", order(1, "good"), "2.xml", order(2, "b")), ISO_8859_1)
                .replace("good", "food")
                .getBytes(ISO_8859_1);
        assertThat(each(rows("a.zip", damaged), "/findings/0/code")).containsExactly("unreadable", "");
    }

    @Test
    void anArchiveThatIsCutOffAnywhereSaysSo() throws IOException {
        byte[] tar = tar("1.xml", order(1, "a"), "2.xml", order(2, "b"));
        for (int length : List.of(530, 1024, 1100, 1536, 2048)) {
            assertThat(each(rows("a.tar", Arrays.copyOf(tar, length)), "/findings/0/code"))
                    .as("%d bytes", length)
                    .endsWith("unreadable");
        }
        byte[] zip = zip("1.xml", order(1, "a"), "2.xml", order(2, "b"));
        assertThat(each(rows("a.zip", Arrays.copyOf(zip, zip.length / 2)), "/findings/0/message"))
                .singleElement()
                .asString()
                .contains("damaged or cut off");
    }

    @Test
    void whatUnpacksBeyondAllReasonIsRefused() throws IOException {
        byte[] spaces = compressed("zstd", bytes("<!--" + " ".repeat(64 << 20) + "-->"));
        var bomb = new ByteArrayOutputStream();
        bomb.write(compressed("zstd", bytes("<orders>" + order(1, "a"))));
        for (int i = 0; i < 64; i++) {
            bomb.write(spaces);
        }
        Run run = rows("bomb.zst", compressed("zstd", bomb.toByteArray()), "--split", "order");
        assertThat(each(run, "/findings/0/message"))
                .hasSize(2)
                .last()
                .asString()
                .contains("unpacks to more than 1100 times its size");
        byte[] nested = zip("1.xml", order(1, "a"));
        for (int i = 0; i < 9; i++) {
            nested = zip("in.zip", nested);
        }
        assertThat(each(rows("deep.zip", nested), "/findings/0/message"))
                .singleElement()
                .asString()
                .contains("more than 8 nested layers");
    }

    @Test
    void noEntrysNameLeadsOutOfTheOutputFolder() throws IOException {
        Path archive = Files.write(folder.resolve("a.zip"), zip("x/../../../up.xml", orders(1, 1)));
        Path out = folder.resolve("one/two/out");
        assertThat(Run.xshred("split", "--split", "order", "--out", out, archive)
                        .status())
                .isZero();
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".xml")))
                    .singleElement()
                    .matches(file -> file.startsWith(out));
        }
    }
}
