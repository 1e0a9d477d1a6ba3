package dev.xshred.authoring.infer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.namespace.QName;

/**
 * Merges repeating elements of one kind at different paths, so that they share a table. A kind is one schema type, or
 * one name with a similar structure. Afterwards the shapes are no longer a tree: a merged shape has several parents.
 */
final class Kinds {
    /** Generic names, which are merged only under parents of the same name. */
    private static final Set<String> VAGUE = Set.of(
            "value", "item", "entry", "line", "li", "string", "text", "name", "id", "code", "type", "ref", "element");

    private record Place(Shape parent, QName key, Shape shape) {}

    /** In the order of merging, in which a kind comes before those inside it. */
    private final List<Shape> merged = new ArrayList<>();

    private Kinds() {}

    /** Gives the merged shapes, each before those inside it. */
    static List<Shape> merge(Shape root) {
        Kinds kinds = new Kinds();
        kinds.mergeBelow(root);
        return kinds.merged;
    }

    private void mergeBelow(Shape root) {
        for (List<List<Place>> groups = groups(root); !groups.isEmpty(); groups = groups(root)) {
            Set<Shape> inner = new HashSet<>();
            groups.forEach(group ->
                    group.forEach(place -> place.shape().children.values().forEach(child -> collect(child, inner))));
            // Merging the outer kinds first leaves fewer places of the inner ones.
            List<List<Place>> outermost = groups.stream()
                    .filter(group -> group.stream().map(Place::shape).noneMatch(inner::contains))
                    .toList();
            (outermost.isEmpty() ? groups.subList(0, 1) : outermost).forEach(this::merge);
        }
        root.children.values().stream().filter(child -> child.alsoRoot).forEach(this::mergeBelow);
    }

    private void merge(List<Place> group) {
        Shape kind = group.get(0).shape();
        for (Place other : group.subList(1, group.size())) {
            kind.absorb(other.shape());
            other.parent().children.put(other.key(), kind);
        }
        kind.merged = true;
        merged.add(kind);
    }

    private static List<List<Place>> groups(Shape root) {
        List<Place> places = new ArrayList<>();
        addPlaces(root, new HashSet<>(), places);
        // The kind is named after its first place, which later samples must not change.
        places.sort(Comparator.comparingLong(place -> place.shape().tableSince()));
        Map<Object, List<List<Place>>> byKind = new LinkedHashMap<>();
        for (Place place : places) {
            List<List<Place>> groups = byKind.computeIfAbsent(kindOf(place), unused -> new ArrayList<>());
            groups.stream()
                    .filter(group -> fits(place, group))
                    .findFirst()
                    .ifPresentOrElse(group -> group.add(place), () -> groups.add(new ArrayList<>(List.of(place))));
        }
        return byKind.values().stream()
                .flatMap(List::stream)
                .filter(group -> group.size() > 1)
                .toList();
    }

    /** A recursive table numbers its rows across all levels, so nothing in or around one is merged. */
    private static void addPlaces(Shape parent, Set<Shape> visited, List<Place> places) {
        if (parent.recursive || !visited.add(parent)) {
            return;
        }
        parent.children.forEach((key, child) -> {
            if (!child.alsoRoot && !child.loop) {
                if (child.repeats
                        && below(child).stream().noneMatch(each -> each.merged || each.recursive || each.loop)) {
                    places.add(new Place(parent, key, child));
                }
                addPlaces(child, visited, places);
            }
        });
    }

    private static Object kindOf(Place place) {
        XsdDeclaration type = place.shape().declaration;
        if (type != null && !type.children.isEmpty()) {
            return type;
        }
        boolean isVague = place.shape().children.isEmpty()
                && place.shape().attributes.isEmpty()
                && VAGUE.containsAll(Words.of(place.key().getLocalPart()));
        return List.of(place.key(), isVague ? place.parent().name.getLocalPart() : "");
    }

    private static boolean fits(Place place, List<Place> group) {
        Shape shape = place.shape();
        Set<Shape> inside = below(shape);
        return group.stream().map(Place::shape).anyMatch(other -> isAlike(shape, other))
                && group.stream()
                        .map(Place::shape)
                        .noneMatch(other ->
                                inside.contains(other) || below(other).contains(shape) || other.opaque != shape.opaque);
    }

    private static boolean isAlike(Shape one, Shape other) {
        if (one.declaration != null || other.declaration != null) {
            return Objects.equals(one.declaration, other.declaration);
        }
        if (one.children.isEmpty() || other.children.isEmpty()) {
            return one.children.size() == other.children.size()
                    && ((one.text.exist() && other.text.exist())
                            || overlap(one.attributes.keySet(), other.attributes.keySet()));
        }
        return overlap(one.children.keySet(), other.children.keySet());
    }

    private static boolean overlap(Set<QName> one, Set<QName> other) {
        return one.stream().filter(other::contains).count() * 2 >= Math.min(one.size(), other.size());
    }

    /** The shape and all its descendants. */
    static Set<Shape> below(Shape shape) {
        Set<Shape> found = new HashSet<>();
        collect(shape, found);
        return found;
    }

    private static void collect(Shape shape, Set<Shape> found) {
        if (found.add(shape)) {
            shape.children.values().forEach(child -> collect(child, found));
        }
    }
}
