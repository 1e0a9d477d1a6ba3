package dev.xshred.pipeline;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Polls until another process reaches some state. */
public final class Await {
    private static final long PAUSE_MILLIS = 100;

    private Await() {}

    /** Returns whether the condition came true within the limit. */
    public static boolean until(Duration limit, BooleanSupplier condition) {
        return askUntil(limit, condition::getAsBoolean, Boolean::booleanValue);
    }

    /** Returns the first answer that is accepted, or the last one given within the limit. */
    public static <T> T askUntil(Duration limit, Supplier<T> question, Predicate<T> accepted) {
        long start = System.nanoTime();
        while (true) {
            T answer = question.get();
            if (accepted.test(answer)
                    || Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) {
                return answer;
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new PipelineException("interrupted.", e);
            }
        }
    }
}
