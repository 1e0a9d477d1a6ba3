package dev.xshred.authoring.check;

import dev.xshred.engine.finding.Finding;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Findings, grouped by their code and by the part of the contract that they concern. */
final class Causes {
    private static final int MOST_EXAMPLES = 3;

    private final Map<CauseKey, Cause> causes = new LinkedHashMap<>();

    record CauseKey(EditSubject subject, String code) {
        static CauseKey of(Finding finding) {
            return new CauseKey(EditSubject.of(finding), finding.code());
        }
    }

    static final class Cause {
        final CauseKey key;
        final Finding first;
        final Occurrences occurrences = new Occurrences();
        final Set<String> documents = new LinkedHashSet<>();
        final Set<String> values = new LinkedHashSet<>();

        private Cause(Finding first) {
            this.key = CauseKey.of(first);
            this.first = first;
        }
    }

    /** @param number the document's number, from 1 */
    Cause add(Finding finding, String document, long number) {
        Cause cause = causes.computeIfAbsent(CauseKey.of(finding), unused -> new Cause(finding));
        cause.occurrences.add(number);
        if (cause.documents.size() < MOST_EXAMPLES) {
            cause.documents.add(document);
        }
        if (cause.values.size() < MOST_EXAMPLES && finding.value() != null) {
            cause.values.add(Misfits.excerpt(finding.value()));
        }
        return cause;
    }

    /** The commonest first. */
    List<Cause> all() {
        return causes.values().stream()
                .sorted(Comparator.comparingLong(cause -> -cause.occurrences.documents))
                .toList();
    }
}
