package dev.xshred.pipeline.load;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Reason;
import dev.xshred.engine.finding.Finding;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts what has been committed. Thread-safe. */
final class LoadCounts {
    private static final int REJECTIONS_SHOWN = 10;
    private static final int REASONS_SHOWN = 10;

    private record RejectionCause(
            String code, @Nullable String table, @Nullable String column) {}

    private final Consumer<String> notes;
    private final Map<RejectionCause, Long> causes = new LinkedHashMap<>();
    private final Map<String, RejectionCause> blocked = new HashMap<>();
    private long loaded;
    private long changed;
    private long skipped;
    private long rejected;
    private long rows;
    private long shown;

    LoadCounts(Consumer<String> notes) {
        this.notes = notes;
    }

    synchronized void skip() {
        skipped++;
    }

    synchronized void add(List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            if (outcome.result() == Outcome.Result.LOADED) {
                load(outcome);
            } else if (outcome.result() == Outcome.Result.REJECTED && !outcome.isRerun()) {
                reject(outcome);
            } else if (!outcome.isRerun()) {
                skipped++;
            }
        }
    }

    private void load(Outcome outcome) {
        loaded++;
        changed += outcome.findings().isEmpty() ? 0 : 1;
        rows += outcome.rows();
        RejectionCause undone = outcome.isRerun() ? blocked.remove(outcome.sourceKey()) : null;
        if (undone != null) {
            rejected--;
            causes.merge(undone, -1L, Long::sum);
        }
    }

    private void reject(Outcome outcome) {
        Finding first = outcome.findings().get(0);
        RejectionCause cause = new RejectionCause(first.code(), first.table(), first.column());
        rejected++;
        causes.merge(cause, 1L, Long::sum);
        if (outcome.isWaiting()) {
            blocked.put(outcome.sourceKey(), cause);
        }
    }

    /** @param unread whether it could not be read. That may hide the rest of a file, so it is always shown */
    synchronized void show(Outcome outcome, String name, boolean unread) {
        if (outcome.result() == Outcome.Result.REJECTED && (++shown <= REJECTIONS_SHOWN || unread)) {
            notes.accept("Rejected " + name + ": " + outcome.findings().get(0));
        }
    }

    synchronized long documents() {
        return loaded + skipped + rejected;
    }

    synchronized Summary summary(Duration took, boolean complete, Marks.@Nullable Mark mark) {
        List<Reason> reasons = causes.entrySet().stream()
                .filter(cause -> cause.getValue() > 0)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(REASONS_SHOWN)
                .map(cause -> new Reason(
                        cause.getKey().code(),
                        cause.getKey().table(),
                        cause.getKey().column(),
                        cause.getValue()))
                .toList();
        return new Summary(
                documents(),
                loaded,
                changed,
                skipped,
                rejected,
                rows,
                took.toMillis() / 1000.0,
                reasons,
                complete,
                mark);
    }
}
