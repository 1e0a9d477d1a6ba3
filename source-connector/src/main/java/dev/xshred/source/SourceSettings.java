package dev.xshred.source;

import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.transform.ConnectionConfig;
import dev.xshred.transform.ShredSettings;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;

/** Every setting of the connector, defined once. Those that say what to read are named in {@link SourceSpec}. */
final class SourceSettings {
    static final String TOPIC = "topic";
    static final String EMIT = "emit";
    static final String POLL_INTERVAL = "poll.interval.ms";
    static final String SCHEDULE = "schedule";
    static final String SCHEDULE_ZONE = "schedule.zone";
    static final String VERSION_DELAY = "version.delay.ms";
    static final String BATCH_ROWS = "batch.max.rows";
    static final String BATCH_BYTES = "batch.max.bytes";
    static final String QUERY_TIMEOUT = "query.timeout.ms";
    static final String MAX_REQUEST_SIZE = "producer.override.max.request.size";

    static final String WORKER_REQUEST_SIZE = "worker.max.request.size";
    static final String DOCUMENTS = "documents";
    static final String ROWS = "rows";

    private static final Object REQUIRED = ConfigDef.NO_DEFAULT_VALUE;
    private static final ConfigDef.Validator GIVEN =
            ConfigDef.CompositeValidator.of(new ConfigDef.NonNullValidator(), new ConfigDef.NonEmptyString());
    private static final ConfigDef.Validator ZONE =
            ConfigDef.LambdaValidator.with(SourceSettings::requireZone, () -> "a time zone");

    private SourceSettings() {}

    static ConfigDef definition() {
        ConfigDef definition = ConnectionConfig.define(new ConfigDef());
        defineRows(definition);
        defineVersions(definition);
        definePace(definition);
        defineRecords(definition);
        return ShredSettings.defineLimits(definition);
    }

    private static void defineRows(ConfigDef definition) {
        optional(
                definition,
                SourceSpec.TABLE,
                "The table or view to read, as `schema.name` if need be. Give this or `query`.");
        optional(definition, SourceSpec.QUERY, "A `SELECT` to read in place of a table, without an `ORDER BY`.");
        definition
                .define(
                        SourceSpec.KEY_COLUMN,
                        ConfigDef.Type.LIST,
                        Importance.HIGH,
                        "The column that tells one row from another, or several separated by commas.")
                .define(
                        SourceSpec.XML_COLUMN,
                        ConfigDef.Type.STRING,
                        REQUIRED,
                        GIVEN,
                        Importance.HIGH,
                        "The text, `xml` or binary column that holds the document. Binary needs `ByteArrayConverter`.")
                .define(
                        SourceSpec.SOURCE_COLUMNS,
                        ConfigDef.Type.LIST,
                        null,
                        Importance.MEDIUM,
                        "The columns that a contract may read as `$source.NAME`. By default all of a query's, and only the key and version of a table.");
        optional(definition, SourceSpec.KEY_FROM, "The least value of the first key column to read, for a backfill.");
        optional(definition, SourceSpec.KEY_TO, "The greatest value of the first key column to read.");
    }

    private static void defineVersions(ConfigDef definition) {
        String[] modes = Arrays.stream(Mode.values()).map(Mode::toString).toArray(String[]::new);
        definition.define(
                SourceSpec.MODE,
                ConfigDef.Type.STRING,
                Mode.FULL.toString(),
                CaseInsensitiveValidString.in(modes),
                Importance.HIGH,
                "`full` reads every row, once or on a schedule. `incrementing`, `timestamp` and `rowversion` follow changes.");
        optional(
                definition,
                SourceSpec.VERSION_COLUMN,
                "The column that changes with every update. Every mode but `full` needs it. For a table that is only inserted into, it may be the key.");
        optional(
                definition,
                SourceSpec.VERSION_AFTER,
                "A mark to start after, while the connector has no offsets: `1250`, `2024-03-05T16:00:00Z`, `0x07D1`, or one that `xshred load` printed.");
        definition
                .define(
                        SourceSpec.VERSION_ZONE,
                        ConfigDef.Type.STRING,
                        null,
                        ZONE,
                        Importance.MEDIUM,
                        "The zone in which a timestamp column without one is written.")
                .define(
                        VERSION_DELAY,
                        ConfigDef.Type.LONG,
                        SourceSpec.Versioning.DEFAULT_DELAY.toMillis(),
                        Range.atLeast(0),
                        Importance.LOW,
                        "How far timestamp mode stays behind the database's clock and its oldest open transaction.")
                .define(
                        SourceSpec.VALIDATE_VERSION,
                        ConfigDef.Type.BOOLEAN,
                        true,
                        Importance.LOW,
                        "Whether to refuse a version column that the database does not fill, that may run backwards, or whose counter the login cannot read.");
    }

    private static void definePace(ConfigDef definition) {
        SourceSpec.Bounds bounds = SourceSpec.Bounds.DEFAULT;
        optional(
                definition,
                SCHEDULE,
                "When to run, as a cron expression: five fields, or six with the seconds first. It works in any mode. The first run waits for its time, and one run makes up for any that were missed.");
        definition
                .define(
                        SCHEDULE_ZONE,
                        ConfigDef.Type.STRING,
                        "UTC",
                        ConfigDef.CompositeValidator.of(GIVEN, ZONE),
                        Importance.LOW,
                        "The zone of the schedule.")
                .define(
                        POLL_INTERVAL,
                        ConfigDef.Type.LONG,
                        1_000L,
                        Range.atLeast(1),
                        Importance.MEDIUM,
                        "How often to look for changes, if there is no schedule.")
                .define(
                        BATCH_ROWS,
                        ConfigDef.Type.INT,
                        bounds.pageRows(),
                        Range.between(1, 1_000_000),
                        Importance.LOW,
                        "The most rows in a page.")
                .define(
                        BATCH_BYTES,
                        ConfigDef.Type.INT,
                        bounds.pageBytes(),
                        Range.atLeast(1),
                        Importance.LOW,
                        "A page ends with the document that takes it past this size.")
                .define(
                        QUERY_TIMEOUT,
                        ConfigDef.Type.INT,
                        (int) bounds.timeout().toMillis(),
                        Range.atLeast(1_000),
                        Importance.LOW,
                        "A statement that takes longer is cancelled and tried again.");
    }

    private static void defineRecords(ConfigDef definition) {
        definition
                .define(
                        TOPIC,
                        ConfigDef.Type.STRING,
                        REQUIRED,
                        GIVEN,
                        Importance.HIGH,
                        "The topic. With `emit=rows`, the prefix of `TOPIC.TABLE`, or a pattern with `{table}` in it.")
                .define(
                        EMIT,
                        ConfigDef.Type.STRING,
                        DOCUMENTS,
                        CaseInsensitiveValidString.in(DOCUMENTS, ROWS),
                        Importance.MEDIUM,
                        "`documents` sends each row's XML. `rows` shreds it here, into a topic for each table. The limits on depth, rows and entities apply only to `rows`.")
                .define(
                        ShredSettings.CONTRACT,
                        ConfigDef.Type.STRING,
                        null,
                        ShredSettings.VALID_CONTRACT,
                        Importance.MEDIUM,
                        "For `emit=rows`, the contract: a file's path, or the JSON itself.")
                .define(
                        MAX_REQUEST_SIZE,
                        ConfigDef.Type.INT,
                        null,
                        Importance.HIGH,
                        "Required. The largest record that the producer and the topic take. A document that does not fit is rejected as `record_too_large`.")
                .define(
                        WORKER_REQUEST_SIZE,
                        ConfigDef.Type.INT,
                        null,
                        Importance.LOW,
                        "Replaces `producer.override.max.request.size` where the workers allow no override: give their own `producer.max.request.size`. If theirs is really lower, a larger record fails the task.");
    }

    private static void optional(ConfigDef definition, String name, String documentation) {
        definition.define(name, ConfigDef.Type.STRING, null, Importance.MEDIUM, documentation);
    }

    private static void requireZone(String name, Object value) {
        try {
            if (value != null && !value.toString().isEmpty()) {
                var unused = ZoneId.of(value.toString());
            }
        } catch (DateTimeException e) {
            throw new ConfigException(name, value, "write a zone such as UTC, +02:00 or Europe/Oslo");
        }
    }
}
