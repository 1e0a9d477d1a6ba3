package dev.xshred.database.ledger;

import dev.xshred.database.Side;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;

/**
 * Compares a pipeline's live ledger entries with those of its side tables, in the connection's open transaction. A side
 * entry mirrors the live one that has the same name and revision. A file is matched by its own name, since its key may
 * have changed.
 */
public final class Mirroring {
    /** Is called for each ledger entry that is out of step. */
    public interface Listener {
        /** A live entry that has no mirror. They come in the order of their records. */
        void unmirrored(Sought entry);

        /** A side entry that mirrors no live one. */
        void obsolete(String sideKey);

        /** A live entry whose mirror has no rows, or is rejected where it is loaded. */
        void lost(String liveKey, String sideKey);
    }

    private final TargetConnection database;
    private final BoundTable live;
    private final String pipeline;
    private final String liveName;
    private final String sideName;

    /** @param side the tables of entries there need not exist yet */
    public Mirroring(TargetConnection database, StoredSchema ledger, Side side, String pipeline) {
        this.database = database;
        this.live = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect());
        this.pipeline = database.target().literal(StoredText.escape(pipeline), live.column("pipeline"));
        this.liveName = live.sql();
        this.sideName = database.dialect().qualify(ledger.name(), side.name(LedgerTables.DOCUMENTS.name()));
    }

    public void compare(Listener listener) throws SQLException {
        database.execute(database.target().alterations(database).forWholeTables());
        database.query(
                "SELECT l.source_key, l.status, l.applied_topic, l.applied_partition, l.applied_offset, s.source_key"
                        + pairs()
                        + " OR (l.document_key IS NOT NULL AND s.document_key IS NULL) OR (l.status = '" + Status.LOADED
                        + "' AND s.status <> l.status)"
                        + " ORDER BY l.applied_partition, l.applied_offset",
                0,
                row -> {
                    String liveKey = StoredText.read(row, 1);
                    String sideKey = StoredText.read(row, 6);
                    if (sideKey == null) {
                        listener.unmirrored(Sought.read(row));
                    } else if (liveKey == null) {
                        listener.obsolete(sideKey);
                    } else {
                        listener.lost(liveKey, sideKey);
                    }
                });
    }

    /** A query that finds a row unless each entry is mirrored, and nothing else. */
    public String anyDifference() {
        return "SELECT 1" + pairs();
    }

    /**
     * The key of a deleted file may be another file's under the new contract. The deleted file's entry then needs no
     * mirror.
     */
    private String pairs() {
        return " FROM " + entries(liveName) + " l FULL JOIN " + entries(sideName)
                + " s ON l.name = s.name AND l.revision = s.revision"
                + " WHERE l.source_key IS NULL OR (s.source_key IS NULL AND (l.status <> '" + Status.DELETED
                + "' OR l.document_key IS NOT NULL"
                + " OR NOT EXISTS (SELECT 1 FROM " + sideName + " o WHERE o.pipeline = " + pipeline
                + " AND o.source_key = l.source_key AND o.own_name IS NOT NULL)))";
    }

    private String entries(String table) {
        StoredColumn key = live.column("source_key");
        String name = "CAST(own_name AS " + key.sqlType() + ")"
                + (key.collation() == null ? "" : " COLLATE " + key.collation());
        return "(SELECT COALESCE(" + name
                + ", source_key) AS name, source_key, revision, status, document_key, applied_topic, applied_partition, applied_offset FROM "
                + table + " WHERE pipeline = " + pipeline + ")";
    }
}
