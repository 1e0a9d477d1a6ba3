package dev.xshred.engine.contract;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Lookup;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one column gets its value: read, trimmed, cleaned, looked up or converted, or else defaulted.
 *
 * @param emptyIsNull whether an empty text gives null even in a text column
 * @param nullIf texts that stand for no value, in any letter case
 * @param lookup its values are already of the column's type, as the fallback and the default are
 * @param fallback for a code that the lookup lacks
 * @param defaultValue for an absent or empty value
 * @param secondReading the same mapping with all the column's locales, tried when the first locale fails. Null if there
 *     is only one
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
        Conversion conversion,
        @Nullable ColumnMapping secondReading) {
    /** The column's value when the document gives none: its constant, its lookup's entry for "", or its default. */
    public @Nullable Object unsaid() {
        Object listed = source instanceof ValueSource.Constant constant
                ? constant.value()
                : lookup == null ? null : lookup.get("");
        return listed != null ? listed : defaultValue;
    }

    /** The values that the contract itself gives it: a constant, a default, and those of its lookup. */
    public Stream<Object> listedValues() {
        Stream<Object> own = Stream.concat(
                Stream.ofNullable(unsaid()), Stream.ofNullable(fallback == null ? null : fallback.value()));
        return lookup == null
                ? own
                : Stream.concat(lookup.entries().values().stream().filter(Objects::nonNull), own);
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
