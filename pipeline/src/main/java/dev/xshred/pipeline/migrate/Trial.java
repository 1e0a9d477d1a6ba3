package dev.xshred.pipeline.migrate;

import dev.xshred.database.ledger.Reason;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.stored.Spool;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.originals.Originals;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a new contract makes of a sample of the loaded documents.
 *
 * @param loaded how many there are in all
 * @param reasons the commonest first, by each rejected document's first finding
 * @param examples the keys of a few that it rejects
 */
public record Trial(long loaded, long tried, long rejected, List<Reason> reasons, List<String> examples) {
    private static final int MOST_REASONS = 10;

    /** Files can be read only from their start, so of those it takes the first. */
    static Trial of(Undertaking work, int size) throws InterruptedException {
        long loaded = work.documents();
        Named rejected = new Named();
        Map<Reason, Long> reasons = new LinkedHashMap<>();
        Set<String> tried = new HashSet<>();
        Rereading rereading = new Rereading(work, false);
        try (Spool sought = work.list((backlog, found) -> backlog.sample(Math.max(1, loaded / size), found))) {
            long wanted = Math.min(size, sought.size());
            for (Originals.Store store : work.stores()) {
                if (tried.size() < wanted) {
                    rereading.read(store.open(sought, loaded), work.capacity(), (page, isWhole) -> {
                        for (Rereading.Found found : page) {
                            if (tried.size() < wanted
                                    && tried.add(found.entry().sourceKey())
                                    && found.rows() instanceof RowSet.Rejected refused) {
                                Finding first = refused.findings().get(0);
                                rejected.add(found.entry().sourceKey());
                                reasons.merge(
                                        new Reason(first.code(), first.table(), first.column(), 0), 1L, Long::sum);
                            }
                        }
                        return tried.size() < wanted;
                    });
                }
            }
        }
        return new Trial(
                loaded,
                tried.size(),
                rejected.count(),
                reasons.entrySet().stream()
                        .map(reason -> new Reason(
                                reason.getKey().code(),
                                reason.getKey().table(),
                                reason.getKey().column(),
                                reason.getValue()))
                        .sorted(Comparator.comparingLong(Reason::documents).reversed())
                        .limit(MOST_REASONS)
                        .toList(),
                rejected.first());
    }
}
