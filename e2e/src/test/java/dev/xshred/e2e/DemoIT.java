package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The demo as a user starts it: a process of its own, with a stack of its own. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class DemoIT {
    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @TempDir
    private Path folder;

    private Path temporary;
    private Process demo;

    @BeforeEach
    void makeTemporaryFolder() throws IOException {
        // Under root, PostgreSQL runs as another user, who must be able to pass through.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        temporary = Files.createDirectory(folder.resolve("temporary files"));
    }

    @AfterEach
    void endDemo() {
        if (demo != null) {
            demo.destroy();
        }
    }

    @Test
    void showsAWholePipelineAndCleansUpWhenItIsStopped() throws Exception {
        start("--count", "300", "--keep");
        await().atMost(TestPipeline.PATIENCE).until(() -> !demo.isAlive() || output().contains("xshred status "));

        assertThat(output())
                .contains("All 300 documents are accounted for: 296 loaded, 4 rejected.", "Rate: ", "http://127.0.0.1:")
                .containsPattern("(?s)Before.*\\n  1 +approved.*followed.*\\n  1 +declined.*\\n  4 +approved")
                .containsPattern("application +296\\n")
                .containsPattern("application joined to applicant joined to address:\\n.*\\n  1 .*Applicant 1-[AB]")
                .containsPattern("27 +too_long in address.postcode");
        String pipelineFile = output().replaceAll("(?s).*\nexport PIPELINE='([^']*)'\n.*", "$1");
        assertThat(output())
                .containsPattern("\n  Pipeline's file +" + Pattern.quote(pipelineFile) + "\n")
                .containsPattern(
                        "\nexport SOURCE='postgresql://127.0.0.1:\\d+/source\\?user=postgres'\nexport TARGET=");
        assertThat(Run.xshred("status", pipelineFile).out()).contains("Lag: 0", "296 loaded");

        List<ProcessHandle> servers = demo.descendants().toList();
        assertThat(servers).hasSizeGreaterThanOrEqualTo(3);
        demo.destroy();
        assertThat(demo.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertNothingIsLeft(servers);
        assertThat(output()).doesNotContain("xshred demo:");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loadsTheUsersFilesIntoTheUsersDatabase(boolean values) throws Exception {
        Database target = pipelines.newDatabase();
        Path documents = Files.createDirectories(folder.resolve("invoices").resolve("2025"));
        Files.copy(Home.current().contract("ubl-invoice").resolve("invoice.xml"), documents.resolve("a.xml"));
        Files.writeString(documents.resolve("b.ubl"), "<Invoice>");
        Files.writeString(documents.resolve("notes.txt"), "");
        Files.writeString(folder.resolve("c.msg"), "<Invoice>");

        start(
                "--contract",
                Home.current().contract("ubl-invoice.json").toString(),
                "--documents",
                "invoices",
                "c.msg",
                values ? "--values" : "--count=3",
                "--include",
                "*.{xml,ubl}",
                "--target",
                target.settings().url() + "&password=s3cret");

        assertThat(demo.waitFor(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        assertThat(output())
                .contains("1 loaded, 2 rejected", "2025/b.ubl", "c.msg", "Skipped 1 file (1 *.txt)")
                .doesNotContain("s3cret");
        assertThat(output().contains("A sample of")).isEqualTo(values);
        assertThat(output().contains(
                                target.query("SELECT * FROM invoice").get(0).split("\\|", -1)[1]))
                .as("a value of the document is printed")
                .isEqualTo(values);
        assertThat(demo.exitValue()).isZero();
        assertThat(target.query("SELECT document, COUNT(*), SUM(amount) FROM invoice_line GROUP BY 1"))
                .containsExactly("2025/a.xml|2|400.00");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void leavesNothingBehindEvenWhenItIsKilled() throws Exception {
        start("--keep");
        await().atMost(TestPipeline.PATIENCE)
                .until(() -> demo.descendants()
                        .anyMatch(child -> child.info().command().orElse("").endsWith("/postgres")
                                && child.parent()
                                        .filter(demo.toHandle()::equals)
                                        .isPresent()));
        List<ProcessHandle> servers = demo.descendants().toList();

        demo.destroyForcibly();

        assertNothingIsLeft(servers);
    }

    @Test
    void leavesNothingBehindWhenItIsStoppedWhileItUnpacksPostgres() throws Exception {
        start();
        await().atMost(TestPipeline.PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
            try (Stream<Path> workspaces = Files.list(temporary)) {
                return workspaces.anyMatch(workspace -> Files.exists(workspace.resolve("postgres")));
            }
        });

        demo.destroy();

        assertThat(demo.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(temporary).isEmptyDirectory();
    }

    private void assertNothingIsLeft(List<ProcessHandle> servers) {
        await().atMost(TestPipeline.PATIENCE).untilAsserted(() -> {
            // One that has ended but that nobody has reaped counts as alive, and has no command.
            assertThat(servers)
                    .noneMatch(server ->
                            server.isAlive() && server.info().command().isPresent());
            assertThat(temporary).isEmptyDirectory();
        });
    }

    private void start(String... options) throws IOException {
        Path link = Files.createSymbolicLink(
                folder.resolve("xshred"), Home.current().folder().resolve("bin/xshred"));
        List<String> command = new ArrayList<>(List.of(link.toString(), "demo"));
        command.addAll(List.of(options));
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 \"-Djava.io.tmpdir=" + temporary + "\"");
        demo = builder.start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }
}
