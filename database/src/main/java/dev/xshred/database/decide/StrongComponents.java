package dev.xshred.database.decide;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Tarjan's algorithm, without recursion, since a chain of documents may be longer than a stack is deep. */
final class StrongComponents {
    private static final int UNSEEN = 0;
    private static final int DONE = Integer.MAX_VALUE;

    private StrongComponents() {}

    /**
     * The groups of nodes that all lead to each other. A group comes after every group that it leads to, and otherwise
     * in the order of the nodes.
     *
     * @param edges for each node, the nodes that it leads to
     */
    static List<List<Integer>> of(List<List<Integer>> edges) {
        int[] number = new int[edges.size()];
        int[] lowest = new int[edges.size()];
        int[] followed = new int[edges.size()];
        Deque<Integer> path = new ArrayDeque<>();
        Deque<Integer> open = new ArrayDeque<>();
        List<List<Integer>> components = new ArrayList<>();
        int count = 0;
        for (int start = 0; start < edges.size(); start++) {
            if (number[start] == UNSEEN) {
                path.push(start);
            }
            while (!path.isEmpty()) {
                int node = path.element();
                if (number[node] == UNSEEN) {
                    number[node] = ++count;
                    lowest[node] = count;
                    open.push(node);
                }
                if (followed[node] == edges.get(node).size()) {
                    path.pop();
                    if (lowest[node] == number[node]) {
                        components.add(close(node, open, lowest));
                    }
                } else if (number[edges.get(node).get(followed[node])] == UNSEEN) {
                    path.push(edges.get(node).get(followed[node]));
                } else {
                    lowest[node] = Math.min(lowest[node], lowest[edges.get(node).get(followed[node]++)]);
                }
            }
        }
        return components;
    }

    private static List<Integer> close(int root, Deque<Integer> open, int[] lowest) {
        List<Integer> component = new ArrayList<>(1);
        int member;
        do {
            member = open.pop();
            lowest[member] = DONE;
            component.add(member);
        } while (member != root);
        Collections.sort(component);
        return component;
    }
}
