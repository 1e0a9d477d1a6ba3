package dev.xshred.database.load;

import dev.xshred.engine.rows.Row;
import java.util.List;

/**
 * Distinguishes a lost race to insert a shared row from a real refusal. Writers insert the shared rows that they find
 * missing, and the unique index lets only the first succeed. The loser finds fewer missing on its next try, since
 * shared rows are never deleted.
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
