package dev.xshred.authoring.infer;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.xml.namespace.QName;

/** Adds to a shape all that its schema allows and no sample had. */
final class Completion {
    /** A schema such as UBL's allows millions of paths, which no database could hold as columns. */
    static final int MOST_PLACES = 10_000;

    private final Namespaces namespaces;

    /** The elements that enclose the current one. */
    private final Set<Level> open = new HashSet<>();

    private record Level(QName name, XsdDeclaration content) {}

    Completion(Namespaces namespaces) {
        this.namespaces = namespaces;
    }

    /** Whether expanding the schema to that depth stays within {@link #MOST_PLACES}. */
    boolean fits(Shape top, int levels) {
        int left = MOST_PLACES;
        for (Shape root : top.children.values()) {
            left = root.declaration == null ? left : spend(new Level(root.name, root.declaration), levels, left);
        }
        return left >= 0;
    }

    private int spend(Level level, int levels, int budget) {
        int left = budget - 1 - level.content().attributes.size();
        if (left >= 0 && levels > 1 && !level.content().mixed && open.add(level)) {
            for (Map.Entry<QName, XsdDeclaration.Child> child :
                    level.content().children.entrySet()) {
                left = spend(new Level(child.getKey(), child.getValue().content()), levels - 1, left);
            }
            open.remove(level);
        }
        return left;
    }

    /** Elements that lie deeper than that many levels are kept as XML. */
    void complete(Shape shape, int levels) {
        XsdDeclaration content = shape.declaration;
        if (content == null) {
            return;
        }
        inOrder(shape.attributes, content.attributes.keySet(), shape::attribute);
        // Declared paths count as seen before the first sample, so that samples cannot change their names.
        shape.firstDocument = 0;
        shape.repeatsSince = 0;
        shape.text.firstDocument = 0;
        content.attributes.keySet().forEach(name -> shape.attribute(name).firstDocument = 0);
        Level level = new Level(shape.name, content);
        if (open.contains(level)) {
            shape.redeclared = true;
        } else if (!content.children.isEmpty() && (levels == 1 || (content.mixed && !open.isEmpty()))) {
            shape.makeOpaque();
        } else if (!shape.opaque) {
            open.add(level);
            namespaces.declaredTogether(content.children.keySet());
            inOrder(shape.children, content.children.keySet(), shape::child);
            for (Shape child : shape.children.values()) {
                complete(child, levels - 1);
            }
            open.remove(level);
        }
    }

    /** Puts the declared members first and in the schema's order, whichever of them the samples had. */
    private static <T> void inOrder(Map<QName, T> members, Set<QName> declared, Function<QName, T> member) {
        Map<QName, T> ordered = new LinkedHashMap<>();
        declared.forEach(name -> ordered.put(name, member.apply(name)));
        members.forEach(ordered::putIfAbsent);
        members.clear();
        members.putAll(ordered);
    }
}
