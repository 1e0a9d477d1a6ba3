package dev.xshred.database.decide;

import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.util.List;

/**
 * What became of a change, once that is committed.
 *
 * @param sourceKey the key of its entry
 * @param findings why it was rejected, or what lenient columns changed in it
 * @param rows how many rows it gave, if it was loaded
 */
public record Outcome(Incoming incoming, String sourceKey, Result result, List<Finding> findings, int rows) {
    public enum Result {
        LOADED,
        REJECTED,
        DELETED,
        /** It is older than what the ledger or its own batch has, or the same. */
        SKIPPED,
        /** The entry no longer has the revision that the write was conditional on. */
        ENTRY_CHANGED
    }

    /** Whether it is a waiting document that the loader ran again by itself. */
    public boolean isRerun() {
        return incoming instanceof Incoming.Rerun rerun && rerun.knownBlockers() != null;
    }

    /** Whether it is rejected only until another document gives up a key. */
    public boolean isWaiting() {
        return result == Result.REJECTED && findings.get(0).code().equals(FindingCode.KEY_TAKEN);
    }
}
