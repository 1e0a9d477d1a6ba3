package dev.xshred.database.decide;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.Content;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one source row could do to the tables.
 *
 * @param actions the best first
 * @param barred why the newest version is not among them, if existing rows are in its way
 */
record Options(
        Timeline timeline, List<Action> actions, @Nullable Finding barred) {

    /** Applies the rule for existing rows. Once a version has adopted them, the next updates them. */
    static Options of(Timeline timeline, TableState state, Policy policy) {

        List<Action> actions = new ArrayList<>(timeline.reaching().size());
        Action.Adopt adopted = null;
        Finding barred = null;
        for (Version version : timeline.reaching()) {
            if (!(version.content() instanceof Content.Rows rows)) {
                actions.add(new Action.Remove(version));
                continue;
            }
            if (version.isHeld()) {
                actions.add(new Action.Confirm(version));
                continue;
            }
            DocumentId document = TableState.documentOf(rows, state.holders(), policy);
            List<List<Row>> stored = state.unbooked().get(document);
            if (stored == null || (adopted != null && updates(version, document, adopted, actions))) {
                actions.add(new Action.Write(version, document, rows));
                continue;
            }
            Finding difference = UnbookedRows.difference(document, rows, stored, state, policy);
            TargetSettings.ExistingRows existing = UnbookedRows.rule(document, state, policy);
            if (difference == null || existing == TargetSettings.ExistingRows.KEEP) {
                adopted = new Action.Adopt(version, document, rows.keys().get(0), difference);
                actions.add(adopted);
            } else if (existing == TargetSettings.ExistingRows.REPLACE) {
                actions.add(new Action.Write(version, document, rows));
            } else if (timeline.newest() != null && timeline.newest().arrival() == version.arrival()) {
                barred = difference;
            }
        }
        Collections.reverse(actions);
        return new Options(timeline, actions, barred);
    }

    /**
     * Whether this version updates the adopted rows. A repeat of the content that they were kept for does not, unless
     * another version came in between.
     */
    private static boolean updates(Version version, DocumentId document, Action.Adopt adopted, List<Action> earlier) {
        String hash = version.change().contentHash();
        return adopted.document().equals(document)
                && !(earlier.get(earlier.size() - 1) instanceof Action.Adopt
                        && hash != null
                        && hash.equals(adopted.version().change().contentHash()));
    }

    /** Whether its present rows go, whichever action is taken. */
    boolean removes() {
        return !actions.isEmpty() && actions.get(actions.size() - 1) instanceof Action.Remove;
    }
}
