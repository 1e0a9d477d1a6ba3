package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes that make one contract accept more of the examined documents. */
public final class Fixes {
    private static final int MOST_ROUNDS = 5;

    private Fixes() {}

    private record Kept(Document document) implements Sample {
        @Override
        public String name() {
            return String.valueOf(document.key());
        }

        @Override
        public @Nullable Finding refusal() {
            return null;
        }
    }

    /**
     * The edits, in the order in which to apply them. Those without a caution lose no data, and later edits assume that
     * they have been applied.
     */
    public static List<Edit> of(Examination examination) {
        Survey survey = examination.surveys.get(0);
        Set<Edit> edits = new LinkedHashSet<>();
        // Fixing one error can reveal another, so repeat with the edited contract.
        for (int round = 0; survey != null && round < MOST_ROUNDS; round++) {
            survey.settle();
            ContractDraft draft = ContractDraft.of(survey.contract, null);
            List<Edit> best = new Remedies(survey, draft).best();
            edits.addAll(best);
            List<Edit> lossless = best.stream().filter(Edit::losesNothing).toList();
            Contract mended = lossless.isEmpty() ? null : draft.with(lossless).orElse(null);
            survey = mended == null ? null : again(survey, mended);
        }
        return List.copyOf(edits);
    }

    private static Survey again(Survey before, Contract contract) {
        Examination examination = new Examination(contract, before.limits, before.destination.typesAlone());
        before.specimens.all.forEach(specimen -> examination.add(examination.examine(new Kept(specimen.document()))));
        return examination.surveys.get(0);
    }
}
