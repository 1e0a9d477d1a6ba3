package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads and writes one pipeline's entries and findings, a set at a time, in the connection's open transaction. */
public final class Ledger {
    private static final String ALIAS = "xshred_d";

    private final TargetConnection database;
    private final String pipeline;
    private final BoundTable documents;
    private final BoundTable findings;
    private final StoredSchema schema;

    /** All but the kept document. */
    private final List<StoredColumn> entryColumns;

    public Ledger(TargetConnection database, StoredSchema schema, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
        this.schema = schema;
        this.documents = LedgerTables.documentsIn(schema, database.dialect());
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

    /** The entries, of any pipeline, that own these documents. */
    public Map<DocumentId, Entry> owners(Collection<DocumentId> owned) throws SQLException {
        return byDocument(owned, false);
    }

    /** Like {@link #owners}, and locks them. */
    public Map<DocumentId, Entry> lockOwners(Collection<DocumentId> owned) throws SQLException {
        return byDocument(owned, true);
    }

    private Map<String, Entry> bySourceKey(Collection<String> sourceKeys, boolean lock) throws SQLException {
        return find(documents.key(), keys(pipeline, sourceKeys), Entry::sourceKey, lock);
    }

    private Map<DocumentId, Entry> byDocument(Collection<DocumentId> owned, boolean lock) throws SQLException {
        List<Row> keys = owned.stream()
                .distinct()
                .filter(document -> StoredText.fitsKey(document.key()))
                .sorted(Comparator.comparing(DocumentId::rootTable).thenComparing(DocumentId::key))
                .map(document -> StoredText.row(document.rootTable(), document.key()))
                .toList();
        return find(
                documents.columns(List.of("root_table", "document_key")),
                keys,
                entry -> Objects.requireNonNull(entry.document()),
                lock);
    }

    private <K> Map<K, Entry> find(List<StoredColumn> by, List<Row> values, Function<Entry, K> keyOf, boolean lock)
            throws SQLException {
        Map<K, Entry> entries = new HashMap<>();
        String columns = entryColumns.stream()
                .map(column -> documents.stored().column(column.name()).isPresent()
                        ? ALIAS + "." + database.name(column)
                        : "CAST(NULL AS " + column.sqlType() + ")")
                .collect(Collectors.joining(", "));
        // Not every planner sees by itself that a join can use an index which leaves out nulls.
        String condition =
                database.equalKeys(ALIAS, by) + " AND " + ALIAS + "." + database.name(by.get(1)) + " IS NOT NULL";
        database.lookUp(
                by,
                values,
                keys -> lock
                        ? database.target().selectLocked(columns, keys, documents.sql(), ALIAS, condition)
                        : "SELECT " + columns + " FROM " + keys + " "
                                + database.target()
                                        .joinByIndex(TargetDialect.Join.INNER, documents.sql(), ALIAS, "*", condition),
                row -> {
                    Entry entry = EntryRows.entry(row);
                    entries.put(keyOf.apply(entry), entry);
                });
        return entries;
    }

    /** Sorted, so that writers take their locks in one order. */
    static List<Row> keys(String scope, Collection<String> keys) {
        return keys.stream()
                .distinct()
                .sorted()
                .map(key -> StoredText.row(scope, key))
                .toList();
    }

    /** Locks the entries of the rows that a source row left behind, each time that its document took another key. */
    public List<Entry> lockLeftBehindBy(String sourceKey) throws SQLException {
        List<String> names = new ArrayList<>();
        for (String start : Entry.startsLeftBehindBy(sourceKey)) {
            // A space or a hex digit comes next, and both sort before a tilde.
            database.query(
                    "SELECT source_key FROM " + documents.sql() + " WHERE pipeline = ? AND source_key > ?"
                            + " AND source_key < ? AND status = '" + Status.REPLACED + "'",
                    0,
                    row -> names.add(StoredText.unescape(row.getString(1))),
                    StoredText.escape(pipeline),
                    StoredText.escape(start),
                    StoredText.escape(start + "~"));
        }
        return lock(names).values().stream()
                .filter(entry -> entry.wasLeftBehindBy(sourceKey))
                .toList();
    }

    /** The documents of those of these entries that are rejected and have their XML, by source key. */
    public Map<String, Document> kept(Collection<String> sourceKeys) throws SQLException {
        List<StoredColumn> columns = documents
                .columns()
                .subList(entryColumns.size(), documents.columns().size());
        Map<String, Document> found = new HashMap<>();
        database.lookUp(
                documents.key(),
                keys(pipeline, sourceKeys),
                keys -> "SELECT " + database.list("d.", columns) + ", d.source_key FROM "
                        + database.joinKeys(keys, documents, "d", documents.key()),
                row -> {
                    Document kept = EntryRows.kept(row);
                    if (kept != null) {
                        found.put(StoredText.unescape(row.getString(columns.size() + 1)), kept);
                    }
                });
        return found;
    }

    /** How many bytes of XML these entries keep, by source key. */
    public Map<String, Long> keptBytes(Collection<String> sourceKeys) throws SQLException {
        Map<String, Long> found = new HashMap<>();
        String size = database.target().byteLength("d." + database.name(documents.column("xml")));
        database.lookUp(
                documents.key(),
                keys(pipeline, sourceKeys),
                keys -> "SELECT d.source_key, " + size + " FROM "
                        + database.joinKeys(keys, documents, "d", documents.key()),
                row -> found.put(StoredText.unescape(row.getString(1)), row.getLong(2)));
        return found;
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
        List<Row> waiting = new ArrayList<>();
        for (Booking booking : bookings) {
            Entry before = booking.before();
            Booking.Details details = Objects.requireNonNullElse(booking.details(), Booking.Details.NONE);
            Row row = EntryRows.row(booking.entry(), details.kept(), now);
            if (before == null) {
                added.add(row);
            } else if (booking.details() == null) {
                moved.add(row);
            } else {
                replaced.add(row);
                stale.add(before);
            }
            DocumentId owned = before == null ? null : before.document();
            if (before != null && owned != null && !owned.equals(booking.entry().document())) {
                released.add(EntryRows.row(before.withoutRows(before.revision()), null, now));
            }
            found.addAll(findingRows(booking.entry().sourceKey(), details.findings()));
            if (details.waiting() != null) {
                waiting.addAll(Waits.rows(booking.entry(), details.waiting()));
            }
        }
        stale.removeIf(entry -> entry.seen().findings() == 0);
        delete(findings, keysOf(stale));
        stale.removeIf(entry -> entry.seen().status() != Status.REJECTED);
        BoundTable waits = BoundTable.of(LedgerTables.WAITS, schema, database.dialect());
        // If someone deleted a ledger entry by hand, its waits are still there.
        bookings.stream()
                .filter(booking -> booking.before() == null
                        && booking.details() != null
                        && booking.details().waiting() != null)
                .forEach(booking -> stale.add(booking.entry()));
        delete(waits, keysOf(stale));
        delete(documents, keysOf(dropped));
        // The unique index is checked row by row, so a key is given up in one statement and taken in the next.
        update("xshred_entries", entryColumns, released);
        update("xshred_entries", entryColumns, moved);
        update("xshred_whole_entries", documents.columns(), replaced);
        database.copy(documents.sql(), documents.columns(), added);
        database.copy(findings.sql(), findings.columns(), found);
        database.copy(waits.sql(), waits.columns(), waiting);
    }

    /** Records a finding about the pipeline itself, under a name that has no ledger entry. */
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
        database.delete(table, table.columns(LedgerTables.DOCUMENTS.key()), entryKeys);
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
