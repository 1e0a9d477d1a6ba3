package dev.xshred.authoring.explain;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.authoring.infer.FreeNames;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.xml.IgnoredPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Suggests edits that make a contract read an unread path. */
public final class Mends {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_.:@/-]+");

    /** A table whose rows lie on the way to the path, and the steps that are left from there. */
    private record Start(Table table, List<String> steps) {}

    private final Contract contract;
    private final JsonNode json;
    private final Function<List<String>, List<String>> tablesAt;

    public Mends(Contract contract) {
        this.contract = contract;
        this.json = ContractDraft.of(contract, null).json();
        this.tablesAt = ContractReads.tablesAt(contract);
    }

    /** Whether the path lies inside one of its rows. */
    public boolean reaches(String path) {
        return !starts(path).isEmpty();
    }

    /** A new column in the nearest table. Empty for a path with a wildcard. */
    public Optional<Edit> addition(String path) {
        Start start = starts(path).stream()
                .filter(some -> !some.table().isShared())
                .findFirst()
                .orElse(null);
        Table table = start == null ? contract.layout().root() : start.table();
        List<String> steps = start == null ? IgnoredPaths.steps(path) : start.steps();
        List<String> taken = Stream.concat(
                        Stream.ofNullable(table.id()), table.columns().stream().map(Column::name))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        List<String> names = steps.stream().map(step -> step.replace("@", "")).toList();
        return path.contains("*")
                ? Optional.empty()
                : Optional.of(Edit.set(
                        below(table, "columns"),
                        new FreeNames(taken).take(List.of(names.subList(names.size() - 1, names.size()), names)),
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("from", start == null ? path : String.join("/", steps))
                                .put("type", "text"),
                        ""));
    }

    /**
     * Adds the path as an alternative to a column's own, so that documents with either name fill it. Empty unless the
     * two paths differ in exactly one step.
     *
     * @param column null for the table's rows
     */
    public Optional<Edit> renaming(String path, String tableName, @Nullable String column) {
        Table table = contract.layout().tables().stream()
                .filter(own -> own.name().equals(tableName))
                .findFirst()
                .orElse(null);
        if (table == null || path.contains("*") || (column == null && (table.parent() == null || path.contains("@")))) {
            return Optional.empty();
        }
        String owner = column != null
                ? tableName
                : Objects.requireNonNull(table.parent()).table();
        List<String> place = column == null ? below(table) : below(table, "columns", column);
        String key = column == null ? "rows" : "from";
        JsonNode written = Edit.at(json, place).path(key);
        List<Start> starts = starts(path).stream()
                .filter(start -> start.table().name().equals(owner))
                .toList();
        return Stream.of(written.isString() ? written.stringValue().split("\\|", -1) : new String[0])
                .map(String::strip)
                .filter(PLAIN.asMatchPredicate())
                .flatMap(old ->
                        starts.stream().flatMap(start -> renamed(List.of(old.split("/", -1)), start.steps()).stream()))
                .findFirst()
                .map(renamed -> Edit.set(place, key, written.stringValue() + " | " + renamed, ""));
    }

    private static Optional<String> renamed(List<String> old, List<String> unread) {
        int last = unread.size() - 1;
        boolean fits = last < old.size()
                && (last == old.size() - 1 || !unread.get(last).startsWith("@"))
                && !old.get(last).matches("\\.*")
                && IntStream.range(0, last)
                        .allMatch(i -> old.get(i).replaceFirst(".*:", "").equals(unread.get(i)));
        List<String> steps = new ArrayList<>(old);
        if (fits) {
            steps.set(last, unread.get(last));
        }
        return fits ? Optional.of(String.join("/", steps)) : Optional.empty();
    }

    /** The nearest first. */
    private List<Start> starts(String path) {
        List<String> steps = IgnoredPaths.steps(path);
        List<Start> starts = new ArrayList<>();
        for (int end = steps.size() - 1; end > 0; end--) {
            for (String table : tablesAt.apply(steps.subList(0, end))) {
                starts.add(new Start(contract.layout().table(table), steps.subList(end, steps.size())));
            }
        }
        return starts;
    }

    private static List<String> below(Table table, String... keys) {
        return Stream.concat(ContractDraft.placeOf(table).stream(), Stream.of(keys))
                .toList();
    }
}
