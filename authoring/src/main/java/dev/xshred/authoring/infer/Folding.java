package dev.xshred.authoring.infer;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/**
 * Folds an element that nests in itself, so that one recursive table holds every level. An element on the way down
 * that needs rows of its own, as {@code item} in {@code list/item/list}, joins that table: two tables cannot each be
 * the other's parent.
 */
final class Folding {
    private final Shape outer;
    private final Set<QName> members;

    private Folding(Shape outer, Set<QName> members) {
        this.outer = outer;
        this.members = new HashSet<>(members);
    }

    /** @param names the shape's element names; several if roots were merged */
    static void fold(Shape shape, Set<QName> names) {
        Folding folding = new Folding(shape, names);
        for (Shape inner = folding.takeNext(shape); inner != null; inner = folding.takeNext(shape)) {
            shape.recursive = true;
            shape.absorb(inner);
        }
        for (Map.Entry<QName, Shape> child : shape.children.entrySet()) {
            fold(child.getValue(), Set.of(child.getKey()));
        }
    }

    /** Removes and returns the next nested level, leaving a loop marker in its place. Null if none is left. */
    private @Nullable Shape takeNext(Shape within) {
        for (Map.Entry<QName, Shape> entry : within.children.entrySet()) {
            Shape child = entry.getValue();
            if (child.loop && child.localNames.isEmpty()) {
                continue;
            }
            if (!isMember(entry.getKey(), child)) {
                if (!holdsMember(child)) {
                    continue;
                }
                if (!child.repeats && !new Folding(child, Set.of(entry.getKey())).holdsMember(child)) {
                    Shape deeper = takeNext(child);
                    if (deeper != null) {
                        return deeper;
                    }
                    continue;
                }
            }
            members.add(entry.getKey());
            Shape loop = new Shape(child.name, null);
            loop.loop = true;
            entry.setValue(loop);
            return child;
        }
        return null;
    }

    private boolean holdsMember(Shape shape) {
        for (Map.Entry<QName, Shape> child : shape.children.entrySet()) {
            if (isMember(child.getKey(), child.getValue()) || holdsMember(child.getValue())) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether the shape is a nested level. The name alone does not show that: in a bank statement, {@code Id} and
     * {@code Amt} each contain an unrelated element of the same name.
     */
    private boolean isMember(QName key, Shape shape) {
        // Folding in an opaque shape would make the whole outer element opaque, so that is done only if the same path
        // is recursive elsewhere.
        if (!members.contains(key) || (shape.opaque && !outer.opaque && !shape.loop)) {
            return false;
        }
        long shared = shape.attributes.keySet().stream()
                        .filter(outer.attributes::containsKey)
                        .count()
                + shape.children.keySet().stream()
                        .filter(outer.children::containsKey)
                        .count();
        return shape.loop
                || shape.redeclared
                || (shared > 0 && shared * 2 >= shape.attributes.size() + shape.children.size());
    }
}
