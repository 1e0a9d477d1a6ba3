package dev.xshred.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.cli.Run;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class TargetLoginTest {
    private static final Map<String, String> SINK = Map.of(
            "connection.url",
            "jdbc:postgresql://db/shop",
            "connection.user",
            "sink",
            "connection.password",
            "${env:SHOP}");

    private static ConnectionSettings login(Map<String, String> environment, String... options) {
        var nowhere = OutputStream.nullOutputStream();
        var login = new TargetLogin(Terminal.of(InputStream.nullInputStream(), nowhere, nowhere, environment));
        CommandLine.populateCommand(login, options).defaultTo(SINK);
        return login.connection();
    }

    @Test
    void optionsWinOverThePipelinesFile(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("password"), "mine\n").toString();

        assertThat(login(Map.of("SHOP", "theirs", "XSHRED_TARGET", "jdbc:postgresql://other/x")))
                .isEqualTo(new ConnectionSettings("jdbc:postgresql://db/shop", "sink", "theirs"));
        assertThat(login(Map.of(), "--user", "me", "--password-file", file))
                .isEqualTo(new ConnectionSettings("jdbc:postgresql://db/shop", "me", "mine"));
        assertThat(login(Map.of("XSHRED_TARGET_PASSWORD", "set")).password()).isEqualTo("set");
    }

    @Test
    void aReferenceThatCannotBeResolvedIsNamed() {
        assertThatThrownBy(() -> login(Map.of())).hasMessageContainingAll("${env:SHOP}", "XSHRED_TARGET_PASSWORD");
    }

    @Test
    void thePipelinesLoginGoesToNoOtherServer() {
        assertThat(login(Map.of("SHOP", "theirs"), "--target", "jdbc:postgresql://other/x"))
                .isEqualTo(new ConnectionSettings("jdbc:postgresql://other/x", null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "deploy", "demo", "load", "check", "rejects"})
    void everyCommandTakesTheSameLogin(String command) {
        assertThat(Run.xshred(command, "--help").out()).contains("--target=", "--user", "--password-file");
    }

    @Test
    void aLoginThatWouldNotBeUsedIsRefused() {
        assertThat(Run.xshred("deploy", "--dry-run", "--user", "me").err()).contains("are for --from-mark");
        assertThat(Run.xshred("demo", "--user", "me").err()).contains("a login needs --target");
    }
}
