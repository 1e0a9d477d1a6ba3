package dev.xshred.engine.plan;

import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.expr.RowScope;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row in the making: its element, its values so far, and what went wrong with them. */
final class Frame implements RowScope {
    /** The code of a fault that only follows from one already noted. */
    static final String CONSEQUENCE = "consequence";

    /** @param rejects false for a value that a lenient column changed */
    record Note(int column, Finding finding, boolean rejects) {}

    private record Chosen(List<Node> nodes) {}

    final Node node;
    final @Nullable Object[] values;

    /** Whether a column outside the key has read a value from the document. */
    boolean hasData;

    private final Run run;
    private final @Nullable Frame parent;
    private final TablePlan table;
    private final int position;
    private final List<Note> notes = new ArrayList<>();
    private @Nullable Chosen @Nullable [] choices;

    Frame(Run run, @Nullable Frame parent, TablePlan table, Node node, int position) {
        this.run = run;
        this.parent = parent;
        this.table = table;
        this.node = node;
        this.position = position;
        this.values = new Object[table.width()];
    }

    void note(Note note) {

        notes.add(note);
    }

    List<Note> notes() {
        return notes;
    }

    boolean hasFailed(int column) {
        for (Note note : notes) {
            if (note.column() == column && note.rejects()) {
                return true;
            }
        }
        return false;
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
        if (!name.table().equals(table.name())) {
            return Objects.requireNonNull(parent).chosen(name);
        }
        if (choices == null) {
            choices = new Chosen[table.choices().size()];
        }
        Chosen chosen = choices[name.slot()];
        if (chosen == null) {
            Selector selector = table.choices().get(name.slot()).selector();
            chosen = new Chosen(List.copyOf(Choosing.select(selector, node, this, run, name.name())));
            choices[name.slot()] = chosen;
        }
        return chosen.nodes();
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
