package dev.xshred.database.fit;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.source.Versions;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.TypeNames;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Fills a table's audit columns. */
public final class AuditColumns {

    private final BoundTable table;
    private final Map<Integer, Audit> byPlace = new TreeMap<>();

    public AuditColumns(BoundTable table) {
        this.table = table;
        List<Column> columns = table.table().columns();
        for (int place = 0; place < columns.size(); place++) {
            Audit audit = columns.get(place).audit();
            if (audit != null) {
                byPlace.put(place, audit);
            }
        }
    }

    /** Those that say where the document came from. A value that its column cannot hold is a fault of the document. */
    List<Row> withOrigin(List<Row> rows, Incoming incoming, RowFitter.Notes notes) {
        if (byPlace.isEmpty() || rows.isEmpty()) {
            return rows;
        }
        Map<Integer, Object> values = new HashMap<>();
        byPlace.forEach((place, audit) -> {
            StoredColumn column = table.columns().get(place);
            String text = origin(audit, incoming, column);
            try {
                if (text != null) {
                    ColumnType type = column.knownType();
                    // A decimal without limits is no type of a contract.
                    ColumnType read = type.kind() == Kind.DECIMAL && type.precision() == 0
                            ? ColumnType.decimal(TypeNames.MOST_DECIMAL_DIGITS, 0)
                            : type;
                    values.put(
                            place,
                            column.narrowing()
                                    .fit(
                                            new Conversion(
                                                            read,
                                                            Notation.STANDARD_IN_UTC,
                                                            Excess.REJECT,
                                                            BinaryEncoding.HEX)
                                                    .apply(text),
                                            Leniency.STRICT));
                } else if (!audit.isClock() && !column.nullable() && column.fallback() == null) {
                    throw new InvalidValue(
                            FindingCode.REQUIRED,
                            "the document has none, and the column is NOT NULL without a default");
                }
            } catch (InvalidValue misfit) {
                String message =
                        "the " + audit + " does not fit the target's " + column.sqlType() + ": " + misfit.reason();
                notes.faults()
                        .add(new Finding(misfit.code(), table.table().name(), column.name(), null, message, text));
            }
        });
        return filled(rows, values);
    }

    private static @Nullable String origin(Audit audit, Incoming incoming, StoredColumn column) {
        LedgerPosition position = incoming.position();
        LedgerPosition.Place place = position.isFromTopic() ? position.place() : null;
        SourceVersion version = incoming.change().version();
        return switch (audit) {
            case INSERTED_AT, UPDATED_AT -> null;
            case SOURCE_KEY -> incoming.ledgerKey();
            case SOURCE_VERSION ->
                version == null
                        ? null
                        : Versions.plain(version, column.knownType().kind());
            case TOPIC -> place == null ? null : place.topic();
            case PARTITION -> place == null ? null : Integer.toString(place.partition());
            case OFFSET -> place == null ? null : Long.toString(place.offset());
        };
    }

    /** Those that hold the time of writing. A column without a zone gets UTC. */
    public List<Row> withClock(List<Row> rows, OffsetDateTime now) {
        Map<Integer, Object> values = new HashMap<>();
        byPlace.forEach((place, audit) -> {
            if (audit.isClock()) {
                values.put(place, clock(table.columns().get(place), now));
            }
        });
        return filled(rows, values);
    }

    /** The time as a column of a date or a time holds it. */
    public static Object clock(StoredColumn column, OffsetDateTime now) {
        Object time = column.knownType().kind() == Kind.DATE
                ? now.toLocalDate()
                : Coercion.convert(now, column.knownType(), Excess.ROUND);
        return column.narrowing().fit(time, Leniency.ROUNDING);
    }

    private static List<Row> filled(List<Row> rows, Map<Integer, Object> values) {
        if (values.isEmpty()) {
            return rows;
        }
        List<Row> filled = new ArrayList<>(rows.size());
        for (Row row : rows) {
            @Nullable Object[] cells = new Object[row.size()];
            Arrays.setAll(cells, row::get);
            values.forEach((place, value) -> cells[place] = value);
            filled.add(new Row(cells));
        }
        return filled;
    }
}
