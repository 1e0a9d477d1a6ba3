package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline's part of the ledger as a whole, in the connection's open transaction. */
public final class LedgerSearch {
    private static final int BYTES_PER_FINDING = 512;
    private static final String DELETED_WITH_ROWS =
            "d.status IN ('" + Status.DELETED + "', '" + Status.REPLACED + "') AND d.document_key IS NOT NULL";

    private final TargetConnection database;
    private final StoredSchema schema;
    private final String pipeline;
    private final BoundTable documents;
    private final BoundTable findings;

    public LedgerSearch(TargetConnection database, StoredSchema schema, String pipeline) {
        this.database = database;
        this.schema = schema;
        this.pipeline = pipeline;
        this.documents = LedgerTables.documentsIn(schema, database.dialect());
        this.findings = BoundTable.of(LedgerTables.FINDINGS, schema, database.dialect());
    }

    public boolean hasEntries() throws SQLException {
        return database.exists("SELECT 1 FROM " + documents.sql() + " WHERE pipeline = ?", StoredText.escape(pipeline));
    }

    /** Has only the statuses that occur. */
    public Map<Status, Long> counts() throws SQLException {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        database.query(
                "SELECT status, COUNT(*) FROM " + documents.sql() + " WHERE pipeline = ? GROUP BY status",
                0,
                row -> counts.put(Status.parse(row.getString(1)), row.getLong(2)),
                StoredText.escape(pipeline));
        return counts;
    }

    /** How many loaded documents were not loaded under this contract, or have lost their rows since. */
    public long outdated(String contract) throws SQLException {
        return count("d.status = '" + Status.LOADED + "' AND d.contract <> ?", StoredText.escape(pipeline), contract);
    }

    /** How many keys {@link #deletedWithRows(Consumer)} would give. */
    public long deletedWithRows() throws SQLException {
        return count(DELETED_WITH_ROWS, StoredText.escape(pipeline));
    }

    private long count(String condition, Object... pipelineAndValues) throws SQLException {
        List<Long> count = new ArrayList<>();
        database.query(
                "SELECT COUNT(*) FROM " + documents.sql() + " d WHERE d.pipeline = ? AND " + condition,
                0,
                row -> count.add(row.getLong(1)),
                pipelineAndValues);
        return count.get(0);
    }

    /** @param changed the loaded documents that have findings */
    public record Noted(long rejected, long changed, long possibleGaps) {}

    /** It reads only the entries that have findings, so it stays quick in a large ledger. */
    public Noted noted() throws SQLException {
        Map<String, Long> counts = new HashMap<>();
        database.query(
                "SELECT d.status, COUNT(DISTINCT f.source_key) FROM " + findings.sql() + " f "
                        + database.target()
                                .joinByIndex(
                                        TargetDialect.Join.LEFT,
                                        documents.sql(),
                                        "d",
                                        "status",
                                        "d.pipeline = f.pipeline AND d.source_key = f.source_key")
                        + " WHERE f.pipeline = ? GROUP BY d.status",
                0,
                row -> counts.put(Objects.requireNonNullElse(row.getString(1), ""), row.getLong(2)),
                StoredText.escape(pipeline));
        return new Noted(
                counts.getOrDefault(Status.REJECTED.toString(), 0L),
                counts.getOrDefault(Status.LOADED.toString(), 0L),
                counts.getOrDefault("", 0L));
    }

    /** The commonest first. */
    public List<Reason> reasons(int limit) throws SQLException {
        List<Reason> reasons = new ArrayList<>();
        database.query(
                "SELECT f.code, f.table_name, f.column_name, COUNT(DISTINCT f.source_key) FROM " + findings.sql()
                        + " f "
                        + database.target()
                                .joinByIndex(
                                        TargetDialect.Join.INNER,
                                        documents.sql(),
                                        "d",
                                        "status",
                                        "d.pipeline = f.pipeline AND d.source_key = f.source_key")
                        + " WHERE f.pipeline = ? AND d.status = '" + Status.REJECTED + "'"
                        + " GROUP BY f.code, f.table_name, f.column_name ORDER BY 4 DESC, 1, 2, 3",
                limit,
                row -> reasons.add(
                        new Reason(row.getString(1), StoredText.read(row, 2), StoredText.read(row, 3), row.getLong(4))),
                StoredText.escape(pipeline));
        return reasons;
    }

    /** The keys whose source row exists, for all that the ledger knows. */
    public void living(Consumer<String> keys) throws SQLException {
        each("d.status IN ('" + Status.LOADED + "', '" + Status.REJECTED + "')", keys);
    }

    /** The keys that count as deleted and still have rows. */
    public void deletedWithRows(Consumer<String> keys) throws SQLException {
        each(DELETED_WITH_ROWS, keys);
    }

    /** The keys that were found deleted in the source, and whose delete has not come through a topic since. */
    public void deletedOutsideTopic(Consumer<String> keys) throws SQLException {
        each("d.status = '" + Status.DELETED + "' AND d.seen_topic IS NULL", keys);
    }

    /**
     * The keys of this status that have findings.
     *
     * @param code only those with a finding of this code; null for all
     */
    public void withFindings(Status status, @Nullable String code, Consumer<String> keys) throws SQLException {
        String noted = "d.status = '" + status + "' AND d.findings > 0";
        if (code == null) {
            each(noted, keys);
        } else {
            each(
                    noted + " AND EXISTS (SELECT 1 FROM " + findings.sql() + " f WHERE f.pipeline = d.pipeline"
                            + " AND f.source_key = d.source_key AND f.code = ?)",
                    keys,
                    code);
        }
    }

    /** The keys of the entries that came from a file or a keyless record of this name. */
    public void named(String ownName, Consumer<String> keys) throws SQLException {
        each("d.own_name = ?", keys, StoredText.escape(ownName));
    }

    public record LoadedFile(String name, String contentHash, String sourceKey) {}

    /**
     * The files that loading again would change nothing for, not even a rejection that was recorded under their name.
     */
    public void loadedFiles(String contract, List<String> rootTables, int most, Consumer<LoadedFile> files)
            throws SQLException {
        Set<String> rejected = new HashSet<>();
        String ofFiles = " FROM " + documents.sql() + " WHERE pipeline = ? AND own_name IS NOT NULL AND status = '";
        database.query(
                "SELECT own_name" + ofFiles + Status.REJECTED + "'",
                most / 10,
                row -> rejected.add(row.getString(1)),
                StoredText.escape(pipeline));
        if (rejected.size() < most / 10) {
            database.query(
                    "SELECT own_name, content_hash, source_key, root_table" + ofFiles + Status.LOADED
                            + "' AND contract = ? AND document_key IS NOT NULL AND kept_for IS NULL",
                    most,
                    row -> {
                        if (!rejected.contains(row.getString(1)) && rootTables.contains(StoredText.read(row, 4))) {
                            files.accept(new LoadedFile(
                                    StoredText.unescape(row.getString(1)),
                                    row.getString(2),
                                    StoredText.unescape(row.getString(3))));
                        }
                    },
                    StoredText.escape(pipeline),
                    contract);
        }
    }

    private void each(String condition, Consumer<String> keys, String... values) throws SQLException {
        List<Object> parameters = new ArrayList<>(List.of(StoredText.escape(pipeline)));
        parameters.addAll(List.of(values));
        database.query(
                "SELECT d.source_key FROM " + documents.sql() + " d WHERE d.pipeline = ? AND " + condition
                        + " ORDER BY d.source_key",
                0,
                row -> keys.accept(StoredText.unescape(row.getString(1))),
                parameters.toArray());
    }

    /** By source key, each in its order. They hold the documents' own values. */
    public Map<String, List<Finding>> findings(Collection<String> sourceKeys) throws SQLException {
        Map<String, List<Finding>> found = new HashMap<>();
        var by = findings.columns(LedgerTables.DOCUMENTS.key());
        database.lookUp(
                by,
                Ledger.keys(pipeline, sourceKeys),
                keys -> "SELECT f.source_key, f.code, f.table_name, f.column_name, f.path, f.message,"
                        + " f.original_value FROM " + database.joinKeys(keys, findings, "f", by)
                        + " ORDER BY f.ordinal",
                row -> found.computeIfAbsent(StoredText.unescape(row.getString(1)), key -> new ArrayList<>())
                        .add(new Finding(
                                row.getString(2),
                                StoredText.read(row, 3),
                                StoredText.read(row, 4),
                                StoredText.read(row, 5),
                                StoredText.unescape(row.getString(6)),
                                StoredText.read(row, 7))));
        return found;
    }

    /** An estimate of the heap that {@link #findings} takes, for each of these keys that has any. */
    public Map<String, Long> findingBytes(Collection<String> sourceKeys) throws SQLException {
        Map<String, Long> bytes = new HashMap<>();
        var by = findings.columns(LedgerTables.DOCUMENTS.key());
        String sizes = findings.columns(List.of("path", "original_value")).stream()
                .map(column -> "COALESCE(" + database.target().bytesOf("f." + database.name(column), column) + ", 0)")
                .collect(Collectors.joining(" + "));
        database.lookUp(
                by,
                Ledger.keys(pipeline, sourceKeys),
                keys -> "SELECT f.source_key, " + sizes + " FROM " + database.joinKeys(keys, findings, "f", by),
                row -> bytes.merge(
                        StoredText.unescape(row.getString(1)), BYTES_PER_FINDING + row.getLong(2), Long::sum));
        return bytes;
    }

    /** Every pipeline that has an entry. */
    public List<String> pipelines() throws SQLException {
        List<String> names = new ArrayList<>();
        database.query(
                "SELECT DISTINCT pipeline FROM " + documents.sql() + " ORDER BY pipeline",
                0,
                row -> names.add(StoredText.unescape(row.getString(1))));
        return names;
    }

    public Map<Partition, PartitionProgress> offsets() throws SQLException {
        return new Offsets(database, schema, pipeline).read();
    }

    /** The foreign keys that the pipeline's tables still lack, in words. */
    public List<String> owed() throws SQLException {
        List<Debts.Debt> debts = new Debts(database, schema).all();
        if (debts.isEmpty()) {
            return List.of();
        }
        TableIds ids = new TableIds(database, schema);
        List<String> own = new PipelineTables(database, schema, pipeline)
                .own().stream().map(PipelineTables.Use::table).toList();
        return debts.stream()
                .filter(debt -> own.contains(debt.table()))
                .map(debt -> ids.nameOf(debt.table()) + " ("
                        + String.join(", ", debt.reference().columns()) + ") to "
                        + ids.nameOf(debt.reference().table()))
                .toList();
    }

    public List<Marks.Mark> marks() throws SQLException {
        return new Marks(database, schema, pipeline).read();
    }
}
