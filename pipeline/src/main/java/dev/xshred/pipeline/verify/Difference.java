package dev.xshred.pipeline.verify;

import dev.xshred.database.fit.RowDifference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A document that is not as it should be, or that could not be compared.
 *
 * @param key its source key, or the name of its file
 * @param reason holds no value of the document
 * @param rows the first of its differences
 * @param moreRows how many others it has
 * @param repair null unless one was asked for
 */
public record Difference(
        Verdict verdict,
        String key,
        String reason,
        List<RowDifference> rows,
        int moreRows,
        @Nullable Repair repair) {

    /** @param reason why it is not repaired; null if it is */
    public record Repair(Result result, @Nullable String reason) {
        static final Repair MENDED = new Repair(Result.MENDED, null);

        static Repair failed(String reason) {
            return new Repair(Result.FAILED, reason);
        }
    }

    public enum Result {
        MENDED,
        /** The document cannot be loaded, and the ledger now says so. */
        REJECTED,
        FAILED
    }

    Difference with(Repair outcome) {
        return new Difference(verdict, key, reason, rows, moreRows, outcome);
    }
}
