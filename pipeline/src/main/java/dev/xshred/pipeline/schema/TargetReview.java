package dev.xshred.pipeline.schema;

import dev.xshred.authoring.check.TargetFindings;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.schema.LoadOrder;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.Rehearsal;
import dev.xshred.database.schema.Rights;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at a target with a contract in mind, and changes nothing. */
public final class TargetReview {
    private TargetReview() {}

    /** All that would keep loading from starting, or make it slower or stricter. */
    public static TargetFindings findings(Layout layout, ConnectionSettings target, TargetSettings settings)
            throws SQLException {
        try (TargetConnection database = target.openTarget()) {
            TargetPlan plan = TargetPlan.read(layout, settings, database);
            List<Mismatch> mismatches = new ArrayList<>(new Rights(plan, layout, database).mismatches());
            mismatches.addAll(plan.mismatches());
            if (mismatches.stream().noneMatch(Mismatch::isError)) {
                Rehearsal.of(plan, database).ifPresent(mismatches::add);
            }
            return new TargetFindings(
                    mismatches.stream().map(TargetReview::plain).toList(),
                    plan.schema().missing(layout.tables()),
                    plan.statements().size());
        }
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
