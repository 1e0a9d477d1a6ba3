package dev.xshred.engine.contract;

import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathReads;
import dev.xshred.engine.path.PathReads.Place;
import dev.xshred.engine.xml.ReadPlace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows every path of a contract, to learn which parts of a document it can read. */
public final class ContractReads {
    private final PathReads reads;
    private final Map<String, Set<Place>> rowsOfTable = new HashMap<>();

    private final Contract contract;

    private ContractReads(Contract contract, PathReads reads) {
        this.contract = contract;
        this.reads = reads;
    }

    /** All that any of them reads. */
    public static PathReads of(List<Contract> contracts) {
        PathReads reads = new PathReads();
        contracts.forEach(contract -> new ContractReads(contract, reads).follow());
        return reads;
    }

    /** The tables whose rows may be made of the element that these names lead to. Parents come first. */
    public static Function<List<String>, List<String>> tablesAt(Contract contract) {
        ContractReads followed = new ContractReads(contract, new PathReads());
        followed.follow();
        return names -> {
            Set<ReadPlace> places = followed.reads.document().at(names);
            return contract.layout().tables().stream()
                    .map(Table::name)
                    .filter(table -> followed.rowsOfTable.getOrDefault(table, Set.of()).stream()
                            .anyMatch(rows -> !rows.leaf() && places.contains(rows.element())))
                    .toList();
        };
    }

    /** Its paths that can never find anything, because they lead out of the document. */
    public static List<Path> leaving(Contract contract) {
        PathReads ofRoot = new PathReads();
        ofRoot.select(contract.root(), ofRoot.top());
        PathReads reads = new PathReads(ofRoot.document().childNames());
        new ContractReads(contract, reads).follow();
        return reads.leaving();
    }

    private void follow() {
        Set<Place> root = root(contract.root());
        for (TableMapping table : contract.tables()) {
            Link parent = table.table().parent();
            if (!table.table().isShared()) {
                table(table, parent == null ? root : rowsOfTable.getOrDefault(parent.table(), Set.of()));
            }
        }
        contract.required().forEach(path -> reads.select(path, root));
        read(contract.when(), root);
    }

    /** Alternative root names share one place. Otherwise every path would be analysed and stored once for each name. */
    private Set<Place> root(Path path) {
        Set<Place> places = reads.select(path, reads.top());
        boolean areRootElements = places.stream()
                .allMatch(place -> !place.leaf() && place.element().parents().equals(List.of(reads.document())));
        return places.size() > 1 && areRootElements
                ? Set.of(new Place(reads.document().child(null), false))
                : places;
    }

    private void table(TableMapping table, Set<Place> parent) {
        List<Set<Place>> ofTemplates = table.templates().stream()
                .map(template -> rows(template, table.recursion(), parent))
                .toList();
        Set<Place> rows = ofTemplates.stream().flatMap(Set::stream).collect(Collectors.toSet());
        rowsOfTable.put(table.table().name(), rows);
        table.choices().forEach(choice -> reads.define(choice.name(), select(choice.selector(), rows)));
        for (int i = 0; i < ofTemplates.size(); i++) {
            // Analyse each template from its own rows, so that "." in one does not keep the whole text of another's
            // elements.
            Set<Place> own = ofTemplates.get(i);
            table.templates().get(i).columns().forEach(column -> column(column, own));
            table.templates().get(i).keepIf().forEach(condition -> read(condition, own));
        }
        table.checks().forEach(check -> read(check.condition(), rows));
    }

    private Set<Place> rows(RowTemplate template, @Nullable Recursion recursion, Set<Place> parent) {
        Set<Place> rows = new HashSet<>(select(template.rows(), parent));
        if (recursion != null) {
            // Nested rows lie below their enclosing one, at any depth.
            rows.addAll(select(recursion.rows(), reads.anywhereIn(rows)));
        }
        return rows;
    }

    private void column(ColumnMapping column, Set<Place> rows) {
        if (column.source() instanceof ValueSource.Computed computed) {
            read(computed.expression(), rows);
        } else if (column.source() instanceof ValueSource.FromPath from) {
            String shared = column.column().refers();
            if (shared != null) {
                table(contract.mapping(shared), reads.select(from.path(), rows));
            } else if (column.column().type().kind() == ColumnType.Kind.XML) {
                reads.readMarkup(reads.select(from.path(), rows));
            } else {
                reads.read(from.path(), rows);
            }
        }
    }

    private Set<Place> select(Selector selector, Set<Place> context) {
        Set<Place> places = reads.select(selector.from(), context);
        read(selector.where(), places);
        read(selector.identity(), places);
        read(selector.priority() == null ? null : selector.priority().by(), places);
        return places;
    }

    private void read(@Nullable Expression expression, Set<Place> context) {
        if (expression != null) {
            expression.addTo(reads, context);
        }
    }
}
