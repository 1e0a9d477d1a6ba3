package dev.xshred.authoring.check;

import dev.xshred.authoring.check.Specimens.Specimen;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a change for each cause of rejection by making it, and shredding the specimens again. */
final class Remedies {
    private static final int MOST_READINGS = 2;

    private final Survey survey;
    private final ContractDraft draft;
    private final Map<EditSubject, List<Edit>> edits = new LinkedHashMap<>();
    private final Map<Causes.CauseKey, Trial> trials = new HashMap<>();

    /** Of the specimens that a cause rejected, those that are accepted once the first change for each cause is made. */
    record Trial(int tried, int accepted) {}

    Remedies(Survey survey, ContractDraft draft) {
        this.survey = survey;
        this.draft = draft;
        Candidates candidates = new Candidates(survey, draft.json());
        Map<EditSubject, Finding> subjects = new LinkedHashMap<>();
        survey.rejections.all().forEach(cause -> subjects.putIfAbsent(cause.key.subject(), cause.first));
        subjects.forEach((subject, first) -> {
            for (List<Edit> alternatives : candidates.of(subject, first)) {
                List<Edit> working = alternatives.stream()
                        .filter(edit -> works(edit, subject, subjects.keySet()))
                        .limit(MOST_READINGS)
                        .toList();
                if (!working.isEmpty()) {
                    edits.put(subject, working);
                    break;
                }
            }
        });
        if (!subjects.isEmpty()) {
            tryTogether();
        }
    }

    /** Alternatives; none if no one line helps. */
    List<Edit> of(EditSubject subject) {
        return edits.getOrDefault(subject, List.of());
    }

    Trial trial(Causes.CauseKey cause) {
        return trials.getOrDefault(cause, new Trial(0, 0));
    }

    /** It must leave the subject without findings, and give no document a new one in the same column. */
    private boolean works(Edit edit, EditSubject subject, Set<EditSubject> known) {
        Shredder shredder = shredder(List.of(edit));
        if (shredder == null) {
            return false;
        }
        boolean isRoot = subject.kind().equals(FindingCode.WRONG_ROOT);
        boolean helps = false;
        int bystanders = 0;
        for (Specimen specimen : survey.specimens.all) {
            boolean concerned =
                    specimen.causes().stream().anyMatch(cause -> cause.subject().equals(subject));
            if (!concerned && !specimen.causes().isEmpty() && ++bystanders > Specimens.MOST_ALIKE) {
                continue;
            }
            RowSet verdict = shredder.shred(specimen.document());
            boolean rejected = verdict instanceof RowSet.Rejected;
            boolean persists = verdict.findings().stream()
                    .map(EditSubject::of)
                    .anyMatch(
                            other -> other.equals(subject) || (other.isSameColumn(subject) && !known.contains(other)));
            if (rejected && (persists || specimen.causes().isEmpty())) {
                return false;
            }
            // Any root can be named, but that is no help for another kind of document.
            helps |= concerned && !(isRoot && rejected);
        }
        return helps;
    }

    private void tryTogether() {
        Shredder shredder = shredder(
                edits.values().stream().flatMap(list -> list.stream().limit(1)).toList());
        for (Specimen specimen : survey.specimens.all) {
            boolean accepted = shredder != null && shredder.shred(specimen.document()) instanceof RowSet.Accepted;
            specimen.causes()
                    .forEach(cause -> trials.merge(
                            cause,
                            new Trial(1, accepted ? 1 : 0),
                            (one, other) -> new Trial(one.tried() + other.tried(), one.accepted() + other.accepted())));
        }
    }

    private @Nullable Shredder shredder(List<Edit> changes) {
        return draft.with(changes)
                .map(contract -> new Shredder(contract, survey.limits))
                .orElse(null);
    }
}
