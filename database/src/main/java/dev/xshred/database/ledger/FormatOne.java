package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Table;
import java.util.List;

/** What a ledger of format 1 has, and the rows that must move when it becomes format 2. */
public final class FormatOne {
    /** The ledger has format 1 for as long as it has this column, which is therefore dropped last. */
    private static final String BLOCKER_KEY = "blocker_key";

    /**
     * Format 1 stored one blocker for each waiting document. Without these columns, xshred 0.1.0 stops instead of
     * writing.
     */
    public static final List<String> DROPPED_COLUMNS = List.of("blocker_revision", BLOCKER_KEY);

    public static final StoredTable.Index DROPPED_INDEX =
            new StoredTable.Index(List.of("pipeline", BLOCKER_KEY), false);

    /** Columns of {@link LedgerTables#DOCUMENTS}. Entries that lack them are read as if they were null. */
    public static final List<String> ADDED_COLUMNS =
            List.of("seen_ordered_at", "applied_ordered_at", "applied_revision", "kept_for");

    static final List<Table> TABLES = List.of(
            LedgerTables.DOCUMENTS,
            LedgerTables.FINDINGS,
            LedgerTables.OFFSETS,
            LedgerTables.MARKS,
            LedgerTables.FORGOTTEN,
            LedgerTables.PIPELINE_TABLES);

    private FormatOne() {}

    public static boolean describes(StoredSchema ledger) {
        return ledger.table(LedgerTables.DOCUMENTS.name())
                .flatMap(documents -> documents.column(BLOCKER_KEY))
                .isPresent();
    }

    /** Whether the schema has a ledger of this format or a later one. */
    public static boolean isAtLeast(StoredSchema ledger) {
        return TABLES.stream().allMatch(table -> ledger.table(table.name()).isPresent());
    }

    /**
     * Each waiting document gets a revision that no blocker has, so it is run again and all its blockers are found.
     *
     * @param documents the table's name as SQL
     * @param waits likewise
     */
    public static String moveBlockers(String documents, String waits) {
        return "INSERT INTO " + waits + " (pipeline, source_key, ordinal, root_table, document_key, blocker_key,"
                + " blocker_revision, tried, ordered_at) SELECT pipeline, source_key, 1, root_table,"
                + " COALESCE(document_key, ''), blocker_key, " + Waits.CHANGED + ", '0', seen_read_at FROM " + documents
                + " d WHERE blocker_key IS NOT NULL AND NOT EXISTS (SELECT 1 FROM " + waits
                + " w WHERE w.pipeline = d.pipeline AND w.source_key = d.source_key)";
    }

    /**
     * What an entry of format 1 means in today's order. A repair dated a delete just after the reading of the last
     * version. A change from a log is now ordered a little after its commit, and a replay would bring the document back.
     */
    static Entry inTodaysOrder(Entry entry) {
        LedgerPosition booked = entry.seen().position();
        if (entry.seen().status() != Status.DELETED || booked.place() != null) {
            return entry;
        }
        LedgerPosition later = LedgerPosition.of(booked.readAt().plus(LedgerPosition.COMMIT_TAKES), null, null);
        Entry.Applied applied = entry.applied();
        return new Entry(
                entry.pipeline(),
                entry.sourceKey(),
                entry.revision(),
                entry.seen().at(later),
                booked.equals(applied.position())
                        ? new Entry.Applied(applied.rootTable(), applied.documentKey(), later, applied.revision(), null)
                        : applied);
    }
}
