package dev.xshred.pipeline.schema;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.fit.Content;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.stored.Constraint;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Asks the target which values its constraints would refuse. One that the login cannot evaluate is left out. */
final class ConstraintTrial {
    private final Transactions transactions;
    private final List<BoundTable> tables;
    private final List<Constraint> constraints = new ArrayList<>();

    /** @param tables in the order of the layout, whether they exist or not */
    ConstraintTrial(Transactions transactions, List<BoundTable> tables, StoredSchema schema) {
        this.transactions = transactions;
        this.tables = tables;
        for (BoundTable table : tables) {
            if (!table.table().isShared() && schema.table(table.table().name()).isPresent()) {
                constraints.addAll(transactions.run(database -> Constraint.allOf(table, schema, database)));
            }
        }
    }

    /** Gives the reasons for any of these documents, or for a part of one. */
    Function<Content.Rows, List<Finding>> refusals(List<Content.Rows> documents) {
        Map<Constraint, Set<Row>> refused = new LinkedHashMap<>();
        for (Constraint constraint : List.copyOf(constraints)) {
            refused.put(constraint, refused(constraint, documents.stream().flatMap(rows -> values(constraint, rows))));
        }
        refused.values().removeIf(Set::isEmpty);
        return rows -> refused.entrySet().stream()
                .flatMap(its -> values(its.getKey(), rows)
                        .filter(its.getValue()::contains)
                        .limit(1)
                        .map(values -> finding(its.getKey(), values)))
                .toList();
    }

    /** The values of each lookup that its column's foreign key does not allow. */
    List<Mismatch> ofLookups(Contract contract) {
        List<Mismatch> found = new ArrayList<>();
        for (Constraint constraint : List.copyOf(constraints)) {
            if (constraint.referred() == null || constraint.places().size() > 1) {
                continue;
            }
            Table table = constraint.table().table();
            String column = table.columns().get(constraint.places().get(0)).name();
            StoredColumn real = constraint.table().column(column);
            Set<Row> refused = refused(
                    constraint,
                    contract.mapping(table.name()).templates().stream()
                            .flatMap(template -> template.columns().stream())
                            .filter(mapping -> mapping.column().name().equals(column))
                            .flatMap(ColumnMapping::listedValues)
                            .flatMap(value -> fitted(value, real)));
            if (!refused.isEmpty()) {
                String values = refused.stream().map(ConstraintTrial::spelled).collect(Collectors.joining(", "));
                found.add(
                        new Mismatch(
                                Mismatch.Severity.WARNING,
                                table.name(),
                                column,
                                constraint.referred() + " lacks " + values
                                        + ", which the contract can store here; add them there, or their documents are refused"));
            }
        }
        return found;
    }

    private static Stream<Row> fitted(Object value, StoredColumn real) {
        try {
            return Stream.of(new Row(new Object[] {Coercion.convert(value, real.knownType(), Fitting.Excess.REJECT)}));
        } catch (InvalidValue misfit) {
            // Such a value never reaches the foreign key.
            return Stream.empty();
        }
    }

    private Stream<Row> values(Constraint constraint, Content.Rows rows) {
        return rows.tables().get(tables.indexOf(constraint.table())).stream()
                .map(constraint::valuesOf)
                .filter(Objects::nonNull);
    }

    private Set<Row> refused(Constraint constraint, Stream<Row> values) {
        List<Row> distinct = values.distinct().toList();
        try {
            return transactions.run(database -> constraint.refused(database, distinct));
        } catch (SetupException e) {
            LoggerFactory.getLogger(ConstraintTrial.class)
                    .warn(
                            "Cannot try {} of {}: {}",
                            constraint.description(),
                            constraint.table().table().name(),
                            e.getMessage());
            constraints.remove(constraint);
            return Set.of();
        }
    }

    private static Finding finding(Constraint constraint, Row values) {
        Table table = constraint.table().table();
        return new Finding(
                FindingCode.REFUSED,
                table.name(),
                table.columns().get(constraint.places().get(0)).name(),
                null,
                constraint.description() + " refuses the value",
                spelled(values));
    }

    private static String spelled(Row values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Spelling.of(Objects.requireNonNullElse(values.get(i), "null")))
                .collect(Collectors.joining(", "));
    }
}
