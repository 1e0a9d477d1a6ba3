package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The documents on which edits are tested. The input may be readable only once, so they are kept in memory, up to a
 * fixed size.
 */
final class Specimens {
    /** How many to keep for each cause, and how many accepted documents. */
    static final int MOST_ALIKE = 200;

    private static final long ALLOWANCE = 16L << 20;

    final List<Specimen> all = new ArrayList<>();
    private long bytes;

    /** @param causes empty if it is accepted */
    record Specimen(Document document, Set<Causes.CauseKey> causes) {}

    /** @param novel whether it shows a problem that no earlier document did, which raises the size limit */
    void offer(Sample sample, RowSet verdict, boolean novel) {
        boolean rejected = verdict instanceof RowSet.Rejected;
        long allowance = novel ? 4 * ALLOWANCE : rejected ? ALLOWANCE : ALLOWANCE / 2;
        if (sample.refusal() == null && bytes + sample.size() <= allowance) {
            bytes += sample.size();
            List<Finding> faults = rejected ? verdict.findings() : List.of();
            all.add(new Specimen(
                    sample.document(), faults.stream().map(Causes.CauseKey::of).collect(Collectors.toSet())));
        }
    }
}
