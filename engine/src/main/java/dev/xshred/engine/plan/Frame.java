package dev.xshred.engine.plan;

import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.expr.RowScope;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.rows.RowFootprint;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row being built: its element, its values so far, and what went wrong with them. */
final class Frame implements RowScope {
    /** The code of an error caused by one that is already recorded. It is never reported. */
    static final String CONSEQUENCE = "consequence";

    private static final int BYTES = 96;
    private static final int BYTES_PER_CHOICE = 96;
    private static final int BYTES_PER_NOTE = 192;

    /**
     * What went wrong with a column. Its location is computed only if it is reported.
     *
     * @param outcome a message suffix that says how the column's policy handled it; empty if it rejects the document
     */
    record Note(int column, InvalidValue fault, @Nullable String value, String outcome) {
        boolean rejects() {
            return outcome.isEmpty();
        }
    }

    /** @param sole null unless there is exactly one */
    private record Chosen(List<Node> nodes, @Nullable Node sole) {}

    final Node node;
    final @Nullable Object[] values;

    /** Whether a column outside the key has read a value from the document. */
    boolean hasData;

    /** As {@link #hasData}, from anywhere but the contract's own constants and defaults. */
    boolean saysMoreThanKey;

    /** What its values count towards the limit on values. */
    long characters;

    private final Run run;
    private final @Nullable Frame parent;
    private final TablePlan table;
    private final int position;
    private List<Note> notes = List.of();
    private List<Frame> referred = List.of();
    private @Nullable String spelledKey;
    private @Nullable Chosen @Nullable [] choices;

    Frame(Run run, @Nullable Frame parent, TablePlan table, Node node, int position) {
        this.run = run;
        this.parent = parent;
        this.table = table;
        this.node = node;
        this.position = position;
        this.values = new Object[table.width()];
    }

    void set(int column, @Nullable Object value) {
        if (value != null) {
            values[column] = value;
            characters += Run.length(value);
        }
    }

    void note(Note note) {
        if (notes.isEmpty()) {
            notes = new ArrayList<>(2);
        }
        notes.add(note);
    }

    List<Note> notes() {
        return notes;
    }

    /** Its key as text, which other rows hold in place of its id. Null if part of the key is missing. */
    @Nullable
    String spelledKey() {
        RowKey key = spelledKey == null ? table.keyOf(this) : null;
        if (key != null) {
            spelledKey = key.spelling();
            node.allowance().spendOn(spelledKey);
            node.allowance().keep(Footprint.of(spelledKey));
        }
        return spelledKey;
    }

    /**
     * Builds a shared table's row. Many nodes may give the same one, so it counts towards memory and work but not the
     * row limit.
     */
    Frame sharedRow(TablePlan shared, Node from) {
        run.uncount(1);
        return shared.soleRow(from, run);
    }

    void refer(Frame shared) {
        referred = referred.isEmpty() ? new ArrayList<>(2) : referred;
        referred.add(shared);
    }

    /** The rows of shared tables that its columns refer to. */
    List<Frame> referred() {
        return referred;
    }

    void finishShared() {
        table.finishSole(this, run);
    }

    /** Null is SQL's unknown. Throws {@link InvalidValue}. */
    @Nullable
    Boolean test(Expression condition) {
        long before = node.allowance().steps();
        Boolean result = condition.test(node, this);
        node.allowance().refund(condition, before);
        return result;
    }

    boolean hasFailed(int column) {
        for (int i = 0; i < notes.size(); i++) {
            if (notes.get(i).column() == column && notes.get(i).rejects()) {
                return true;
            }
        }
        return false;
    }

    /** The heap that it holds besides its values and long lists of nodes, which are counted as they come. */
    long bytes(RowFootprint footprint) {
        long bytes = BYTES + (choices == null ? 0 : (long) BYTES_PER_CHOICE * choices.length);
        for (int i = 0; i < notes.size(); i++) {
            Note note = notes.get(i);
            bytes += BYTES_PER_NOTE
                    + footprint.addValue(note.value())
                    + footprint.addValue(note.fault().path())
                    + footprint.addValue(note.fault().value());
        }
        return bytes;
    }

    @Override
    public @Nullable Object column(int index) {
        if (values[index] == null && hasFailed(index)) {
            throw new InvalidValue(CONSEQUENCE, "reads a column that has a fault");
        }
        return values[index];
    }

    @Override
    public List<Node> chosen(ChoiceName name) {
        return owner(name).own(name).nodes();
    }

    @Override
    public @Nullable Node sole(ChoiceName name) {
        return owner(name).own(name).sole();
    }

    /**
     * Evaluating a choice that drops nodes changes the "skipped" counts, so it is never evaluated just to build a cache
     * key.
     */
    @Override
    public Object identity(ChoiceName name) {
        Frame owner = owner(name);
        return owner.isMade(name) || owner.takesAll(name)
                ? SharedNodes.key(owner.own(name).nodes())
                : owner;
    }

    /**
     * Whether one of the choices is unique to this row, in which case caching results that depend on it is pointless.
     */
    boolean isAloneIn(List<ChoiceName> names) {
        for (int i = 0; i < names.size(); i++) {
            ChoiceName name = names.get(i);
            if (name.table().equals(table.name())
                    && (!(isMade(name) || takesAll(name))
                            || node.equals(own(name).sole()))) {
                return true;
            }
        }
        return false;
    }

    private boolean takesAll(ChoiceName name) {
        Choosing choice = table.choice(name.slot());
        if (!choice.takesAll()) {
            return false;
        }
        for (ChoiceName earlier : choice.reads()) {
            Frame owner = owner(earlier);
            if (!owner.isMade(earlier) && !owner.takesAll(earlier)) {
                return false;
            }
        }
        return true;
    }

    private boolean isMade(ChoiceName name) {
        return choices != null && choices[name.slot()] != null;
    }

    private Frame owner(ChoiceName name) {
        return name.table().equals(table.name())
                ? this
                : Objects.requireNonNull(parent).owner(name);
    }

    private Chosen own(ChoiceName name) {
        if (choices == null) {
            choices = new Chosen[table.choiceCount()];
        }
        Chosen chosen = choices[name.slot()];
        if (chosen == null) {
            List<Node> nodes = table.choice(name.slot()).select(node, this, run);
            chosen = new Chosen(
                    nodes.size() > SharedNodes.FEW ? SharedNodes.of(nodes) : List.copyOf(nodes),
                    nodes.size() == 1 ? nodes.get(0) : null);
            run.hold(chosen.nodes());
            choices[name.slot()] = chosen;
        }
        return chosen;
    }

    @Override
    public @Nullable String key() {
        return run.document.key();
    }

    @Override
    public @Nullable String source(String column) {
        return run.source(column);
    }

    @Override
    public int position() {
        return position;
    }
}
