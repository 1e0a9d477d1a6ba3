package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads and writes one pipeline's entries and findings, a set at a time, in the connection's open transaction. */
public final class Ledger {
    private static final String ALIAS = "xshred_d";

    private final TargetConnection database;
    private final String pipeline;
    private final BoundTable documents;
    private final BoundTable findings;

    /** All but the kept document. */
    private final List<StoredColumn> entryColumns;

    public Ledger(TargetConnection database, StoredSchema schema, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, schema, database.dialect());
        this.findings = BoundTable.of(LedgerTables.FINDINGS, schema, database.dialect());
        this.entryColumns = documents.columns().subList(0, documents.columns().size() - LedgerTables.KEPT.size());
    }

    /** The entries of these source keys, by key. */
    public Map<String, Entry> read(Collection<String> sourceKeys) throws SQLException {
        return bySourceKey(sourceKeys, false);
    }

    /** Like {@link #read}, and locks them. */
    public Map<String, Entry> lock(Collection<String> sourceKeys) throws SQLException {
        return bySourceKey(sourceKeys, true);
    }

    /** The entries, of any pipeline, that own these documents. They come by document key. */
    public Map<String, Entry> owners(String rootTable, Collection<String> documentKeys) throws SQLException {
        return byDocumentKey(rootTable, documentKeys, false);
    }

    /** Like {@link #owners}, and locks them. */
    public Map<String, Entry> lockOwners(String rootTable, Collection<String> documentKeys) throws SQLException {
        return byDocumentKey(rootTable, documentKeys, true);
    }

    private Map<String, Entry> bySourceKey(Collection<String> sourceKeys, boolean lock) throws SQLException {
        return find(documents.key(), keys(pipeline, sourceKeys), Entry::sourceKey, lock);
    }

    private Map<String, Entry> byDocumentKey(String rootTable, Collection<String> documentKeys, boolean lock)
            throws SQLException {
        return find(
                documents.columns(List.of("root_table", "document_key")),
                keys(rootTable, documentKeys),
                entry -> Objects.requireNonNull(entry.applied().documentKey()),
                lock);
    }

    private Map<String, Entry> find(
            List<StoredColumn> by, List<Row> values, Function<Entry, String> keyOf, boolean lock) throws SQLException {
        Map<String, Entry> entries = new HashMap<>();
        String columns = database.list(ALIAS + ".", entryColumns);
        // Not every planner sees by itself that a join can use an index which leaves out nulls.
        String condition =
                database.equalKeys(ALIAS, by) + " AND " + ALIAS + "." + database.name(by.get(1)) + " IS NOT NULL";
        database.lookUp(
                by,
                values,
                keys -> lock
                        ? database.target().selectLocked(columns, keys, documents.sql(), ALIAS, condition)
                        : "SELECT " + columns + " FROM " + keys + " JOIN " + documents.sql() + " " + ALIAS + " ON "
                                + condition,
                row -> {
                    Entry entry = EntryRows.entry(row);
                    entries.put(keyOf.apply(entry), entry);
                });
        return entries;
    }

    /** Sorted, so that writers take their locks in one order. */
    private static List<Row> keys(String scope, Collection<String> keys) {
        return keys.stream()
                .distinct()
                .sorted()
                .map(key -> StoredText.row(scope, key))
                .toList();
    }

    /** The entries of the rows that a source row left behind, each time that its document took another key. */
    public List<String> leftBehindBy(String sourceKey) throws SQLException {
        List<String> names = new ArrayList<>();
        String prefix = StoredText.escape(sourceKey + " (replaced");
        database.query(
                "SELECT source_key FROM " + documents.sql() + " WHERE pipeline = ? AND source_key > ?"
                        + " AND source_key < ? AND status = '" + Status.REPLACED + "'",
                0,
                row -> names.add(StoredText.unescape(row.getString(1))),
                StoredText.escape(pipeline),
                prefix,
                prefix + "!");
        return names;
    }

    /** Blocked entries whose blocker has changed, or gone, since they were rejected. Those read first come first. */
    public List<Entry> unblocked(int limit) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        database.query(
                "SELECT " + database.list("b.", entryColumns) + " FROM " + documents.sql() + " b LEFT JOIN "
                        + documents.sql() + " o ON o.root_table = b.root_table AND o.document_key = b.blocker_key"
                        + " AND o.document_key IS NOT NULL"
                        + " WHERE b.pipeline = ? AND b.blocker_key IS NOT NULL"
                        + " AND COALESCE(o.revision, " + Entry.ABSENT + ") <> b.blocker_revision"
                        + " ORDER BY b.seen_read_at, b.seen_offset",
                limit,
                row -> entries.add(EntryRows.entry(row)),
                StoredText.escape(pipeline));
        return entries;
    }

    /** The document of a rejected entry, if its XML was kept. */
    public Optional<Document> kept(String sourceKey) throws SQLException {
        List<StoredColumn> columns = documents
                .columns()
                .subList(entryColumns.size(), documents.columns().size());
        List<Document> found = new ArrayList<>();
        database.query(
                "SELECT " + database.list("", columns) + " FROM " + documents.sql()
                        + " WHERE pipeline = ? AND source_key = ?",
                0,
                row -> Optional.ofNullable(EntryRows.kept(row)).ifPresent(found::add),
                StoredText.escape(pipeline),
                StoredText.escape(sourceKey));
        return found.stream().findFirst();
    }

    /** @param dropped entries to remove altogether */
    public void write(List<Booking> bookings, List<Entry> dropped) throws SQLException {
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
        List<Entry> stale = new ArrayList<>(dropped);
        List<Row> released = new ArrayList<>();
        List<Row> added = new ArrayList<>();
        List<Row> replaced = new ArrayList<>();
        List<Row> moved = new ArrayList<>();
        List<Row> found = new ArrayList<>();
        for (Booking booking : bookings) {
            Entry before = booking.before();
            Row row = EntryRows.row(booking.entry(), booking.kept(), now);
            if (before == null) {
                added.add(row);
            } else if (booking.findings() == null) {
                moved.add(row);
            } else {
                replaced.add(row);
                stale.add(before);
            }
            String owned = before == null ? null : before.applied().documentKey();
            if (before != null
                    && owned != null
                    && !owned.equals(booking.entry().applied().documentKey())) {
                released.add(EntryRows.row(before.withoutRows(), null, now));
            }
            found.addAll(findingRows(
                    booking.entry().sourceKey(), Objects.requireNonNullElse(booking.findings(), List.of())));
        }
        stale.removeIf(entry -> entry.seen().findings() == 0);
        delete(findings, keysOf(stale));
        delete(documents, keysOf(dropped));
        // The unique index is checked row by row, so a key is given up in one statement and taken in the next.
        update("xshred_entries", entryColumns, released);
        update("xshred_entries", entryColumns, moved);
        update("xshred_whole_entries", documents.columns(), replaced);
        database.copy(documents.sql(), documents.columns(), added);
        database.copy(findings.sql(), findings.columns(), found);
    }

    /** Books a finding about the pipeline itself, under a name that has no entry. */
    public void note(String name, Finding finding) throws SQLException {
        delete(findings, List.of(StoredText.row(pipeline, name)));
        database.copy(findings.sql(), findings.columns(), findingRows(name, List.of(finding)));
    }

    private List<Row> findingRows(String sourceKey, List<Finding> all) {
        List<Row> rows = new ArrayList<>(all.size());
        for (Finding finding : all) {
            rows.add(StoredText.row(
                    pipeline,
                    sourceKey,
                    rows.size() + 1,
                    finding.code(),
                    finding.table(),
                    finding.column(),
                    finding.path(),
                    finding.message(),
                    finding.value()));
        }
        return rows;
    }

    private static List<Row> keysOf(List<Entry> entries) {
        return entries.stream()
                .map(entry -> StoredText.row(entry.pipeline(), entry.sourceKey()))
                .toList();
    }

    private void delete(BoundTable table, List<Row> entryKeys) throws SQLException {
        List<StoredColumn> by = table.columns(LedgerTables.DOCUMENTS.key());
        database.lookUp(
                by,
                entryKeys,
                keys -> "DELETE FROM " + table.sql() + " WHERE EXISTS (SELECT 1 FROM " + keys + " WHERE "
                        + database.equalKeys(table.sql(), by) + ")",
                row -> {});
    }

    private void update(String stageName, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        String stage = database.target().stageName(stageName);
        database.stage(stage, columns, documents.key(), rows);
        String assignments = columns.stream()
                .skip(documents.key().size())
                .map(column -> database.name(column) + " = xshred_s." + database.name(column))
                .collect(Collectors.joining(", "));
        database.execute(List.of("UPDATE " + documents.sql() + " SET " + assignments + " FROM " + stage
                + " xshred_s WHERE " + database.equal(documents.sql(), documents.key(), "xshred_s", documents.key())));
    }
}
