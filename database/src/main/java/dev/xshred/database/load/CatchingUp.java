package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds the pending foreign keys (see {@link Settlement}) once a sink has caught up. Its tasks may be on several
 * machines, so each task that is behind increments a counter in the ledger. Any task that sees the counter stand still
 * for a while adds the keys.
 */
public final class CatchingUp implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(CatchingUp.class);
    private static final Duration GLANCE = Duration.ofMillis(200);
    private static final Duration AFTER_A_FAULT = Duration.ofMinutes(10);

    /** A source may take this long to send its first document. */
    private static final Duration LONGEST_LULL = Duration.ofMinutes(1);

    /** A source's first documents may come slowly. */
    private static final Duration FIRST_LULL = Duration.ofSeconds(5);

    private static final Duration SHORTEST_LULL = Duration.ofSeconds(1);
    private static final Duration LULL_PER_POSTPONEMENT = Duration.ofMillis(2);

    /** How a task has fared since it was last asked. */
    public enum Pace {
        /** It has never had a document. */
        UNUSED,
        KEEPING_UP,
        BEHIND
    }

    private final Settlement settlement;
    private final Supplier<Pace> pace;

    /** Starts watching, and closes the settlement when done. */
    public CatchingUp(Settlement settlement, Supplier<Pace> pace) {
        this.settlement = settlement;
        this.pace = pace;
        Aside.run("xshred-foreign-keys", this::run);
    }

    /** How long no task may have been behind. It grows with the fill, so that a short pause does not end a long one. */
    static Duration lull(long postponements, Pace own) {
        return postponements == 0
                ? own == Pace.UNUSED ? LONGEST_LULL : FIRST_LULL
                : Collections.min(
                        List.of(LONGEST_LULL, SHORTEST_LULL.plus(LULL_PER_POSTPONEMENT.multipliedBy(postponements))));
    }

    private void run() {
        try (settlement) {
            while (!settles()) {
                settlement.pause(AFTER_A_FAULT);
            }
        } catch (CancellationException stopped) {
            // The foreign keys stay pending in the ledger, where the next task finds them.
        }
    }

    private boolean settles() {
        try {
            if (awaitLull()) {
                settlement.pay();
            }
            return true;
        } catch (SetupException e) {
            LOG.warn("Trying again in {} minutes, since {}", AFTER_A_FAULT.toMinutes(), e.getMessage());
            return false;
        }
    }

    /** @return false if another task has added the foreign keys */
    private boolean awaitLull() {
        long heard = -1;
        long since = 0;
        boolean wasUnused = true;
        while (true) {
            Pace own = pace.get();
            OptionalLong said = settlement.postponements(own == Pace.BEHIND);
            if (said.isEmpty()) {
                return false;
            }
            if (said.getAsLong() != heard || own == Pace.BEHIND || wasUnused != (own == Pace.UNUSED)) {
                heard = said.getAsLong();
                wasUnused = own == Pace.UNUSED;
                since = System.nanoTime();
            } else if (System.nanoTime() - since >= lull(heard, own).toNanos()) {
                return true;
            }
            settlement.pause(GLANCE);
        }
    }

    @Override
    public void close() {
        settlement.close();
    }
}
