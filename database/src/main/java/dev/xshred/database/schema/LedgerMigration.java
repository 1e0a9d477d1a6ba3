package dev.xshred.database.schema;

import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.FormatOne;
import dev.xshred.database.ledger.LedgerTables;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a ledger of format 1 to today's, or says who can. */
public final class LedgerMigration {
    private LedgerMigration() {}

    /**
     * For a writer that has no contract, and so no {@link TargetPlan}. The caller commits.
     *
     * @param schema the ledger's; null for the login's default
     * @return the ledger as it is afterwards
     */
    public static StoredSchema run(TargetConnection database, @Nullable String schema) throws SQLException {
        StoredSchema ledger = database.inspect(schema, LedgerTables.ALL);
        if (!FormatOne.describes(ledger)) {
            return ledger;
        }
        // Another writer may have done the work by the time that the lock is ours.
        database.commit();
        database.lock(TargetPlan.DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
        ledger = database.inspect(schema, LedgerTables.ALL);
        if (FormatOne.describes(ledger)) {
            List<String> statements = new Ddl(database.dialect(), database.target()).migrateFromFormatOne(ledger);
            execute(statements, ledger, database);
            database.commit();
            statements.forEach(sql -> new Definition(sql, false).announce());
        }
        return database.inspect(schema, LedgerTables.ALL);
    }

    /** Runs definitions, among which are those of the migration if the ledger needs it. */
    static void execute(List<String> statements, StoredSchema ledger, TargetConnection database) throws SQLException {
        try {
            database.execute(statements);
        } catch (SQLException e) {
            if (!FormatOne.describes(ledger) || database.dialect().classify(e) != Fault.SETUP) {
                throw e;
            }
            throw new SetupException("the ledger in " + ledger.name()
                    + " has format 1, and this login cannot bring it to format " + LedgerTables.FORMAT + ": "
                    + database.dialect().describeSetup(e) + "; have a DBA run what xshred ddl prints for this target");
        }
    }
}
