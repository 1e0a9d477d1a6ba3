package dev.xshred.authoring.reverse;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.expr.Inversion;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table under each row of its parent, and then those of its children. */
final class TableWriter {
    private static final int RANKS_PER_TABLE = 10_000;

    /**
     * @param routes the alternatives of its {@code rows}, each with what keeps a node among them
     * @param conditions what {@code keep_if} and {@code where} ask of the row's node
     */
    private record Template(List<Route> routes, List<Term> conditions, List<ColumnWriter> columns) {
        /** Whether it gives one row at most. */
        boolean isSingle() {
            return routes.stream().allMatch(route -> route.moves().isEmpty());
        }

        boolean allows(Row row) {
            for (ColumnWriter column : columns) {
                if (!column.allows(row)) {
                    return false;
                }
            }
            return true;
        }
    }

    private final Table table;
    private final int index;
    private final Builder builder;
    private final List<Template> templates = new ArrayList<>();
    private final List<Template> nested = new ArrayList<>();
    private final List<TableWriter> children;
    private final List<Integer> orderedBy;

    /** By name, the shared tables that its own columns refer to. */
    private final Map<String, TableWriter> shared = new HashMap<>();

    TableWriter(Contract contract, TableMapping mapping, Routes paths, Builder builder) {
        this.table = mapping.table();
        this.index = contract.layout().indexOf(table.name());
        this.builder = builder;
        for (RowTemplate template : mapping.templates()) {
            List<ColumnWriter> columns = IntStream.range(0, template.columns().size())
                    .mapToObj(i -> new ColumnWriter(
                            template.columns().get(i), mapping.inherited() + i, rank() + 1 + i, paths, builder))
                    .toList();
            Selector rows = table.isRoot() ? Selector.all(contract.root()) : template.rows();
            templates.add(template(rows, template, columns, paths));
            if (mapping.recursion() != null && nested.isEmpty()) {
                nested.add(template(mapping.recursion().rows(), template, columns, paths));
            }
        }
        columns()
                .forEach(column -> column.refers()
                        .ifPresent(name ->
                                shared.put(name, new TableWriter(contract, contract.mapping(name), paths, builder))));
        this.orderedBy = Stream.concat(
                        columns().filter(ColumnWriter::isPosition).map(ColumnWriter::name), table.key().stream())
                .map(table::indexOf)
                .toList();
        // A table that takes every node of a path goes before one that takes some of them.
        this.children = contract.tables().stream()
                .filter(child -> child.table().parent() != null
                        && child.table().parent().table().equals(table.name()))
                .map(child -> new TableWriter(contract, child, paths, builder))
                .sorted(Comparator.comparing(TableWriter::choosiness))
                .toList();
    }

    private static Template template(Selector rows, RowTemplate template, List<ColumnWriter> columns, Routes paths) {
        List<Term> conditions = new ArrayList<>(Routes.conditions(rows));
        template.keepIf().forEach(condition -> Inversion.predicate(condition).ifPresent(conditions::add));
        List<Route> routes = paths.of(rows.from().term()).stream()
                .map(route -> route.where(0, conditions))
                .toList();
        return new Template(routes, conditions, columns);
    }

    /**
     * Orders sibling tables for writing, fewest predicates first. A table whose row is its parent's own element comes
     * last, since it may read any other table's nodes.
     */
    private int choosiness() {
        Template first = templates.get(0);
        if (columns().anyMatch(ColumnWriter::isPlace)) {
            // The elements that enclose its rows must be written first.
            return Integer.MAX_VALUE - 1;
        }
        return first.isSingle()
                ? Integer.MAX_VALUE
                : first.routes().get(0).moves().stream()
                        .mapToInt(move -> move.predicates().size())
                        .sum();
    }

    private int rank() {
        return index * RANKS_PER_TABLE;
    }

    Table table() {
        return table;
    }

    int index() {
        return index;
    }

    /** This one and all below it, in the contract's order. */
    Stream<TableWriter> family() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(TableWriter::family))
                .sorted(Comparator.comparing(TableWriter::index));
    }

    Stream<ColumnWriter> columns() {
        return templates.stream().flatMap(template -> template.columns().stream());
    }

    /** @param rows all that one parent has */
    void write(List<Row> rows, RowNode parent, DocumentRows document) {
        Link enclosing = table.enclosing();
        write(
                templates,
                enclosing == null
                        ? rows
                        : rows.stream()
                                .filter(row -> DocumentRows.key(table, enclosing.columns(), row)
                                        .isEmpty())
                                .toList(),
                parent,
                document);
    }

    private void write(List<Template> ways, List<Row> rows, RowNode parent, DocumentRows document) {
        IdentityHashMap<Template, Placement> placements = new IdentityHashMap<>();
        for (Row row : inOrder(rows)) {
            Template template = templateOf(row, ways, placements.keySet());
            if (template == null) {
                continue;
            }
            Route route = route(template, row);
            DraftNode node = placements
                    .computeIfAbsent(
                            template,
                            first ->
                                    new Placement(builder, parent, table.name(), template.routes(), template.columns()))
                    .place(row, route);
            if (node != null) {
                fill(template, route, row, new RowNode(node, table.name(), parent), document);
            }
        }
    }

    private static @Nullable Template templateOf(Row row, List<Template> ways, Set<Template> used) {
        for (Template template : ways) {
            if (template.allows(row) && !(used.contains(template) && template.isSingle())) {
                return template;
            }
        }
        return null;
    }

    /** The alternative that has the name which a column of the row gives, if one does. */
    private static Route route(Template template, Row row) {
        List<Route> named = new ArrayList<>();
        for (Route alternative : template.routes()) {
            Route route = alternative;
            for (ColumnWriter column : template.columns()) {
                route = column.naming(route, row);
            }
            named.add(route);
        }
        if (named.size() == 1) {
            return named.get(0);
        }
        return named.stream()
                .filter(route -> route.moves().stream().allMatch(TableWriter::canBeNamed))
                .findFirst()
                .orElse(named.get(0));
    }

    private static boolean canBeNamed(Route.Move move) {
        return move.name() == null
                || Predicates.valueOf(PathFunction.LOCAL_NAME, move.predicates())
                        .or(() -> Predicates.valueOf(PathFunction.NAME, move.predicates()))
                        .map(name -> name.substring(name.indexOf(':') + 1).equals(move.name()))
                        .orElse(true);
    }

    /** Rows below come first, so that a column which picks one of their nodes finds it and does not make another. */
    private void fill(Template template, Route route, Row row, RowNode at, DocumentRows document) {
        for (DraftNode above = at.node(); above != null && above.rowOf.isEmpty(); above = above.parent) {
            above.rank = Math.min(above.rank, rank());
        }
        at.node().noteRowOf(table.name());
        if (!nested.isEmpty()) {
            write(nested, document.nestedIn(index, row), at, document);
        }
        children.forEach(child -> child.write(document.childrenOf(table, row, child.index), at, document));
        writeColumns(template, row, at, document);
        builder.satisfy(
                at,
                route.moves().isEmpty() ? template.conditions() : route.last().predicates());
    }

    private void writeColumns(Template template, Row row, RowNode at, DocumentRows document) {
        for (ColumnWriter column : template.columns()) {
            TableWriter referred = column.refers().map(shared::get).orElse(null);
            if (referred != null) {
                if (column.valueIn(row) instanceof String key) {
                    document.shared(referred.index, key)
                            .ifPresent(its -> column.place(row, at)
                                    .ifPresent(node -> referred.writeColumns(
                                            referred.templates.get(0),
                                            its,
                                            new RowNode(node, referred.table.name(), at),
                                            document)));
                }
                continue;
            }
            if (document.defaults() == DocumentRows.Defaults.WRITE || !column.isDefault(row)) {
                column.write(row, at);
            }
            if (column.valueIn(row) == null) {
                document.atTheEnd(() -> column.writeAbsence(row, at));
            }
        }
    }

    /** By position where a column holds it, else by key, so that the same rows always give the same XML. */
    private List<Row> inOrder(List<Row> rows) {

        List<Row> sorted = new ArrayList<>(rows);
        sorted.sort((one, other) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < orderedBy.size(); i++) {
                order = DocumentRows.compare(one.get(orderedBy.get(i)), other.get(orderedBy.get(i)));
            }
            return order;
        });
        return sorted;
    }
}
