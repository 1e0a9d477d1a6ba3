package dev.xshred.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.demo.DemoSource;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.pipeline.deploy.Lag;
import dev.xshred.stack.LocalStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A pipeline from the table {@code documents (id, xml, version)} in one database to tables in another, through a topic
 * of three partitions and two sink tasks. It is described by a pipeline's file, as a user's is.
 */
public final class TestPipeline {
    /** Reached only when something is wrong, so it can be generous to a busy machine. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("e2e.patience", 180));

    /** One for each worker, since each has a thread of its own. */
    private static final Map<URI, ConnectClient> CLIENTS = new ConcurrentHashMap<>();

    /** A question to the ledger. */
    public interface Question<T> {
        T ask(StoredLedger ledger) throws SQLException;
    }

    private final Pipelines owner;
    private final LocalStack stack;
    private final String name;
    private final DemoSource.Storage kind;
    private final Database source;
    private final Database target;
    private final Map<String, Object> top = new LinkedHashMap<>();
    private final Map<String, String> sourceSettings;
    private final Map<String, String> transformSettings = new LinkedHashMap<>();
    private final Map<String, String> targetSettings = new LinkedHashMap<>();
    private ContractSet contract;

    TestPipeline(
            Pipelines owner,
            String name,
            ContractSet contract,
            DemoSource.Storage kind,
            Database source,
            Database target)
            throws SQLException {
        this.owner = owner;
        this.stack = owner.stack();
        this.name = name;
        this.contract = contract;
        this.kind = kind;
        this.source = source;
        this.target = target;
        new DemoSource(source.settings(), kind).close();
        String password = "${env:" + SharedStack.PASSWORD_VARIABLE + "}";
        sourceSettings = DemoSource.connectorSettings(source.settings().url());
        sourceSettings.put("connection.password", password);
        targetSettings.put("connection.url", target.settings().url());
        targetSettings.put("connection.password", password);
        targetSettings.put("tasks.max", "2");
        top.put("partitions", 3);
    }

    public String name() {
        return name;
    }

    public String topic() {
        return pipeline().topic().name();
    }

    public Database source() {
        return source;
    }

    public Database target() {
        return target;
    }

    /** Like every change of the description, this takes effect at the next {@link #deploy}. */
    public TestPipeline withContract(ContractSet changed) {
        contract = changed;
        return this;
    }

    /** Sets a key at the top of the pipeline's file, such as {@code partitions}. */
    public TestPipeline with(String key, Object value) {
        top.put(key, value);
        return this;
    }

    public TestPipeline withSource(String setting, String value) {
        sourceSettings.put(setting, value);
        return this;
    }

    public TestPipeline withTransform(String setting, String value) {
        transformSettings.put(setting, value);
        return this;
    }

    public TestPipeline withTarget(String setting, String value) {
        targetSettings.put(setting, value);
        return this;
    }

    /** Leaves out the source connector, for a topic that Debezium or a producer fills. */
    public TestPipeline fromTopic(String topic) {
        sourceSettings.clear();
        return with("topic", topic);
    }

    /** Inserts or replaces the source rows {@code first} to {@code last}, in one transaction. */
    public void write(long first, long last, LongFunction<String> document) throws SQLException {
        try (var table = openSourceTable()) {
            for (long id = first; id <= last; id++) {
                String xml = document.apply(id);
                table.put(Long.toString(id), xml == null ? null : Xml.of(xml));
            }
            table.commit();
        }
    }

    public void write(long id, String xml) throws SQLException {
        write(id, id, same -> xml);
    }

    public DemoSource openSourceTable() throws SQLException {
        return new DemoSource(source.settings(), kind);
    }

    /** Writes the pipeline's file as it now stands. */
    public Path file() {
        Map<String, Object> file = new LinkedHashMap<>(top);
        file.putAll(Map.of("xshred", 1, "name", name, "contract", name + ".json"));
        if (!sourceSettings.isEmpty()) {
            file.put("source", sourceSettings);
        }
        file.putAll(Map.of("transform", transformSettings, "target", targetSettings));
        file.put("connect.url", stack.worker().url().toString());
        file.put("bootstrap.servers", stack.broker().address());
        try {
            Files.writeString(stack.folder().resolve(name + ".json"), contract.selfContainedJson());
            return Files.write(
                    stack.folder().resolve(name + ".pipeline.json"),
                    JsonMapper.shared().writeValueAsBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Pipeline pipeline() {
        try {
            return PipelineFile.read(file()).pipeline();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Deployment deployment() {
        return new Deployment(connect(), pipeline(), PATIENCE);
    }

    /** The client of a worker that is alive. */
    public ConnectClient connect() {
        return stack.workers().stream()
                .filter(worker -> worker.server().isAlive())
                .map(worker -> CLIENTS.computeIfAbsent(worker.url(), ConnectClient::of))
                .findFirst()
                .orElseThrow();
    }

    /** Creates or updates the connectors, and returns without waiting for them. */
    public TestPipeline deploy() {
        deployment().apply();
        return this;
    }

    public <T> T ledger(Question<T> question) throws SQLException {
        try (StoredLedger ledger = pipeline().ledger(target.settings())) {
            return question.ask(ledger);
        }
    }

    public long count(Status status) throws SQLException {
        return ledger(StoredLedger::counts).get(status);
    }

    /** Waits until a query on the target gives these rows. */
    public void awaitRows(String query, String... rows) {
        eventually(() -> assertThat(target.query(query)).as(query).containsExactly(rows));
    }

    /** Waits for an assertion to hold, and gives up at once if a connector or a task fails. */
    public void eventually(ThrowingRunnable assertion) {
        Deployment deployment = deployment();
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(150))
                .pollInSameThread()
                .failFast(() -> deployment.requireNoFailure())
                .untilAsserted(assertion);
    }

    /** Waits until the ledger has loaded or rejected every source row as it is now. Not for {@code $source} columns. */
    public void awaitLedger() {
        eventually(() -> {
            try (var table = openSourceTable()) {
                assertThat(ledger(table::unaccounted).size())
                        .as("source rows that the ledger does not account for")
                        .isZero();
            }
        });
    }

    /** Waits until the tables hold all that is in the topic, as after a replay. Not for a transactional producer. */
    public void awaitNoLag() {
        eventually(() -> assertThat(lag()).isNotEmpty().allMatch(lag -> lag.behind() == 0));
    }

    public List<Lag> lag() throws SQLException {
        var kafka = new Properties();
        kafka.put("bootstrap.servers", stack.broker().address());
        return Lag.of(kafka, topic(), ledger(StoredLedger::offsets), PATIENCE);
    }

    /** Stops the sink, resets its offsets over REST, resumes it, and waits until it has read the whole topic again. */
    public void replay() {
        String sink = pipeline().sinkName();
        deployment().stop(sink);
        connect().resetOffsets(sink);
        deployment().resume(sink);
        awaitNoLag();
    }

    public Map<String, List<String>> tables() throws SQLException {
        return target.tables(pipeline().targetSchema(), contract.layout());
    }

    /** The tables that a new pipeline makes of the source table as it is now, with nothing going wrong. */
    public Map<String, List<String>> cleanRun() throws SQLException {
        TestPipeline clean = owner.create(contract, kind, source, owner.newDatabase())
                .with("partitions", 1)
                .withTarget("tasks.max", "1");
        clean.deploy().awaitLedger();
        clean.undeploy();
        return clean.tables();
    }

    /**
     * Compares the tables with those of {@link #cleanRun}. They differ by design where a source row's last version is
     * rejected after a good one, or is deleted without {@code deletes=apply}.
     */
    public void assertSameAsCleanRun() throws SQLException {
        assertTablesAre(cleanRun());
    }

    /** Names only the rows that differ, however large the tables are. */
    public void assertTablesAre(Map<String, List<String>> expected) throws SQLException {
        Map<String, List<String>> actual = tables();
        assertThat(expected.get(contract.layout().root().name()))
                .as("expected documents")
                .isNotEmpty();
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((table, rows) -> {
            assertThat(without(rows, actual.get(table)))
                    .as("missing from " + table)
                    .isEmpty();
            assertThat(without(actual.get(table), rows)).as("extra in " + table).isEmpty();
            assertThat(actual.get(table).size()).as("rows in " + table).isEqualTo(rows.size());
        });
    }

    /** Deletes the pipeline's connectors, and those named after it that a test made itself. */
    public void undeploy() {
        connect().names().stream()
                .filter(connector -> connector.startsWith(name + "-"))
                .forEach(connect()::delete);
    }

    private static List<String> without(List<String> rows, List<String> others) {
        var known = new HashSet<>(others);
        return rows.stream().filter(row -> !known.contains(row)).limit(20).toList();
    }

    /** Runs a command on the pipeline's file as it now stands. */
    public Run xshred(String command, Object... options) {
        Stream<Object> start = List.of("deploy", "status", "replay", "remove", "migrate", "drift")
                        .contains(command)
                ? Stream.of(command, file())
                : Stream.of(command, "-f", file());
        return Run.with(
                Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD),
                new byte[0],
                Stream.concat(start, Stream.of(options)).toArray());
    }
}
