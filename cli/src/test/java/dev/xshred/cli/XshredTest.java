package dev.xshred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class XshredTest {
    @Test
    void withoutACommandShowsTheUsage() {
        Run run = Run.xshred();

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("Usage: xshred");
    }

    @Test
    void aMistypedOptionGetsTwoLines() {
        Run run = Run.xshred("--log-levle", "info");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(2).contains("Did you mean --log-level?");
    }

    @Test
    void everyCommandShowsAnExampleOfItself() {
        var terminal = Terminal.of(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                Map.of());
        for (String name : Xshred.commandLine(terminal).getSubcommands().keySet()) {
            Run run = Run.xshred(name, "--help");

            assertThat(run.status()).isZero();
            if (!List.of("help", "echo").contains(name)) {
                assertThat(run.out().split("Example:", -1)[1]).contains("xshred " + name);
            }
        }
    }

    @Test
    void anErrorIsOnePlainLine() {
        assertThat(errorOf(new CommandException("größe: no"))).isEqualTo("xshred fail: größe: no");
        assertThat(errorOf(new UncheckedIOException(new NoSuchFileException("a.xml"))))
                .isEqualTo("xshred fail: a.xml: no such file or folder");
        assertThat(errorOf(new SQLException("duplicate key\n  Detail: Key (ssn)=(123)")))
                .isEqualTo("xshred fail: duplicate key");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:postgresql://db/x?password=s3cret&user=a, jdbc:postgresql://db/x?password=***",
        "jdbc:sqlserver://db;Password={a;b}}c};user=a, jdbc:sqlserver://db;Password=***",
        "jdbc:postgresql://db/x?password=a;b c, jdbc:postgresql://db/x?password=***",
        "jdbc:sqlserver://db;pwd = a&b: no such file, jdbc:sqlserver://db;pwd = ***: no such file",
        "https://ann:p@ss@connect:8083/x, https://ann:***@connect:8083/x",
        "jdbc:sqlserver://db:1433;user=ann@corp, jdbc:sqlserver://db:1433;user=ann@corp",
        "jdbc:postgresql://db/x?password=${env:P}, jdbc:postgresql://db/x?password=${env:P}"
    })
    void passwordsInUrlsAreHidden(String url, String shown) {
        assertThat(errorOf(new SQLException("No driver for " + url))).endsWith(shown);
    }

    private static String errorOf(Exception thrown) {
        var err = new ByteArrayOutputStream();
        var terminal = Terminal.of(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, Map.of());
        Callable<Integer> failing = () -> {
            throw thrown;
        };
        CommandLine command =
                Xshred.commandLine(terminal).addSubcommand("fail", CommandSpec.wrapWithoutInspection(failing));

        assertThat(command.execute("fail")).isEqualTo(2);
        return err.toString(UTF_8).strip();
    }

    @ParameterizedTest
    @CsvSource({
        "completion, No space left on device, 1",
        "--help, No space left on device, 1",
        "completion, Broken pipe, 0"
    })
    void outputThatCannotBeWrittenIsNoSuccess(String command, String fault, int lines) {
        var broken = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(fault);
            }
        };
        var err = new ByteArrayOutputStream();
        var terminal = Terminal.of(InputStream.nullInputStream(), broken, err, Map.of());

        assertThat(Xshred.run(terminal, command)).isEqualTo(2);
        assertThat(err.toString(UTF_8).lines()).hasSize(lines).allMatch(line -> line.endsWith(fault));
    }

    @Test
    void nestingPastTheStackIsOnePlainLine() {
        byte[] deep = ("<a>".repeat(200_000) + "</a>".repeat(200_000)).getBytes(UTF_8);

        Run run = Run.with(Map.of(), deep, "infer", "--max-depth", 200_000, "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("--max-depth");
    }

    @Test
    void theHelpGroupsTheCommandsByTask() {
        assertThat(Run.xshred("--help").out())
                .containsSubsequence(
                        "Write a contract:",
                        "  infer ",
                        "Run a sync:",
                        "  deploy ",
                        "Reshape XML:",
                        "  merge ",
                        "Added:",
                        "  echo ",
                        "Prints 100% of its arguments.");
    }

    @Test
    void anAddedCommandGetsItsArgumentsAsTheyWereTyped() {
        Run run = Run.xshred("echo", "--help", "-x", "a b", "load", "fail");
        assertThat(run.out().strip()).isEqualTo("--help|-x|a b|load|fail");
        assertThat(run.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "rejects, --deletes=apply",
        "export, --no-evolve",
        "show, --no-create",
        "forget, --max-depth=3",
        "drift, --existing-rows=keep",
        "join, --max-rows=3",
        "ddl, --connection-timeout=3"
    })
    void anOptionThatWouldBeIgnoredIsRefused(String command, String option) {
        Run run = command.matches("show|forget") ? Run.xshred(command, option, "1") : Run.xshred(command, option);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("Unknown option", option);
        assertThat(Run.xshred(command, "--help").out())
                .doesNotContain(option.replaceFirst("=.*", "").replace("--no-evolve", "evolve"));
    }

    @ParameterizedTest
    @CsvSource({
        "verify --max-deletes 3, goes with --repair",
        "drift --clear --json, either --clear or --json",
        "check --fix --json, one at a time",
        "infer --query-timeout 3 a.xml, go with --source"
    })
    void anOptionThatTheOthersLeaveWithoutEffectIsRefused(String arguments, String message) {
        assertThat(Run.xshred((Object[]) arguments.split(" ")).err()).contains(message);
    }
}
