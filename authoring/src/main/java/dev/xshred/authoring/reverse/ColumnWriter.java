package dev.xshred.authoring.reverse;

import dev.xshred.authoring.reverse.DraftNode.Fidelity;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.expr.Inversion;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.Siblings;
import dev.xshred.engine.path.Step;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.StoredValues;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Fragment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the values of one column of one template back where its path reads them. */
final class ColumnWriter {
    private final ColumnMapping mapping;
    private final Kind kind;
    private final int index;
    private final int rank;
    private final Builder builder;
    private final @Nullable Inversion inversion;
    private final @Nullable Term term;
    private final List<Route> routes;
    private final Set<String> holderNames;

    /** Null unless the column holds a node's name or namespace. */
    private final @Nullable PathFunction naming;

    /** @param index of its value in a row */
    ColumnWriter(ColumnMapping mapping, int index, int rank, Routes paths, Builder builder) {
        this.mapping = mapping;
        this.kind = mapping.column().type().kind();
        this.index = index;
        this.rank = rank;
        this.builder = builder;
        this.inversion = mapping.source() instanceof ValueSource.Computed computed
                ? Inversion.of(computed.expression()).orElse(null)
                : null;
        Path path = mapping.source() instanceof ValueSource.FromPath from
                ? from.path()
                : inversion == null ? null : inversion.path();
        this.term = path == null ? null : Predicates.bare(path.term());
        Term.Call call = term != null && Predicates.isNaming(term) ? (Term.Call) term : null;
        this.naming = call == null ? null : call.function();
        this.holderNames = term instanceof Term.Call link && link.function() == PathFunction.POSITION_IN
                ? paths.of(link.arguments().get(0)).stream()
                        .filter(route -> !route.moves().isEmpty())
                        .map(route -> String.valueOf(route.last().name()))
                        .collect(Collectors.toSet())
                : Set.of();
        this.routes = term == null
                ? List.of()
                : paths.of(call == null ? term : call.arguments().get(0));
    }

    String name() {
        return mapping.column().name();
    }

    @Nullable
    Object valueIn(Row row) {
        return row.get(index);
    }

    /** The shared table whose row its node gives. */
    Optional<String> refers() {
        return Optional.ofNullable(mapping.column().refers());
    }

    /** The node that its path finds, which is made if there is none. */
    Optional<DraftNode> place(Row row, RowNode at) {
        return routes.isEmpty()
                ? Optional.empty()
                : existing(at, 0).or(() -> Optional.ofNullable(make(row, at, routes.get(0))));
    }

    /** What it reads, if that is one path. */
    Optional<Term> term() {
        return Optional.ofNullable(term);
    }

    /** Whether its values rise with the row's number. */
    boolean isPosition() {
        return term instanceof Term.Call call && call.function() == PathFunction.POSITION;
    }

    /** Whether it holds the names of the elements above the row's. */
    boolean isPlace() {
        return term instanceof Term.Call call
                && call.function() == PathFunction.NAME_PATH
                && call.arguments().get(0) instanceof Term.Steps up
                && up.steps().stream().map(Step::axis).toList().equals(List.of(Step.Axis.PARENT));
    }

    /** If it holds the position of an enclosing element: the names that such an element has. */
    Set<String> holderNames() {
        return holderNames;
    }

    boolean countsSiblingsBefore() {
        return term instanceof Term.Call call
                && call.function() == PathFunction.COUNT
                && call.arguments().get(0) instanceof Siblings siblings
                && siblings.isAllBefore();
    }

    /** Why its values cannot be written to the XML, or empty if they can. */
    Optional<String> obstacle() {
        if (!routes.isEmpty()
                || isPosition()
                || isPlace()
                || !holderNames.isEmpty()
                || countsSiblingsBefore()
                || mapping.source() instanceof ValueSource.Constant) {
            return Optional.empty();
        }
        if (term instanceof Term.Key) {
            return Optional.of("it is the source's key, which names the file");
        }
        if (term instanceof Term.Source source) {
            return Optional.of("it is the source's column " + source.column());
        }
        return Optional.of("it is computed");
    }

    /** How far above the row's own node its path starts. */
    int levelsUp() {
        return routes.isEmpty() ? 0 : routes.get(0).levelsUp();
    }

    /** False if the template gives this column a constant, and the row has another value. */
    boolean allows(Row row) {
        return !(mapping.source() instanceof ValueSource.Constant constant)
                || StoredValues.same(
                        constant.value() != null ? constant.value() : mapping.defaultValue(), valueIn(row), kind);
    }

    /** The route to a row's node, with the name that this column gives that node or one above it. */
    Route naming(Route rows, Row row) {
        return namesOwnNode() ? rows.where(levelsUp(), nameTest(row)) : rows;
    }

    private boolean namesOwnNode() {
        return naming != null
                && routes.size() == 1
                && routes.get(0).isRelative()
                && routes.get(0).moves().size() == levelsUp();
    }

    private List<Term> nameTest(Row row) {
        return text(row).map(name -> Predicates.equal(Objects.requireNonNull(naming), name)).stream()
                .toList();
    }

    /** Null unless the column has a value even where its path finds nothing. */
    @Nullable
    Object whenAbsent() {
        Object listed = mapping.lookup() == null ? null : mapping.lookup().get("");
        return listed != null ? listed : mapping.defaultValue();
    }

    boolean isDefault(Row row) {
        return StoredValues.same(whenAbsent(), valueIn(row), kind);
    }

    void write(Row row, RowNode at) {
        if (countsSiblingsBefore() && valueIn(row) instanceof Number count) {
            at.node().siblingsBefore = count.intValue();
        }
        if (isPosition() && valueIn(row) instanceof Number position) {
            at.node().position = position.intValue();
        }
        Optional<String> text = text(row);
        if (routes.isEmpty() || text.isEmpty() || namesOwnNode()) {
            return;
        }
        if (naming != null) {
            if (!text.get().isEmpty()) {
                builder.make(at, routes.get(0).where(0, nameTest(row)));
            }
            return;
        }
        DraftNode node = place(row, at).orElse(null);
        if (node == null || node.parent == null) {
            return;
        }
        if (kind != Kind.XML) {
            node.offer(text.get(), fidelity(row));
        } else if (!node.isAttribute) {
            node.markup = Fragment.read(text.get()).orElse(node.markup);
        }
        for (DraftNode above = node; above != null && above.rowOf.isEmpty(); above = above.parent) {
            above.rank = Math.min(above.rank, rank);
        }
    }

    /**
     * Creates the route's node. If a predicate selects among another table's rows, an existing row's node is made to
     * satisfy it, since a new element would add a row to that table.
     */
    private @Nullable DraftNode make(Row row, RowNode at, Route route) {
        if (!route.moves().isEmpty() && route.last().predicates().isEmpty()) {
            // Most columns end here: an earlier one has made the element that holds their node.
            List<DraftNode> holders = builder.find(at, route.shortened(1));
            if (!holders.isEmpty()) {
                return builder.add(at.at(holders.get(0)), route.last());
            }
        }
        for (int left = route.moves().size() - 1; left >= 0; left--) {
            Route picking = route.shortened(left);
            Route rest = Route.HERE.with(
                    route.moves().subList(picking.moves().size(), route.moves().size()));
            if (!picking.last().predicates().isEmpty()
                    && builder.find(at, picking).isEmpty()) {
                List<DraftNode> rows = builder.pickableRows(at, picking);
                rows.stream()
                        .filter(other -> builder.find(at.at(other), rest).stream()
                                .anyMatch(node -> node.text() != null && reads(node.text(), valueIn(row))))
                        .findFirst()
                        .or(() -> rows.stream()
                                .filter(other -> builder.find(at.at(other), rest).stream()
                                        .allMatch(node -> node.text() == null))
                                .findFirst())
                        .ifPresent(other ->
                                builder.satisfy(at.at(other), picking.last().predicates()));
            }
        }
        return builder.make(at, route);
    }

    /**
     * Marks an empty element as nil if this column is null, since it would otherwise be read as an empty string. Call
     * it after everything else is written.
     */
    void writeAbsence(Row row, RowNode at) {
        boolean emptyIsAValue =
                kind == Kind.XML || (kind == Kind.TEXT && !mapping.emptyIsNull() && mapping.lookup() == null);
        if (valueIn(row) == null && emptyIsAValue && naming == null) {
            existing(at, 0)
                    .filter(node -> node.text() == null && node.innerText().isEmpty())
                    .ifPresent(node -> node.nil = true);
        }
    }

    /**
     * Whether a node that is there already could be this row's.
     *
     * @param levels how far above the row's node {@code at} is
     * @param complete whether all of that node has been written, so that what it lacks is absent
     */
    boolean agrees(Row row, RowNode at, int levels, boolean complete) {
        Object value = valueIn(row);
        Optional<DraftNode> node = existing(at, levels);
        if (naming != null) {
            return node.isEmpty()
                    || Optional.of(Builder.name(node.get(), naming)).equals(text(row));
        }
        String there = node.map(DraftNode::text).orElse(null);
        if (there == null) {
            return value == null || routes.isEmpty() || !complete;
        }
        return reads(there, value);
    }

    /** Whether the column would read this text as the value. Also true if that cannot be determined. */
    private boolean reads(String there, @Nullable Object value) {
        if (inversion != null
                || mapping.lookup() != null
                || !mapping.cleaning().isEmpty()
                || kind == Kind.XML
                || refers().isPresent()) {
            return true;
        }
        return value == null
                ? Texts.isBlank(there)
                : Spellings.readsAs(mapping.trim() ? Texts.trim(there) : there, value, mapping);
    }

    private Optional<DraftNode> existing(RowNode at, int levels) {
        for (Route route : routes) {
            List<DraftNode> found = route.levelsUp() < levels
                    ? List.of()
                    : builder.find(
                            at,
                            levels == 0
                                    ? route
                                    : route.with(route.moves()
                                            .subList(levels, route.moves().size())));
            if (!found.isEmpty()) {
                return Optional.of(found.get(0));
            }
        }
        return Optional.empty();
    }

    /** Empty if nothing is to be written. */
    private Optional<String> text(Row row) {
        Object value = valueIn(row);
        if (mapping.lookup() != null) {
            boolean absenceIsNull = mapping.lookup().get("") == null && mapping.defaultValue() == null;
            return value == null && absenceIsNull
                    ? Optional.empty()
                    : Spellings.code(mapping.lookup(), value, mapping.column().type())
                            .flatMap(this::undone)
                            .map(Spelling::of);
        }
        if (value == null) {
            return Optional.empty();
        }
        return undone(value).map(original -> Spellings.text(original, mapping));
    }

    private Optional<Object> undone(Object value) {
        return inversion == null ? Optional.of(value) : inversion.undo().apply(value);
    }

    private Fidelity fidelity(Row row) {
        boolean derived = inversion != null
                || mapping.lookup() != null
                || !mapping.cleaning().isEmpty()
                || levelsUp() > 0
                || (kind != Kind.TEXT && mapping.column().leniency().round())
                || isDefault(row);
        return derived ? Fidelity.DERIVED : kind == Kind.TEXT ? Fidelity.VERBATIM : Fidelity.CONVERTED;
    }
}
