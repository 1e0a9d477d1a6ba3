package dev.xshred.pipeline.schema;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.Rights;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that prepares a database in which the loader may create nothing.
 *
 * @param narrow columns that hold less than the contract allows. Whether that is on purpose is for the reader to say
 * @param unmended what keeps loading from starting even after the script
 */
public record SetupScript(
        List<String> statements, List<String> grants, List<Mismatch> narrow, List<Mismatch> unmended) {
    /** For an empty database. */
    public static SetupScript whole(Layout layout, TargetSettings settings, Dialect dialect, String grantee) {
        TargetPlan plan =
                TargetPlan.offline(layout, settings.creatingAll(), dialect).requireNoErrors();
        return new SetupScript(plan.statements(), plan.grants(grantee), List.of(), List.of());
    }

    /**
     * Only what the target lacks.
     *
     * @param grantee null for the login that connects
     */
    public static SetupScript missing(
            Layout layout, TargetSettings settings, ConnectionSettings target, @Nullable String grantee)
            throws SQLException {
        try (TargetConnection database = target.openTarget()) {
            TargetPlan plan = TargetPlan.read(layout, settings.creatingAll(), database);
            Rights rights = new Rights(plan, layout, database);
            // The catalog shows only the connected login's rights. Granting one twice does no harm.
            List<String> grants =
                    grantee == null || grantee.equals(rights.login()) ? rights.missing() : plan.grants(grantee);
            return new SetupScript(
                    plan.statements(),
                    grants,
                    plan.mismatches().stream()
                            .filter(mismatch -> !mismatch.isError() && mismatch.column() != null)
                            .toList(),
                    plan.mismatchesBeyondRights().stream()
                            .filter(Mismatch::isError)
                            .toList());
        }
    }

    public boolean isEmpty() {
        return Stream.of(statements, grants, narrow, unmended).allMatch(List::isEmpty);
    }
}
