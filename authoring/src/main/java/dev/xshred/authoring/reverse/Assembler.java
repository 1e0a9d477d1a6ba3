package dev.xshred.authoring.reverse;

import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.expr.Inversion;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.rows.StoredValues;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.xml.Decoding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a contract backwards: builds a document from its rows, and shreds it again to verify it. Thread-safe. */
public final class Assembler {
    /** A column whose values have no place in the XML. */
    public record Irreversible(String table, String column, String reason) {}

    /** @param column null if whole rows are missing or extra */
    public record Loss(String table, @Nullable String column) {}

    /**
     * @param xml one element, without a declaration
     * @param key the {@code $key} with which shredding the XML reproduces the rows
     * @param losses the stored values that shredding the XML does not reproduce
     * @param rejection why the contract rejects the XML, if it does
     */
    public record Assembled(
            String xml,
            String key,
            Set<Loss> losses,
            @Nullable Finding rejection) {

        public boolean comesBack() {
            return losses.isEmpty() && rejection == null;
        }

        /** Leaves out the content, which may be personal data. */
        @Override
        public String toString() {
            return "Assembled " + key;
        }
    }

    private final Contract contract;
    private final Set<String> sourceColumns;
    private final Shredder shredder;
    private final ContractNamespaces prefixes;
    private final Builder builder;
    private final TableWriter root;
    private final List<TableWriter> tables;
    private final boolean hasDefaults;

    public Assembler(Contract contract, Limits limits) {
        this.contract = contract;
        this.sourceColumns = contract.sourceColumns();
        this.shredder = new Shredder(mappingAlone(contract), limits);
        this.prefixes = new ContractNamespaces(contract);
        Routes routes = new Routes(contract);
        this.builder = new Builder(routes, prefixes);
        this.root = new TableWriter(contract, contract.tables().get(0), routes, builder);
        this.tables = contract.tables().stream()
                .flatMap(table -> table.table().parent() != null
                        ? Stream.empty()
                        : table.table().isShared()
                                ? Stream.of(new TableWriter(contract, table, routes, builder))
                                : root.family())
                .toList();
        this.hasDefaults =
                tables.stream().flatMap(TableWriter::columns).anyMatch(column -> column.whenAbsent() != null);
    }

    /**
     * The contract without its stylesheet and schema. The rebuilt XML corresponds to the stylesheet's output, and lacks
     * the unmapped content that a schema may require.
     */
    private static Contract mappingAlone(Contract whole) {
        return new Contract(
                whole.name(),
                whole.root(),
                readsSource(whole.when()) ? null : whole.when(),
                whole.required(),
                Decoding.STANDARD,
                null,
                null,
                whole.tables(),
                whole.layout(),
                whole.source(),
                whole.autoEvolve(),
                whole.ignored(),
                false,
                whole.json(),
                whole.selfContainedJson(),
                whole.fingerprint());
    }

    private static boolean readsSource(@Nullable Expression condition) {
        return condition != null && !condition.sourceColumns().isEmpty();
    }

    public List<Irreversible> irreversible() {
        return tables.stream()
                .flatMap(table -> table.columns()
                        .flatMap(column -> column.obstacle().stream()
                                .map(reason -> new Irreversible(table.table().name(), column.name(), reason))))
                .distinct()
                .toList();
    }

    /**
     * @param stored one document's rows, in the order of the layout's tables and in the types of the real columns
     * @param sourceKey stands for {@code $key} unless a column holds that
     */
    public Assembled assemble(List<List<Row>> stored, String sourceKey) {
        Assembled full = assemble(new DocumentRows(contract.layout(), stored, DocumentRows.Defaults.WRITE), sourceKey);
        if (full.comesBack() || !hasDefaults) {
            return full;
        }
        // Writing a default into the XML can change another column that reads the same node, so try without defaults.
        Assembled sparse = assemble(new DocumentRows(contract.layout(), stored, DocumentRows.Defaults.OMIT), sourceKey);
        boolean better = full.rejection() != null
                || sparse.losses().size() < full.losses().size();
        return sparse.rejection() == null && better ? sparse : full;
    }

    private Assembled assemble(DocumentRows rows, String sourceKey) {
        DraftNode document = DraftNode.document();
        root.write(rows.of(0), new RowNode(document, "", null), rows);
        if (document.elements.isEmpty()) {
            throw new ContractException(
                    "no document can be made for the root " + contract.root().text());
        }
        RowNode top = new RowNode(rootRowIn(document), root.table().name(), null);
        builder.satisfy(
                top, contract.required().stream().map(path -> path.term()).toList());
        builder.satisfy(
                top,
                Optional.ofNullable(contract.when()).flatMap(Inversion::predicate).stream()
                        .toList());
        rows.finish();
        String xml = Printer.print(document.elements.get(0), prefixes);

        String key = outside(new Term.Key(), rows).orElse(sourceKey);
        Map<String, @Nullable String> source = new HashMap<>();
        sourceColumns.forEach(
                name -> source.put(name, outside(new Term.Source(name), rows).orElse(null)));
        RowSet again = shredder.shred(new Document(key, Xml.of(xml), source));
        return again instanceof RowSet.Accepted accepted
                ? new Assembled(xml, key, losses(rows, accepted), null)
                : new Assembled(xml, key, Set.of(), again.findings().get(0));
    }

    private DraftNode rootRowIn(DraftNode node) {
        return node.rowOf.contains(root.table().name()) || node.elements.isEmpty()
                ? node
                : rootRowIn(node.elements.get(0));
    }

    /** The value of {@code $key} or a source column, taken from a column that stores it. */
    private Optional<String> outside(Term term, DocumentRows rows) {
        return tables.stream()
                .flatMap(table -> table.columns()
                        .filter(column -> column.term().equals(Optional.of(term)))
                        .flatMap(column -> rows.of(table.index()).stream()
                                .flatMap(row -> Optional.ofNullable(column.valueIn(row)).stream())))
                .map(Spelling::of)
                .findFirst();
    }

    private Set<Loss> losses(DocumentRows rows, RowSet.Accepted again) {
        Set<Loss> losses = new LinkedHashSet<>();
        for (TableWriter writer : tables) {
            Table table = writer.table();
            Map<Optional<String>, Row> byKey = new HashMap<>();
            again.tables()
                    .get(writer.index())
                    .forEach(row -> byKey.put(DocumentRows.key(table, table.key(), row), row));
            for (Row row : rows.of(writer.index())) {
                Row twin = byKey.remove(DocumentRows.key(table, table.key(), row));
                losses.addAll(twin == null ? List.of(new Loss(table.name(), null)) : losses(table, row, twin));
            }
            if (!byKey.isEmpty()) {
                losses.add(new Loss(table.name(), null));
            }
        }
        return losses;
    }

    private static List<Loss> losses(Table table, Row row, Row twin) {
        List<Loss> losses = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            if (!StoredValues.same(
                    row.get(i), twin.get(i), table.columns().get(i).type().kind())) {
                losses.add(new Loss(table.name(), table.columns().get(i).name()));
            }
        }
        return losses;
    }
}
