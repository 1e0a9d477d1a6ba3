package dev.xshred.transform;

import dev.xshred.engine.change.SourceVersion;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a record of named fields says about a source row: one of Debezium's envelopes, a row that Debezium's
 * ExtractNewRecordState unwrapped, or any other Struct or Map.
 *
 * @param row for a delete, the row as it was, of which only the key can be trusted
 */
record RowEvent(
        Kind kind,
        @Nullable Fields row,
        @Nullable SourceVersion version,
        @Nullable Instant readAt) {

    enum Kind {
        WRITTEN,
        DELETED,
        /** A truncate, or a message in the log. */
        OTHER
    }

    private static final String SNAPSHOT = "r";

    static RowEvent of(Fields value) {
        Fields source = Fields.of(value.get("source"));
        if (source != null && source.has("connector") && value.get("op") instanceof String op) {
            Kind kind = kindOf(op);
            Fields row = Fields.of(value.get(kind == Kind.DELETED ? "before" : "after"));
            SourceVersion version = version(op, source::get, source.get("ts_ms"));
            return new RowEvent(kind, row, version, instant(value.get("ts_ms")));
        }
        return unwrapped(value);
    }

    private static RowEvent unwrapped(Fields row) {
        Kind kind = Kind.WRITTEN;
        SourceVersion version = null;
        if (row.get("__op") instanceof String op) {
            kind = kindOf(op);
            version = version(
                    op,
                    name -> row.get(row.has("__" + name) ? "__" + name : "__source_" + name),
                    row.get("__source_ts_ms"));
        }
        if ("true".equals(String.valueOf(row.get("__deleted")))) {
            kind = Kind.DELETED;
        }
        return new RowEvent(kind, row, version, instant(row.get("__ts_ms")));
    }

    private static Kind kindOf(String op) {
        return switch (op) {
            case "c", "u", SNAPSHOT -> Kind.WRITTEN;
            case "d" -> Kind.DELETED;
            default -> Kind.OTHER;
        };
    }

    private static @Nullable SourceVersion version(
            String op, Function<String, @Nullable Object> source, @Nullable Object millis) {
        SourceVersion logged = logPosition(source);
        Instant time = instant(millis);
        if (logged != null && !op.equals(SNAPSHOT)) {
            return time == null ? logged : logged.at(time);
        }
        // A snapshot's log position is not the version of its rows. On PostgreSQL a transaction that was open during
        // the snapshot follows it with a lower position, and an incremental snapshot carries the position of some other
        // row.
        return time == null
                ? null
                : new SourceVersion(logged == null ? SourceVersion.UNCOUNTED : logged.scheme(), "").at(time);
    }

    private static @Nullable SourceVersion logPosition(Function<String, @Nullable Object> source) {
        if (source.apply("lsn") instanceof Number lsn) {
            return new SourceVersion(SourceVersion.POSTGRESQL_LOG, hex(lsn));
        }
        // SQL Server's change_lsn is not a reliable order, so within one commit the Kafka offset decides.
        if (source.apply("commit_lsn") instanceof String commit) {
            return new SourceVersion(SourceVersion.SQL_SERVER_LOG, commit.toLowerCase(Locale.ROOT));
        }
        return null;
    }

    private static String hex(Number number) {
        return HexFormat.of().toHexDigits(number.longValue());
    }

    private static @Nullable Instant instant(@Nullable Object millis) {
        return millis instanceof Number number ? Instant.ofEpochMilli(number.longValue()) : null;
    }

    /** Leaves out the row, which may be personal data. */
    @Override
    public String toString() {
        return kind.toString();
    }
}
