package dev.xshred.database.load;

import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change whose rows fit the real columns.
 *
 * @param key the source key of its entry
 * @param rows null unless it is a document that can be written
 * @param findings why it cannot be written, or what lenient columns changed
 * @param refused whether it is to be booked as rejected
 */
record Prepared(
        Incoming incoming,
        String key,
        @Nullable Rows rows,
        List<Finding> findings,
        boolean refused,
        @Nullable String contentHash) {

    /** @param tables in the order of the layout */
    record Rows(String documentKey, List<List<Row>> tables, int skipped) {}

    static Prepared of(Incoming incoming, Mapping mapping, Tables tables) {
        String key = incoming.ledgerKey();
        if (!(incoming.change() instanceof Change.Upsert upsert)) {
            return new Prepared(incoming, key, null, List.of(), false, null);
        }
        String hash = mapping.contentHash(upsert.xml(), upsert.source());
        if (!(upsert.rows() instanceof RowSet.Accepted accepted)) {
            return new Prepared(incoming, key, null, upsert.rows().findings(), true, hash);
        }
        RowFitter.Notes notes = new RowFitter.Notes();
        List<List<Row>> fitted = new ArrayList<>(tables.all().size());
        for (TargetTable table : tables.all()) {
            fitted.add(table.fitter().fit(accepted.tables().get(table.index()), notes));
        }
        if (!notes.faults().isEmpty()) {
            return new Prepared(incoming, key, null, notes.faults(), true, hash);
        }
        String documentKey = tables.root().spellKey(fitted.get(0).get(0));
        if (!StoredText.fitsKey(documentKey)) {
            String message = "the document's key is longer than the ledger's limit of " + LedgerTables.LONGEST_KEY
                    + " characters";
            return new Prepared(
                    incoming, key, null, List.of(Finding.of(FindingCode.KEY_TOO_LONG, message)), true, hash);
        }
        List<Finding> findings = new ArrayList<>(accepted.findings());
        findings.addAll(notes.changes());
        int skipped =
                accepted.skipped().values().stream().mapToInt(Integer::intValue).sum();
        return new Prepared(incoming, key, new Rows(documentKey, fitted, skipped), findings, false, hash);
    }

    Prepared refuse(Finding reason) {
        return new Prepared(incoming, key, null, List.of(reason), true, contentHash);
    }

    /** Where a file or keyless record would be booked if it gave no key, unless that is where it is booked. */
    @Nullable
    String nameKey() {
        String name = incoming.ownName();
        return name == null || StoredText.asKey(name).equals(key) ? null : StoredText.asKey(name);
    }
}
