package dev.xshred.authoring.infer;

import dev.xshred.authoring.infer.Draft.Field;
import dev.xshred.authoring.infer.Namespaces.Spelled;
import dev.xshred.engine.layout.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** Lays a shape out as tables: one for each element that repeats or nests, with the single ones flattened into it. */
final class Tabling {
    /** With its key, a row of this many columns fits the 8 KB page of either database even when all are filled. */
    static final int MOST_FIELDS = 230;

    /** SQL Server 2014 indexes 16 columns. This leaves one for a table of stray text. */
    private static final int WIDEST_KEY = 15;

    private static final int WORTH_A_TABLE = 10;
    private static final Typing NAME = Typing.of(ColumnType.text(1_000)).with(Typing.Blanks.EMPTY_IS_NULL);

    private final Namespaces namespaces;
    private final Hoisting hoisting;
    private final List<Draft> drafts = new ArrayList<>();
    private final Map<Shape, Draft> draftOf = new HashMap<>();

    /** Single elements that get a table, because the enclosing one would be too wide. */
    private final Set<Shape> apart = new HashSet<>();

    /** An element, with its path and name steps relative to a table's row. */
    private record SeenFromRow(Shape shape, String path, List<String> steps) {
        String to(String step) {
            return path.equals(".") ? step : path + "/" + step.replaceFirst("^\\./", "");
        }

        SeenFromRow child(Shape child, Spelled name) {
            return new SeenFromRow(child, to(name.step()), Words.plus(steps, name.label()));
        }
    }

    private Tabling(Shape root, Namespaces namespaces) {
        this.namespaces = namespaces;
        this.hoisting = new Hoisting(root, namespaces);
    }

    /**
     * The root table first, and every parent before its children.
     *
     * @param path to the root's element, from the element of the root table's row
     */
    static List<Draft> of(Shape root, String path, Namespaces namespaces) {
        Tabling tabling = new Tabling(root, namespaces);
        if (root.recursive) {
            // The root table has one row a document, so it cannot be the one that nests.
            Draft document = new Draft(null, List.of("document"), List.of(), false);
            tabling.drafts.add(document);
            tabling.table(new Draft(document, List.of(), List.of(path), true), root, ".", null);
        } else {
            tabling.table(new Draft(null, List.of(), List.of(), false), root, path, null);
        }
        return tabling.drafts;
    }

    /** For a table that a contract has: the drafts of what the shape adds to it, and of the tables below. */
    static List<Draft> extending(Draft existing, Shape additions, String path, Namespaces namespaces) {
        Tabling tabling = new Tabling(additions, namespaces);
        tabling.table(existing, additions, path, null);
        return tabling.drafts;
    }

    private void table(Draft draft, Shape shape, String path, @Nullable Shape above) {
        drafts.add(draft);
        draftOf.put(shape, draft);
        draft.since = shape.tableSince();
        if (draft.keyWidth() >= WIDEST_KEY && !shape.children.isEmpty()) {
            shape.makeOpaque();
        }
        SeenFromRow place = new SeenFromRow(shape, path, List.of());
        if (shape.recursive) {
            loops(place, draft.loops);
        }
        narrow(shape);
        flatten(draft, place, above);
        hoisting.under(shape).forEach(kind -> mergedTable(draft, place, kind));
        // Columns from earlier samples stay in this table, and later ones overflow, so that new samples move none.
        if (draft.fields.size() > MOST_FIELDS) {
            draft.fields.sort(Comparator.comparingLong(Field::since));
        }
        while (draft.fields.size() > MOST_FIELDS) {
            List<Field> excess = draft.fields.subList(MOST_FIELDS, Math.min(draft.fields.size(), 2 * MOST_FIELDS));
            Draft more = new Draft(draft, Words.plus(draft.steps, "more"), List.of(), false);
            more.since = excess.get(0).since();
            more.fields.addAll(excess);
            excess.clear();
            drafts.add(more);
        }
    }

    private void mergedTable(Draft parent, SeenFromRow place, Shape kind) {
        List<Hoisting.Way> ways = hoisting.waysFrom(place.shape());
        List<String> steps = new ArrayList<>(parent.steps);
        ways.stream()
                .filter(way -> way.end().equals(kind))
                .findFirst()
                .ifPresent(way -> way.steps().forEach(step -> steps.add(step.label())));
        if (steps.size() == parent.steps.size()) {
            return;
        }
        String type = kind.declaration == null ? null : kind.declaration.typeName;
        if (kind.localNames.size() > 1 && type != null) {
            steps.set(steps.size() - 1, type.replaceFirst("(?<=.)_?Type$", ""));
        }
        Draft draft = new Draft(
                parent,
                steps,
                Hoisting.paths(kind, ways).stream().map(place::to).toList(),
                true);
        draft.fields.add(new Field(List.of("place"), "path", "name-path(..)", Typing.TEXT, 0));
        hoisting.between(kind).stream()
                .map(draftOf::get)
                .filter(Objects::nonNull)
                .forEach(draft.holders::add);
        table(draft, kind, ".", null);
    }

    private void loops(SeenFromRow place, List<String> found) {
        for (Shape child : place.shape().children.values()) {
            SeenFromRow below = place.child(child, namespaces.element(child.name));
            if (child.loop) {
                found.add(below.path());
            } else if (!child.needsTable()) {
                loops(below, found);
            }
        }
    }

    /**
     * Moves the widest non-repeating children to tables of their own until the rest fits. Returns the number of columns
     * left.
     */
    private int narrow(Shape shape) {
        Map<Shape, Integer> widths = new LinkedHashMap<>();
        int width = Math.max(1, shape.attributes.size() + (hasValue(shape) ? 1 : 0));
        for (Shape child : shape.children.values()) {
            if (!child.loop && !child.needsTable() && !apart.contains(child)) {
                int its = narrow(child);
                widths.put(child, its);
                width += its;
            }
        }
        List<Map.Entry<Shape, Integer>> widestFirst = new ArrayList<>(widths.entrySet());
        widestFirst.sort(Map.Entry.<Shape, Integer>comparingByValue().reversed());
        for (Map.Entry<Shape, Integer> child : widestFirst) {
            if (width > MOST_FIELDS && child.getValue() >= WORTH_A_TABLE) {
                apart.add(child.getKey());
                width -= child.getValue();
            }
        }
        return width;
    }

    private void flatten(Draft draft, SeenFromRow place, @Nullable Shape above) {
        Shape shape = place.shape();
        identity(draft, place, above);
        order(draft, place);
        shape.attributes.forEach((name, values) -> {
            if (!name.equals(Shape.NIL)) {
                Spelled spelled = namespaces.attribute(name, shape.attributes.keySet());
                draft.fields.add(new Field(
                        Words.plus(place.steps(), spelled.label()),
                        "attr",
                        place.to(spelled.step()),
                        values.typing(meaning(draft, place, name)),
                        values.firstDocument,
                        values.schemaDefault == null ? null : new Draft.Default(values.schemaDefault, place.path())));
            }
        });
        if (!shape.textIsRead) {
            content(draft, place, above == null && !shape.merged);
        }
        for (Shape child : shape.children.values()) {
            if (child.loop || child.merged) {
                continue;
            }
            Spelled name = namespaces.element(child.name);
            SeenFromRow below = place.child(child, name);
            if (child.needsTable() || apart.contains(child)) {
                List<String> rows = child.alsoRoot ? List.of(below.path(), "/" + name.step()) : List.of(below.path());
                table(under(draft, below.steps(), rows, child.needsTable()), child, ".", shape);
            } else {
                flatten(draft, below, shape);
            }
        }
        if (shape.wildcard && !shape.opaque) {
            others(draft, place);
        }
    }

    /** @param attribute null for the element's text */
    private static Meaning meaning(Draft draft, SeenFromRow place, @Nullable QName attribute) {
        List<String> names = new ArrayList<>(draft.steps);
        names.addAll(place.steps());
        if (!names.isEmpty()) {
            // A step's label may carry a prefix.
            names.remove(names.size() - 1);
        }
        names.add(place.shape().name.getLocalPart());
        if (attribute != null) {
            names.add(attribute.getLocalPart());
        }
        // A unit belongs to the element's own value, and not to each of its other attributes.
        boolean isOwnValue = attribute == null || Meaning.isGeneric(attribute.getLocalPart());
        return Meaning.of(
                names,
                isOwnValue
                        ? place.shape().attributes.keySet().stream()
                                .map(QName::getLocalPart)
                                .toList()
                        : List.of());
    }

    /** Adds columns for the element's name and namespace, if this shape stands for several. */
    private static void identity(Draft draft, SeenFromRow place, @Nullable Shape above) {
        String argument = "(" + (place.path().equals(".") ? "" : place.path()) + ")";
        if (place.shape().localNames.size() > 1) {
            draft.fields.add(new Field(
                    Words.plus(place.steps(), "element"),
                    "name",
                    "local-name" + argument,
                    NAME,
                    place.shape().firstDocument));
        }
        if (place.shape().namespaces.size() > 1 && (above == null || above.namespaces.size() == 1)) {
            draft.fields.add(new Field(
                    Words.plus(place.steps(), "namespace"),
                    "uri",
                    "namespace-uri" + argument,
                    NAME,
                    place.shape().firstDocument));
        }
    }

    private void order(Draft draft, SeenFromRow place) {
        Shape shape = place.shape();
        if (shape.ordered && place.path().equals(".")) {
            draft.fields.add(new Field(
                    List.of("siblings_before"),
                    "count",
                    "count(preceding-sibling::*)",
                    Typing.of(ColumnType.of(ColumnType.Kind.INT)),
                    shape.tableSince()));
        }
        if (shape.label != null) {
            Spelled label = namespaces.element(shape.label);
            draft.fields.add(new Field(
                    Words.plus(place.steps(), label.label()),
                    "label",
                    place.to("preceding-sibling::*[1]/self::" + label.step()),
                    Typing.TEXT,
                    shape.tableSince()));
        }
    }

    private void content(Draft draft, SeenFromRow place, boolean isRoot) {
        Shape shape = place.shape();
        List<String> steps = place.steps().isEmpty() ? List.of("value") : place.steps();
        if (shape.opaque || (isRoot && shape.isProse())) {
            draft.fields.add(
                    new Field(Words.plus(steps, "xml"), "markup", place.path(), Typing.XML, shape.firstDocument));
        }
        if (shape.opaque) {
            if (shape.hasTextBesideElements() || shape.text.exist() || shape.nilWithContent) {
                draft.fields.add(text(shape, steps, place.path(), Typing.TEXT));
            }
            return;
        }
        if (shape.hasTextBesideElements()) {
            String rows = place.path() + "[*]/text()[normalize-space()]";
            Draft pieces = under(draft, Words.plus(place.steps(), "text"), List.of(rows), true);
            pieces.fields.add(new Field(List.of("value"), "text", ".", Typing.TEXT.with(Typing.Blanks.KEEP), 0));
            drafts.add(pieces);
        }
        if (hasValue(shape) || shape.declaredMixed) {
            String path = place.path() + (shape.children.isEmpty() && !shape.wildcard ? "" : "[not(*)]");
            draft.fields.add(text(shape, steps, path, shape.text.typing(meaning(draft, place, null))));
        }
    }

    /** The engine rejects a nil element that has content, so such an element is read through {@code string()}. */
    private static Field text(Shape shape, List<String> steps, String path, Typing typing) {
        return new Field(
                steps,
                "text",
                shape.nilWithContent ? "string(" + path + ")" : path,
                typing,
                shape.text.firstDocument,
                shape.text.schemaDefault == null ? null : new Draft.Default(shape.text.schemaDefault, null));
    }

    /** An element that is always empty gets a column too: its presence is its value. */
    private static boolean hasValue(Shape shape) {
        boolean bare = shape.attributes.keySet().stream().allMatch(Shape.NIL::equals) && !shape.wildcard;
        return shape.text.exist() || (shape.children.isEmpty() && (bare || shape.text.areSpaces()));
    }

    private void others(Draft draft, SeenFromRow place) {
        String unnamed = place.shape().children.values().stream()
                .map(child -> "[not(" + namespaces.test(child.name) + ")]")
                .collect(Collectors.joining());
        Draft others = under(draft, Words.plus(place.steps(), "other"), List.of(place.to("*" + unnamed)), true);
        others.fields.add(new Field(List.of("element"), "name", "local-name()", NAME, 0));
        others.fields.add(new Field(List.of("value", "xml"), "markup", ".", Typing.XML, 0));
        drafts.add(others);
    }

    private static Draft under(Draft parent, List<String> steps, List<String> rows, boolean numbered) {
        Draft draft = new Draft(
                parent, Stream.concat(parent.steps.stream(), steps.stream()).toList(), rows, numbered);
        draft.since = parent.since;
        return draft;
    }
}
