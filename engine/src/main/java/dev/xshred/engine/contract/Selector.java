package dev.xshred.engine.contract;

import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.path.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the nodes of a path.
 *
 * @param where drops the nodes for which it is not true
 * @param identity nodes with the same value here compete for one place; without it, all compete
 */
public record Selector(
        Path from,
        @Nullable Expression where,
        @Nullable Expression identity,
        @Nullable Priority priority,
        Pick pick) {

    public static Selector all(Path from) {
        return new Selector(from, null, null, null, Pick.ALL);
    }

    /** Those that are evaluated for each candidate. */
    public Stream<Expression> expressions() {
        return Stream.of(where, identity, priority == null ? null : priority.by())
                .filter(Objects::nonNull);
    }

    /** Which of the competing nodes of the best priority stay. */
    public enum Pick {
        ALL,
        FIRST,
        LAST
    }

    /** @param order best first, in any letter case. Other values come after these */
    public record Priority(Expression by, List<String> order) {}
}
