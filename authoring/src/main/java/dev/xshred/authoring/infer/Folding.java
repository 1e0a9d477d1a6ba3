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

    /** @param names the keys under which the shape stands: several for merged roots */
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

    /** Takes out the next nested level, and leaves a loop in its place. Null once all are out. */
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

    /** A name alone is not enough: in a bank statement, {@code Id} and {@code Amt} each hold something else so named. */
    private boolean isMember(QName key, Shape shape) {
        // What is kept as XML would make all of the outer element so. It joins only where the same path nests
        // elsewhere.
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
