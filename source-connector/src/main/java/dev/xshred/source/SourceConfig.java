package dev.xshred.source;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Mark;
import dev.xshred.database.source.PacedPoller.Progress;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.source.Timetable;
import dev.xshred.database.source.Trail;
import dev.xshred.transform.ConnectionConfig;
import dev.xshred.transform.Converters;
import dev.xshred.transform.ShredSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/** The connector's settings, in the poller's terms. {@link SettingChecks} says whether they go together. */
final class SourceConfig extends AbstractConfig {

    /** The producer refuses a record that is larger than its whole buffer. */
    private static final String BUFFER_MEMORY = "producer.override.buffer.memory";

    private static final long DEFAULT_BUFFER_MEMORY = 32 * 1024 * 1024;
    private static final String TOPIC_LIMIT = "topic.creation.default.max.message.bytes";

    private final Map<String, String> settings;

    SourceConfig(Map<String, String> settings) {
        super(SourceSettings.definition(), settings, false);
        this.settings = settings;
    }

    /** A setting as it was given, our own or the worker's. Null if it is missing or blank. */
    @Nullable
    String given(String name) {
        String value = settings.get(name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    boolean uses(String setting, String converter) {
        return Converters.is(given(setting), converter);
    }

    ConnectionSettings connection() {
        return ConnectionConfig.read(this, ConnectionSettings::new);
    }

    String topic() {
        return getString(SourceSettings.TOPIC);
    }

    boolean emitsRows() {
        return SourceSettings.ROWS.equalsIgnoreCase(getString(SourceSettings.EMIT));
    }

    Mode mode() {
        return Mode.valueOf(getString(SourceSpec.MODE).toUpperCase(Locale.ROOT));
    }

    /** All the rows that the connector reads. */
    SourceSpec spec() {
        return spec(0, 1);
    }

    SourceSpec spec(int share, int shares) {
        List<String> key = getList(SourceSpec.KEY_COLUMN);
        String xml = getString(SourceSpec.XML_COLUMN);
        String query = given(SourceSpec.QUERY);
        SourceSpec spec = query == null
                ? SourceSpec.table(getString(SourceSpec.TABLE), key, xml)
                : SourceSpec.query(query, key, xml);
        if (emitsRows()) {
            spec = spec.withSourceColumns(ShredSettings.contract(this).sourceColumns());
        } else if (getList(SourceSpec.SOURCE_COLUMNS) != null) {
            spec = spec.withSourceColumns(getList(SourceSpec.SOURCE_COLUMNS));
        }
        return spec.with(versioning())
                .with(bounds())
                .with(new SourceSpec.Selection(
                        given(SourceSpec.KEY_FROM), given(SourceSpec.KEY_TO), Long.MAX_VALUE, share, shares));
    }

    private SourceSpec.Versioning versioning() {
        String zone = given(SourceSpec.VERSION_ZONE);
        return new SourceSpec.Versioning(
                mode(),
                given(SourceSpec.VERSION_COLUMN),
                zone == null ? null : ZoneId.of(zone),
                Duration.ofMillis(getLong(SourceSettings.VERSION_DELAY)),
                getBoolean(SourceSpec.VALIDATE_VERSION));
    }

    private SourceSpec.Bounds bounds() {
        return new SourceSpec.Bounds(
                getInt(SourceSettings.BATCH_ROWS),
                getInt(SourceSettings.BATCH_BYTES),
                maxDocumentBytes(),
                Duration.ofMillis(getInt(SourceSettings.QUERY_TIMEOUT)));
    }

    /** Where a task without offsets begins. */
    Progress start() {
        String given = given(SourceSpec.VERSION_AFTER);
        if (given == null) {
            return new Progress(Position.START, Trail.NONE, null);
        }
        Mark mark = Mark.parse(given);
        return new Progress(mark.position(), mark.trail(), null);
    }

    Timetable timetable() {
        String schedule = given(SourceSettings.SCHEDULE);
        if (schedule == null) {
            return mode() == Mode.FULL
                    ? Timetable.once()
                    : Timetable.every(Duration.ofMillis(getLong(SourceSettings.POLL_INTERVAL)));
        }
        try {
            return Timetable.cron(schedule, ZoneId.of(getString(SourceSettings.SCHEDULE_ZONE)));
        } catch (IllegalArgumentException e) {
            throw new InvalidSource(
                    SourceSettings.SCHEDULE,
                    "'" + schedule + "' is not a valid schedule: " + e.getMessage()
                            + ". Write minute, hour, day, month and weekday, as in 30 2 * * MON-FRI.");
        }
    }

    int maxDocumentBytes() {
        return ShredSettings.limits(this).documentBytes();
    }

    /** The smallest of the producer's and the topic's size limits, as far as the settings show them. */
    int maxRecordBytes() {
        long producer = given(SourceSettings.MAX_REQUEST_SIZE) == null
                ? size(SourceSettings.WORKER_REQUEST_SIZE, 0)
                : Math.min(getInt(SourceSettings.MAX_REQUEST_SIZE), size(BUFFER_MEMORY, DEFAULT_BUFFER_MEMORY));
        return (int) Math.min(producer, size(TOPIC_LIMIT, Integer.MAX_VALUE));
    }

    private long size(String setting, long usual) {
        String size = given(setting);
        try {
            return size == null ? usual : Long.parseLong(size);
        } catch (NumberFormatException e) {
            throw new InvalidSource(setting, "write " + setting + " as a number of bytes");
        }
    }
}
