package dev.xshred.database.load;

import dev.xshred.database.ContentHash;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedWrites;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.engine.layout.Sharing;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes what a batch brings to the shared tables. It comes before the documents' own rows, which need the ids. */
final class SharedWriter {
    private final TargetConnection database;
    private final Policy policy;
    private final RowWriter rows;
    private final SharedStamps stamps;
    private final long lock;
    private final boolean takesTurns;

    SharedWriter(TargetConnection database, StoredSchema ledger, Policy policy, RowWriter rows) {
        this.database = database;
        this.policy = policy;
        this.rows = rows;
        this.stamps = new SharedStamps(database, ledger);
        this.lock = ContentHash.asNumber("shared\0" + ledger.name());
        this.takesTurns = policy.tables().shared().stream().anyMatch(SharedWriter::needsTurns);
    }

    /** Otherwise the unique index settles a {@link SharedRace}, and writers work side by side. */
    private static boolean needsTurns(TargetTable table) {
        Sharing sharing = Objects.requireNonNull(table.layout().sharing());
        return sharing.updates()
                || (sharing.inserts()
                        && !table.bound().stored().hasUniqueKey(table.layout().key()));
    }

    /** Call it before any other lock is taken that another writer might wait for. */
    void awaitTurn() throws SQLException {
        if (takesTurns) {
            database.lock(lock, TargetDialect.Lock.EXCLUSIVE);
        }
    }

    void write(SharedWrites writes, SharedRace race) throws SQLException {
        if (!writes.inserted().stream().allMatch(List::isEmpty)) {
            race.inserting(policy.tables().shared().stream()
                    .map(table -> writes.inserted().get(table.index()).stream()
                            .map(table::keyOf)
                            .toList())
                    .toList());
            rows.insertShared(writes);
        }
        race.inserting(List.of());
        rows.updateShared(writes);
        for (TargetTable table : policy.tables().shared()) {
            stamps.write(
                    policy.idOf(table),
                    writes.stamps().entrySet().stream()
                            .filter(stamp -> stamp.getKey().table() == table.index())
                            .collect(Collectors.toMap(stamp -> stamp.getKey().spelling(), Map.Entry::getValue)));
        }
    }
}
