package dev.xshred.cli.check;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.input.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The documents on which changes are tried. Input may come only once, so they are kept, within a fixed allowance. */
final class Specimens {
    /** Of each cause, and of the accepted documents. */
    static final int MOST_ALIKE = 200;

    private static final long ALLOWANCE = 16L << 20;

    final List<Specimen> all = new ArrayList<>();
    private long bytes;

    /** @param causes empty if it is accepted */
    record Specimen(Document document, Set<Causes.Key> causes) {}

    /** @param novel whether it shows something that no other does, which gives it a larger allowance */
    void offer(Input input, RowSet verdict, boolean novel) {
        boolean rejected = verdict instanceof RowSet.Rejected;
        long allowance = novel ? 4 * ALLOWANCE : rejected ? ALLOWANCE : ALLOWANCE / 2;
        if (input.refusal() == null && bytes + input.size() <= allowance) {
            bytes += input.size();
            List<Finding> faults = rejected ? verdict.findings() : List.of();
            all.add(new Specimen(
                    input.document(), faults.stream().map(Causes.Key::of).collect(Collectors.toSet())));
        }
    }
}
