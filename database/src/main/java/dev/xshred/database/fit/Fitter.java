package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTables;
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

/** Fits changes to the columns that the target really has. Immutable, so the threads that shred can do it. */
public final class Fitter {
    private static final int BYTES_PER_CHANGE = 512;

    private static final int BYTES_PER_KEY = 100;

    private final Mapping mapping;
    private final TargetTables tables;
    private final List<RowFitter> fitters;
    private final List<AuditColumns> audits;

    public Fitter(Mapping mapping, TargetTables tables) {
        this.mapping = mapping;
        this.tables = tables;
        this.audits = tables.all().stream()
                .map(table -> new AuditColumns(table.bound()))
                .toList();
        this.fitters =
                tables.all().stream().map(table -> new RowFitter(table.bound())).toList();
    }

    /** For another of the same mapping: whether it has found the same columns. */
    public boolean fitsLike(Fitter other) {
        return tables.all().stream()
                .allMatch(table -> table.bound()
                        .columns()
                        .equals(other.tables.all().get(table.index()).bound().columns()));
    }

    public Fitted fit(Incoming incoming) {
        String key = incoming.ledgerKey();
        String name = incoming.ownName();
        String nameKey = name == null || StoredText.asKey(name).equals(key) ? null : StoredText.asKey(name);
        String hash = null;
        Content content = incoming.change() instanceof Change.Delete ? new Content.Deleted() : new Content.Unchanged();
        long bytes = BYTES_PER_CHANGE;
        if (incoming.change() instanceof Change.Upsert upsert) {
            hash = mapping.contentHash(upsert.xml(), upsert.source());
            content = upsert.rows() instanceof RowSet.Accepted accepted
                    ? fit(accepted, incoming)
                    : new Content.Rejected(upsert.rows().findings());
            bytes += upsert.xml() == null ? 0 : 2L * upsert.xml().length();
            bytes += upsert.rows().heapBytes();
            bytes += content instanceof Content.Rows rows
                    ? (long) BYTES_PER_KEY * rows.keys().size()
                    : 0;
        }
        return new Fitted(incoming, key, nameKey, incoming.position(), hash, content, bytes, this);
    }

    /** For a document that will not be written, so that its audit columns stay empty. */
    public Content fit(RowSet.Accepted accepted) {
        return fit(accepted, null);
    }

    private Content fit(RowSet.Accepted accepted, @Nullable Incoming incoming) {
        RowFitter.Notes notes = new RowFitter.Notes();
        List<List<Row>> fitted = new ArrayList<>(fitters.size());
        for (int table = 0; table < fitters.size(); table++) {
            fitted.add(fitters.get(table).fit(accepted.tables().get(table), notes));
        }
        if (!notes.faults().isEmpty()) {
            return new Content.Rejected(notes.faults());
        }
        fitted = References.follow(tables, accepted.tables(), fitted);
        for (int table = 0; incoming != null && table < audits.size(); table++) {
            fitted.set(table, audits.get(table).withOrigin(fitted.get(table), incoming, notes));
        }
        if (!notes.faults().isEmpty()) {
            return new Content.Rejected(notes.faults());
        }
        List<FreeKey> keys = FreeKey.allOf(tables, fitted);
        if (!StoredText.fitsKey(keys.get(0).spelling())) {
            String message = "the document's key is longer than the ledger's limit of " + LedgerTables.LONGEST_KEY
                    + " characters";
            return new Content.Rejected(List.of(Finding.of(FindingCode.KEY_TOO_LONG, message)));
        }
        List<Finding> findings = new ArrayList<>(accepted.findings());
        findings.addAll(notes.changes());
        int skipped =
                accepted.skipped().values().stream().mapToInt(Integer::intValue).sum();
        return new Content.Rows(fitted, keys, findings, skipped);
    }
}
