package dev.xshred.authoring.reverse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Puts an element's children in order: as far as the rows tell it, and else as the contract first mentions them. */
final class SiblingOrder {
    private SiblingOrder() {}

    static List<DraftNode> of(List<DraftNode> elements) {
        if (elements.size() < 2) {
            return elements;
        }
        // Those of one name keep their order, which a position may depend on.
        Map<String, Integer> ranks = new HashMap<>();
        elements.forEach(element -> ranks.merge(element.localName, element.rank, Math::min));
        List<DraftNode> ranked = elements.stream()
                .sorted(Comparator.comparing(element -> ranks.getOrDefault(element.localName, 0)))
                .toList();
        List<DraftNode> sorted =
                ranked.stream().allMatch(element -> element.precedes.isEmpty()) ? ranked : constrained(ranked);
        List<DraftNode> placed = new ArrayList<>(
                sorted.stream().filter(element -> element.siblingsBefore < 0).toList());
        sorted.stream()
                .filter(element -> element.siblingsBefore >= 0)
                .sorted(Comparator.comparingInt(element -> element.siblingsBefore))
                .forEach(element -> placed.add(Math.min(element.siblingsBefore, placed.size()), element));
        return placed;
    }

    /** A topological sort that keeps to the given order where it can. */
    private static List<DraftNode> constrained(List<DraftNode> ranked) {
        Map<DraftNode, Integer> places = new HashMap<>();
        Map<DraftNode, List<DraftNode>> successors = new HashMap<>();
        Map<DraftNode, Integer> waitsFor = new HashMap<>();
        Map<String, DraftNode> namesakes = new HashMap<>();
        for (DraftNode element : ranked) {
            places.put(element, places.size());
            successors.put(element, new ArrayList<>(element.precedes));
            DraftNode earlier = namesakes.put(element.localName, element);
            if (earlier != null) {
                Objects.requireNonNull(successors.get(earlier)).add(element);
            }
        }
        successors.values().forEach(later -> later.forEach(element -> waitsFor.merge(element, 1, Integer::sum)));
        Queue<DraftNode> ready = new PriorityQueue<>(Comparator.comparing(element -> places.getOrDefault(element, 0)));
        ranked.stream().filter(element -> !waitsFor.containsKey(element)).forEach(ready::add);
        Set<DraftNode> sorted = new LinkedHashSet<>();
        for (DraftNode next = ready.poll(); next != null; next = ready.poll()) {
            sorted.add(next);
            successors.getOrDefault(next, List.of()).stream()
                    .filter(later -> waitsFor.merge(later, -1, Integer::sum) == 0)
                    .forEach(ready::add);
        }
        // Rows that were edited may contradict each other.
        sorted.addAll(ranked);
        return List.copyOf(sorted);
    }
}
