package dev.xshred.database;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The pauses between the tries of one transaction or page that meets passing faults. */
public final class Backoff {
    /** Patience that never runs out. */
    public static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    private static final long FIRST_MILLIS = 50;
    private static final long LONGEST_MILLIS = 5_000;

    private final Duration patience;
    private @Nullable Instant firstFault;
    private long longest = FIRST_MILLIS;

    /** @param patience counts from the first fault */
    public Backoff(Duration patience) {
        this.patience = patience;
    }

    /** Empty if the fault will not pass, or patience has run out. */
    public Optional<Duration> after(Fault fault) {
        Instant now = Instant.now();
        firstFault = firstFault == null ? now : firstFault;
        if (fault != Fault.PASSING || Duration.between(firstFault, now).compareTo(patience) >= 0) {
            return Optional.empty();
        }
        // Writers that have deadlocked must not come back in step.
        long millis = ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
        longest = Math.min(2 * longest, LONGEST_MILLIS);
        return Optional.of(Duration.ofMillis(millis));
    }
}
