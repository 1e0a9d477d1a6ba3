package dev.xshred.source;

import dev.xshred.database.source.PacedPoller;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

final class SourceMetrics implements SourceMetricsMXBean {
    private final PacedPoller poller;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    SourceMetrics(PacedPoller poller) {
        this.poller = poller;
    }

    void read(int moreRows, long moreBytes) {
        rows.addAndGet(moreRows);
        bytes.addAndGet(moreBytes);
    }

    @Override
    public long getRowsRead() {
        return rows.get();
    }

    @Override
    public long getBytesRead() {
        return bytes.get();
    }

    @Override
    public long getRetries() {
        return poller.health().retries();
    }

    @Override
    public long getLastReadAgeMillis() {
        return millisSince(poller.health().lastRead(), -1);
    }

    @Override
    public long getUnreachableMillis() {
        return millisSince(poller.health().failingSince(), 0);
    }

    @Override
    public long getWaitingMillis() {
        return millisSince(poller.health().waitingSince(), 0);
    }

    @Override
    public String getWaitingFor() {
        return Objects.requireNonNullElse(poller.health().waitingFor(), "");
    }

    private static long millisSince(@Nullable Instant time, long otherwise) {
        return time == null
                ? otherwise
                : Math.max(0, Duration.between(time, Instant.now()).toMillis());
    }
}
