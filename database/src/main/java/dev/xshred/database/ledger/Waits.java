package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** What one pipeline's blocked documents wait for, in the connection's open transaction. */
public final class Waits {
    /** A revision that no blocker has. */
    static final long CHANGED = -1;

    private final TargetConnection database;
    private final BoundTable waits;
    private final String documents;
    private final String pipeline;

    public Waits(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.waits = BoundTable.of(LedgerTables.WAITS, ledger, database.dialect());
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect())
                .sql();
        this.pipeline = pipeline;
    }

    /**
     * The waits of the documents that may be able to go on, those that have changed first. Most wait for a document
     * that is loaded and has not changed, and are left out.
     */
    public List<Wait> open(int limit) throws SQLException {
        String hopeless = "SELECT 1 FROM " + waits.sql() + " v JOIN " + documents + " p ON " + owns("p", "v")
                + " WHERE v.pipeline = w.pipeline AND v.source_key = w.source_key AND " + revision("p")
                + " = v.blocker_revision AND (p.pipeline <> v.pipeline OR p.status <> '" + Status.REJECTED + "')";
        List<Wait> found = new ArrayList<>();
        // The first row of each document is tested for all of them, or a document with many blockers would be slow.
        database.query(
                "SELECT x.source_key, x.document_key, x.blocker_key,"
                        + " CASE WHEN o.pipeline = x.pipeline THEN o.source_key END, CASE WHEN " + revision("o")
                        + " = x.blocker_revision THEN 0 ELSE 1 END, x.tried FROM " + waits.sql() + " w JOIN "
                        + waits.sql() + " x ON x.pipeline = w.pipeline AND x.source_key = w.source_key LEFT JOIN "
                        + documents + " o ON " + owns("o", "x") + " WHERE w.pipeline = ? AND w.ordinal = 1"
                        + " AND NOT EXISTS (" + hopeless + ") ORDER BY 5 DESC, x.ordered_at, 1",
                limit,
                row -> found.add(new Wait(
                        StoredText.unescape(row.getString(1)),
                        StoredText.unescape(row.getString(2)),
                        StoredText.unescape(row.getString(3)),
                        StoredText.read(row, 4),
                        row.getInt(5) == 1,
                        row.getBoolean(6))),
                StoredText.escape(pipeline));
        return found;
    }

    /**
     * Notes that rows without an owner have changed, for the documents of every pipeline that wait for them. They have
     * no revision to show it, and may be without an owner again before anybody looks.
     */
    public void wake(String rootTable, List<String> documentKeys) throws SQLException {
        List<StoredColumn> by = waits.columns(LedgerTables.BLOCKER);
        database.lookUp(
                by,
                documentKeys.stream().map(key -> StoredText.row(rootTable, key)).toList(),
                keys -> "UPDATE " + waits.sql() + " SET blocker_revision = " + CHANGED
                        + " WHERE blocker_key IS NOT NULL AND EXISTS (SELECT 1 FROM " + keys + " WHERE "
                        + database.equalKeys(waits.sql(), by) + ")",
                row -> {});
    }

    private static String owns(String entry, String wait) {
        return entry + ".root_table = " + wait + ".root_table AND " + entry + ".document_key = " + wait
                + ".blocker_key AND " + entry + ".document_key IS NOT NULL";
    }

    private static String revision(String entry) {
        return "COALESCE(" + entry + ".applied_revision, " + entry + ".revision, " + Entry.ABSENT + ")";
    }

    static List<Row> rows(Entry entry, Waiting waiting) {
        List<Row> rows = new ArrayList<>();
        waiting.blockers()
                .forEach((blocker, revision) -> rows.add(StoredText.row(
                        entry.pipeline(),
                        entry.sourceKey(),
                        rows.size() + 1,
                        entry.applied().rootTable(),
                        waiting.documentKey(),
                        blocker,
                        revision,
                        waiting.tried(),
                        entry.seen().position().orderedAt().atOffset(ZoneOffset.UTC))));
        return rows;
    }
}
