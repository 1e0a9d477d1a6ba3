package dev.xshred.engine.xml;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names of the attributes read at some {@link ReadPlace}s, in an open-addressing hash table that always has free
 * slots.
 */
final class AttributeNames {
    private final @Nullable String[] byHash;
    private final int[] hashes;
    private final boolean any;
    private final boolean inAnyCase;

    AttributeNames(Set<ReadPlace> places) {
        List<String> names = places.stream()
                .flatMap(place -> place.attributes.stream())
                .distinct()
                .toList();
        any = places.stream().anyMatch(place -> place.anyAttribute);
        inAnyCase = places.stream().anyMatch(place -> place.attributesInAnyCase);
        byHash = new String[8 * Integer.highestOneBit(names.size() | 1)];
        hashes = new int[byHash.length];
        for (String name : names) {
            int slot = Node.hashInAnyCase(name);
            while (byHash[slot & (byHash.length - 1)] != null) {
                slot++;
            }
            byHash[slot & (byHash.length - 1)] = name.intern();
            hashes[slot & (byHash.length - 1)] = Node.hashInAnyCase(name);
        }
    }

    boolean has(Name name) {
        for (int slot = name.hash(); ; slot++) {
            String known = byHash[slot & (byHash.length - 1)];
            if (known == null) {
                return any;
            }
            if (hashes[slot & (byHash.length - 1)] == name.hash()
                    && (known.equals(name.text()) || (inAnyCase && known.equalsIgnoreCase(name.text())))) {
                return true;
            }
        }
    }
}
