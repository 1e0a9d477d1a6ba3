package dev.xshred.engine.contract;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Lookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column gets its value: read, trimmed, cleaned, looked up or converted, or else defaulted.
 *
 * @param emptyIsNull whether an empty text gives null even in a text column
 * @param nullIf texts that stand for no value, in any letter case
 * @param lookup its values are already of the column's type, as the fallback and the default are
 * @param fallback for a code that the lookup lacks
 * @param defaultValue for an absent or empty value, never for a bad one
 */
public record ColumnMapping(
        Column column,
        ValueSource source,
        boolean trim,
        boolean emptyIsNull,
        List<String> nullIf,
        List<Cleaning> cleaning,
        @Nullable Lookup lookup,
        ValueSource.@Nullable Constant fallback,
        @Nullable Object defaultValue,
        Conversion conversion) {
    /** What the column gets from a node that says nothing. */
    public @Nullable Object unsaid() {
        Object listed = source instanceof ValueSource.Constant constant
                ? constant.value()
                : lookup == null ? null : lookup.get("");
        return listed != null ? listed : defaultValue;
    }

    /** Whether it is {@code position()} as a whole number, with nothing done to it. */
    public boolean isRowNumber() {
        return source instanceof ValueSource.FromPath from
                && from.path().term() instanceof Term.Call call
                && call.function() == PathFunction.POSITION
                && column.type().kind().isInteger()
                && nullIf.isEmpty()
                && cleaning.isEmpty()
                && lookup == null;
    }
}
