package dev.xshred.authoring.infer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.namespace.QName;

/**
 * Marks an element as repeating if that is likely, although no sample repeats it. A schema's declaration is never
 * overridden.
 */
final class Repetition {
    /** For the names of a parent and a child, the first document in which that child repeated. */
    private final Map<List<String>, Long> repeating = new HashMap<>();

    private Repetition() {}

    static void spread(Shape top) {
        Repetition repetition = new Repetition();
        top.children.values().forEach(repetition::learn);
        top.children.values().forEach(repetition::apply);
    }

    private void learn(Shape parent) {
        for (Shape child : parent.children.values()) {
            if (child.repeats) {
                repeating.merge(pair(parent, child), child.tableSince(), Math::min);
            }
            learn(child);
        }
    }

    /** If a buyer's address has several lines, so may a seller's. And {@code lines} holds more than one {@code line}. */
    private void apply(Shape parent) {
        for (Shape child : parent.children.values()) {
            Long since = isListOf(parent.name, child.name) ? Long.valueOf(0) : repeating.get(pair(parent, child));
            if (child.declaration == null && since != null) {
                child.repeats = true;
                child.repeatsSince = Math.max(child.firstDocument, since);
            }
            apply(child);
        }
    }

    private static List<String> pair(Shape parent, Shape child) {
        return List.of(parent.name.getLocalPart(), child.name.getLocalPart());
    }

    private static boolean isListOf(QName parent, QName child) {
        String list = String.join("_", Words.of(parent.getLocalPart()));
        String item = String.join("_", Words.of(child.getLocalPart()));
        return Stream.of(
                        item + "s", item + "es", item.replaceFirst("y$", "") + "ies", item + "_list", "list_of_" + item)
                .anyMatch(plural -> list.equals(plural) || list.endsWith("_" + plural));
    }
}
