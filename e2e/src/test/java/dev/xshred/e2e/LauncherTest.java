package dev.xshred.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** When {@code ./xshred} builds, in a small checkout whose Maven only says that it ran. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class LauncherTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo "maven ran"
            case $MAVEN_OPTS in *-Djansi.noreset=true*) ;; *) printf '\\033[0m' ;; esac
            [ ! -e engine/src/main/Broken.java ] || exit 1
            mkdir -p dist/target/xshred/bin
            printf '#!/bin/sh\\necho "$1"\\nexit 1\\n' > dist/target/xshred/bin/xshred
            chmod +x dist/target/xshred/bin/xshred
            """;

    @TempDir
    private Path folder;

    private Path checkout;
    private Path sources;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.resolve("a checkout");
        sources = Files.createDirectories(checkout.resolve("engine/src/main"));
        Files.writeString(sources.resolve("A.java"), "");
        Files.copy(Path.of("..", "xshred"), checkout.resolve("xshred")).toFile().setExecutable(true);
        Path bin = Files.createDirectory(folder.resolve("bin"));
        Files.writeString(bin.resolve("mvn"), MAVEN).toFile().setExecutable(true);
        Files.createSymbolicLink(bin.resolve("xshred"), Path.of("../a checkout/xshred"));
    }

    @Test
    void buildsOnceAndLeavesOutputAndStatusToTheCommand() throws Exception {
        Run first = launch();

        assertThat(first.err()).contains("maven ran").doesNotContain("[0m");
        assertThat(first.out()).isEqualTo("one argument\n");
        assertThat(launch()).isEqualTo(new Run(1, "one argument\n", ""));
    }

    @Test
    void buildsAgainAfterAnEditOrADeletion() throws Exception {
        launch();
        ageEverything();
        Files.writeString(sources.resolve("A.java"), "class A {}");
        assertThat(launch().err()).contains("maven ran");

        ageEverything();
        Files.delete(sources.resolve("A.java"));
        assertThat(launch().err()).contains("maven ran");
    }

    @Test
    void neverRunsAnOldBuildAfterAFailedOne() throws Exception {
        launch();
        ageEverything();
        Files.writeString(sources.resolve("Broken.java"), "");

        for (int attempt = 0; attempt < 2; attempt++) {
            Run run = launch();
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.out()).isEmpty();
        }
    }

    /** So that the next change is newer, however coarse the file system's clock is. */
    private void ageEverything() throws IOException {
        FileTime earlier = FileTime.from(Instant.now().minusSeconds(60));
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, earlier);
            }
        }
    }

    private Run launch() throws IOException, InterruptedException {
        var command =
                new ProcessBuilder(folder.resolve("bin/xshred").toString(), "one argument").directory(folder.toFile());
        command.environment().merge("PATH", folder.resolve("bin").toString(), (path, bin) -> bin + ":" + path);
        Process process = command.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, err);
    }
}
