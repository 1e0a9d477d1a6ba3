package dev.xshred.engine.xml;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What to keep of an element, given the names above it: one state of an automaton over {@link ReadPlace}s. States are made
 * when a document first leads to them, and are shared between threads.
 */
final class KeepState {

    private final Map<Set<ReadPlace>, KeepState> states;
    private final Set<ReadPlace> places;
    private final Map<String, Edge> named = new HashMap<>();
    private final Edge other = new Edge(null);
    final AttributeNames attributes;

    final boolean text;
    final boolean textNodes;
    final boolean markup;

    /**
     * Whether only a {@code //} step reaches this state. The element then counts as read only if something in it is
     * read.
     */
    final boolean isOnTheWay;

    /** Whether an element here or below may be read as XML, which needs the namespaces that are declared above it. */
    final boolean leadsToMarkup;

    /**
     * If not null, the element's content can be skipped unless it contains one of these
     * {@linkplain Lexer#nameHash name hashes}.
     */
    final long @Nullable [] sought;

    private KeepState(Set<ReadPlace> places, Map<Set<ReadPlace>, KeepState> states) {
        this.places = places;
        this.states = states;
        for (ReadPlace place : places) {
            place.children.keySet().forEach(name -> named.put(name.intern(), new Edge(name)));
        }
        attributes = new AttributeNames(places);
        text = places.stream().anyMatch(place -> place.text);
        textNodes = places.stream().anyMatch(place -> place.textNodes);
        markup = places.stream().anyMatch(place -> place.markup);
        isOnTheWay =
                !places.isEmpty() && places.stream().allMatch(ReadPlace::isAnyDepth) && !text && !textNodes && !markup;
        leadsToMarkup = places.stream().anyMatch(ReadPlace::leadsToMarkup);
        sought = !places.isEmpty() && places.stream().allMatch(ReadPlace::isPassedThrough)
                ? named.keySet().stream().mapToLong(Lexer::hashOf).toArray()
                : null;
    }

    static KeepState of(ReadPlace document) {
        return new KeepState(document.at(List.of()), new ConcurrentHashMap<>());
    }

    KeepState child(String localName) {
        return named.getOrDefault(localName, other).target();
    }

    /** Whether no path reaches this element or any below it. */
    boolean isUnreached() {
        return places.isEmpty();
    }

    private final class Edge {
        private final @Nullable String name;
        private volatile @Nullable KeepState target;

        Edge(@Nullable String name) {
            this.name = name;
        }

        KeepState target() {
            KeepState known = target;
            if (known == null) {
                known = states.computeIfAbsent(ReadPlace.below(places, name), key -> new KeepState(key, states));
                target = known;
            }
            return known;
        }
    }
}
