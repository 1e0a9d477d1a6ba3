package dev.xshred.engine.path;

import dev.xshred.engine.xml.ReadPlace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out what paths can read, by evaluating them over {@link ReadPlace}s instead of a document's nodes. */
public final class PathReads {
    private final ReadPlace document = ReadPlace.document();
    private final Map<ChoiceName, Set<Place>> choices = new HashMap<>();
    private final Set<String> sourceColumns = new TreeSet<>();
    private final List<Path> leaving = new ArrayList<>();
    private final @Nullable Set<String> rootNames;
    private boolean readsKey;
    private boolean leaves;

    /** @param leaf whether it stands for an attribute or a text node of the element, rather than the element */
    public record Place(ReadPlace element, boolean leaf) {}

    public PathReads() {
        this(null);
    }

    /** @param rootNames the names that a document's root element can have, or null for any */
    public PathReads(@Nullable Set<String> rootNames) {
        this.rootNames = rootNames;
    }

    /** The paths so far that lead out of every document, and so never find anything. */
    public List<Path> leaving() {
        return leaving;
    }

    public ReadPlace document() {
        return document;
    }

    public Set<Place> top() {
        return Set.of(new Place(document, false));
    }

    /** Every {@code $source.NAME} seen so far. */
    public Set<String> sourceColumns() {
        return sourceColumns;
    }

    /** Whether {@code $key} has been seen so far. */
    public boolean readsKey() {
        return readsKey;
    }

    /** Notes that the path's nodes are needed, and gives their places. */
    public Set<Place> select(Path path, Set<Place> context) {
        define(ChoiceName.CURRENT, context);
        leaves = false;
        Set<Place> places = visit(path.term(), context);
        if (leaves) {
            leaving.add(path);
        }
        return places;
    }

    /** Notes that the path's value is needed. */
    public void read(Path path, Set<Place> context) {
        readText(select(path, context));
    }

    public void readText(Set<Place> places) {
        elements(places).forEach(ReadPlace::readText);
    }

    public void readMarkup(Set<Place> places) {
        elements(places).forEach(ReadPlace::readMarkup);
    }

    /** A choice must be defined before a path that uses it is followed. */
    public void define(ChoiceName choice, Set<Place> places) {
        choices.put(choice, places);
    }

    public Set<Place> anywhereIn(Set<Place> places) {
        return follow(Step.along(Step.Axis.SELF_AND_DESCENDANTS), places);
    }

    private Set<Place> visit(Term term, Set<Place> context) {
        if (term instanceof Term.Selection selection) {
            return places(selection, context);
        }
        if (term instanceof Term.Source source) {
            sourceColumns.add(source.column());
        } else if (term instanceof Term.Key) {
            readsKey = true;
        } else if (term instanceof Term.Call call) {
            operands(call.arguments(), context, call.function().reads == PathFunction.Reads.TEXT);
        } else if (term instanceof Term.Operation operation) {
            operands(
                    List.of(operation.left(), operation.right()),
                    context,
                    !operation.operator().isLogical());
        }
        return Set.of();
    }

    private void operands(List<Term> terms, Set<Place> context, boolean asText) {
        for (Term term : terms) {
            Set<Place> places = visit(term, context);
            if (asText) {
                readText(places);
            }
        }
    }

    private Set<Place> places(Term.Selection selection, Set<Place> context) {
        if (selection instanceof Term.Steps path) {
            Set<Place> places = visit(path.start(), context);
            List<Step> steps = path.steps();
            for (int i = 0; i < steps.size(); i++) {
                Step step = steps.get(i);
                boolean wasAtTop = places.equals(top());
                places = follow(step, places);
                leaves |= wasAtTop && places.isEmpty();
                if (step.axis() == Step.Axis.SELF_AND_DESCENDANTS
                        && (i + 1 == steps.size()
                                || steps.get(i + 1).axis() != Step.Axis.CHILD
                                || !step.predicates().isEmpty())) {
                    elements(places).forEach(ReadPlace::selectEveryElement);
                }
                operands(step.predicates(), places, false);
            }
            return places;
        }
        if (selection instanceof Siblings siblings) {
            Set<Place> places = visit(siblings.ofParent(), visit(siblings.start(), context));
            operands(siblings.counting(), places, false);
            return places;
        }
        if (selection instanceof Term.Filtered filtered) {
            Set<Place> places = visit(filtered.nodes(), context);
            operands(filtered.predicates(), places, false);
            return places;
        }
        if (selection instanceof Term.Union union) {
            Set<Place> places = new LinkedHashSet<>();
            boolean left = leaves;
            union.parts().forEach(part -> places.addAll(visit(part, context)));
            // One alternative that can find something is enough.
            leaves = left || (leaves && places.isEmpty());
            return places;
        }
        if (selection instanceof Term.Chosen chosen) {
            return choices.getOrDefault(chosen.choice(), Set.of());
        }
        return selection instanceof Term.Top ? top() : context;
    }

    private Set<Place> follow(Step step, Set<Place> context) {
        Set<Place> places = new LinkedHashSet<>();
        for (Place place : context) {
            ReadPlace element = place.element();
            if (element.equals(document) && !canFollowFromTop(step)) {
                continue;
            }
            if (place.leaf()) {
                switch (step.axis()) {
                    case PARENT -> places.add(new Place(element, false));
                    case SELF, SELF_AND_DESCENDANTS -> places.add(place);
                    default -> {}
                }
                continue;
            }
            switch (step.axis()) {
                case SELF -> places.add(place);
                case CHILD -> places.add(new Place(element.child(step.name()), false));
                case SELF_AND_DESCENDANTS -> places.add(new Place(element.selfAndDescendants(), false));
                case PARENT -> element.parents().forEach(parent -> places.add(new Place(parent, false)));
                case ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE -> {
                    element.readAttribute(step.name(), step.axis() == Step.Axis.ATTRIBUTE_IN_ANY_CASE);
                    places.add(new Place(element, true));
                }
                case TEXT -> {
                    element.readTextNodes();
                    places.add(new Place(element, true));
                }
            }
        }
        return places;
    }

    private boolean canFollowFromTop(Step step) {
        return switch (step.axis()) {
            case CHILD -> rootNames == null || step.name() == null || rootNames.contains(step.name());
            case SELF, SELF_AND_DESCENDANTS -> true;
            case PARENT, TEXT, ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE -> false;
        };
    }

    private static List<ReadPlace> elements(Set<Place> places) {
        return places.stream()
                .filter(place -> !place.leaf())
                .map(Place::element)
                .toList();
    }
}
