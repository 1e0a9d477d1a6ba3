package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.report.Report;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import java.util.function.Consumer;

/** Checks one contract, against a target, on documents, or both, and puts what it finds into one report. */
public final class ContractCheck {
    /** What the documents showed, from best to worst. */
    public enum Grade {
        /** All are accepted, every value reaches a row, and every mapping matches. */
        COMPLETE,
        /** All are accepted, but data is left behind or a mapping never matches. */
        INCOMPLETE,
        SOME_REJECTED
    }

    private final Contract contract;
    private final ContractDraft draft;
    private final Reporter reporter;

    /** @param showsValues whether the report may quote the documents */
    public ContractCheck(Contract contract, ContractDraft draft, boolean showsValues) {
        this.contract = contract;
        this.draft = draft;
        this.reporter = new Reporter(contract, showsValues);
    }

    public void target(TargetFindings findings) {
        reporter.target(findings);
    }

    /** @param samples hands each document in turn to the consumer that it is given */
    public Grade documents(Consumer<Consumer<Sample>> samples, Limits limits) {
        Survey survey = new Survey(contract, limits);
        samples.accept(survey::add);
        reporter.documents(survey, new Remedies(survey, draft));
        if (survey.accepted < survey.documents) {
            return Grade.SOME_REJECTED;
        }
        return survey.coverage.losses().isEmpty() && survey.probes.unmatched().isEmpty()
                ? Grade.COMPLETE
                : Grade.INCOMPLETE;
    }

    public Report report() {
        return reporter.report();
    }
}
