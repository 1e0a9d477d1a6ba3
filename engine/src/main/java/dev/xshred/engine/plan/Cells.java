package dev.xshred.engine.plan;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Node;
import org.jspecify.annotations.Nullable;

/** Fills one column of one template in each row. */
final class Cells {

    private final String table;
    private final ColumnMapping mapping;
    private final int index;
    private final boolean inKey;
    private final boolean isText;
    private final boolean countsAsData;
    private final Cleaning[] cleaning;
    private final String[] nullIf;

    Cells(String table, ColumnMapping mapping, int index, boolean inKey) {
        this.table = table;
        this.mapping = mapping;
        this.index = index;
        this.inKey = inKey;
        this.cleaning = mapping.cleaning().toArray(Cleaning[]::new);
        this.nullIf = mapping.nullIf().toArray(String[]::new);
        this.isText = mapping.column().type().kind() == Kind.TEXT;
        this.countsAsData = !inKey
                && !(mapping.source() instanceof ValueSource.FromPath from
                        && !from.path().selectsNodes());
    }

    void fill(Frame row) {
        if (mapping.source() instanceof ValueSource.Constant constant) {
            row.values[index] = constant.value() != null ? constant.value() : mapping.defaultValue();
            return;
        }
        Object read = null;
        try {
            read = read(row);
            row.values[index] = refine(read, row);
        } catch (InvalidValue fault) {
            row.hasData |= countsAsData;
            boolean forgiven = mapping.column().leniency().nullIfInvalid()
                    && !fault.code().equals(FindingCode.SEVERAL_VALUES)
                    && !fault.code().equals(FindingCode.TOO_LONG)
                    && !fault.code().equals(Frame.CONSEQUENCE);
            note(row, fault, read, forgiven ? "; stored as null" : "");
        }
    }

    /** Call only for a row that is kept. */
    @Nullable
    Finding missing(Frame row) {
        if (row.values[index] != null || !mapping.column().required() || row.hasFailed(index)) {
            return null;
        }
        return new Finding(
                FindingCode.REQUIRED,
                table,
                mapping.column().name(),
                location(row),
                inKey ? "a key column has no value" : "a required column has no value",
                null);
    }

    private @Nullable Object read(Frame row) {
        if (!(mapping.source() instanceof ValueSource.FromPath from)) {
            return ((ValueSource.Computed) mapping.source()).expression().evaluate(row.node, row);
        }
        if (mapping.column().type().kind() != Kind.XML) {
            return from.path().value(row.node, row);
        }
        Node element = from.path().single(row.node, row);
        if (element == null || element.isNil()) {
            return null;
        }
        if (element.kind() != Node.Kind.ELEMENT) {
            throw new InvalidValue(FindingCode.INVALID, "an xml column takes an element");
        }
        return element.xml();
    }

    private @Nullable Object refine(@Nullable Object read, Frame row) {
        if (!(read instanceof String written)) {
            return read == null ? blank(null) : typed(read, row);
        }
        // An expression's paths are trimmed already, so any space around its result was put there on purpose.
        boolean trim = !isText || (mapping.trim() && mapping.source() instanceof ValueSource.FromPath);
        String text = trim ? Texts.trim(written) : written;
        if (text.isEmpty()) {
            return blank(isText && !mapping.emptyIsNull() && mapping.lookup() == null ? "" : null);
        }
        if (standsForNull(text)) {
            return blank(null);
        }
        for (Cleaning step : cleaning) {
            text = step.apply(text);
        }
        if (text.isEmpty()) {
            note(row, new InvalidValue(FindingCode.NOTHING_LEFT, "cleaning left nothing"), written, "; stored as null");
            return null;
        }
        return typed(text, row);
    }

    private boolean standsForNull(String text) {
        for (String word : nullIf) {
            if (word.equalsIgnoreCase(text)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Object blank(@Nullable Object otherwise) {
        Object listed = mapping.lookup() == null ? null : mapping.lookup().get("");
        return listed != null ? listed : mapping.defaultValue() != null ? mapping.defaultValue() : otherwise;
    }

    private @Nullable Object typed(Object value, Frame row) {
        row.hasData |= countsAsData;
        Lookup lookup = mapping.lookup();
        if (lookup != null) {
            String code = Spelling.of(value);
            return mapping.fallback() == null || lookup.has(code)
                    ? lookup.get(code)
                    : mapping.fallback().value();
        }
        try {
            return mapping.conversion().apply(value);
        } catch (InvalidValue fault) {
            Leniency leniency = mapping.column().leniency();
            if (!fault.code().equals(FindingCode.TOO_LONG) || !leniency.truncate()) {
                throw fault;
            }
            note(row, fault, value, "; cut to fit");
            return Fitting.truncate(Spelling.of(value), mapping.column().type().precision());
        }
    }

    /** @param outcome what the contract's policy made of it; empty if the document is rejected */
    private void note(Frame row, InvalidValue fault, @Nullable Object read, String outcome) {
        Finding finding = new Finding(
                fault.code(),
                table,
                mapping.column().name(),
                fault.path() != null ? fault.path() : location(row),
                fault.reason() + outcome,
                read != null ? Spelling.of(read) : fault.value());
        row.note(new Frame.Note(index, finding, outcome.isEmpty()));
    }

    private String location(Frame row) {
        return mapping.source() instanceof ValueSource.FromPath from
                ? from.path().location(row.node, row)
                : row.node.location();
    }
}
