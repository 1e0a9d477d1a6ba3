package dev.xshred.engine.xml;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What to keep of an element, given the names above it: one state of an automaton over {@link ReadPlace}s. States are made
 * when a document first leads to them, and are shared between threads.
 */
final class KeepState {
    private static final int HASH_BITS = (1 << 14) - 1;

    private final Map<Set<ReadPlace>, KeepState> states;
    private final Set<ReadPlace> places;
    private final Map<String, Edge> named = new HashMap<>();
    private final Edge other = new Edge(null);
    private final BitSet attributes = new BitSet();
    private final boolean anyAttribute;

    final boolean text;
    final boolean textNodes;
    final boolean markup;
    final boolean keepsAttributes;

    /** Whether no path goes on to a child element. */
    final boolean endsHere;

    /** Whether an element here or below may be read as XML, which needs the namespaces that are declared above it. */
    final boolean leadsToMarkup;

    /** Null unless what is inside an element matters only if it has one of these names. See {@link Lexer#nameHash}. */
    final long @Nullable [] sought;

    private KeepState(Set<ReadPlace> places, Map<Set<ReadPlace>, KeepState> states) {
        this.places = places;
        this.states = states;
        for (ReadPlace place : places) {
            place.children.keySet().forEach(name -> named.put(name.intern(), new Edge(name)));
            place.attributes.forEach(name -> attributes.set(Node.hashInAnyCase(name) & HASH_BITS));
        }
        anyAttribute = places.stream().anyMatch(place -> place.anyAttribute);
        text = places.stream().anyMatch(place -> place.text);
        textNodes = places.stream().anyMatch(place -> place.textNodes);
        markup = places.stream().anyMatch(place -> place.markup);
        keepsAttributes = anyAttribute || !attributes.isEmpty();
        endsHere = named.isEmpty() && places.stream().noneMatch(place -> place.anyChild != null || place.isAnyDepth());
        leadsToMarkup = places.stream().anyMatch(ReadPlace::leadsToMarkup);
        sought = !places.isEmpty() && places.stream().allMatch(ReadPlace::isPassedThrough)
                ? named.keySet().stream().mapToLong(Lexer::hashOf).toArray()
                : null;
    }

    static KeepState of(ReadPlace document) {
        Set<ReadPlace> places = new HashSet<>();
        enter(document, places);
        return new KeepState(places, new ConcurrentHashMap<>());
    }

    KeepState child(String localName) {
        return named.getOrDefault(localName, other).target();
    }

    /** Whether no path reaches this element or any below it. */
    boolean isUnreached() {
        return places.isEmpty();
    }

    /** By {@link Node#hashInAnyCase}: a contract may ask for any case, and a collision only keeps one more. */
    boolean keepsAttribute(int nameHash) {
        return anyAttribute || attributes.get(nameHash & HASH_BITS);
    }

    private static void enter(@Nullable ReadPlace place, Set<ReadPlace> places) {
        if (place != null) {
            places.add(place);
            enter(place.descendants, places);
        }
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
                Set<ReadPlace> below = new HashSet<>();
                for (ReadPlace place : places) {
                    enter(place.children.get(name), below);
                    enter(place.anyChild, below);
                    enter(place.isAnyDepth() ? place : null, below);
                }
                known = states.computeIfAbsent(below, key -> new KeepState(key, states));
                target = known;
            }
            return known;
        }
    }
}
