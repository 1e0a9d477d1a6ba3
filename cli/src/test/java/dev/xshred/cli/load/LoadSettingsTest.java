package dev.xshred.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Orders;
import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Every run here is a dry one, which contacts nothing. */
class LoadSettingsTest {
    private static final String CONTRACT = Orders.CONTRACT.replace("\"root\"", """
            "source": {"schema": "old", "table": "staged", "key_column": "app_id", "xml_column": "xml"},
            "target_schema": "new", "root\"""");

    private static Run dryRun(Map<String, String> environment, Object... arguments) {
        Run run = Run.with(
                environment,
                new byte[0],
                Stream.concat(Stream.of("load", "--dry-run", "--contract", CONTRACT), Stream.of(arguments))
                        .toArray());
        assertThat(run.out() + run.err()).doesNotContain("s3cret");
        return run;
    }

    private static JsonNode settings(Map<String, String> environment, String arguments) {
        Run run = dryRun(environment, (Object[]) ("--json " + arguments).split(" "));
        assertThat(run.err()).isEmpty();
        return JsonMapper.shared().readTree(run.out());
    }

    @Test
    void theExtractorsFlagsNameOneDatabaseAndTheContractTheRest() {
        Run run = dryRun(Map.of("XML_EXTRACTOR_DB_PASSWORD", "s3cret"), (Object[])
                ("--server db.example --database Cards --username ann --app-id-start 5 --app-id-end 9"
                                + " --limit 0 --workers 3 --batch-size 500 --log-level WARNING")
                        .split(" "));

        assertThat(run.out().replaceAll(" +", " ").lines())
                .as(run.err())
                .contains(
                        "source jdbc:sqlserver://db.example;databaseName={Cards}",
                        "target jdbc:sqlserver://db.example;databaseName={Cards}",
                        "source-user ann",
                        "source-password given",
                        "table old.staged",
                        "target-schema new",
                        "key-from 5",
                        "key-to 9",
                        "workers 3",
                        "batch-size 500");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "localhost\\SQLEXPRESS | localhost\\SQLEXPRESS",
                "tcp:db.example,1444 | db.example:1444",
                ".\\A | localhost\\A",
                "(local) | localhost"
            })
    void aServerIsNamedAsOdbcDoes(String given, String address) {
        Map<String, String> environment = Map.of("XML_EXTRACTOR_DB_SERVER", given, "XML_EXTRACTOR_DB_DATABASE", "a;b}");

        assertThat(settings(environment, "--quiet").get("target").asString())
                .isEqualTo("jdbc:sqlserver://" + address + ";databaseName={a;b}}};integratedSecurity=true");
    }

    @Test
    void theTargetsPasswordGoesToNoOtherServer(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), "\uFEFFs3cret\r\n");
        String target = "--target jdbc:postgresql://a.example/new --user ann --password-file " + file + " --source ";

        assertThat(settings(Map.of(), target + "jdbc:postgresql://a.example/old")
                        .get("source-password")
                        .asString())
                .isEqualTo("given");
        assertThat(settings(Map.of(), target + "jdbc:postgresql://b.example/old?password=s3cret")
                        .get("source-password")
                        .asString())
                .isEqualTo("not given");
    }

    @ParameterizedTest
    @CsvSource({
        "--server a --database b --password s3cret, XSHRED_TARGET_PASSWORD",
        "--server a;password=s3cret --database b, --server takes",
        "--server a, both --server and --database",
        "--server a --database b --shards 2 --shard 2, from 0 to N - 1",
        "--server a --database b --version-column v, needs --mode",
        "--server a --database b --split order --mode timestamp --version-column v, without --split",
        "--server a --database b --carry a=/b/@c, Give --split too",
        "--server a --database b --mode incrementing, the key column itself",
        "--server a --database b --mode incrementing --version-column v --shards 2 --shard 0, a high-water mark must cover all keys",
        "--server a --database b --workers 0, --workers must be",
        "a.xml, name the target"
    })
    void aMistakeIsNamed(String arguments, String message) {
        Run run = dryRun(Map.of(), (Object[]) arguments.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    @ParameterizedTest
    @CsvSource({"databaseName=old, given", "instanceName=other, not given", "portNumber=1500, not given"})
    void theTargetsPasswordGoesToNoOtherServerOfItsHost(String property, String password) {
        String contract =
                "{`xshred`:1,`root`:`/r`,`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`from`:`@k`,`type`:`int`}}}}}";
        String command = "load --dry-run --json --table t --key-column k --xml-column x --target jdbc:sqlserver://db"
                + " --source jdbc:sqlserver://db;" + property + " --contract " + contract.replace('`', '"');

        Run run = Run.with(Map.of("XSHRED_TARGET_PASSWORD", "secret"), new byte[0], (Object[]) command.split(" ", -1));

        assertThat(run.out()).as(run.err()).contains("\"source-password\":\"" + password + "\"");
    }
}
