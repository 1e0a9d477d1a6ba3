package dev.xshred.database.fit;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts one table's rows to its real column types, by the contract's policies, so that no driver truncates or rounds
 * a value.
 */
final class RowFitter {
    /** Caps the findings, so that a document with an error in every row still has a readable ledger entry. */
    private static final int MOST_FAULTS = 20;

    private static final int MICROSECOND_DIGITS = 6;

    /** What one document's rows met: faults reject it, changes were allowed by the contract. */
    record Notes(List<Finding> faults, List<Finding> changes) {
        Notes() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    /** @param converts whether the real type differs from the contract's in a way that matters */
    private record Check(
            int index, Column column, StoredColumn real, boolean converts, boolean identifies, boolean needsValue) {}

    private final String table;
    private final List<Check> checks = new ArrayList<>();

    RowFitter(BoundTable bound) {
        Table layout = bound.table();
        this.table = layout.name();
        for (int i = 0; i < bound.columns().size(); i++) {
            Column column = layout.columns().get(i);
            StoredColumn real = bound.columns().get(i);
            // The key in place of an id is fitted in its own table.
            boolean converts = column.refers() == null
                    && (column.type().kind() != real.knownType().kind()
                            || !Coercion.alwaysFits(column.type(), real.knownType())
                            || real.narrowing() != StoredColumn.Narrowing.NONE);
            boolean identifies = layout.key().contains(column.name())
                    || Stream.of(layout.parent(), layout.enclosing())
                            .anyMatch(link -> link != null && link.columns().contains(column.name()));
            // A shared row may be there already, and then needs nothing but its key.
            boolean needsValue = !real.nullable() && real.fallback() == null && !layout.isShared();
            if (column.audit() == null
                    && (converts || needsValue || (column.type().kind() == Kind.TEXT && column.refers() == null))) {
                checks.add(new Check(i, column, real, converts, identifies, needsValue));
            }
        }
    }

    /** The same list, if no value has to change. */
    @SuppressWarnings("ReferenceEquality") // An unchanged value is the same object, which spares a comparison.
    List<Row> fit(List<Row> rows, Notes notes) {
        List<Row> fitted = rows;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            for (Check check : checks) {
                Object value = row.get(check.index());
                Object stored = fit(value, check, notes);
                row = stored == value ? row : row.with(check.index(), stored);
            }
            if (row != rows.get(i)) {
                fitted = fitted == rows ? new ArrayList<>(rows) : fitted;
                fitted.set(i, row);
            }
        }
        return fitted;
    }

    private @Nullable Object fit(@Nullable Object value, Check check, Notes notes) {
        if (value == null) {
            if (check.needsValue()) {
                fault(
                        notes,
                        finding(
                                "required",
                                check,
                                "no value, and the target's column is NOT NULL without a default",
                                null));
            }
            return null;
        }
        try {
            if (value instanceof String text && Texts.hasLoneSurrogate(text)) {
                throw new InvalidValue(FindingCode.INVALID_TEXT, "half a surrogate pair, which is no character");
            }
            return check.converts() ? convert(value, check) : value;
        } catch (InvalidValue misfit) {
            return forgive(value, misfit, check, notes);
        }
    }

    private static Object convert(Object value, Check check) {
        Leniency leniency = check.column().leniency();
        Object converted =
                Coercion.convert(value, check.real().knownType(), leniency.round() ? Excess.ROUND : Excess.REJECT);
        return check.real().narrowing().fit(converted, leniency);
    }

    private @Nullable Object forgive(Object value, InvalidValue misfit, Check check, Notes notes) {
        Leniency leniency = check.column().leniency();
        ColumnType allowed = check.column().type();
        String remedy = remedy(allowed, check.real().knownType());
        String reason =
                misfit.reason() + " (the target's column is " + check.real().sqlType() + remedy + ")";
        Finding finding = finding(misfit.code(), check, reason, Spelling.of(value));
        if (misfit.code().equals(FindingCode.TOO_LONG)
                && leniency.truncate()
                && value instanceof String text
                && !text.isEmpty()) {
            int characters = text.codePointCount(0, text.length());
            int length = check.real().knownType().precision();
            // A column that counts bytes may refuse a text that has few enough characters.
            for (int kept = length > 0 ? Math.min(length, characters - 1) : -1; kept >= 0; kept--) {
                try {
                    Object cut = convert(Fitting.truncate(text, kept), check);
                    notes.changes().add(finding);
                    return cut;
                } catch (InvalidValue still) {
                    if (!still.code().equals(FindingCode.TOO_LONG)) {
                        break;
                    }
                }
            }
        }
        Object substitute = substitute(check);
        if (leniency.replaceInvalid()
                && !check.identifies()
                && (substitute != null || !(check.needsValue() || check.column().required()))) {
            notes.changes().add(finding);
            return substitute;
        }
        fault(notes, finding);
        return null;
    }

    /** Null too if the column cannot hold it either. */
    private static @Nullable Object substitute(Check check) {
        Object substitute = check.column().leniency().substitute();
        try {
            return substitute == null ? null : convert(substitute, check);
        } catch (InvalidValue misfit) {
            return null;
        }
    }

    private static void fault(Notes notes, Finding finding) {
        if (notes.faults().size() < MOST_FAULTS) {
            notes.faults().add(finding);
        }
    }

    private Finding finding(String code, Check check, String message, @Nullable String value) {
        return new Finding(code, table, check.column().name(), null, message, value);
    }

    private static String remedy(ColumnType allowed, ColumnType stored) {
        if (Coercion.alwaysFits(allowed, stored)) {
            return "";
        }
        // Not every database has a time with more digits.
        return allowed.kind() == stored.kind() && stored.kind().hasTime() && stored.scale() >= MICROSECOND_DIGITS
                ? "; \"round\": true stores it without its last digit"
                : "; ALTER it to hold the contract's " + allowed;
    }
}
