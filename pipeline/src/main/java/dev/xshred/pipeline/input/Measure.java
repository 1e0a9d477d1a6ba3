package dev.xshred.pipeline.input;

import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** The total size of an input, for the progress display. It is measured on a background thread when first asked for. */
final class Measure {
    private final Callable<Long> measuring;
    private final AtomicBoolean started = new AtomicBoolean();
    private volatile long total;

    /** @param measuring gives 0 if the size cannot be known */
    Measure(Callable<Long> measuring) {
        this.measuring = measuring;
    }

    OptionalDouble share(long done) {
        if (!started.getAndSet(true)) {
            Thread thread = new Thread(this::measure, "xshred-measure");
            thread.setDaemon(true);
            thread.start();
        }
        long known = total;
        return known == 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.min(1, (double) done / known));
    }

    private void measure() {
        try {
            total = measuring.call();
        } catch (Exception e) {
            LoggerFactory.getLogger(Measure.class)
                    .info("The input cannot be measured: {}", e.getClass().getSimpleName());
        }
    }
}
