package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ContractException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what is wrong with a contract, so that one run reports more than the first problem. */
final class Problems {
    private final Set<String> problems = new LinkedHashSet<>();

    void add(ContractException problem) {
        problems.addAll(problem.problems());
    }

    /** Runs a part whose failure does not keep the other parts from being read. */
    void attempt(Runnable part) {
        try {
            part.run();
        } catch (ContractException problem) {
            add(problem);
        }
    }

    int count() {
        return problems.size();
    }

    ContractException all() {
        return new ContractException(List.copyOf(problems));
    }
}
