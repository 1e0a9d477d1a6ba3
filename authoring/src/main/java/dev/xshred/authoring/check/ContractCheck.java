package dev.xshred.authoring.check;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.report.Report;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks a pipeline's contracts, against a target, on documents, or both, and puts what it finds into one report. */
public final class ContractCheck {
    /** What the documents showed, from best to worst. */
    public enum Grade {
        /** All are accepted, every value reaches a row, and every mapping matches. */
        COMPLETE,
        /** All are accepted, but data is left behind or a mapping never matches. */
        INCOMPLETE,
        SOME_REJECTED
    }

    private record Member(Contract contract, Reporter reporter) {}

    private final ContractSet contracts;
    private final List<Member> members;

    /** @param showsValues whether the report may quote the documents */
    public ContractCheck(ContractSet contracts, boolean showsValues) {
        this.contracts = contracts;
        this.members = contracts.members().stream()
                .map(contract -> new Member(contract, new Reporter(contract, showsValues)))
                .toList();
    }

    public void target(TargetFindings findings) {
        members.get(0).reporter().target(findings);
    }

    /** @param examination of the same contracts, with all its documents added */
    public Grade documents(Examination examination) {
        List<Survey> surveys = examination.surveys;
        Grade worst = Grade.COMPLETE;
        for (int i = 0; i < surveys.size(); i++) {
            Survey survey = surveys.get(i);
            survey.settle();
            members.get(i).reporter().documents(survey, new Remedies(survey, ContractDraft.of(survey.contract, null)));
            worst = Collections.max(List.of(worst, grade(survey)));
        }
        return worst;
    }

    private static Grade grade(Survey survey) {
        if (survey.accepted < survey.documents) {
            return Grade.SOME_REJECTED;
        }
        return survey.coverage.losses().isEmpty() && survey.probes.unmatched().isEmpty()
                ? Grade.COMPLETE
                : Grade.INCOMPLETE;
    }

    public Report report() {
        List<String> summary = new ArrayList<>();
        List<Report.Section> sections = new ArrayList<>();
        Map<String, Long> rows = new HashMap<>();
        long documents = 0;
        long accepted = 0;
        for (int i = 0; i < members.size(); i++) {
            Report own = members.get(i).reporter().report();
            String of = members.size() == 1
                    ? ""
                    : " under contract " + (i + 1) + ", " + own.contract().name();
            summary.addAll(own.summary());
            documents += own.documents();
            accepted += own.accepted();
            own.sections()
                    .forEach(section -> sections.add(new Report.Section(
                            section.title() + of,
                            section.note(),
                            section.style(),
                            section.headings(),
                            section.cells())));
            own.rows().forEach((table, count) -> rows.merge(table, count, Long::sum));
        }
        return new Report(contracts, summary, sections, rows, documents, accepted);
    }
}
