package dev.xshred.engine.cost;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;

/**
 * Thrown when a document exceeds a limit. No column policy can suppress it, and its message quotes no document data.
 */
public final class PastLimit extends RuntimeException {
    public PastLimit(String message) {
        super(message, null, false, false);
    }

    /** @param place in the contract */
    public PastLimit at(String place) {
        return new PastLimit(getMessage() + "; the limit was reached at " + place);
    }

    public Finding finding() {
        return Finding.of(FindingCode.LIMIT, String.valueOf(getMessage()));
    }
}
