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
    private final Set<ReadPlace> wants;
    private final Map<String, Edge> named = new HashMap<>();
    private final Edge other = new Edge(null);
    private final BitSet attributes = new BitSet();
    private final boolean anyAttribute;

    final boolean text;
    final boolean textNodes;
    final boolean markup;

    private KeepState(Set<ReadPlace> wants, Map<Set<ReadPlace>, KeepState> states) {
        this.wants = wants;
        this.states = states;
        for (ReadPlace want : wants) {
            want.children.keySet().forEach(name -> named.put(name, new Edge(name)));
            want.attributes.forEach(name -> attributes.set(Node.hashInAnyCase(name) & HASH_BITS));
        }
        anyAttribute = wants.stream().anyMatch(want -> want.anyAttribute);
        text = wants.stream().anyMatch(want -> want.text);
        textNodes = wants.stream().anyMatch(want -> want.textNodes);
        markup = wants.stream().anyMatch(want -> want.markup);
    }

    static KeepState of(ReadPlace document) {
        Set<ReadPlace> wants = new HashSet<>();
        enter(document, wants);
        return new KeepState(wants, new ConcurrentHashMap<>());
    }

    KeepState child(String localName) {
        return named.getOrDefault(localName, other).target();
    }

    /** Whether no path reaches this element or any below it. */
    boolean isUnreached() {
        return wants.isEmpty();
    }

    /** By {@link Node#hashInAnyCase}: a contract may ask for any case, and a collision only keeps one more. */
    boolean keepsAttribute(int nameHash) {
        return anyAttribute || attributes.get(nameHash & HASH_BITS);
    }

    private static void enter(@Nullable ReadPlace want, Set<ReadPlace> wants) {
        if (want != null) {
            wants.add(want);
            enter(want.descendants, wants);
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
                for (ReadPlace want : wants) {
                    enter(want.children.get(name), below);
                    enter(want.anyChild, below);
                    enter(want.isAnyDepth() ? want : null, below);
                }
                known = states.computeIfAbsent(below, key -> new KeepState(key, states));
                target = known;
            }
            return known;
        }
    }
}
