package dev.xshred.engine.xslt;

import java.time.Duration;

/**
 * The work that a stylesheet may do on one document. Steps are counted so that the verdict is the same on every
 * machine; the time limit is a last resort for stylesheets whose single steps are slow.
 */
final class Budget implements AutoCloseable {
    private static final long BASE_STEPS = 1_000_000;
    private static final long STEPS_PER_BYTE = 100;
    private static final Duration LONGEST = Duration.ofSeconds(60);
    private static final int STEPS_PER_LOOK_AT_THE_CLOCK = 64;
    private static final ThreadLocal<Budget> CURRENT = new ThreadLocal<>();

    private final long allowed;
    private final long started = System.nanoTime();
    private long steps;

    private Budget(int documentLength) {
        this.allowed = BASE_STEPS + STEPS_PER_BYTE * documentLength;
    }

    /** In force on this thread until it is closed. */
    static Budget open(int documentLength) {
        Budget budget = new Budget(documentLength);
        CURRENT.set(budget);
        return budget;
    }

    /** Charges one step. Does nothing during compilation, when no budget is open. */
    static void charge() {
        Budget budget = CURRENT.get();
        if (budget != null) {
            budget.step();
        }
    }

    @Override
    public void close() {
        CURRENT.remove();
    }

    private void step() {
        if (++steps > allowed) {
            throw Transformation.pastLimit("takes more than " + allowed + " steps, perhaps without end");
        }
        if (steps % STEPS_PER_LOOK_AT_THE_CLOCK == 0 && System.nanoTime() - started > LONGEST.toNanos()) {
            throw Transformation.pastLimit("takes more than " + LONGEST.toSeconds() + " seconds");
        }
    }
}
