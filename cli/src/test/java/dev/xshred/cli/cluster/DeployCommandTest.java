package dev.xshred.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Orders;
import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class DeployCommandTest {
    private static final String PIPELINE = """
            {"xshred": 1, "contract": "orders.json", "topic": "orders",
             "target": {"connection.url": "jdbc:postgresql://dw/dw", "connection.password": "${env:DW}"}}""";

    @TempDir
    private Path folder;

    @BeforeEach
    void writeContract() throws IOException {
        Files.writeString(folder.resolve("orders.json"), Orders.CONTRACT);
    }

    @Test
    void aDryRunPrintsTheConnectorsHoweverTheFileIsNamed() throws IOException {
        Path file = Files.writeString(folder.resolve("p.json"), PIPELINE);

        Run run = Run.xshred("deploy", "--dry-run", "-f", file);

        assertThat(run).isEqualTo(Run.xshred("deploy", "--dry-run", file));
        assertThat(run.err()).isEmpty();
        assertThat(JsonMapper.shared().readTree(run.out()).at("/0/name").asString())
                .isEqualTo("orders-sink");
        assertThat(Run.xshred("deploy", "--dry-run", "-f", file, file).err()).contains("two pipelines");
        assertThat(Run.xshred("status").err()).contains("name the pipeline's JSON file");
    }

    @Test
    void aMistakeInTheFileIsRefusedWithoutItsValue() throws IOException {
        Path file = Files.writeString(folder.resolve("p.json"), PIPELINE.replace("${env:DW}", "s3cret"));

        Run run = Run.xshred("deploy", "--dry-run", file);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("holds a password").doesNotContain("s3cret");
    }
}
