package dev.xshred.engine.xml;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a document that some path can reach, and what is read there. Places match by local name and ignore
 * predicates, so they cover more than the paths select, never less.
 */
public final class ReadPlace {
    private final @Nullable ReadPlace parent;
    private final boolean anyDepth;
    final Map<String, ReadPlace> children = new HashMap<>();
    final Set<String> attributes = new HashSet<>();

    @Nullable
    ReadPlace anyChild;

    @Nullable
    ReadPlace descendants;

    boolean anyAttribute;
    boolean attributesInAnyCase;
    boolean text;
    boolean textNodes;
    boolean markup;
    boolean everyElement;

    private ReadPlace(@Nullable ReadPlace parent, boolean anyDepth) {
        this.parent = parent;
        this.anyDepth = anyDepth;
    }

    public static ReadPlace document() {
        return new ReadPlace(null, false);
    }

    /** Every element, attribute and text of a document. */
    public static ReadPlace everything() {
        return document().withEverything();
    }

    /** Adds every element, attribute and text below this place to what is read already. */
    public ReadPlace withEverything() {
        ReadPlace anywhere = selfAndDescendants();
        anywhere.readAttribute(null, false);
        anywhere.readTextNodes();
        anywhere.readText();
        return this;
    }

    /** @param name null for any */
    public ReadPlace child(@Nullable String name) {
        if (name != null) {
            return children.computeIfAbsent(name, unused -> new ReadPlace(this, false));
        }
        if (anyChild == null) {
            anyChild = new ReadPlace(this, false);
        }
        return anyChild;
    }

    public ReadPlace selfAndDescendants() {
        if (anyDepth) {
            return this;
        }
        if (descendants == null) {
            descendants = new ReadPlace(this, true);
        }
        return descendants;
    }

    /** The places where the parent of a node in this place can be. */
    public List<ReadPlace> parents() {
        if (parent == null) {
            return List.of();
        }
        return anyDepth
                ? Stream.concat(Stream.of(this), parent.parents().stream()).toList()
                : List.of(parent);
    }

    /** @param name null for any */
    public void readAttribute(@Nullable String name, boolean inAnyCase) {
        attributesInAnyCase |= inAnyCase;
        if (name == null) {
            anyAttribute = true;
        } else {
            attributes.add(name);
        }
    }

    /** All the text inside, as one value. */
    public void readText() {
        text = true;
    }

    /** The text nodes directly inside, each by itself. */
    public void readTextNodes() {
        textNodes = true;
    }

    /** The subtree as XML. */
    public void readMarkup() {
        markup = true;
    }

    /**
     * Keeps every element here, whatever it contains. Otherwise elements that a {@code //} only passes through may be
     * dropped.
     */
    public void selectEveryElement() {
        everyElement = true;
    }

    /** Whether an element here matters only if one of the {@link #children} lies somewhere below it. */
    boolean isPassedThrough() {
        return anyDepth
                && !everyElement
                && !text
                && !textNodes
                && !markup
                && !anyAttribute
                && attributes.isEmpty()
                && anyChild == null;
    }

    /** The places of the element that these names lead to from here. */
    public Set<ReadPlace> at(List<String> names) {
        Set<ReadPlace> places = new HashSet<>();
        enter(this, places);
        for (String name : names) {
            places = below(places, name);
        }
        return places;
    }

    /** @param name of the child; null for one that no place names */
    static Set<ReadPlace> below(Set<ReadPlace> places, @Nullable String name) {
        Set<ReadPlace> below = new HashSet<>();
        for (ReadPlace place : places) {
            enter(place.children.get(name), below);
            enter(place.anyChild, below);
            enter(place.anyDepth ? place : null, below);
        }
        return below;
    }

    private static void enter(@Nullable ReadPlace place, Set<ReadPlace> places) {
        if (place != null) {
            places.add(place);
            enter(place.descendants, places);
        }
    }

    /**
     * False if no document can have anything read at this path from here, which has the format of an
     * {@link UnreadPath}.
     */
    public boolean mayRead(String path) {
        Set<ReadPlace> places = at(List.of());
        for (String step : IgnoredPaths.steps(path)) {
            boolean isAttribute = step.startsWith("@");
            if (places.stream().anyMatch(place -> place.markup || (place.text && !isAttribute))
                    || (step.endsWith("*") && !places.isEmpty())) {
                return true;
            }
            if (isAttribute) {
                return new AttributeNames(places).has(Name.of(step.substring(1)));
            }
            places = below(places, step);
        }
        return !places.isEmpty();
    }

    /** Whether the text of the element that these names lead to is read, by itself or inside another's. */
    public boolean readsText(List<String> names) {
        return IntStream.rangeClosed(1, names.size())
                .anyMatch(depth -> at(names.subList(0, depth)).stream()
                        .anyMatch(place -> place.text || place.markup || (place.textNodes && depth == names.size())));
    }

    /** Null if a child of any name is read. */
    public @Nullable Set<String> childNames() {
        return anyChild != null || descendants != null ? null : Set.copyOf(children.keySet());
    }

    boolean isAnyDepth() {
        return anyDepth;
    }

    boolean leadsToMarkup() {
        return markup
                || Stream.concat(children.values().stream(), Stream.of(anyChild, descendants))
                        .anyMatch(below -> below != null && below.leadsToMarkup());
    }
}
