package dev.xshred.authoring.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A path that the documents have, without positions, and what became of the values there. */
final class PathUsage {
    /** Stands for everything further down, once there are too many paths to tell apart. */
    static final String REST = "/*";

    final @Nullable PathUsage parent;

    /** An element's local name, or an attribute's after an {@code @}. */
    final String step;

    final Map<String, PathUsage> children = new LinkedHashMap<>();

    /** Values here that reached no row. */
    final Occurrences left = new Occurrences();

    /** Counts once for each element or attribute here that has such a value in it, at any depth. */
    final Occurrences leftWithin = new Occurrences();

    /** Empty elements here that no row, count or test used. */
    final Occurrences unnoticed = new Occurrences();

    long kept;

    /** Whether a value here or below reached a row. */
    boolean keptWithin;

    @Nullable
    String example;

    PathUsage(@Nullable PathUsage parent, String step) {
        this.parent = parent;
        this.step = step;
    }

    String path() {
        Deque<String> steps = new ArrayDeque<>();
        for (PathUsage place = this; place.parent != null; place = place.parent) {
            steps.push(place.step);
        }
        return "/" + String.join("/", steps);
    }

    /** This path and its descendants, in pre-order. */
    List<PathUsage> subtree() {
        List<PathUsage> found = new ArrayList<>();
        addTo(found);
        return found;
    }

    private void addTo(List<PathUsage> found) {
        found.add(this);
        for (PathUsage child : children.values()) {
            child.addTo(found);
        }
    }
}
