package dev.xshred.authoring.infer;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table before it has a name. */
final class Draft {
    final @Nullable Draft parent;

    /** The names of the elements from below the root down to its own. */
    final List<String> steps;

    /** Null for the root table, and for one that only takes over columns of its parent. */
    final @Nullable String rows;

    /** Whether a parent can have several of its rows, which are then keyed by position. */
    final boolean numbered;

    final List<Field> fields = new ArrayList<>();

    /** The paths from a row's element to the rows nested in it. */
    final List<String> loops = new ArrayList<>();

    /**
     * A column before it has a name.
     *
     * @param steps the names on the way from the row's element
     * @param distinction a word to add if another column has those steps
     */
    record Field(List<String> steps, String distinction, String from, Typing typing) {}

    Draft(@Nullable Draft parent, List<String> steps, @Nullable String rows, boolean numbered) {
        this.parent = parent;
        this.steps = steps;
        this.rows = rows;
        this.numbered = numbered;
    }

    int keyWidth() {
        return parent == null ? 1 : parent.keyWidth() + (numbered ? 1 : 0);
    }
}
