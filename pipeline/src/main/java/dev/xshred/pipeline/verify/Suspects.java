package dev.xshred.pipeline.verify;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.verify.Judgement.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose difference may be no more than a pipeline's lag, or a write that came after they were read. They are
 * read again on both sides until they agree or the time is up.
 */
final class Suspects implements AutoCloseable {
    private static final int BATCH = 200;
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final long NEVER = -1;
    private static final String NOT_LOOKED_AT = "?";

    /** Receives the final verdict on each suspect. */
    interface Settled {
        /** @param vanished of those that the source no longer has, the ones that the full read still saw */
        void accept(List<Judgement> judgements, List<Judgement> vanished);
    }

    /**
     * @param version what its ledger entry had at the last comparison
     * @param movedAt when that last changed, in milliseconds from the first comparison
     */
    private record Suspect(String key, boolean wasRead, String version, long movedAt) {
        static Suspect parse(String line) {
            String[] parts = line.split(" ", 4);
            return new Suspect(parts[3], Boolean.parseBoolean(parts[0]), parts[1], Long.parseLong(parts[2]));
        }

        String line() {
            return wasRead + " " + version + " " + movedAt + " " + key;
        }
    }

    private final Verifier.Rereader source;
    private final StoredLedger ledger;
    private final Judge judge;
    private final long waitMillis;
    private final Consumer<Duration> pauses;
    private final Settled settled;
    private Spool open = new Spool();
    private long start;

    Suspects(
            Verifier.Rereader source,
            StoredLedger ledger,
            Judge judge,
            Duration wait,
            Consumer<Duration> pauses,
            Settled settled) {
        this.pauses = pauses;
        this.source = source;
        this.ledger = ledger;
        this.judge = judge;
        this.waitMillis = wait.toMillis();
        this.settled = settled;
    }

    void add(Subject subject) {
        open.add(new Suspect(subject.name(), subject.document() != null, NOT_LOOKED_AT, NEVER).line());
    }

    /** @param waiting told how many are left, before each pause */
    void settle(LongConsumer waiting) {
        start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; open.size() > 0; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            boolean last = elapsed() >= waitMillis;
            try (Spool round = open) {
                open = new Spool();
                for (Iterator<String> lines = round.iterator(); lines.hasNext(); ) {
                    look(Spool.take(lines, BATCH).stream().map(Suspect::parse).toList(), last);
                }
            }
            if (open.size() > 0 && elapsed() < waitMillis) {
                waiting.accept(open.size());
                pauses.accept(Duration.ofMillis(Math.max(0, Math.min(pause, waitMillis - elapsed()))));
            }
        }
    }

    private void look(List<Suspect> batch, boolean last) {
        Map<String, Suspect> notFound = new LinkedHashMap<>();
        batch.forEach(suspect -> notFound.put(StoredText.asKey(suspect.key()), suspect));
        // Read before the source: if an entry stays like this, it cannot be of a newer version than the row is.
        Map<String, Entry> before = ledger.entries(List.copyOf(notFound.keySet()));
        source.reread(batch.stream().map(Suspect::key).toList(), page -> {
            while (page.hasNext()) {
                List<Subject> found = judge.nextBatch(page).stream()
                        .map(Subject::of)
                        .filter(subject -> notFound.containsKey(subject.key()))
                        .toList();
                decide(found, notFound, before, last);
            }
        });
        decide(notFound.keySet().stream().map(key -> new Subject(key, null)).toList(), notFound, before, last);
    }

    private void decide(
            List<Subject> subjects, Map<String, Suspect> suspects, Map<String, Entry> before, boolean last) {
        List<Judgement> decided = new ArrayList<>();
        List<Judgement> vanished = new ArrayList<>();
        for (Judgement judgement : judge.judge(subjects)) {
            String key = judgement.subject().key();
            Suspect suspect = Objects.requireNonNull(suspects.remove(key));
            String version = version(judgement.entry());
            boolean moved = !version.equals(version(before.get(key)))
                    || !(suspect.version().equals(NOT_LOOKED_AT)
                            || suspect.version().equals(version));
            long now = elapsed();
            long movedAt = moved ? now : suspect.movedAt();
            if (!judgement.isOpen()) {
                decided.add(judgement);
            } else if (!last) {
                open.add(new Suspect(suspect.key(), suspect.wasRead(), version, movedAt).line());
            } else if (movedAt != NEVER && now - movedAt <= waitMillis / 2) {
                decided.add(judgement.changing());
            } else {
                (judgement.verdict() == Verdict.EXTRA && suspect.wasRead() ? vanished : decided).add(judgement);
            }
        }
        settled.accept(decided, vanished);
    }

    /** Unlike the revision, it stays the same when one version is written again. */
    private static String version(@Nullable Entry entry) {
        return entry == null ? "" : entry.seen().status() + "/" + entry.seen().contentHash();
    }

    private long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    @Override
    public void close() {
        open.close();
    }
}
