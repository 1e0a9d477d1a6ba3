package dev.xshred.database.migrate;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.reading.ContractReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Which table and column of a former contract each one of a new contract stands for. It needs no database. */
public final class Counterparts {
    /** How a table's rows under the new contract are matched with those of the former table. */
    public enum Pairing {
        BY_KEY,
        /** Both contracts make the same rows of a document, in the same order. */
        BY_PLACE,
        NONE
    }

    private final ContractSet from;
    private final ContractSet to;
    final Wording before;
    final Wording after;

    /** Former names by new ones. */
    private final Map<String, String> tables;

    private final Map<String, Map<String, String>> columns = new HashMap<>();

    public Counterparts(ContractSet from, ContractSet to) {
        this.from = from;
        this.to = to;
        this.before = new Wording(from);
        this.after = new Wording(to);
        this.tables = match(
                formerNames(from.layout().tables().stream().map(Table::name), before::of),
                formerNames(to.layout().tables().stream().map(Table::name), after::of));
        // Parents come first, whose names their children's links follow.
        to.layout().tables().forEach(table -> former(table).ifPresent(former -> matchColumns(table, former)));
    }

    private static Map<String, String> formerNames(Stream<String> names, Function<String, List<JsonNode>> entries) {
        Map<String, String> was = new LinkedHashMap<>();
        names.forEach(name -> was.put(name, Wording.was(entries.apply(name))));
        return was;
    }

    /**
     * Matches new names to former ones. A {@code was} that both contracts have is already applied. One that only the
     * former contract has is followed backwards, as in a rollback, if its name is gone.
     *
     * @param before each name with its {@code was}, as is {@code after}
     */
    private static Map<String, String> match(Map<String, String> before, Map<String, String> after) {
        Map<String, String> matched = new HashMap<>();
        Set<String> free = new LinkedHashSet<>(before.keySet());
        List<BiPredicate<String, String>> rules = List.of(
                (name, former) ->
                        former.equalsIgnoreCase(after.get(name)) && !former.equalsIgnoreCase(before.get(name)),
                String::equalsIgnoreCase,
                (name, former) -> name.equalsIgnoreCase(before.get(former)));
        for (BiPredicate<String, String> rule : rules) {
            for (String name : after.keySet()) {
                free.stream()
                        .filter(former -> !matched.containsKey(name) && rule.test(name, former))
                        .findFirst()
                        .ifPresent(former -> {
                            matched.put(name, former);
                            free.remove(former);
                        });
            }
        }
        return matched;
    }

    private void matchColumns(Table table, Table former) {
        Map<String, String> own = match(
                formerNames(former.columns().stream().map(Column::name), name -> before.of(former.name(), name)),
                formerNames(table.columns().stream().map(Column::name), name -> after.of(table.name(), name)));
        columns.put(table.name(), own);
        if (table.id() != null && former.id() != null) {
            own.put(table.id(), former.id());
        }
        followLink(table.parent(), former.parent(), own);
        followLink(table.enclosing(), former.enclosing(), own);
    }

    private void followLink(@Nullable Link link, @Nullable Link formerLink, Map<String, String> own) {
        if (link == null || formerLink == null || !formerLink.table().equals(tables.get(link.table()))) {
            return;
        }
        Table above = to.layout().table(link.table());
        List<String> formerIdentity = from.layout().table(formerLink.table()).identity();
        for (int i = 0; i < link.columns().size(); i++) {
            int place = former(above, above.identity().get(i))
                    .map(formerIdentity::indexOf)
                    .orElse(-1);
            if (place >= 0 && !own.containsValue(formerLink.columns().get(place))) {
                own.putIfAbsent(link.columns().get(i), formerLink.columns().get(place));
            }
        }
    }

    public ContractSet from() {
        return from;
    }

    public ContractSet to() {
        return to;
    }

    public Optional<Table> former(Table table) {
        return Optional.ofNullable(tables.get(table.name())).map(from.layout()::table);
    }

    /** @param column one of the table's columns, or its id */
    public Optional<String> former(Table table, String column) {
        return Optional.ofNullable(columns.getOrDefault(table.name(), Map.of()).get(column));
    }

    Optional<Table> successor(Table former) {
        return to.layout().tables().stream()
                .filter(table -> former.name().equals(tables.get(table.name())))
                .findFirst();
    }

    Optional<String> successor(Table former, String column) {
        return successor(former)
                .flatMap(table -> namesOf(table).stream()
                        .filter(name -> former(table, name)
                                .filter(column::equalsIgnoreCase)
                                .isPresent())
                        .findFirst());
    }

    /** With its id. */
    static List<String> namesOf(Table table) {
        return Stream.concat(
                        Stream.ofNullable(table.id()), table.columns().stream().map(Column::name))
                .toList();
    }

    /** Whether both have the same key, the same links and an id or none, whatever these are called. */
    boolean keepsShape(Table table, Table former) {
        return standFor(table, table.key(), former.key())
                && (table.id() == null) == (former.id() == null)
                && table.isShared() == former.isShared()
                && keepsLink(table, table.parent(), former.parent())
                && keepsLink(table, table.enclosing(), former.enclosing());
    }

    private boolean keepsLink(Table table, @Nullable Link link, @Nullable Link formerLink) {
        if (link == null || formerLink == null) {
            return link == null && formerLink == null;
        }
        return formerLink.table().equals(tables.get(link.table()))
                && standFor(table, link.columns(), formerLink.columns());
    }

    private boolean standFor(Table table, List<String> names, List<String> formerNames) {
        return names.stream()
                .map(name -> former(table, name).orElse(""))
                .toList()
                .equals(formerNames);
    }

    /** Whether a table's key is read from where it was. */
    boolean readsSameKey(Table table, Table former) {
        return table.key().stream()
                .allMatch(name -> former(table, name)
                        .filter(old -> Wording.only(after.of(table.name(), name), "from", "expr", "value")
                                .equals(Wording.only(before.of(former.name(), old), "from", "expr", "value")))
                        .isPresent());
    }

    /** The columns that both contracts have and fill differently, whatever their names and types. */
    public List<String> remapped(Table table) {
        String[] others = {"description", "type", "required", ContractReader.WAS};
        return table.columns().stream()
                .map(Column::name)
                .filter(name -> former(table, name)
                        .filter(old -> !Wording.without(after.of(table.name(), name), others)
                                .equals(Wording.without(
                                        before.of(former(table).orElseThrow().name(), old), others)))
                        .isPresent())
                .toList();
    }

    /** Whether each document is known to keep its key, down to the spelling. */
    public boolean keepsDocumentKeys() {
        return to.layout().roots().stream()
                .allMatch(root -> former(root)
                        .filter(former -> keepsKey(root, former)
                                && from.layout().indexOf(former.name())
                                        == to.layout().indexOf(root.name())
                                && (root.equals(to.layout().root())
                                        || root.name().equals(former.name()))
                                && root.key().stream()
                                        .allMatch(name -> Wording.without(
                                                        after.of(root.name(), name), "description", ContractReader.WAS)
                                                .equals(Wording.without(
                                                        before.of(
                                                                former.name(),
                                                                former(root, name)
                                                                        .orElseThrow()),
                                                        "description",
                                                        ContractReader.WAS))))
                        .isPresent());
    }

    /** Whether a row's key has the same parts, of types that spell it alike. */
    private boolean keepsKey(Table table, Table former) {
        return standFor(table, table.key(), former.key())
                && table.key().stream().allMatch(name -> {
                    Column column = table.column(name);
                    Column old = former.column(former(table, name).orElseThrow());
                    if (column.refers() == null || old.refers() == null) {
                        return Objects.equals(column.refers(), old.refers())
                                && Comparison.areOfOneFamily(column.type(), old.type());
                    }
                    Table referred = to.layout().table(column.refers());
                    return former(referred)
                            .filter(other -> other.name().equals(old.refers()) && keepsKey(referred, other))
                            .isPresent();
                });
    }

    /** A key says which row is which, unless the documents' own keys have changed under it. */
    public Pairing pairing(Table table) {
        boolean keepsKey =
                former(table).filter(former -> keepsKey(table, former)).isPresent();
        return keepsKey && keepsDocumentKeys()
                ? Pairing.BY_KEY
                : keepsRows(table) ? Pairing.BY_PLACE : keepsKey ? Pairing.BY_KEY : Pairing.NONE;
    }

    private boolean keepsRows(Table table) {
        Table former = former(table).orElse(null);
        if (former == null || table.parent() == null || former.parent() == null) {
            return former != null && table.isRoot() && former.isRoot();
        }
        String[] keys = {"rows", "keep_if", "skip_empty", "templates", "pairs", "recursive", "on_duplicate"};
        List<JsonNode> wording = Wording.only(after.of(table.name()), keys);
        // Which rows are duplicates depends on the key.
        return wording.equals(Wording.only(before.of(former.name()), keys))
                && wording.stream()
                        .allMatch(entry ->
                                entry.path("on_duplicate").asString("reject").equalsIgnoreCase("reject"))
                && former.parent().table().equals(tables.get(table.parent().table()))
                && keepsRows(to.layout().table(table.parent().table()));
    }

    /** The columns whose values no document has, and that a rebuild takes from the former rows: the id, and the times of writing. */
    public List<String> carried(Table table) {
        Table former = former(table)
                .filter(some -> !table.isShared() && !some.isShared())
                .orElse(null);
        return former == null
                ? List.of()
                : namesOf(table).stream()
                        .filter(name -> isInNoDocument(table, name))
                        .filter(name -> name.equals(table.id())
                                ? former.id() != null
                                : former(table, name)
                                        .filter(old -> former.column(old).audit()
                                                == table.column(name).audit())
                                        .isPresent())
                        .toList();
    }

    /** Whether a column is the table's id or a time of writing. */
    static boolean isInNoDocument(Table table, String column) {
        return column.equals(table.id())
                || Optional.ofNullable(table.column(column).audit())
                        .filter(Audit::isClock)
                        .isPresent();
    }
}
