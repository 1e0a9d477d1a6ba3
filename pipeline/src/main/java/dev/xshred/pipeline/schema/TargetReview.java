package dev.xshred.pipeline.schema;

import dev.xshred.authoring.check.TargetFindings;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.schema.LoadOrder;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.Rehearsal;
import dev.xshred.database.schema.Rights;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at a target with a contract in mind, and changes nothing. */
public final class TargetReview {
    private TargetReview() {}

    /** All that would keep loading from starting, or make it slower or stricter. */
    public static TargetFindings findings(ContractSet contracts, ConnectionSettings target, TargetSettings settings)
            throws SQLException {
        Layout layout = contracts.layout();
        TargetPlan plan;
        List<Mismatch> mismatches;
        try (TargetConnection database = target.openTarget()) {
            plan = TargetPlan.read(layout, settings, database);
            mismatches = new ArrayList<>(new Rights(plan, layout, database).mismatches());
            mismatches.addAll(plan.mismatches());
            if (mismatches.stream().noneMatch(Mismatch::isError)) {
                Rehearsal.of(plan, database).ifPresent(mismatches::add);
            }
        }
        boolean canStart = mismatches.stream().noneMatch(Mismatch::isError);
        for (Contract contract : contracts.members()) {
            List<BoundTable> tables = contract.layout().tables().stream()
                    .map(table -> BoundTable.supposed(table, plan.schema(), target.dialect()))
                    .toList();
            tables.forEach(table ->
                    needingValues(contract.mapping(table.table().name()), table).ifPresent(mismatches::add));
            if (canStart) {
                try (Transactions transactions = new Transactions(target, Duration.ZERO)) {
                    mismatches.addAll(new ConstraintTrial(transactions, tables, plan.schema()).ofLookups(contract));
                }
            }
        }
        return new TargetFindings(
                mismatches.stream().distinct().map(TargetReview::plain).toList(),
                plan.schema().missing(layout.tables()),
                plan.statements().size());
    }

    /** The columns for which a document may have no value, while neither the contract nor the table has one to give. */
    private static Optional<Mismatch> needingValues(TableMapping mapping, BoundTable table) {
        List<String> names = mapping.templates().stream()
                .filter(template ->
                        template.keepIf().isEmpty() && !table.table().isShared())
                .flatMap(template -> template.columns().stream())
                .filter(column -> !column.column().required()
                        && column.unsaid() == null
                        && column.source() instanceof ValueSource.FromPath from
                        && from.path().selectsNodes())
                .map(column -> column.column().name())
                .filter(name ->
                        !table.column(name).nullable() && table.column(name).fallback() == null)
                .distinct()
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Mismatch(
                                Mismatch.Severity.WARNING,
                                table.table().name(),
                                null,
                                "a document without a value for " + String.join(" or ", names)
                                        + " is rejected, since that is NOT NULL; give it a \"default\", or say \"required\": true"));
    }

    private static TargetFindings.Discrepancy plain(Mismatch mismatch) {
        return new TargetFindings.Discrepancy(
                mismatch.isError(), mismatch.table(), mismatch.column(), mismatch.message());
    }

    /**
     * The order in which the tables load, given the foreign keys that the target has.
     *
     * @param schema null for the login's
     */
    public static LoadOrder loadOrder(Layout layout, ConnectionSettings target, @Nullable String schema)
            throws SQLException {
        try (TargetConnection database = target.openTarget()) {
            return LoadOrder.of(layout, database.inspect(schema, layout.tables()));
        }
    }
}
