package dev.xshred.pipeline.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps the Python extractor's {@code processing_log} filled, where the target's schema has one: a row for each
 * document that is loaded or rejected. It is only written, since the ledger decides what is skipped.
 */
final class ProcessingLog {
    private static final String TABLE = "processing_log";
    private static final String ID = "app_id";
    private static final List<String> COLUMNS =
            List.of(ID, "status", "failure_reason", "processing_time", "session_id", "app_id_start", "app_id_end");
    private static final Set<String> BEFORE_MAPPING =
            Set.of(FindingCode.NO_DOCUMENT, FindingCode.WRONG_ROOT, FindingCode.SCHEMA, FindingCode.LIMIT);
    private static final Set<String> BY_THE_DATABASE =
            Set.of(FindingCode.REFUSED, FindingCode.KEY_TAKEN, FindingCode.EXISTING_ROWS);

    private final LoadPlan plan;
    private final String session;
    private boolean sought;
    private @Nullable StoredTable table;

    ProcessingLog(LoadPlan plan, String session) {
        this.plan = plan;
        this.session = session;
    }

    static String newSession() {
        return DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
    }

    void write(TargetConnection database, List<Outcome> outcomes) throws SQLException {
        if (!sought) {
            table = find(database);
            sought = true;
        }
        StoredTable log = table;
        if (log == null) {
            return;
        }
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
                values[i] =
                        fit(value(names.get(i), outcome, now), columns.get(i).knownType());
            }
            // A key that is no id, as that of a file which could not be parsed, has no place in the log.
            if (values[0] != null) {
                rows.add(new Row(values));
            }
        }
        database.copy(database.dialect().qualify(log.name().schema(), log.name().table()), columns, rows);
    }

    /** A table of this name is someone else's if the contract fills it or it lacks the extractor's columns. */
    private @Nullable StoredTable find(TargetConnection database) throws SQLException {
        if (plan.contract().layout().tables().stream().map(Table::name).anyMatch(TABLE::equalsIgnoreCase)) {
            return null;
        }
        String named = plan.target().settings().schema();
        String schema = named == null ? database.target().defaultSchema(database.jdbc()) : named;
        Optional<StoredTable> found = database.target().tables(database.jdbc(), schema, List.of(TABLE)).stream()
                .filter(log -> !log.traits().isView()
                        && COLUMNS.subList(0, 3).stream()
                                .allMatch(name -> log.column(name).isPresent()))
                .findFirst();
        found.ifPresent(ProcessingLog::check);
        return found.orElse(null);
    }

    private static void check(StoredTable log) {
        for (StoredColumn column : log.columns()) {
            boolean filled = COLUMNS.contains(column.name().toLowerCase(Locale.ROOT));
            if (filled ? column.type() == null : !(column.nullable() || column.fillsItself())) {
                throw new SetupException("cannot fill the column " + column.name() + " of " + log.name()
                        + "; change it, or give --no-processing-log");
            }
        }
        LoggerFactory.getLogger(ProcessingLog.class).info("Filling {}", log.name());
    }

    private @Nullable Object value(String column, Outcome outcome, OffsetDateTime now) {
        boolean loaded = outcome.result() == Outcome.Result.LOADED;
        LoadPlan.FromTable source = plan.from() instanceof LoadPlan.FromTable from ? from : null;
        return switch (column) {
            case ID -> outcome.sourceKey();
            case "status" -> loaded ? "success" : "failed";
            case "failure_reason" -> loaded ? null : reason(outcome.findings().get(0));
            case "processing_time" -> now;
            case "session_id" -> session;
            case "app_id_start" ->
                source == null ? null : source.spec().selection().keyFrom();
            default -> source == null ? null : source.spec().selection().keyTo();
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
                case DECIMAL -> BigDecimal.valueOf(Long.parseLong(text));
                default -> null;
            };
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
