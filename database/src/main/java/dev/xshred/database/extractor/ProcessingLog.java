package dev.xshred.database.extractor;

import dev.xshred.database.Batches;
import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The Python extractor's {@code processing_log}: a row for each document that was loaded or rejected. */
public final class ProcessingLog {
    /**
     * What the rows of one command have in common.
     *
     * @param keyFrom with {@code keyTo}, the range that it was given
     */
    public record Run(
            String session,
            @Nullable String keyFrom,
            @Nullable String keyTo) {
        public static Run starting(@Nullable String keyFrom, @Nullable String keyTo) {
            return new Run(
                    DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT)
                            .format(LocalDateTime.now(ZoneId.systemDefault())),
                    keyFrom,
                    keyTo);
        }
    }

    private static final int KEYS_AT_ONCE = 2_000;
    private static final String SUCCESS = "success";
    private static final String TABLE = "processing_log";
    private static final String ID = "app_id";
    private static final List<String> COLUMNS =
            List.of(ID, "status", "failure_reason", "processing_time", "session_id", "app_id_start", "app_id_end");
    private static final Set<String> BEFORE_MAPPING =
            Set.of(FindingCode.NO_DOCUMENT, FindingCode.WRONG_ROOT, FindingCode.SCHEMA, FindingCode.LIMIT);
    private static final Set<String> BY_THE_DATABASE =
            Set.of(FindingCode.REFUSED, FindingCode.KEY_TAKEN, FindingCode.EXISTING_ROWS);

    private final StoredTable log;

    private ProcessingLog(StoredTable log) {
        this.log = log;
    }

    /** A table of this name is someone else's if the contract fills it or it lacks the extractor's columns. */
    public static Optional<ProcessingLog> find(TargetConnection database, TargetSettings settings, Layout layout)
            throws SQLException {
        if (layout.tables().stream().map(Table::name).anyMatch(TABLE::equalsIgnoreCase)) {
            return Optional.empty();
        }
        String schema =
                settings.schema() == null ? database.target().defaultSchema(database.jdbc()) : settings.schema();
        return database.target().tables(database.jdbc(), schema, List.of(TABLE)).stream()
                .filter(log -> !log.traits().isView()
                        && COLUMNS.subList(0, 3).stream()
                                .allMatch(name -> log.column(name).isPresent()))
                .findFirst()
                .map(ProcessingLog::new);
    }

    /** Those of the keys that it lists as loaded. None, if the login may not read it. */
    public Set<String> succeeded(TargetConnection database, Collection<String> keys) throws SQLException {
        StoredColumn id = log.column(ID).orElseThrow();
        List<Row> ids = keys.stream()
                .map(key -> id.type() == null ? null : fit(key, id.type()))
                .filter(Objects::nonNull)
                .map(value -> new Row(new Object[] {value}))
                .toList();
        Set<String> found = new HashSet<>();
        if (log.privileges().contains("SELECT")) {
            // The log often has no index. As a list, the keys take one scan together.
            for (Iterator<Row> rest = ids.iterator(); rest.hasNext(); ) {
                String list = Batches.take(rest, KEYS_AT_ONCE, Long.MAX_VALUE, row -> 0).stream()
                        .map(row -> database.target().literal(Objects.requireNonNull(row.get(0)), id))
                        .collect(Collectors.joining(", "));
                database.query(
                        "SELECT " + database.name(id) + " FROM " + sql(database) + " WHERE "
                                + database.name(log.column("status").orElseThrow()) + " = '" + SUCCESS + "' AND "
                                + database.name(id) + " IN (" + list + ")",
                        0,
                        row -> found.add(row.getString(1)));
            }
        }
        return found;
    }

    private String sql(TargetConnection database) {
        return database.dialect().qualify(log.name().schema(), log.name().table());
    }

    public void write(TargetConnection database, Run run, List<Outcome> outcomes) throws SQLException {
        requireFillable();
        List<String> names =
                COLUMNS.stream().filter(name -> log.column(name).isPresent()).toList();
        List<StoredColumn> columns =
                names.stream().map(name -> log.column(name).orElseThrow()).toList();
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
        List<Row> rows = new ArrayList<>();
        for (Outcome outcome : outcomes) {
            boolean logged = outcome.result() == Outcome.Result.LOADED
                    || (outcome.result() == Outcome.Result.REJECTED && !outcome.isRerun());
            @Nullable Object[] values = new Object[names.size()];
            for (int i = 0; logged && i < values.length; i++) {
                values[i] = fit(
                        value(names.get(i), run, outcome, now), columns.get(i).knownType());
            }
            // A key that the id column cannot hold, such as the name of an unparsable file, is not logged.
            if (values[0] != null) {
                rows.add(new Row(values));
            }
        }
        database.copy(sql(database), columns, rows);
    }

    private void requireFillable() {
        for (StoredColumn column : log.columns()) {
            boolean filled = COLUMNS.contains(column.name().toLowerCase(Locale.ROOT));
            if (filled ? column.type() == null : !(column.nullable() || column.fillsItself())) {
                throw new SetupException("cannot fill the column " + column.name() + " of " + log.name()
                        + "; change it, or give --no-processing-log");
            }
        }
    }

    private static @Nullable Object value(String column, Run run, Outcome outcome, OffsetDateTime now) {
        boolean loaded = outcome.result() == Outcome.Result.LOADED;

        return switch (column) {
            case ID -> outcome.sourceKey();
            case "status" -> loaded ? SUCCESS : "failed";
            case "failure_reason" -> loaded ? null : reason(outcome.findings().get(0));
            case "processing_time" -> now;
            case "session_id" -> run.session();
            case "app_id_start" -> run.keyFrom();
            default -> run.keyTo();
        };
    }

    /** In ASCII, which every code page holds. The ledger has the exact words. */
    private static String reason(Finding finding) {
        String stage;
        if (finding.code().equals(FindingCode.MALFORMED)) {
            stage = "parsing";
        } else if (BEFORE_MAPPING.contains(finding.code())
                || (finding.code().equals(FindingCode.REQUIRED) && finding.table() == null)) {
            stage = "validation";
        } else {
            stage = BY_THE_DATABASE.contains(finding.code()) ? "constraint_violation" : "mapping";
        }
        return (stage + ": " + finding).replaceAll("[^ -~]", "?");
    }

    /** Null where the column cannot hold the value: the log must never be why a document is refused. */
    private static @Nullable Object fit(@Nullable Object value, ColumnType type) {
        if (value instanceof OffsetDateTime time) {
            return switch (type.kind()) {
                case TIMESTAMPTZ -> time;
                case TIMESTAMP -> time.toLocalDateTime();
                default -> null;
            };
        }
        if (!(value instanceof String text)) {
            return null;
        }
        try {
            return switch (type.kind()) {
                case TEXT ->
                    type.precision() > 0 && text.length() > type.precision()
                            ? text.substring(0, type.precision())
                            : text;
                case SMALLINT -> Short.valueOf(text);
                case INT -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case DECIMAL ->
                    type.precision() == 0
                            ? BigDecimal.valueOf(Long.parseLong(text))
                            : Fitting.number(BigDecimal.valueOf(Long.parseLong(text)), type, Fitting.Excess.REJECT);
                default -> null;
            };
        } catch (NumberFormatException | InvalidValue e) {
            return null;
        }
    }
}
