package dev.xshred.pipeline.migrate;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.Mirroring;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.stored.Spool;
import java.sql.SQLException;
import java.util.List;

/** How the side tables differ from the live tables at one moment. */
final class Gap implements Mirroring.Listener, AutoCloseable {
    /** Live ledger entries that have no copy in the side ledger yet, as {@link Sought#spell} gives them. */
    final Spool loaded = new Spool();

    final Spool others = new Spool();

    /**
     * Keys in the side ledger: entries that match no live entry, and (next field) entries that have lost their rows.
     */
    final Spool obsolete = new Spool();

    final Spool lostAside = new Spool();

    private Named unmirrored = new Named();
    private Named lost = new Named();

    /** In the open transaction. */
    void measure(TargetConnection database, StoredSchema ledger, TargetSettings aside) throws SQLException {
        // The transaction may be a second try.
        List.of(loaded, others, obsolete, lostAside).forEach(Spool::clear);
        unmirrored = new Named();
        lost = new Named();
        new Mirroring(database, ledger, aside.side(), aside.pipeline()).compare(this);
    }

    @Override
    public void unmirrored(Sought entry) {
        (entry.status() == Status.LOADED ? loaded : others).add(entry.spell());
        unmirrored.add(entry.sourceKey());
    }

    @Override
    public void obsolete(String sideKey) {
        obsolete.add(sideKey);
    }

    @Override
    public void lost(String liveKey, String sideKey) {
        lostAside.add(sideKey);
        lost.add(liveKey);
    }

    /** How many entries are yet to be written or removed. */
    long size() {
        return unmirrored.count() + obsolete.size();
    }

    Named unmirrored() {
        return unmirrored;
    }

    /** The documents that have live rows, and that the new contract rejects. */
    Named lost() {
        return lost;
    }

    @Override
    public void close() {
        List.of(loaded, others, obsolete, lostAside).forEach(Spool::close);
    }
}
