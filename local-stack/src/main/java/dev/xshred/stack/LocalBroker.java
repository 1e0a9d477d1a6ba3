package dev.xshred.stack;

import static java.util.Map.entry;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** One KRaft node that is both broker and controller. Its size limits are Kafka's defaults. */
public final class LocalBroker {
    private final int port = Ports.free();
    private final Server server;
    private final ProcessBuilder format;

    LocalBroker(Workspace workspace, KafkaPrograms programs) {
        String controller = Ports.HOST + ":" + Ports.free();
        String settings = programs.settingsFile(
                "broker",
                Map.ofEntries(
                        entry("process.roles", "broker,controller"),
                        entry("node.id", "1"),
                        entry("listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller),
                        entry("controller.listener.names", "CONTROLLER"),
                        entry("controller.quorum.voters", "1@" + controller),
                        entry("log.dirs", workspace.folder().resolve("topics").toString()),
                        entry("offsets.topic.replication.factor", "1"),
                        entry("offsets.topic.num.partitions", "1"),
                        entry("transaction.state.log.replication.factor", "1"),
                        entry("transaction.state.log.min.isr", "1"),
                        entry("transaction.state.log.num.partitions", "1"),
                        entry("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20)),
                        // With one node there is nobody to wait for, at the start or after a kill.
                        entry("group.initial.rebalance.delay.ms", "0"),
                        entry("group.min.session.timeout.ms", "1000"),
                        entry("broker.heartbeat.interval.ms", "250"),
                        entry("broker.session.timeout.ms", "4000")));
        String cluster = Uuid.randomUuid().toString();
        format = programs.java(KafkaPrograms.LIGHT, "kafka.tools.StorageTool", "format", "-t", cluster, "-c", settings);
        server = new Server(
                "broker", workspace, programs.java(KafkaPrograms.LIGHT, "kafka.Kafka", settings), this::listens);
    }

    /** For {@code bootstrap.servers}. */
    public String address() {
        return Ports.HOST + ":" + port;
    }

    public Server server() {
        return server;
    }

    /** The caller closes it. */
    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", address()));
    }

    /** @param settings where the topic differs from the broker's defaults */
    public void createTopic(String name, int partitions, Map<String, String> settings)
            throws ExecutionException, InterruptedException {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                    .all()
                    .get();
        }
    }

    void formatAndLaunch() {
        server.runTool(format);
        server.launch();
    }

    /** The broker opens its port last, once it has joined the controller. */
    @SuppressWarnings("AddressSelection") // The host is a literal address.
    private boolean listens() {
        try (var socket = new Socket(Ports.HOST, port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
