package dev.xshred.database.decide;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Pruning;
import dev.xshred.database.fit.RowComparison;
import dev.xshred.database.fit.RowDifference;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies {@code existing.rows} to a document whose rows are in the tables but not in the ledger. */
public final class UnbookedRows {
    private static final int MOST_NAMED = 20;

    private UnbookedRows() {}

    /** The Python extractor never updated a document once it had loaded it, so by default its rows are kept. */
    public static TargetSettings.ExistingRows rule(DocumentId document, TableState state, Policy policy) {
        TargetSettings.ExistingRows setting = policy.settings().existingRows();
        return setting == TargetSettings.ExistingRows.REJECT
                        && state.extracted().contains(document.key())
                ? TargetSettings.ExistingRows.KEEP
                : setting;
    }

    /** Null if the stored rows are the document's own. */
    public static @Nullable Finding difference(
            DocumentId document, Content.Rows rows, List<List<Row>> stored, TableState state, Policy policy) {
        Map<String, RowDifference> places = new LinkedHashMap<>();
        Content.Rows expected = Pruning.skipping(
                rows, key -> TableState.isAnothers(key, document.key(), state.holders()), policy.tables());
        new RowComparison(policy.tables(), state.defaults())
                .compare(expected.tables(), stored, found -> places.putIfAbsent(place(found), found));
        if (places.isEmpty()) {
            return null;
        }
        RowDifference first = places.values().iterator().next();
        String remedy = rule(document, state, policy) == TargetSettings.ExistingRows.KEEP
                ? "they are kept until its next version"
                : "set existing.rows (--existing-rows) to keep, which leaves them until its next version, or to replace";
        String message =
                "the tables have rows of document " + document.key() + " that xshred did not write, and they differ in "
                        + places.keySet().stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                        + (places.size() > MOST_NAMED ? " and more; " : "; ") + remedy;
        return new Finding(FindingCode.EXISTING_ROWS, first.table(), first.column(), null, message, null);
    }

    private static String place(RowDifference difference) {
        return difference.table()
                + (difference.column() == null ? " (" + difference.kind() + " rows)" : "." + difference.column());
    }
}
