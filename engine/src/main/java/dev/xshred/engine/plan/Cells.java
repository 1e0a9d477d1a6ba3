package dev.xshred.engine.plan;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.xml.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills one column of one template in each row. */
final class Cells {
    /** From this row number on, even a cheap value is cached, so that the rows share one object and save memory. */
    private static final int MANY_ROWS = 16;

    private static final int STEPS_PER_FAULT = 16;

    private final String table;
    private final ColumnMapping mapping;
    private final int index;
    private final boolean inKey;
    private final @Nullable TablePlan shared;
    private final Kind kind;
    private final boolean isText;
    private final boolean countsAsData;
    private final Cleaning[] cleaning;
    private final String[] nullIf;
    private final Anchor anchor;
    private final boolean isConstant;
    private final boolean isRowNumber;
    private final @Nullable Cells secondReading;
    private final Cell absent;
    private final Cell empty;

    /**
     * @param hasData whether the document had a value for it, good or bad
     * @param notes one at most
     */
    private record Cell(@Nullable Object value, boolean hasData, List<Frame.Note> notes) implements Memo.Sized {
        @Override
        public long bytes() {
            return Footprint.of(value)
                    + (notes.isEmpty() ? 0 : Footprint.of(notes.get(0).value()));
        }
    }

    /** @param shared the table that the column refers to, if it does */
    Cells(String table, ColumnMapping mapping, int index, boolean inKey, @Nullable TablePlan shared) {
        this.shared = shared;
        this.table = table;
        this.mapping = mapping;
        this.index = index;
        this.inKey = inKey;
        this.cleaning = mapping.cleaning().toArray(Cleaning[]::new);
        this.nullIf = mapping.nullIf().toArray(String[]::new);
        this.kind = mapping.column().type().kind();
        this.isText = kind == Kind.TEXT;
        this.countsAsData = !inKey
                && !(mapping.source() instanceof ValueSource.FromPath from
                        && !from.path().selectsNodes());
        this.isConstant = mapping.source() instanceof ValueSource.Constant;
        this.isRowNumber = mapping.isRowNumber();
        this.secondReading = mapping.secondReading() == null
                ? null
                : new Cells(table, mapping.secondReading(), index, inKey, shared);
        this.absent = blank(mapping, null);
        this.empty = blank(mapping, isText && !mapping.emptyIsNull() && mapping.lookup() == null ? "" : null);
        this.anchor = mapping.source() instanceof ValueSource.FromPath from
                ? from.path().anchor()
                : mapping.source() instanceof ValueSource.Computed computed
                        ? computed.expression().anchor()
                        : Anchor.NONE;
    }

    void fill(Frame row) {
        // Fast path. A row number that may overflow a smallint takes the normal path, which reports that.
        if (isConstant || (isRowNumber && row.position() <= Short.MAX_VALUE)) {
            row.set(index, isConstant ? absent.value : Fitting.whole(row.position(), kind));
            return;
        }
        Allowance allowance = row.node.allowance();
        long before = allowance.steps();
        long mark = allowance.mark();
        long characters = row.characters;
        try {
            Cell cell = shared != null
                    ? refer(row, shared)
                    : anchor.repeatsAt(row.node) && !row.isAloneIn(anchor.choices()) ? recall(row) : compute(row);
            allowance.release(mark);
            row.set(index, cell.value);
            row.hasData |= cell.hasData && countsAsData;
            row.saysMoreThanKey |= cell.hasData && !inKey;
            if (row.characters - characters >= Footprint.LONG_TEXT) {
                allowance.borrow(2 * (row.characters - characters));
            }
            if (!cell.notes.isEmpty()) {
                row.note(cell.notes.get(0));
                allowance.borrow(2L * Run.length(cell.notes.get(0).value()));
            }
        } catch (PastLimit past) {
            throw past.at("the column " + table + "." + mapping.column().name());
        }
        allowance.refund(this, before);
    }

    /** A node that gives nothing, such as an empty attribute, refers to no row. */
    private Cell refer(Frame row, TablePlan target) {
        Node node;
        try {
            node = ((ValueSource.FromPath) mapping.source()).path().single(row.node, row);
        } catch (InvalidValue fault) {
            return new Cell(null, true, note(fault, null, ""));
        }
        Frame referred = node == null || node.isNil() ? null : row.sharedRow(target, node);
        RowKey key = referred == null ? null : target.keyOf(referred);
        if (referred == null || (!referred.hasData && referred.notes().isEmpty() && !target.hasKeyPart(referred))) {
            return absent;
        }
        row.refer(referred);
        if (key == null) {
            return new Cell(
                    null, true, note(new InvalidValue(Frame.CONSEQUENCE, "the shared row has no key"), null, ""));
        }
        return key.isBlank()
                ? new Cell(
                        null,
                        true,
                        note(
                                new InvalidValue(
                                        FindingCode.REQUIRED, "the key of the row of " + target.name() + " is empty"),
                                null,
                                ""))
                : new Cell(key.spelling(), true, List.of());
    }

    private Cell recall(Frame row) {
        int worth = row.position() >= MANY_ROWS && anchor.choices().isEmpty() ? 0 : Memo.COSTLY;
        return anchor.recall(this, row.node, row, worth, () -> compute(row));
    }

    private Cell compute(Frame row) {
        Allowance allowance = row.node.allowance();
        Object read = null;
        try {
            read = read(row);
            allowance.spendOn(read);
            return refine(read, allowance);
        } catch (InvalidValue fault) {
            allowance.spend(STEPS_PER_FAULT);
            Cell second = secondReading != null && fault.code().equals(FindingCode.INVALID)
                    ? secondReading.compute(row)
                    : null;
            if (second != null && second.notes.isEmpty()) {
                return new Cell(second.value, true, note(fault, read, "; parsed with a later locale in the list"));
            }
            Leniency leniency = mapping.column().leniency();
            boolean forgiven = leniency.replaceInvalid()
                    && !fault.code().equals(FindingCode.SEVERAL_VALUES)
                    && !fault.code().equals(FindingCode.TOO_LONG)
                    && !fault.code().equals(Frame.CONSEQUENCE);
            return forgiven
                    ? new Cell(leniency.substitute(), true, note(fault, read, leniency.replacement()))
                    : new Cell(null, true, note(fault, read, ""));
        }
    }

    /** Call only for a required column, in a row that is kept. */
    @Nullable
    Finding missing(Frame row) {
        if (row.values[index] != null || row.hasFailed(index)) {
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
        if (kind != Kind.XML) {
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

    private Cell refine(@Nullable Object read, Allowance allowance) {
        if (!(read instanceof String written)) {
            return read == null ? absent : typed(read, allowance);
        }
        // An expression's paths are trimmed already, so any space around its result was put there on purpose.
        boolean trim = !isText || (mapping.trim() && mapping.source() instanceof ValueSource.FromPath);
        String text = trim ? allowance.trimmed(written) : written;
        if (text.isEmpty()) {
            return empty;
        }
        if (standsForNull(text)) {
            return absent;
        }
        for (Cleaning step : cleaning) {
            allowance.expectCharacters(2L * text.length());
            text = allowance.made(step.apply(text));
        }
        if (text.isEmpty()) {
            InvalidValue fault = new InvalidValue(FindingCode.NOTHING_LEFT, "cleaning left nothing");
            Leniency leniency = mapping.column().leniency();
            return new Cell(leniency.substitute(), false, note(fault, written, leniency.replacement()));
        }
        return typed(text, allowance);
    }

    private boolean standsForNull(String text) {
        for (String word : nullIf) {
            if (word.equalsIgnoreCase(text)) {
                return true;
            }
        }
        return false;
    }

    private static Cell blank(ColumnMapping mapping, @Nullable Object otherwise) {
        Object unsaid = mapping.unsaid();
        return new Cell(unsaid != null ? unsaid : otherwise, false, List.of());
    }

    private Cell typed(Object value, Allowance allowance) {
        Lookup lookup = mapping.lookup();
        if (value instanceof String text && (lookup != null || kind == Kind.BINARY)) {
            // A lookup and a binary decode both copy the text.
            allowance.expectCharacters(2L * text.length());
        }
        if (lookup != null) {
            String code = Spelling.of(value);
            return new Cell(
                    mapping.fallback() == null || lookup.has(code)
                            ? lookup.get(code)
                            : mapping.fallback().value(),
                    true,
                    List.of());
        }
        try {
            return new Cell(mapping.conversion().apply(value), true, List.of());
        } catch (InvalidValue fault) {
            Leniency leniency = mapping.column().leniency();
            if (!fault.code().equals(FindingCode.TOO_LONG) || !leniency.truncate()) {
                throw fault;
            }
            String cut =
                    Fitting.truncate(Spelling.of(value), mapping.column().type().precision());
            return new Cell(cut, true, note(fault, value, "; cut to fit"));
        }
    }

    private List<Frame.Note> note(InvalidValue fault, @Nullable Object read, String outcome) {
        return List.of(new Frame.Note(index, fault, read != null ? Spelling.of(read) : fault.value(), outcome));
    }

    Finding finding(Frame.Note note, Frame row) {
        InvalidValue fault = note.fault();
        return new Finding(
                fault.code(),
                table,
                mapping.column().name(),
                fault.path() != null ? fault.path() : location(row),
                fault.reason() + note.outcome(),
                note.value());
    }

    private String location(Frame row) {
        return mapping.source() instanceof ValueSource.FromPath from
                ? from.path().location(row.node, row)
                : row.node.location();
    }
}
