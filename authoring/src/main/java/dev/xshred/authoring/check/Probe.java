package dev.xshred.authoring.check;

import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.Scope;
import dev.xshred.engine.path.Siblings;
import dev.xshred.engine.path.Step;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tracks whether one path of a contract ever matches and, until it does, at which step it fails. */
final class Probe {
    private static final int MOST_PLACES = 200;
    private static final int LEVELS_SEARCHED = 3;

    final String table;

    /** The column, or the key of the contract that has the path. */
    final String use;

    final Path path;
    private final List<Term.Selection> selections;
    private boolean tried;
    private boolean matched;

    /** The furthest step that found nothing, and the places from which it looked. */
    private int furthest = -1;

    private @Nullable Step failing;
    private final Set<PathUsage> lastPlaces = new LinkedHashSet<>();
    private @Nullable Object lastFrom;
    private boolean filtered;
    private boolean isLastStep;

    /**
     * What the documents have instead.
     *
     * @param mended the corrected path, if there is a likely one
     */
    record Miss(String nearest, @Nullable String mended) {}

    Probe(String table, String use, Path path) {
        this.table = table;
        this.use = use;
        this.path = path;
        this.selections = NodesRead.selections(path.term());
        this.matched = selections.isEmpty();
    }

    boolean hasMatched() {
        return matched;
    }

    /** False if the path's table had no rows, because the path was then never evaluated. */
    boolean neverMatches() {
        return tried && !matched;
    }

    void tryFrom(Node context, Scope ofRow, Function<Node, PathUsage> places) {
        if (matched) {
            return;
        }
        Scope scope = path.scopeAt(context, ofRow);
        tried = true;
        context.allowance().release(0);
        matched = selections.stream()
                .anyMatch(selection -> !selection.select(context, scope).isEmpty());
        if (!matched) {
            follow(selections.get(0), context, scope, places);
        }
    }

    private void follow(Term.Selection selection, Node context, Scope scope, Function<Node, PathUsage> places) {
        if (selection instanceof Term.Union union) {
            follow(union.parts().get(0), context, scope, places);
        } else if (selection instanceof Term.Filtered inner) {
            follow(inner.nodes(), context, scope, places);
        } else if (selection instanceof Siblings siblings) {
            List<Node> starts = siblings.start().select(context, scope);
            follow(
                    starts.isEmpty() ? siblings.start() : siblings.ofParent(),
                    starts.isEmpty() ? context : starts.get(0),
                    scope,
                    places);
        } else if (selection instanceof Term.Steps steps) {
            List<Node> nodes = steps.start().select(context, scope);
            for (int i = 0; i < steps.steps().size() && !nodes.isEmpty(); i++) {
                Step step = steps.steps().get(i);
                List<Node> next = step.select(nodes, scope);
                if (next.isEmpty() && i >= furthest) {
                    stoppedAt(i, step, nodes, scope, places);
                    isLastStep = i == steps.steps().size() - 1;
                }
                nodes = next;
            }
        }
    }

    private void stoppedAt(int index, Step step, List<Node> from, Scope scope, Function<Node, PathUsage> places) {
        if (index > furthest) {
            furthest = index;
            failing = step;
            filtered = false;
            lastPlaces.clear();
            lastFrom = null;
        }
        // Many rows may start from the same long node list, so process it only once.
        if (!SharedNodes.key(from).equals(lastFrom)) {
            lastFrom = SharedNodes.key(from);
            from.stream()
                    .takeWhile(node -> lastPlaces.size() < MOST_PLACES)
                    .map(places)
                    .forEach(lastPlaces::add);
            filtered = filtered
                    || !new Step(step.axis(), step.name(), null, List.of())
                            .select(from, scope)
                            .isEmpty();
        }
    }

    Miss miss() {
        if (failing == null) {
            return new Miss(
                    path.text().contains("-sibling::")
                            ? "none on that side"
                            : "none: what it starts from is always empty",
                    null);
        }
        String stop = lastPlaces.iterator().next().path();
        if (failing.name() == null) {
            return new Miss(stop, null);
        }
        String wanted = (failing.axis().isAttribute() ? "@" : "") + failing.name();
        if (filtered) {
            String found = below(1).stream()
                    .filter(each -> each.steps().equals(wanted))
                    .map(each -> each.place().path())
                    .findFirst()
                    .orElse(stop);
            return new Miss(
                    found + ", but not with that " + (failing.predicates().isEmpty() ? "namespace" : "predicate"),
                    null);
        }
        // Prefer names that no other mapping reads: reason1 is not a likely correction of a missing reason2.
        Optional<Candidate> unread =
                nearest(wanted, place -> !place.keptWithin || (!isLastStep && place.leftWithin.count > 0));
        Candidate nearest = unread.or(() -> nearest(wanted, place -> true)).orElse(null);
        return nearest == null
                ? new Miss(stop, null)
                : new Miss(nearest.place().path(), unread.isPresent() ? replaced(wanted, nearest.steps()) : null);
    }

    /** @param steps from where the path stopped */
    private record Candidate(PathUsage place, String steps) {
        String name() {
            return place.step.replace("@", "");
        }
    }

    /** The same name, here or further down, as an attribute or an element; else a near name of the same kind here. */
    private Optional<Candidate> nearest(String wanted, Predicate<PathUsage> eligible) {
        String name = wanted.replace("@", "");
        List<Candidate> beside = below(1).stream()
                .filter(candidate -> eligible.test(candidate.place()))
                .filter(candidate -> candidate.steps().startsWith("@") == wanted.startsWith("@"))
                .toList();
        Optional<Candidate> deeper = below(LEVELS_SEARCHED).stream()
                .filter(candidate ->
                        eligible.test(candidate.place()) && candidate.name().equalsIgnoreCase(name))
                .findFirst();
        return deeper.or(() -> Nearest.to(
                        name, beside.stream().map(Candidate::name).toList())
                .flatMap(near -> beside.stream()
                        .filter(candidate -> candidate.name().equals(near))
                        .findFirst()));
    }

    /** The shallowest first. */
    private List<Candidate> below(int levels) {
        List<Candidate> found = new ArrayList<>();
        List<Candidate> level =
                lastPlaces.stream().map(place -> new Candidate(place, "")).toList();
        for (int i = 0; i < levels; i++) {
            level = level.stream()
                    .flatMap(above -> above.place().children.values().stream()
                            .map(child -> new Candidate(
                                    child, (above.steps().isEmpty() ? "" : above.steps() + "/") + child.step)))
                    .toList();
            found.addAll(level);
        }
        return found;
    }

    /** Null unless the step occurs exactly once in the path's text. */
    private @Nullable String replaced(String wanted, String steps) {
        String name = "(?:[\\w.-]+:)?" + Pattern.quote(wanted.replace("@", ""));
        Pattern step = Pattern.compile(
                "(?<![\\p{L}\\d_.:@$'\"-])" + (wanted.startsWith("@") ? "@" : "") + name + "(?![\\p{L}\\d_.:(-])");
        return step.matcher(path.text()).results().count() == 1
                ? step.matcher(path.text()).replaceFirst(Matcher.quoteReplacement(steps))
                : null;
    }
}
