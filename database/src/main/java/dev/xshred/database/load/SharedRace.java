package dev.xshred.database.load;

import dev.xshred.engine.rows.Row;
import java.util.List;

/**
 * Tells a lost race for a shared row from a refusal. Writers insert the shared rows that they find missing, and the
 * unique index lets the first through. Whoever loses finds fewer missing the next time, since none is ever deleted.
 */
final class SharedRace {
    private List<List<Row>> inserting = List.of();
    private List<List<Row>> refusedBefore = List.of();

    /** @param keys by table; empty once they are in */
    void inserting(List<List<Row>> keys) {
        inserting = keys;
    }

    /** Call it after a refusal. */
    boolean isWorthAnotherTry() {
        boolean mayHaveLost = !inserting.isEmpty() && !inserting.equals(refusedBefore);
        refusedBefore = inserting;
        inserting = List.of();
        return mayHaveLost;
    }
}
