package dev.xshred.authoring.infer;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Names each table or column after the fewest steps of its path that make it unique. Only names from the same or an
 * earlier document count as rivals, so adding samples renames nothing.
 */
final class Naming {
    /**
     * @param least the minimum number of trailing steps in its name
     * @param since the number of the first document that needed it
     */
    record Named<T>(T thing, List<String> steps, int least, long since) {}

    private Naming() {}

    /**
     * @param order breaks ties between things from the same document with equally many steps
     * @param choices for a thing and its distinguishing steps, the names to try, each as steps
     */
    static <T> Map<T, String> of(
            List<Named<T>> all,
            Comparator<T> order,
            BiFunction<T, List<String>, List<List<String>>> choices,
            FreeNames free) {
        Map<String, List<Named<T>>> byLastStep = all.stream().collect(Collectors.groupingBy(Naming::last));
        Map<T, String> names = new HashMap<>();
        all.stream()
                .sorted(Comparator.<Named<T>>comparingLong(Named::since)
                        .thenComparingInt(named -> named.steps().size())
                        .thenComparing(Named::thing, order))
                .forEach(named -> {
                    List<List<String>> rivals = byLastStep.getOrDefault(last(named), List.of()).stream()
                            .filter(other -> other.since() <= named.since())
                            .map(Named::steps)
                            .toList();
                    names.put(named.thing(), free.take(choices.apply(named.thing(), distinguishing(named, rivals))));
                });
        return names;
    }

    private static String last(Named<?> named) {
        return named.steps().isEmpty()
                ? ""
                : String.join("_", Words.of(named.steps().get(named.steps().size() - 1)));
    }

    /** Adds the step that rules out the most rivals, the nearest first, until none would rule out more. */
    private static List<String> distinguishing(Named<?> named, List<List<String>> rivals) {
        List<String> steps = named.steps();
        BitSet kept = new BitSet();
        kept.set(Math.max(0, steps.size() - named.least()), steps.size());
        for (long left = matching(steps, kept, rivals); ; ) {
            int best = -1;
            for (int i = kept.previousClearBit(steps.size() - 1); i >= 0; i = kept.previousClearBit(i - 1)) {
                kept.set(i);
                long then = matching(steps, kept, rivals);
                kept.clear(i);
                best = then < left ? i : best;
                left = Math.min(left, then);
            }
            if (best < 0) {
                return kept.stream().mapToObj(steps::get).toList();
            }
            kept.set(best);
        }
    }

    /** How many rivals have the kept steps before their last, in the same order. */
    private static long matching(List<String> steps, BitSet kept, List<List<String>> rivals) {
        return rivals.stream()
                .filter(rival -> {
                    int wanted = kept.previousSetBit(Math.max(-1, steps.size() - 2));
                    for (int i = rival.size() - 2; i >= 0 && wanted >= 0; i--) {
                        wanted = rival.get(i).equals(steps.get(wanted)) ? kept.previousSetBit(wanted - 1) : wanted;
                    }
                    return wanted < 0;
                })
                .count();
    }
}
