package dev.xshred.authoring.infer;

import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table before it has a name. */
final class Draft {
    final @Nullable Draft parent;

    /** The names of the elements from below the root down to its own. */
    final List<String> steps;

    /** The alternatives of its {@code rows}. None for the root table, and for one that only takes over columns of its parent. */
    final List<String> rows;

    /** Whether a parent can have several of its rows, which are then keyed by position. */
    final boolean numbered;

    final List<Field> fields = new ArrayList<>();

    /** The paths from a row's element to the rows nested in it. */
    final List<String> loops = new ArrayList<>();

    /** For a merged kind: the tables below its parent whose rows hold its elements, each after its own parent. */
    final List<Draft> holders = new ArrayList<>();

    /** The number of the first document that needed this table. */
    long since;

    /** The corresponding table of the contract that is being extended, or null for a new table. */
    @Nullable
    Table existing;

    /**
     * A column before it has a name.
     *
     * @param steps the names on the way from the row's element
     * @param distinction a suffix for its name, in case another column has the same steps
     * @param since the number of the first document that needed this column
     * @param whenBlank what a schema gives in place of an absent attribute or an empty element
     */
    record Field(
            List<String> steps,
            String distinction,
            String from,
            Typing typing,
            long since,
            @Nullable Default whenBlank) {
        Field(List<String> steps, String distinction, String from, Typing typing, long since) {
            this(steps, distinction, from, typing, since, null);
        }
    }

    /** @param owner the path of the attribute's element; null for an element's own text */
    record Default(String value, @Nullable String owner) {}

    Draft(@Nullable Draft parent, List<String> steps, List<String> rows, boolean numbered) {
        this.parent = parent;
        this.steps = steps;
        this.rows = rows;
        this.numbered = numbered;
    }

    int keyWidth() {
        return existing != null
                ? existing.identity().size()
                : parent == null ? 1 : parent.keyWidth() + (numbered ? 1 : 0);
    }
}
