package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.IgnoredPaths;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Collects documents for a {@link ContractCheck}. {@link #examine} is thread-safe; {@link #add} must be called from one
 * thread, in input order.
 */
public final class Examination {
    /** The outcome of examining one document in isolation. */
    public static final class Result {
        private final int member;
        private final Examiner.Examined examined;

        private Result(int member, Examiner.Examined examined) {
            this.member = member;
            this.examined = examined;
        }

        public long heapBytes() {
            return examined.heapBytes();
        }
    }

    private final ContractSet contracts;
    private final Shredder shredder;
    private final List<Examiner> examiners;
    final List<Survey> surveys;

    public Examination(ContractSet contracts, Limits limits, Destination destination) {
        this.contracts = contracts;
        this.shredder = new Shredder(contracts, limits);
        this.examiners = contracts.members().stream()
                .map(member -> new Examiner(member, limits, destination))
                .toList();
        this.surveys = contracts.members().stream()
                .map(member -> new Survey(member, limits, destination))
                .toList();
    }

    /** An upper bound on the heap needed to examine a document of this length. */
    public long heapBytes(int length) {
        return examiners.stream()
                .mapToLong(examiner -> examiner.heapBytes(length))
                .max()
                .orElseThrow();
    }

    /** A document that no contract takes is reported with the first. */
    public Result examine(Sample sample) {
        int member = examiners.size() == 1 || sample.refusal() != null
                ? 0
                : shredder.takerOf(sample.document())
                        .map(contracts.members()::indexOf)
                        .orElse(-1);
        return member < 0
                ? new Result(0, new Examiner.Examined(sample, sample.shred(shredder::shred), null, false))
                : new Result(member, examiners.get(member).examine(sample));
    }

    public void add(Result result) {
        surveys.get(result.member).add(result.examined);
    }

    /** @param values how many lay outside the records that were cut from files, by path */
    public void addOutside(Map<String, Long> values) {
        values.forEach(surveys.get(0).coverage::addOutside);
    }

    /** The contracts' {@code ignore}, with all that these documents leave behind or unread. No path lies below another. */
    public List<String> ignoreList() {
        Set<String> paths = new TreeSet<>();
        for (Survey survey : surveys) {
            paths.addAll(survey.unread);
            survey.coverage
                    .losses()
                    .forEach(loss ->
                            paths.add(IgnoredPaths.withoutPrefixes(loss.path()).replaceFirst("//\\*$", "/*")));
        }
        List<String> own = Contract.ignoredBy(contracts.members()).all();
        IgnoredPaths all = new IgnoredPaths(List.copyOf(paths));
        return Stream.concat(
                        own.stream(),
                        paths.stream().filter(path -> !all.covers(path.substring(0, path.lastIndexOf('/')))))
                .distinct()
                .toList();
    }
}
