package dev.xshred.containers;

import static dev.xshred.containers.SharedSqlServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.testcontainers.utility.MountableFile.forHostPath;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The pipeline of docker-compose.yml, from the same files. */
@Testcontainers(disabledWithoutDocker = true)
@ExtendWith(SharedSqlServer.class)
class DebeziumPipelineIT {
    private static final Path ROOT = Path.of("..");
    private static final String KAFKA_IMAGE = "apache/kafka:" + System.getProperty("kafka.version");
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int REST_PORT = 8083;

    /** The container keeps 9092 for the host. */
    private static final String BROKER = "kafka:19092";

    @Container
    private final KafkaContainer kafka =
            new KafkaContainer(KAFKA_IMAGE).withNetwork(Network.SHARED).withListener(BROKER);

    @Container
    private final GenericContainer<?> worker = new GenericContainer<>(KAFKA_IMAGE)
            .dependsOn(kafka)
            .withNetwork(Network.SHARED)
            .withCopyFileToContainer(forHostPath("target/plugins"), "/opt/plugins")
            .withCopyFileToContainer(forHostPath(ROOT.resolve("dist/plugin/target/dependency")), "/opt/plugins/xshred")
            .withCopyFileToContainer(forHostPath(ROOT.resolve("contracts")), "/opt/contracts")
            .withCopyFileToContainer(forHostPath(ROOT.resolve("docker/connect.properties")), "/opt/connect.properties")
            .withEnv("SOURCE_PASSWORD", SERVER.getPassword())
            .withEnv("TARGET_PASSWORD", SERVER.getPassword())
            .withCommand(
                    "sh",
                    "-c",
                    "sed s/kafka:9092/" + BROKER + "/ /opt/connect.properties > /tmp/connect.properties"
                            + " && exec /opt/kafka/bin/connect-distributed.sh /tmp/connect.properties")
            .withExposedPorts(REST_PORT)
            .waitingFor(Wait.forHttp("/health").withStartupTimeout(PATIENCE));

    private record Server(ConnectionSettings settings, String schema, Connection connection) implements TestDatabase {}

    @Test
    void followsASnapshotAndThenUpdatesKeyChangesDeletesAndALargeDocument() throws Exception {
        setUpServer();
        registerConnectors();
        ConnectionSettings settings =
                new ConnectionSettings(SharedSqlServer.url() + ";databaseName=reports", null, null);
        try (Connection connection = settings.open()) {
            Server server = new Server(settings, "dbo", connection);
            awaitRows(
                    server, "SELECT status, COUNT(*) FROM xshred_documents GROUP BY status", "loaded|99", "rejected|1");
            awaitRows(server, "SELECT COUNT(*), SUM(points) FROM score", "99|64350");

            server.execute(
                    replace(1, "'RECEIVED', 'FUNDED'"),
                    replace(2, "'<scores>', '<scores><score model=\"model-2\">5</score>'"),
                    replace(
                            3,
                            "'<decision', '<note>' + REPLICATE(CAST('x' AS varchar(max)), 2000000) + '</note><decision'"),
                    replace(3, "'RECEIVED', 'DECLINED'"),
                    replace(100, "'BOAT', 'HOME'"),
                    "UPDATE lending.dbo.documents SET id = 1004 WHERE id = 4",
                    "DELETE FROM lending.dbo.documents WHERE id = 5");

            awaitRows(
                    server, "SELECT status, COUNT(*) FROM xshred_documents GROUP BY status", "loaded|99", "deleted|2");
            awaitRows(
                    server,
                    "SELECT application_id, status FROM application WHERE application_id IN (1, 3, 4, 5, 100)",
                    "1|funded",
                    "3|declined",
                    "4|received",
                    "100|received");
            awaitRows(server, "SELECT model, points FROM score WHERE application_id = 2", "model-1|602", "model-2|5");
        }
    }

    private static void setUpServer() throws IOException, InterruptedException {
        SERVER.copyFileToContainer(forHostPath(ROOT.resolve("docker/setup.sql")), "/tmp/setup.sql");
        ExecResult result = SERVER.execInContainer(
                "env",
                "SQLCMDPASSWORD=" + SERVER.getPassword(),
                "LOGIN_PASSWORD=" + SERVER.getPassword(),
                "/opt/mssql-tools18/bin/sqlcmd",
                "-C",
                "-b",
                "-I",
                "-U",
                SERVER.getUsername(),
                "-i",
                "/tmp/setup.sql");
        assertThat(result.getExitCode())
                .as(result.getStdout() + result.getStderr())
                .isZero();
    }

    private void registerConnectors() {
        ConnectClient connect =
                ConnectClient.of(URI.create("http://" + worker.getHost() + ":" + worker.getMappedPort(REST_PORT)));
        connect.put(connector("documents-source", "docs/examples/debezium-sqlserver.json")
                .with("driver.trustServerCertificate", "true")
                .with("schema.history.internal.kafka.bootstrap.servers", BROKER));
        connect.put(connector("documents-sink", "docker/sink.json"));
    }

    private static ConnectorConfig connector(String name, String file) {
        return new ConnectorConfig(
                name, JsonMapper.shared().readValue(ROOT.resolve(file), new TypeReference<Map<String, String>>() {}));
    }

    private static String replace(int id, String oldAndNew) {
        return "UPDATE lending.dbo.documents SET doc = REPLACE(CAST(doc AS nvarchar(max)), " + oldAndNew
                + ") WHERE id = " + id;
    }

    /** The query fails until the sink has made its tables. */
    private static void awaitRows(Server server, String query, String... expected) {
        await().atMost(PATIENCE)
                .ignoreExceptionsInstanceOf(IllegalStateException.class)
                .untilAsserted(() -> assertThat(server.query(query)).containsExactlyInAnyOrder(expected));
    }
}
