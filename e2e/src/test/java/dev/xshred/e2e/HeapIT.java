package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every command as a process of its own, with an eighth of a heap of 512 MB and a tenth of the limits. Each kind of
 * document would fill that heap if a batch or a queue went by its count or by its XML.
 */
@EnabledOnOs({OS.LINUX, OS.MAC})
class HeapIT {

    private static final String CONTRACT = """
            {"xshred": 1, "root": "/r", "tables": {
              "r": {"key": "id", "columns": {
                "id": {"from": "@id", "type": "int"}, "body": {"from": "body", "type": "text"}}},
              "i": {"parent": "r", "rows": "i", "key": ["id", "n"], "columns": {
                "n": {"from": "position()", "type": "int"}, "note": {"from": "../note", "type": "text"},
                "share": {"expr": "{@a} / SUM({../i/@a})", "type": "decimal(20,9)", "round": true}}}}}""";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @TempDir
    Path folder;

    private int documents;

    /** The plain ones come first, so that a batch which learns from the ones before has grown. */
    @BeforeEach
    void writeDocuments() throws IOException {
        Files.writeString(folder.resolve("c.json"), CONTRACT);
        Files.createDirectory(folder.resolve("d"));
        String note = "<note> " + "x".repeat(25_000) + " </note>";
        write(60, "<i/>");
        write(16, note + "<i/>".repeat(200));
        write(24, "<body>" + "lorem ipsum.".repeat(200_000) + "</body>");
        write(60, "<i/>".repeat(9_900));
        write(1, "<i a='1'/>".repeat(9_900));
        write(1, note + "<i/>".repeat(9_000));
    }

    private void write(int count, String content) throws IOException {
        for (int i = 0; i < count; i++) {
            documents++;
            Files.writeString(
                    folder.resolve("d/%03d.xml".formatted(documents)), "<r id='" + documents + "'>" + content + "</r>");
        }
    }

    @Test
    void theCommandsOnFiles() throws Exception {
        run(1, "rows --contract c.json --workers 8 d");
        try (Stream<String> lines = Files.lines(folder.resolve("out"))) {
            assertThat(lines.filter(line -> line.contains("\"status\":\"ok\"")).count())
                    .isEqualTo(161);
        }
        assertThat(run(1, "check --contract c.json d")).contains("limit");
        assertThat(run(0, "infer d")).contains("\"tables\"");
        run(0, "join --root all --workers 8 --out all.xml d");
        assertThat(run(0, "split --split /all/r --out parts all.xml")).contains("162 records");
        assertThat(run(
                        0,
                        "produce --contract c.json --workers 8 --topic heap d --bootstrap-server "
                                + pipelines.stack().broker().address()))
                .contains("162 documents sent");
    }

    @Test
    void theCommandsOnATarget() throws Exception {
        Database target = pipelines.newDatabase();
        String options = " --contract c.json --target " + target.settings().url();

        assertThat(run(1, "load --workers 8 d" + options)).contains("161 loaded", "1 rejected", "limit");
        assertThat(run(1, "verify --workers 8 d" + options)).contains("Compared 162 documents: no difference");
        assertThat(run(1, "export --out again" + options))
                .contains("Exported 161 documents", "i.share gets another value: 1 document,");
    }

    @Test
    void retry() throws Exception {
        Database target = pipelines.newDatabase();
        String url = " --target " + target.settings().url();
        // The findings hold the long texts, and the ledger all the XML.
        Files.writeString(
                folder.resolve("strict.json"),
                CONTRACT.replace(
                        "\"from\": \"body\", \"type\": \"text\"",
                        "\"from\": \"body\", \"type\": \"text(1)\", \"required\": true"));
        assertThat(run(1, "load --contract strict.json d" + url)).contains("162 rejected");
        target.execute("ALTER TABLE r ALTER body TYPE text, ALTER body DROP NOT NULL");

        assertThat(run(1, "retry --contract c.json" + url)).contains("161 documents loaded, 1 still rejected");
    }

    /** Gives the messages, and the output unless that is long. */
    private String run(int status, String arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Home.current().folder().resolve("bin/xshred").toString()));
        String limits = " --max-document-bytes 3000000" + (arguments.contains("--contract") ? " --max-rows 10000" : "");
        command.addAll(List.of((arguments + limits).split(" +")));
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("XSHRED_OPTS", "-Xmx64m -XX:+ExitOnOutOfMemoryError -XX:TieredStopAtLevel=1");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(2 * TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as(arguments)
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        String said = Files.readString(err) + (Files.size(out) < 1 << 20 ? Files.readString(out) : "");
        assertThat(process.exitValue()).as(arguments + "\n" + said).isEqualTo(status);
        return said;
    }
}
