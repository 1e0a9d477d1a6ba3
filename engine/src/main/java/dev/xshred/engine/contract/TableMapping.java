package dev.xshred.engine.contract;

import dev.xshred.engine.layout.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table is filled. A row holds the parent's key, then the templates' columns, then the recursion's link.
 *
 * @param choices made anew for each row, from its element
 * @param templates one, unless the contract lists several
 * @param skipEmpty whether a row is dropped when no column outside its key has read a value
 */
public record TableMapping(
        Table table,
        List<Choice> choices,
        List<RowTemplate> templates,
        @Nullable Recursion recursion,
        boolean skipEmpty,
        OnDuplicate onDuplicate,
        List<Check> checks) {

    /** What to do when two rows under one parent have the same key. */
    public enum OnDuplicate {
        REJECT,
        FIRST,
        LAST
    }

    /** How many of a row's first values are its parent's key. */
    public int inherited() {
        return table.parent() == null ? 0 : table.parent().columns().size();
    }
}
