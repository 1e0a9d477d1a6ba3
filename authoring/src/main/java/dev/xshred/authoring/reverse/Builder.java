package dev.xshred.authoring.reverse;

import dev.xshred.authoring.reverse.Route.Direction;
import dev.xshred.authoring.reverse.Route.Move;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.PathOperator;
import dev.xshred.engine.path.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the nodes that a route leads to, and makes those that are not there yet. */
final class Builder {
    /** For a {@code *} whose name no column holds. */
    private static final String UNKNOWN_NAME = "item";

    private static final String UNKNOWN_NAMESPACE = "urn:xshred:prefix:";
    private static final Pattern NAME = Pattern.compile("(?!xmlns$)[\\p{L}_][\\p{L}\\p{Nd}\\p{M}_.\u00b7-]*");

    private final Routes routes;
    private final ContractNamespaces prefixes;

    Builder(Routes routes, ContractNamespaces prefixes) {
        this.routes = routes;
        this.prefixes = prefixes;
    }

    /** The caller must not change the list, or keep it while nodes are added. */
    List<DraftNode> find(RowNode from, Route route) {
        List<DraftNode> nodes = List.of(from.startOf(route));
        for (int step = 0; step < route.moves().size() && !nodes.isEmpty(); step++) {
            Move move = route.moves().get(step);
            List<DraftNode> next = nodes.size() == 1 ? find(from.at(nodes.get(0)), move) : new ArrayList<>();
            for (int i = 0; nodes.size() > 1 && i < nodes.size(); i++) {
                next.addAll(find(from.at(nodes.get(i)), move));
            }
            nodes = next.size() > 1 && move.predicates().contains(Routes.LAST_OF_ALL)
                    ? List.of(next.get(next.size() - 1))
                    : next;
        }
        return nodes;
    }

    /**
     * Existing nodes of another table's rows that could be made to satisfy the route's last predicates. That table maps
     * the same elements without the predicates, and does not store what they test.
     */
    List<DraftNode> pickableRows(RowNode from, Route route) {
        List<Term> wanted = route.last().predicates();
        return find(from, route.shortened(1).then(route.last().with(List.of()))).stream()
                .filter(node -> !node.rowOf.isEmpty() && wanted.containsAll(node.madeFor))
                .filter(node -> wanted.stream()
                        .filter(predicate -> !predicate.equals(Routes.LAST)
                                && Predicates.firstPlace(predicate).isEmpty())
                        .noneMatch(predicate -> contradicts(from.at(node), predicate)))
                .toList();
    }

    /** The first node of the route, made if need be. Null if no document can have one. */
    @Nullable
    DraftNode make(RowNode from, Route route) {
        List<DraftNode> found = find(from, route);
        if (!found.isEmpty()) {
            return found.get(0);
        }
        DraftNode holder = make(from, route.shortened(1));
        return holder == null ? null : addAndSatisfy(from.at(holder), route.last());
    }

    @Nullable
    DraftNode addAndSatisfy(RowNode in, Move move) {
        DraftNode node = add(in, move);
        if (node != null) {
            satisfy(in.at(node), move.predicates());
        }
        return node;
    }

    /** A new node, with the name and place that the move's predicates ask for. The rest is left to {@link #satisfy}. */
    @Nullable
    DraftNode add(RowNode in, Move move) {
        DraftNode holder = in.node();
        if (holder.parent == null && !holder.elements.isEmpty() && move.anyDepth()) {
            holder = holder.elements.get(0);
        }
        boolean full = holder.parent == null && (!holder.elements.isEmpty() || move.direction() != Direction.ELEMENT);
        if (full || holder.isAttribute || move.direction() == Direction.UP) {
            return null;
        }
        int place = 1;
        for (Term predicate : move.predicates()) {
            place = Math.max(place, Predicates.firstPlace(predicate).orElse(1));
        }
        if (place > 1 && move.direction() == Direction.ELEMENT && holder.parent != null) {
            Move anywhere = move.with(move.predicates().stream()
                    .filter(predicate -> Predicates.firstPlace(predicate).isEmpty())
                    .toList());
            for (int taken = find(in.at(holder), anywhere).size(); taken < place - 1; taken++) {
                addAndSatisfy(in.at(holder), anywhere);
            }
        }
        return named(holder, move);
    }

    private @Nullable DraftNode named(DraftNode holder, Move move) {
        Optional<String> written = Predicates.valueOf(PathFunction.NAME, move.predicates());
        String name = Optional.ofNullable(move.name())
                .or(() -> Predicates.valueOf(PathFunction.LOCAL_NAME, move.predicates())
                        .or(() -> written.map(whole -> whole.substring(whole.indexOf(':') + 1)))
                        .filter(NAME.asMatchPredicate()))
                .orElse(UNKNOWN_NAME);
        String prefix = written.map(whole -> whole.substring(0, Math.max(0, whole.indexOf(':'))))
                .filter(part -> part.isEmpty() || NAME.matcher(part).matches())
                .orElse(null);
        boolean isAttribute = move.direction() == Direction.ATTRIBUTE;
        Optional<String> known = Predicates.valueOf(PathFunction.NAMESPACE_URI, move.predicates())
                .or(() -> Optional.ofNullable(move.namespaces()).map(prefixes::first))
                .or(() -> Optional.ofNullable(prefix)
                        .filter(part -> !part.isEmpty())
                        .map(part -> prefixes.uriOf(part).orElse(UNKNOWN_NAMESPACE + part)));
        String namespace = known.orElse(isAttribute ? "" : holder.namespace);
        for (DraftNode other : isAttribute ? holder.attributes(name) : List.<DraftNode>of()) {
            if (other.namespace.equals(namespace)) {
                return null;
            }
        }
        DraftNode node = isAttribute ? holder.addAttribute(name) : holder.addElement(name);
        node.namespace = namespace;
        node.inheritsNamespace = known.isEmpty() && !isAttribute;
        node.prefix = prefix;
        node.noteMadeFor(move.predicates());
        return node;
    }

    private List<DraftNode> find(RowNode in, Move move) {
        if (move.isPlain()) {
            return near(in.node(), move);
        }
        List<DraftNode> nodes = new ArrayList<>(2);
        collect(in.node(), move, nodes);
        for (Term predicate : move.predicates()) {
            if (nodes.isEmpty() || predicate.equals(Routes.LAST_OF_ALL)) {
                continue;
            }
            List<DraftNode> kept = new ArrayList<>();
            boolean byPlace = Predicates.firstPlace(predicate).isPresent();
            for (int i = 0; i < nodes.size(); i++) {
                DraftNode node = nodes.get(i);
                boolean holds = predicate.equals(Routes.LAST)
                        ? i == nodes.size() - 1
                        : byPlace
                                ? Predicates.allowsPlace(predicate, i + 1)
                                : node.madeFor.contains(predicate) || holds(in.at(node), predicate);
                if (holds) {
                    kept.add(node);
                }
            }
            nodes = kept;
        }
        return nodes;
    }

    private static List<DraftNode> near(DraftNode from, Move move) {
        return switch (move.direction()) {
            case UP -> from.parent == null ? List.of() : List.of(from.parent);
            case ATTRIBUTE -> from.attributes(move.name());
            case ELEMENT -> from.elements(move.name());
        };
    }

    private void collect(DraftNode from, Move move, List<DraftNode> found) {
        for (DraftNode node : near(from, move)) {
            if ((move.name() == null || move.name().equals(node.localName)) && isInNamespace(node, move)) {
                found.add(node);
            }
        }
        if (move.anyDepth()) {
            from.elements.forEach(inner -> collect(inner, move, found));
        }
    }

    /**
     * Whether the node matches the move's namespace. A node that was created by an unprefixed path adopts the namespace
     * of the first prefixed path that reaches it.
     */
    private boolean isInNamespace(DraftNode node, Move move) {
        if (move.namespaces() != null && move.name() != null && node.inheritsNamespace) {
            node.namespace =
                    move.namespaces().contains(node.namespace) ? node.namespace : prefixes.first(move.namespaces());
            node.inheritsNamespace = false;
        }
        return move.namespaces() == null || move.namespaces().contains(node.namespace);
    }

    /** False too for a predicate that cannot be evaluated here. */
    private boolean holds(RowNode at, Term term) {
        if (term.equals(Routes.LAST_OF_ALL)) {
            return true;
        }
        if (term instanceof Term.Operation both && both.operator() == PathOperator.AND) {
            return holds(at, both.left()) && holds(at, both.right());
        }
        if (term instanceof Term.Operation either && either.operator() == PathOperator.OR) {
            return holds(at, either.left()) || holds(at, either.right());
        }
        if (term instanceof Term.Call call) {
            List<Term> arguments = call.arguments();
            return switch (call.function()) {
                case NOT -> !holds(at, arguments.get(0));
                case BOOLEAN -> holds(at, arguments.get(0));
                case STARTS_WITH, CONTAINS ->
                    arguments.get(1) instanceof Term.Literal part
                            && texts(at, arguments.get(0)).stream()
                                    .map(text -> text.indexOf(part.value().toString()))
                                    .anyMatch(index ->
                                            call.function() == PathFunction.CONTAINS ? index >= 0 : index == 0);
                default -> false;
            };
        }
        Optional<Predicates.Test> test = Predicates.test(term);
        if (test.isEmpty()) {
            return !nodes(at, term).isEmpty();
        }
        for (String text : texts(at, test.get().subject())) {
            if (test.get().passes(text)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the existing content contradicts a predicate. */
    private boolean contradicts(RowNode at, Term term) {
        if (term instanceof Term.Operation both && both.operator() == PathOperator.AND) {
            return contradicts(at, both.left()) || contradicts(at, both.right());
        }
        if (term instanceof Term.Operation either && either.operator() == PathOperator.OR) {
            return contradicts(at, either.left()) && contradicts(at, either.right());
        }
        boolean canBeAdded = Predicates.test(term)
                .map(test -> texts(at, test.subject()).isEmpty())
                .orElse(term instanceof Term.Selection);
        return !canBeAdded && !holds(at, term);
    }

    /** Adds what the predicates ask for and is not there. What a column has written stays. */
    void satisfy(RowNode at, List<Term> predicates) {
        predicates.forEach(predicate -> satisfy(at, predicate));
    }

    private void satisfy(RowNode at, Term term) {
        if (holds(at, term)) {
            return;
        }
        Optional<Predicates.Test> test = Predicates.test(term);
        if (test.isPresent()) {
            imply(at, test.get().subject(), test.get().example());
        } else if (term instanceof Term.Operation both && both.operator() == PathOperator.AND) {
            satisfy(at, List.of(both.left(), both.right()));
        } else if (term instanceof Term.Operation either && either.operator() == PathOperator.OR) {
            satisfy(at, contradicts(at, either.left()) ? either.right() : either.left());
        } else if (term instanceof Term.Call call && call.function() == PathFunction.BOOLEAN) {
            satisfy(at, call.arguments().get(0));
        } else if (term instanceof Term.Call call
                && (call.function() == PathFunction.STARTS_WITH || call.function() == PathFunction.CONTAINS)
                && call.arguments().get(1) instanceof Term.Literal part) {
            imply(at, call.arguments().get(0), part.value().toString());
        } else {
            routes.of(term).stream().findFirst().ifPresent(route -> make(at, route));
        }
    }

    private void imply(RowNode at, Term subject, String text) {
        routes.of(Predicates.bare(subject)).stream()
                .findFirst()
                .map(route -> make(at, route))
                .ifPresent(node -> node.offer(text, DraftNode.Fidelity.IMPLIED));
    }

    private List<String> texts(RowNode at, Term subject) {
        if (Predicates.isNaming(subject)) {
            Term.Call call = (Term.Call) subject;
            return nodes(at, call.arguments().get(0)).stream()
                    .map(node -> name(node, call.function()))
                    .toList();
        }
        List<String> texts = new ArrayList<>(1);
        nodes(at, Predicates.bare(subject))
                .forEach(node -> texts.add(Objects.requireNonNullElseGet(node.text(), node::innerText)));
        return texts;
    }

    static String name(DraftNode node, PathFunction function) {
        if (function == PathFunction.NAMESPACE_URI) {
            return node.namespace;
        }
        return function == PathFunction.NAME && node.prefix != null && !node.prefix.isEmpty()
                ? node.prefix + ":" + node.localName
                : node.localName;
    }

    private List<DraftNode> nodes(RowNode at, Term term) {
        List<DraftNode> nodes = new ArrayList<>(1);
        routes.of(term).forEach(route -> nodes.addAll(find(at, route)));
        return nodes;
    }
}
