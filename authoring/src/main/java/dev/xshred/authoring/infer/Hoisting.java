package dev.xshred.authoring.infer;

import dev.xshred.authoring.infer.Namespaces.Spelled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the parent table of each merged kind: the innermost that encloses all its places. */
final class Hoisting {
    private final Shape root;
    private final List<Shape> kinds;
    private final Namespaces namespaces;

    /** For each shape that has a table, the tables whose rows directly contain its elements. */
    private final Map<Shape, Set<Shape>> holders = new HashMap<>();

    private final Map<Shape, List<Shape>> lineages = new HashMap<>();

    /** @param steps from the element of a table's row */
    record Way(List<Spelled> steps, Shape end) {}

    Hoisting(Shape root, Namespaces namespaces) {
        this.root = root;
        this.kinds = Kinds.merge(root);
        this.namespaces = namespaces;
        noteHolders(root, root);
    }

    private void noteHolders(Shape shape, Shape table) {
        for (Shape child : shape.children.values()) {
            boolean isNew = !holders.containsKey(child);
            if (child.needsTable()) {
                holders.computeIfAbsent(child, unused -> new LinkedHashSet<>()).add(table);
            }
            if (isNew) {
                noteHolders(child, child.needsTable() ? child : table);
            }
        }
    }

    /** The tables above it and its own, from the root's down. */
    private List<Shape> lineage(Shape table) {
        List<Shape> lineage = lineages.get(table);
        if (lineage == null) {
            lineage = new ArrayList<>(
                    table.equals(root)
                            ? List.of()
                            : holders.getOrDefault(table, Set.of()).stream()
                                    .map(this::lineage)
                                    .reduce((one, other) ->
                                            one.stream().filter(other::contains).toList())
                                    .orElseThrow());
            lineage.add(table);
            lineages.put(table, lineage);
        }
        return lineage;
    }

    /** The kinds whose parent is this table. */
    List<Shape> under(Shape table) {
        return kinds.stream()
                .filter(kind -> holders.containsKey(kind)
                        && lineage(kind).indexOf(table) == lineage(kind).size() - 2)
                .toList();
    }

    /** The tables below its parent whose keys tell which row holds one of its elements, each after its own parent. */
    List<Shape> between(Shape kind) {
        return holders.getOrDefault(kind, Set.of()).stream()
                .flatMap(holder -> lineage(holder).stream())
                .filter(table -> !lineage(kind).contains(table))
                .distinct()
                .toList();
    }

    /** Every path down from a table's element. */
    List<Way> waysFrom(Shape table) {
        List<Way> ways = new ArrayList<>();
        addWays(table, List.of(), ways);
        return ways;
    }

    private void addWays(Shape from, List<Spelled> steps, List<Way> ways) {
        from.children.forEach((key, child) -> {
            List<Spelled> longer = Stream.concat(
                            steps.stream(), Stream.of(namespaces.element(child.merged ? key : child.name)))
                    .toList();
            ways.add(new Way(longer, child));
            addWays(child, longer, ways);
        });
    }

    /** The paths to a kind's elements. One that starts with {@code .//} also finds places that no sample had. */
    static List<String> paths(Shape kind, List<Way> ways) {
        boolean hidesSome = ways.stream().anyMatch(way -> way.end().opaque || way.end().wildcard || way.end().loop);
        Set<List<Spelled>> others = new HashSet<>();
        ways.stream()
                .filter(way -> !way.end().equals(kind))
                .forEach(way -> endings(way).forEach(others::add));
        return ways.stream()
                .filter(way -> way.end().equals(kind))
                .map(way -> endings(way)
                        .filter(ending -> !hidesSome && !others.contains(ending))
                        .findFirst()
                        .map(ending -> ".//" + joined(ending))
                        .orElse(joined(way.steps())))
                .distinct()
                .toList();
    }

    private static Stream<List<Spelled>> endings(Way way) {
        int size = way.steps().size();
        return IntStream.rangeClosed(1, size).mapToObj(length -> way.steps().subList(size - length, size));
    }

    private static String joined(List<Spelled> steps) {
        return steps.stream().map(Spelled::step).collect(Collectors.joining("/"));
    }
}
