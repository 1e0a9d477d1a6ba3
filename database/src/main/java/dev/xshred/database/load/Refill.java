package dev.xshred.database.load;

import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.RootTables;
import dev.xshred.database.schema.StoredSchema;
import dev.xshred.database.schema.TargetConnection;
import dev.xshred.database.schema.TargetPlan;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has documents loaded again whose tables were emptied, or whose table or column was dropped and has just been created.
 * The ledger would otherwise go on vouching for rows that are gone.
 */
record Refill(TargetConnection database, Mapping mapping) implements TargetPlan.Creation {
    private static final Logger LOG = LoggerFactory.getLogger(Refill.class);

    @Override
    public void created(TargetPlan before, TargetPlan after) throws SQLException {
        String root = Tables.bind(mapping.layout(), after, database.dialect()).rootName();
        // Under another contract, what is missing below the root may simply be new.
        boolean hadRoot = before.schema().table(mapping.layout().root().name()).isPresent();
        begin(after.ledger(), root, hadRoot ? mapping.fingerprint() : null, "a table or column that was dropped");
    }

    /** For the start of a transaction, since one new row would hide that the table was empty. It commits if it acts. */
    void ifEmptied(Tables tables, StoredSchema ledger) throws SQLException {
        String root = tables.root().bound().sql();
        // Asked twice, because another writer may commit the first documents in between.
        if (isEmpty(root) && new RootTables(database, ledger).vouchesFor(tables.rootName()) && isEmpty(root)) {
            begin(ledger, tables.rootName(), null, "a table that is empty now");
            database.commit();
        }
    }

    private boolean isEmpty(String table) throws SQLException {
        return !database.exists("SELECT 1 FROM " + table);
    }

    private void begin(StoredSchema ledger, String root, @Nullable String contract, String place) throws SQLException {
        for (String pipeline : new RootTables(database, ledger).outdate(root, contract)) {
            LOG.warn(
                    "Pipeline {} had documents in {}. Its sink reads its topics from the start, and load skips none"
                            + " of them",
                    pipeline,
                    place);
            new Offsets(database, ledger, pipeline).rewind();
        }
    }
}
