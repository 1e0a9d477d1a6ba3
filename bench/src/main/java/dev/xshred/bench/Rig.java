package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.ConnectorStatus;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.StackOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The local stack, with its worker's usual 512 MB heap, and the ways to drive it. */
final class Rig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final String MOST_BYTES = Integer.toString(2 * Limits.DEFAULT.documentBytes());

    interface Condition {
        boolean holds() throws SQLException;
    }

    private final LocalStack stack = LocalStack.start(
            StackOptions.DEFAULT.withMorePlugins(List.of(Path.of(System.getProperty("bench.plugins")))));
    private final Admin admin = stack.broker().admin();
    private final ConnectClient connect = ConnectClient.of(stack.worker().url());
    private int names;

    ConnectClient connect() {
        return connect;
    }

    /** As a pipeline's file has them. */
    Map<String, String> addresses() {
        return Map.of(
                "connect.url",
                stack.worker().url().toString(),
                "bootstrap.servers",
                stack.broker().address());
    }

    /** A name for a database, a topic or a pipeline. */
    String newName() {
        return "bench" + ++names;
    }

    Database newDatabase() throws SQLException {
        return new Database(new ConnectionSettings(stack.postgres().createDatabase(newName()), null, null));
    }

    void createTopic(String name, int partitions) throws InterruptedException, ExecutionException {
        stack.broker().createTopic(name, partitions, Map.of("max.message.bytes", MOST_BYTES));
    }

    long recordsIn(List<String> topics) {
        var ends = topics.stream()
                .collect(Collectors.toMap(topic -> new TopicPartition(topic, 0), topic -> OffsetSpec.latest()));
        return admin.listOffsets(ends).all().toCompletionStage().toCompletableFuture().join().values().stream()
                .mapToLong(ListOffsetsResultInfo::offset)
                .sum();
    }

    /** Compressed, as the source connector sends them. */
    void send(String topic, Documents documents, IntUnaryOperator keyOfNumber)
            throws InterruptedException, ExecutionException {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.broker().address(),
                "compression.type",
                "lz4",
                "batch.size",
                256 * 1024,
                "linger.ms",
                50,
                "max.request.size",
                MOST_BYTES,
                "buffer.memory",
                MOST_BYTES);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
            Future<?>[] sent = new Future<?>[documents.count()];
            for (int i = 0; i < sent.length; i++) {
                sent[i] = producer.send(new ProducerRecord<>(
                        topic, Integer.toString(keyOfNumber.applyAsInt(i + 1)), documents.bytes(i)));
            }
            for (Future<?> record : sent) {
                record.get();
            }
        }
    }

    /** Creates a connector, waits until its tasks have started, and pauses it. */
    void deployPaused(ConnectorConfig connector) {
        deploy(connector);
        pause(connector.name());
    }

    void deploy(ConnectorConfig connector) {
        connect().put(connector);
        awaitStatus(connector.name(), ConnectorStatus::isRunning);
    }

    void pause(String connector) {
        connect().pause(connector);
        awaitStatus(
                connector,
                status -> status.tasks().stream().allMatch(task -> task.state().equals("PAUSED")));
    }

    private void awaitStatus(String connector, Predicate<ConnectorStatus> reached) {
        boolean inTime = Await.until(PATIENCE, () -> {
            requireHealthy(connector);
            return connect().status(connector).filter(reached).isPresent();
        });
        if (!inTime) {
            throw new CommandException(connector + " did not start or pause.");
        }
    }

    /** Resumes the connectors, and gives the seconds until the condition holds. They are then paused again. */
    double timeUntil(Condition done, List<String> connectors) throws SQLException {
        long start = System.nanoTime();
        connectors.forEach(connect()::resume);
        await(done, connectors);
        double seconds = secondsSince(start);
        connectors.forEach(this::pause);
        return seconds;
    }

    /** Polls more often than {@link Await} does, since the wait is what is measured. */
    void await(Condition done, List<String> connectors) throws SQLException {
        long start = System.nanoTime();
        for (int glances = 1; !done.holds(); glances++) {
            if (secondsSince(start) > PATIENCE.toSeconds()) {
                throw new CommandException(connectors + " did not finish.");
            }
            if (glances % 200 == 0) {
                connectors.forEach(this::requireHealthy);
            }
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    private void requireHealthy(String connector) {
        stack.requireAlive();
        connect().status(connector).flatMap(ConnectorStatus::failure).ifPresent(reason -> {
            throw new CommandException(connector + " has failed: " + reason);
        });
    }

    static double secondsSince(long nanos) {
        return (double) (System.nanoTime() - nanos) / 1e9;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        stack.close();
    }
}
