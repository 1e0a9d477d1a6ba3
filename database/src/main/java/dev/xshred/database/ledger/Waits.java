package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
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
        String unchanged = revision("o") + " = w.blocker_revision";
        List<Wait> found = new ArrayList<>();
        // One pass, with a window. Under stale statistics PostgreSQL makes a join of the waits with themselves
        // quadratic.
        database.query(
                "SELECT source_key, document_key, blocker_key, holder, changed, tried, root_table FROM ("
                        + "SELECT w.source_key, w.document_key, w.blocker_key, w.tried, w.ordered_at, w.root_table,"
                        + " CASE WHEN o.pipeline = w.pipeline THEN o.source_key END AS holder,"
                        + " CASE WHEN " + unchanged + " THEN 0 ELSE 1 END AS changed,"
                        + " MAX(CASE WHEN " + unchanged + " AND (o.pipeline <> w.pipeline OR o.status <> '"
                        + Status.REJECTED + "') THEN 1 ELSE 0 END) OVER (PARTITION BY w.source_key) AS hopeless"
                        + " FROM " + waits.sql() + " w "
                        + database.target().joinByIndex(TargetDialect.Join.LEFT, documents, "o", "*", owns("o", "w"))
                        + " WHERE w.pipeline = ?) x WHERE hopeless = 0 ORDER BY changed DESC, ordered_at, source_key",
                limit,
                row -> found.add(new Wait(
                        StoredText.unescape(row.getString(1)),
                        new DocumentId(StoredText.unescape(row.getString(7)), StoredText.unescape(row.getString(2))),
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
    public void wake(List<DocumentId> blockers) throws SQLException {
        List<StoredColumn> by = waits.columns(LedgerTables.BLOCKER);
        database.lookUp(
                by,
                blockers.stream()
                        .map(blocker -> StoredText.row(blocker.rootTable(), blocker.key()))
                        .toList(),
                keys -> "UPDATE " + waits.sql() + " SET blocker_revision = " + CHANGED + " WHERE "
                        + database.target()
                                .matchesAnyKey(
                                        waits.sql(),
                                        keys,
                                        alias -> alias + ".blocker_key IS NOT NULL AND "
                                                + database.equalKeys(alias, by)),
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
                        waiting.document().rootTable(),
                        waiting.document().key(),
                        blocker,
                        revision,
                        waiting.tried(),
                        entry.seen().position().orderedAt().atOffset(ZoneOffset.UTC))));
        return rows;
    }
}
