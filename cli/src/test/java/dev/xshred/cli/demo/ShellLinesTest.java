package dev.xshred.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.connection.ConnectionSettings;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ShellLinesTest {
    private static final ConnectionSettings SOURCE =
            new ConnectionSettings("jdbc:postgresql://127.0.0.1:5000/source?user=postgres", null, null);

    @Test
    void areQuotedAndHoldOnlyWhatPsqlTakes() {
        var target = new ConnectionSettings(
                "jdbc:postgresql://db/shop?password=s3cret&currentSchema=x&sslmode=require", "a b", "s3cret");

        assertThat(ShellLines.exports(SOURCE, target, Path.of("Jo's files.json")))
                .containsExactly(
                        "export SOURCE='postgresql://127.0.0.1:5000/source?user=postgres'",
                        "export TARGET='postgresql://db/shop?user=a%20b&sslmode=require'",
                        "export PIPELINE='Jo'\\''s files.json'");
    }

    @Test
    void leaveOutSqlServer() {
        var target = new ConnectionSettings("jdbc:sqlserver://db;password=s3cret", null, null);

        assertThat(ShellLines.exports(SOURCE, target, Path.of("p.json")))
                .hasSize(2)
                .noneMatch(line -> line.contains("TARGET"));
    }
}
