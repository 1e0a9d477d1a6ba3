package dev.xshred.authoring.infer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.xml.namespace.QName;

/** Finds siblings of different names whose relative order matters, which a table for each name would lose. */
final class Interleaving {
    private Interleaving() {}

    /**
     * @param children one element's children, in order; call this before counting that element in {@link
     *     Shape#branching}
     */
    static void observe(Shape parent, List<Shape> children) {
        Map<Shape, Integer> first = new HashMap<>();
        int from = children.size();
        int to = -1;
        for (int i = 0; i < children.size(); i++) {
            Integer earlier = first.putIfAbsent(children.get(i), i);
            if (earlier != null && !children.get(i - 1).equals(children.get(i))) {
                from = Math.min(from, earlier);
                to = i;
            }
        }
        for (int i = from; i <= to; i++) {
            children.get(i).ordered = true;
        }
        QName label = alternates(children) ? children.get(0).name : null;
        parent.alternating = parent.branching == 0 || Objects.equals(label, parent.alternating) ? label : null;
    }

    private static boolean alternates(List<Shape> children) {
        return !children.isEmpty()
                && children.size() % 2 == 0
                && IntStream.range(0, children.size())
                        .allMatch(i -> children.get(i).equals(children.get(0)) == (i % 2 == 0));
    }

    /** Call after the last sample, for this shape and all below it. */
    static void conclude(Shape parent) {
        Shape label = parent.alternating == null ? null : parent.children.get(parent.alternating);
        for (Shape child : parent.children.values()) {
            if (label != null && label.ordered && label.children.isEmpty() && !child.equals(label)) {
                child.ordered = true;
                child.label = label.name;
            }
            // An element that occurs once between repeating siblings is part of their sequence, so it may repeat too.
            child.repeats |= child.ordered && child.declaration == null;
            conclude(child);
        }
    }
}
