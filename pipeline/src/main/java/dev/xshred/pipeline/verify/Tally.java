package dev.xshred.pipeline.verify;

import java.util.EnumMap;
import java.util.Map;

/** What a run found, and what it did about it. */
public final class Tally {
    private final Map<Verdict, Long> verdicts = new EnumMap<>(Verdict.class);
    private final Map<Difference.Result, Long> repairs = new EnumMap<>(Difference.Result.class);
    private long read;
    private long kept;
    private long withFindings;
    private Strays strays = Strays.NONE;

    Tally() {}

    /** The documents of the source. */
    public long read() {
        return read;
    }

    /** As they were found, before any repair. */
    public long of(Verdict verdict) {
        return verdicts.getOrDefault(verdict, 0L);
    }

    public long of(Difference.Result result) {
        return repairs.getOrDefault(result, 0L);
    }

    public long differences() {
        return of(Verdict.MISSING) + of(Verdict.EXTRA) + of(Verdict.DIFFERING);
    }

    /** The documents that count as deleted, and whose rows stay under {@code deletes=keep}. */
    public long kept() {
        return kept;
    }

    /** The pipeline's loaded documents that have findings. */
    public long withFindings() {
        return withFindings;
    }

    void noteWithFindings(long documents) {
        withFindings = documents;
    }

    public Strays strays() {
        return strays;
    }

    /** Whether the tables now hold every document that could be compared, and nothing is rejected. */
    public boolean allWell() {
        return differences() == of(Difference.Result.MENDED) && of(Verdict.REJECTED) + of(Verdict.UNCHECKED) == 0;
    }

    void countRead(int documents) {
        read += documents;
    }

    void count(Verdict verdict) {
        verdicts.merge(verdict, 1L, Long::sum);
    }

    void count(Difference.Result result) {
        repairs.merge(result, 1L, Long::sum);
    }

    void noteKept(long documents) {
        kept = documents;
    }

    void note(Strays found) {
        strays = found;
    }
}
