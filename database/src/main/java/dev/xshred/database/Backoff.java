package dev.xshred.database;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Exponential backoff with jitter, for retrying one transaction or page after transient errors. */
public final class Backoff {
    /** A timeout that never expires. */
    public static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    private static final long FIRST_MILLIS = 50;
    private static final long LONGEST_MILLIS = 5_000;

    private final Duration patience;
    private @Nullable Instant firstFault;
    private long longest = FIRST_MILLIS;

    /** @param patience how long to keep retrying, counted from the first error */
    public Backoff(Duration patience) {
        this.patience = patience;
    }

    /** The pause before the next try. Empty if the error is not transient, or the timeout has expired. */
    public Optional<Duration> after(Fault fault) {
        Instant now = Instant.now();
        firstFault = firstFault == null ? now : firstFault;
        if (fault != Fault.PASSING || Duration.between(firstFault, now).compareTo(patience) >= 0) {
            return Optional.empty();
        }
        // The jitter keeps writers that have deadlocked from retrying at the same moment.
        long millis = ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
        longest = Math.min(2 * longest, LONGEST_MILLIS);
        return Optional.of(Duration.ofMillis(millis));
    }
}
