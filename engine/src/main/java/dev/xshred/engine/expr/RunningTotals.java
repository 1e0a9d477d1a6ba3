package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.path.Slice;
import dev.xshred.engine.value.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over every slice of one list, so that a running balance takes one pass.
 *
 * @param results by the slice's size, up to the first node whose value is invalid
 */
record RunningTotals(
        List<@Nullable Object> results, @Nullable InvalidValue fault) implements Memo.Sized {
    private static final int BYTES_PER_RESULT = 64;

    static RunningTotals of(Expr.OverPath aggregate, Slice slice, Expr.At at) {
        Aggregate.Total total = aggregate.aggregate().start(null, at);
        List<@Nullable Object> results = new ArrayList<>();
        results.add(total.result());
        try {
            for (int i = 0; i < slice.whole().size(); i++) {
                aggregate.add(slice.fromOuterEnd(i), total, at);
                results.add(total.result());
            }
            return new RunningTotals(results, null);
        } catch (InvalidValue fault) {
            return new RunningTotals(results, fault);
        }
    }

    @Nullable
    Object over(Slice slice) {
        if (fault != null && slice.size() >= results.size()) {
            throw fault;
        }
        return results.get(slice.size());
    }

    @Override
    public long bytes() {
        return (long) BYTES_PER_RESULT * results.size();
    }
}
