package dev.xshred.sink;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.transform.ConnectionConfig;
import dev.xshred.transform.ContractSetting;
import dev.xshred.transform.ShredSettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The sink's settings. */
final class SinkConfig extends AbstractConfig {
    static final String CONTRACT = "contract";
    static final String FINGERPRINT = "contract.fingerprint";
    static final String PIPELINE = "pipeline";
    static final String TARGET_SCHEMA = "target.schema";
    static final String LEDGER_SCHEMA = "ledger.schema";
    static final String DELETES = "deletes";
    static final String EXISTING_ROWS = "existing.rows";
    static final String AUTO_CREATE = "auto.create";
    static final String AUTO_EVOLVE = "auto.evolve";
    static final String QUEUE_BYTES = "queue.bytes";
    static final String BATCH_SIZE = "batch.size";
    static final String LINGER = "linger.ms";
    static final String WORKER_ISOLATION = "worker.isolation.level";
    static final String POLL_RECORDS = "consumer.override.max.poll.records";
    static final String FETCH_BYTES = "consumer.override.fetch.max.bytes";
    static final String TOLERANCE = "errors.tolerance";

    /** Set by the connector, to tell its tasks' threads and metrics apart. */
    static final String TASK = "task.number";

    private final ContractSet contract;

    SinkConfig(Map<String, String> settings) {
        // Not logged, since the URL may hold a password.
        super(definition(), settings, false);
        this.contract = ContractSetting.read(Optional.ofNullable(getString(CONTRACT))
                .or(() -> TransformChain.contractSettings(settings).stream()
                        .findFirst()
                        .map(settings::get))
                .orElseThrow(
                        () -> new ContractException("is missing; give it here, or to a ShredXml in \"transforms\"")));
    }

    static ConfigDef definition() {
        return defineQueue(defineTarget(ConnectionConfig.define(new ConfigDef())));
    }

    private static ConfigDef defineTarget(ConfigDef definition) {
        return definition
                .define(
                        CONTRACT,
                        ConfigDef.Type.STRING,
                        null,
                        ShredSettings.VALID_CONTRACT,
                        Importance.HIGH,
                        "The contract, given as for the transform. By default that of the `ShredXml` in this connector's `transforms`; if both have one, they must be the same.")
                .define(
                        FINGERPRINT,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.LOW,
                        "Set by `xshred deploy`. Where the contract is a file on the workers, a change to it or its XSD files then restarts the tasks, and a worker with another copy is refused.")
                .define(
                        PIPELINE,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.MEDIUM,
                        "The name under which the ledger keeps entries and offsets, of at most "
                                + TargetSettings.LONGEST_PIPELINE
                                + " characters. By default the contract's `name`, else its root table.")
                .define(
                        TARGET_SCHEMA,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.MEDIUM,
                        "The schema of the tables. By default the one that the contract names, else the login's.")
                .define(
                        LEDGER_SCHEMA,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.LOW,
                        "The schema of the ledger. By default that of the tables. Pipelines that share tables must share a ledger.")
                .define(
                        DELETES,
                        ConfigDef.Type.STRING,
                        "keep",
                        ConfigDef.CaseInsensitiveValidString.in("keep", "apply"),
                        Importance.MEDIUM,
                        "What a delete at the source does: `keep` notes it in the ledger and leaves the rows; `apply` removes them.")
                .define(
                        EXISTING_ROWS,
                        ConfigDef.Type.STRING,
                        "reject",
                        ConfigDef.CaseInsensitiveValidString.in("reject", "keep", "replace"),
                        Importance.MEDIUM,
                        "For a document whose rows are in the tables but not in the ledger, and differ: `reject` it; `keep` the rows until its next version; or `replace` them.")
                .define(
                        AUTO_CREATE,
                        ConfigDef.Type.BOOLEAN,
                        true,
                        Importance.MEDIUM,
                        "Whether missing schemas and tables are created when a task starts, the ledger's included.")
                .define(
                        AUTO_EVOLVE,
                        ConfigDef.Type.BOOLEAN,
                        null,
                        Importance.MEDIUM,
                        "Whether missing columns are added, as nullable ones, when a task starts. By default they are, unless the contract is imported or has `\"auto_evolve\": false`.");
    }

    private static ConfigDef defineQueue(ConfigDef definition) {
        WriteQueue.Bounds bounds = WriteQueue.Bounds.DEFAULT;
        return definition
                .define(
                        QUEUE_BYTES,
                        ConfigDef.Type.LONG,
                        bounds.bytes(),
                        Range.atLeast(1),
                        Importance.LOW,
                        "The most heap, by estimate, for one task's uncommitted documents. The task's share of the worker's memory may lower it. A transaction holds up to half.")
                .define(
                        BATCH_SIZE,
                        ConfigDef.Type.INT,
                        bounds.batchSize(),
                        Range.atLeast(1),
                        Importance.LOW,
                        "The most records in one transaction.")
                .define(
                        LINGER,
                        ConfigDef.Type.INT,
                        (int) bounds.linger().toMillis(),
                        Range.atLeast(0),
                        Importance.LOW,
                        "How long a record waits for others to share its transaction.")
                .define(
                        WORKER_ISOLATION,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.LOW,
                        "`read_committed` says that the workers set their consumers up themselves, so that the sink needs no `consumer.override`. A task that finds otherwise fails.");
    }

    ContractSet contract() {
        return contract;
    }

    /** Whether this worker's copy of the contract has the fingerprint that was deployed. */
    boolean hasExpectedContract() {
        String expected = given(FINGERPRINT);
        return expected == null || expected.equals(contract.fingerprint());
    }

    ConnectionSettings connection() {
        return ConnectionConfig.read(this, ConnectionSettings::new);
    }

    TargetSettings target() {
        String schema = given(TARGET_SCHEMA);
        return new TargetSettings(
                Objects.requireNonNullElse(given(PIPELINE), contract.name()),
                schema == null ? contract.source().targetSchema() : schema,
                given(LEDGER_SCHEMA),
                TargetSettings.Deletes.valueOf(getString(DELETES).toUpperCase(Locale.ROOT)),
                TargetSettings.ExistingRows.valueOf(getString(EXISTING_ROWS).toUpperCase(Locale.ROOT)),
                getBoolean(AUTO_CREATE),
                Objects.requireNonNullElse(getBoolean(AUTO_EVOLVE), contract.autoEvolve()));
    }

    WriteQueue.Bounds bounds() {
        return new WriteQueue.Bounds(getLong(QUEUE_BYTES), getInt(BATCH_SIZE), Duration.ofMillis(getInt(LINGER)));
    }

    /** Empty if the documents are shredded at the source, or the transform's own validation will fail. */
    Optional<Limits> limits() {
        try {
            return TransformChain.prefixes(originalsStrings()).stream()
                    .findFirst()
                    .map(prefix -> ShredSettings.limits(new AbstractConfig(
                            ShredSettings.defineLimits(new ConfigDef()), originalsWithPrefix(prefix), false)));
        } catch (ConfigException e) {
            return Optional.empty();
        }
    }

    Mapping mapping() {
        return limits().map(limits -> Mapping.of(contract, limits)).orElseGet(() -> Mapping.of(contract));
    }

    boolean reliesOnWorker() {
        return given(WORKER_ISOLATION) != null;
    }

    boolean boundsFetches() {
        return reliesOnWorker() || originalsStrings().keySet().containsAll(List.of(POLL_RECORDS, FETCH_BYTES));
    }

    boolean toleratesErrors() {
        return originalsStrings().getOrDefault(TOLERANCE, "").strip().equalsIgnoreCase("all");
    }

    String connectorName() {
        return originalsStrings().getOrDefault("name", "xshred");
    }

    String taskNumber() {
        return originalsStrings().getOrDefault(TASK, "0");
    }

    /** A form that is left blank sends an empty string. */
    private @Nullable String given(String key) {
        String value = getString(key);
        return value == null || value.isEmpty() ? null : value;
    }
}
