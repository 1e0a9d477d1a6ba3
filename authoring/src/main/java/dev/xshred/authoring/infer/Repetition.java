package dev.xshred.authoring.infer;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.namespace.QName;

/** Expects an element to repeat where the samples never show it twice, but give good reason. A schema's word stands. */
final class Repetition {
    private final Set<List<String>> repeating = new HashSet<>();

    private Repetition() {}

    static void spread(Shape top) {
        Repetition repetition = new Repetition();
        top.children.values().forEach(repetition::learn);
        top.children.values().forEach(repetition::apply);
    }

    private void learn(Shape parent) {
        for (Shape child : parent.children.values()) {
            if (child.repeats) {
                repeating.add(pair(parent, child));
            }
            learn(child);
        }
    }

    /** If a buyer's address has several lines, so may a seller's. And {@code lines} holds more than one {@code line}. */
    private void apply(Shape parent) {
        for (Shape child : parent.children.values()) {
            child.repeats |= child.declaration == null
                    && (repeating.contains(pair(parent, child)) || isListOf(parent.name, child.name));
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
