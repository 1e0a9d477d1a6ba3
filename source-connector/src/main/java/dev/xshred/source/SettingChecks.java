package dev.xshred.source;

import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.transform.ConnectionConfig;
import dev.xshred.transform.Converters;
import dev.xshred.transform.ShredSettings;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Validates the settings against each other and against the database. */
final class SettingChecks {
    private static final String TOLERANCE = "errors.tolerance";
    private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");
    /** Leaves room for the small record that stands for a large document. */
    private static final int LEAST_RECORD_BYTES = 16 * 1024;

    private final SourceConfig config;
    private final Map<String, String> faults = new LinkedHashMap<>();

    private SettingChecks(SourceConfig config) {
        this.config = config;
    }

    /** An error message for each invalid setting. Needs no database. */
    static Map<String, String> amongSettings(SourceConfig config) {
        SettingChecks checks = new SettingChecks(config);
        checks.checkRelation();
        checks.checkMode();
        checks.checkEmit();
        try {
            checks.checkLoss();
            var unused = config.timetable();
        } catch (InvalidSource e) {
            checks.faults.put(e.setting(), e.getMessage());
        }
        return checks.faults;
    }

    static Map<String, String> againstDatabase(SourceConfig config) {
        ConnectionSettings connection = config.connection();
        try (Poller poller =
                Poller.open(connection, config.spec(), config.start().position())) {
            boolean bytesAsText = poller.readsBytes()
                    && !config.emitsRows()
                    && config.given("transforms") == null
                    && !config.uses(Converters.VALUE, Converters.BYTES);
            return bytesAsText
                    ? Map.of(SourceSpec.XML_COLUMN, "the column is binary: set value.converter=" + Converters.BYTES)
                    : Map.of();
        } catch (InvalidSource e) {
            boolean fromContract = config.emitsRows() && e.setting().equals(SourceSpec.SOURCE_COLUMNS);
            return Map.of(fromContract ? ShredSettings.CONTRACT : e.setting(), String.valueOf(e.getMessage()));
        } catch (SetupException e) {
            return Map.of(ConnectionConfig.URL, String.valueOf(e.getMessage()));
        } catch (SQLException e) {
            return Map.of(
                    ConnectionConfig.URL,
                    "cannot use " + connection + ": " + connection.dialect().describeSetup(e) + ". "
                            + ConnectionConfig.REMEDY);
        }
    }

    private void checkRelation() {
        if ((config.given(SourceSpec.TABLE) == null) == (config.given(SourceSpec.QUERY) == null)) {
            faults.put(SourceSpec.TABLE, "set one of table and query");
        }
    }

    private void checkMode() {
        if (config.mode() != Mode.FULL && config.given(SourceSpec.VERSION_COLUMN) == null) {
            faults.put(SourceSpec.VERSION_COLUMN, config.mode().askForColumn(SourceSpec.VERSION_COLUMN));
        }
        for (String setting : List.of(SourceSpec.VERSION_COLUMN, SourceSpec.VERSION_AFTER)) {
            if (config.mode() == Mode.FULL && config.given(setting) != null) {
                faults.put(
                        setting,
                        "mode full does not use " + setting
                                + "; to follow changes, set mode to incrementing, timestamp or rowversion");
            }
        }
    }

    private void checkEmit() {
        boolean hasContract = config.given(ShredSettings.CONTRACT) != null;
        if (config.emitsRows() != hasContract) {
            faults.put(
                    ShredSettings.CONTRACT,
                    hasContract
                            ? "the source reads a contract only with emit=rows; otherwise give it to ShredXml and the sink"
                            : "emit=rows needs a contract");
            return;
        }
        if (hasContract) {
            RowRecords.needOfDatabase(ShredSettings.contract(config).layout())
                    .ifPresent(need -> faults.put(
                            ShredSettings.CONTRACT,
                            "emit=rows has no target database, so it " + need + "; use ShredXml and xshred's sink"));
        }
        List<String> topics = hasContract
                ? RowRecords.topics(
                        config.topic(), ShredSettings.contract(config).layout())
                : List.of(config.topic());
        topics.stream()
                .filter(topic -> !TOPIC_NAME.matcher(topic).matches())
                .forEach(
                        topic -> faults.put(
                                SourceSettings.TOPIC,
                                "'" + topic
                                        + "' is not a valid topic name: use up to 249 ASCII letters, digits, '.', '_' and '-'"));
        for (String setting : List.of(Converters.KEY, Converters.VALUE)) {
            if (hasContract && Converters.isPlain(config.given(setting))) {
                faults.put(
                        SourceSettings.EMIT,
                        "rows are Structs: set " + setting + " to one that writes schemas, such as JsonConverter");
            }
        }
    }

    private void checkLoss() {
        if ("all".equalsIgnoreCase(config.given(TOLERANCE))) {
            faults.put(
                    TOLERANCE,
                    "with errors.tolerance=all, Connect drops a record that the producer refuses; remove it, since no bad document stops this connector");
        }
        if (config.maxRecordBytes() < LEAST_RECORD_BYTES) {
            faults.put(
                    SourceSettings.MAX_REQUEST_SIZE,
                    "set " + SourceSettings.MAX_REQUEST_SIZE
                            + " to the largest record that the topic takes (its max.message.bytes; Kafka's default allows 1048576), and to at least "
                            + LEAST_RECORD_BYTES);
        }
    }
}
