package dev.xshred.engine.cost;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;

/** Ends the work on a document. No column's policy forgives it, and its message holds nothing of the document. */
public final class PastLimit extends RuntimeException {
    public PastLimit(String message) {
        super(message, null, false, false);
    }

    /** @param place in the contract */
    public PastLimit at(String place) {
        return new PastLimit(getMessage() + "; it was at " + place);
    }

    public Finding finding() {
        return Finding.of(FindingCode.LIMIT, String.valueOf(getMessage()));
    }
}
