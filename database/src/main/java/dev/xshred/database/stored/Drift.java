package dev.xshred.database.stored;

import dev.xshred.database.ledger.Sighting;
import dev.xshred.database.ledger.Sighting.Subject;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.xml.IgnoredPaths;
import dev.xshred.engine.xml.ReadPlace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the documents have moved away from a contract, by the ledger's counts.
 *
 * @param unread the paths that it neither reads nor ignores, the newest first
 * @param silent the columns and tables that were filled once, and not by the latest documents
 */
public record Drift(List<Sighting> unread, List<Silence> silent) {
    /** With hundreds of columns and looks at any time, a false alarm must be very rare for each. */
    private static final double BY_LUCK = 1e-6;

    private static final int FEWEST_MISSES = 10;

    /** @param column null if the table gets no rows */
    public record Silence(String table, @Nullable String column, Sighting counts) {
        public boolean hasStopped() {
            return counts.missedSince() >= FEWEST_MISSES && counts.isSilenceRarerThan(BY_LUCK);
        }
    }

    public static Drift of(List<Sighting> sightings, ContractSet contract) {
        IgnoredPaths ignored = Contract.ignoredBy(contract.members());
        ReadPlace read = ContractReads.of(contract.members()).document();
        List<Sighting> unread = sightings.stream()
                .filter(seen -> seen.subject().kind() == Sighting.Kind.UNREAD
                        && !ignored.covers(seen.subject().name()))
                .filter(seen -> seen.contract().equals(contract.fingerprint())
                        || !read.mayRead(seen.subject().name()))
                .sorted(Comparator.comparing(Sighting::firstSeen)
                        .reversed()
                        .thenComparing(Sighting::documents)
                        .thenComparing(seen -> seen.subject().name()))
                .toList();
        Map<Subject, Sighting> bySubject =
                sightings.stream().collect(Collectors.toMap(Sighting::subject, seen -> seen));
        List<Silence> silent = new ArrayList<>();
        for (Table table : contract.layout().tables()) {
            Stream.concat(Stream.of((String) null), table.columns().stream().map(Column::name))
                    .forEach(column -> {
                        Sighting counts = bySubject.get(Subject.filling(table.name(), column));
                        if (counts != null && counts.documents() > 0 && counts.missedSince() > 0) {
                            silent.add(new Silence(table.name(), column, counts));
                        }
                    });
        }
        return new Drift(unread, silent);
    }

    public List<Silence> stopped() {
        return silent.stream().filter(Silence::hasStopped).toList();
    }
}
