package dev.xshred.pipeline.verify;

import dev.xshred.database.fit.Fitted;
import dev.xshred.database.ledger.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of comparing one source key once.
 *
 * @param entry the ledger entry, as it was throughout the comparison
 * @param certain whether the ledger claims to have applied this very document, so that no lag can explain a difference
 */
record Judgement(Subject subject, @Nullable Entry entry, Difference finding, boolean certain) {

    /**
     * @param key the key of its ledger entry
     * @param document null if the source has no such row
     */
    record Subject(String key, @Nullable Fitted document) {
        static Subject of(Fitted document) {
            return new Subject(document.sourceKey(), document);
        }

        /** What its source calls it. */
        String name() {
            return document == null ? key : document.name();
        }
    }

    static Judgement of(Subject subject, @Nullable Entry entry, Verdict verdict, String reason) {
        return new Judgement(
                subject, entry, new Difference(verdict, subject.name(), reason, List.of(), 0, null), false);
    }

    Verdict verdict() {
        return finding.verdict();
    }

    /** Whether a pipeline that is running could still settle it. */
    boolean isOpen() {
        return verdict() == Verdict.CHANGING || (verdict().isDifference() && !certain);
    }

    Judgement changing() {
        return of(subject, entry, Verdict.CHANGING, "it was being written each time that it was read");
    }
}
