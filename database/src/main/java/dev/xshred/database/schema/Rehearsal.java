package dev.xshred.database.schema;

import dev.xshred.database.Fault;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/**
 * Tries the definitions that a loader would create at its start, and rolls them back. Only the database knows all that
 * they take: rights on schemas, ownership of tables, names that are free, a server that is not read-only.
 */
public final class Rehearsal {
    /** Kept short, since other users of a table queue behind a statement that waits for its lock. */
    private static final int PATIENCE_SECONDS = 1;

    private Rehearsal() {}

    /** The first statement that fails, as the loader would stop at it. */
    public static Optional<Mismatch> of(TargetPlan plan, TargetConnection database) throws SQLException {
        if (plan.required().isEmpty()) {
            return Optional.empty();
        }
        database.commit();
        Definition attempt = plan.required().get(0);
        try (Statement statement = database.jdbc().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setQueryTimeout(PATIENCE_SECONDS);
            // A task that is starting may create the same.
            database.target().lock(statement, TargetPlan.DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
            for (Definition next : plan.readAgain(database).required()) {
                attempt = next;
                statement.execute(next.sql());
            }
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(mismatch(plan, attempt, e, database.dialect()));
        } finally {
            database.rollback();
        }
    }

    private static Mismatch mismatch(TargetPlan plan, Definition failed, SQLException error, Dialect dialect) {
        String place = String.valueOf(plan.schema().name());
        String attempt = failed.headline() + ": " + dialect.describeSetup(error);
        return dialect.classify(error) == Fault.PASSING
                ? new Mismatch(
                        Mismatch.Severity.WARNING,
                        place,
                        null,
                        "could not try just now whether the login may run " + attempt)
                : new Mismatch(
                        Mismatch.Severity.ERROR,
                        place,
                        null,
                        "the login cannot run " + attempt + "; allow it, or have a DBA run what xshred ddl prints");
    }
}
