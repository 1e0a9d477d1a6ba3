package dev.xshred.authoring.check;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.authoring.check.Specimens.Specimen;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.TypeNames;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds an edit for each cause of rejection, by applying candidates and shredding the specimens again. */
final class Remedies {
    private static final int MOST_READINGS = 2;

    private final Survey survey;
    private final ContractDraft draft;
    private final boolean fitsTarget;
    private final Map<EditSubject, List<Edit>> edits = new LinkedHashMap<>();
    private final Map<Causes.CauseKey, Trial> trials = new HashMap<>();

    /** Of the specimens that a cause rejected, those that are accepted once the first change for each cause is made. */
    record Trial(int tried, int accepted) {}

    Remedies(Survey survey, ContractDraft draft) {
        this.survey = survey;
        this.draft = draft;
        this.fitsTarget = survey.destination.fitting(survey.contract).isPresent();
        Candidates candidates = new Candidates(survey, draft.json());
        Map<EditSubject, Finding> subjects = new LinkedHashMap<>();
        survey.rejections.all().forEach(cause -> subjects.putIfAbsent(cause.key.subject(), cause.first));
        subjects.forEach((subject, first) -> {
            for (List<Edit> alternatives : candidates.of(subject, first)) {
                List<Edit> working = alternatives.stream()
                        .filter(edit -> works(edit, subject, subjects.keySet()))
                        .limit(MOST_READINGS)
                        .map(this::withItsEffect)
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

    /** Alternative edits. Empty if no single edit helps. */
    List<Edit> of(EditSubject subject) {
        return edits.getOrDefault(subject, List.of());
    }

    Trial trial(Causes.CauseKey cause) {
        return trials.getOrDefault(cause, new Trial(0, 0));
    }

    /** An edit works if it removes the subject's findings, and causes no new one in the same column. */
    private boolean works(Edit edit, EditSubject subject, Set<EditSubject> known) {
        Function<Document, RowSet> shredder = shredder(List.of(edit));
        if (shredder == null || outgrowsTarget(edit, subject)) {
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
            RowSet verdict = shredder.apply(specimen.document());
            boolean rejected = verdict instanceof RowSet.Rejected;
            boolean persists = verdict.findings().stream()
                    .map(EditSubject::of)
                    .anyMatch(
                            other -> other.equals(subject) || (other.isSameColumn(subject) && !known.contains(other)));
            if (rejected && (persists || specimen.causes().isEmpty())) {
                return false;
            }
            // Changing the root always removes this finding, so it counts only if the document is then accepted.
            helps |= concerned && !(isRoot && rejected);
        }
        return helps;
    }

    private boolean outgrowsTarget(Edit edit, EditSubject subject) {
        return subject.table() != null
                && subject.column() != null
                && edit.members().has("type")
                && !survey.destination.holds(
                        subject.table(),
                        subject.column(),
                        TypeNames.parse(edit.members().path("type").asString()));
    }

    /** Adds a caution if the edit changes values of documents that are already accepted. */
    private Edit withItsEffect(Edit edit) {
        Function<Document, RowSet> before = Objects.requireNonNull(shredder(List.of()));
        Function<Document, RowSet> after = Objects.requireNonNull(shredder(List.of(edit)));
        long altered = survey.specimens.all.stream()
                .filter(specimen -> specimen.causes().isEmpty()
                        && !valuesOf(before.apply(specimen.document()))
                                .equals(valuesOf(after.apply(specimen.document()))))
                .count();
        return altered == 0 ? edit : edit.warning("changes values in " + count(altered, "accepted document"));
    }

    /** Normalises values so that they compare across types: 1.50 equals 1.5, and a date equals its midnight. */
    private static List<String> valuesOf(RowSet rows) {
        return !(rows instanceof RowSet.Accepted accepted)
                ? List.of()
                : accepted.tables().stream()
                        .flatMap(List::stream)
                        .flatMap(row -> IntStream.range(0, row.size()).mapToObj(row::get))
                        .map(value -> value instanceof BigDecimal number
                                ? number.stripTrailingZeros().toPlainString()
                                : value instanceof LocalDate day
                                        ? Spelling.of(day.atStartOfDay())
                                        : value == null ? "\0" : Spelling.of(value))
                        .toList();
    }

    /** The first change for each cause. */
    List<Edit> best() {
        return edits.values().stream().map(alternatives -> alternatives.get(0)).toList();
    }

    private void tryTogether() {
        Function<Document, RowSet> shredder = shredder(best());
        for (Specimen specimen : survey.specimens.all) {
            boolean accepted = shredder != null
                    && shredder.apply(specimen.document()) instanceof RowSet.Accepted
                    && specimen.causes().stream()
                            .allMatch(cause -> !EditSubject.BY_THE_TARGET.contains(cause.code())
                                    || edits.containsKey(cause.subject()));
            specimen.causes()
                    .forEach(cause -> trials.merge(
                            cause,
                            new Trial(1, accepted ? 1 : 0),
                            (one, other) -> new Trial(one.tried() + other.tried(), one.accepted() + other.accepted())));
        }
    }

    /** Null if the changes give no valid contract, or one that the target cannot take. */
    private @Nullable Function<Document, RowSet> shredder(List<Edit> changes) {
        return draft.with(changes)
                .flatMap(contract -> {
                    Function<Document, RowSet> shredder = new Shredder(contract, survey.limits)::shred;
                    return (fitsTarget ? survey.destination : Destination.NONE)
                            .fitting(contract)
                            .map(shredder::andThen);
                })
                .orElse(null);
    }
}
