package dev.xshred.sink;

import dev.xshred.database.load.CatchingUp.Pace;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Tells whether a task is behind, from the share of its time that it spends on records. Thread-safe. */
final class Workload implements Supplier<Pace> {

    private final BooleanSupplier batchWaits;
    private boolean used;
    private boolean taking;
    private long takingNanos;
    private long askedAt = System.nanoTime();
    private long changedAt = askedAt;

    /** @param batchWaits whether a whole batch waits for the writer */
    Workload(BooleanSupplier batchWaits) {
        this.batchWaits = batchWaits;
    }

    synchronized void taking(boolean fromNowOn) {
        long now = System.nanoTime();
        takingNanos += taking ? now - changedAt : 0;
        changedAt = now;
        taking = fromNowOn;
        used |= fromNowOn;
    }

    @Override
    public synchronized Pace get() {
        taking(taking);
        boolean busy = 2 * takingNanos > changedAt - askedAt;
        takingNanos = 0;
        askedAt = changedAt;
        return !used ? Pace.UNUSED : busy || batchWaits.getAsBoolean() ? Pace.BEHIND : Pace.KEEPING_UP;
    }
}
