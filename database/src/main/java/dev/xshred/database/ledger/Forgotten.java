package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Up to when a source row's versions were erased, so that no replay brings them back. A key is kept only as a hash,
 * which hides it from a reader, though not from a guess. All is read and written in the connection's open transaction.
 */
public final class Forgotten {
    private final TargetConnection database;
    private final BoundTable table;
    private final String pipeline;

    public Forgotten(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.FORGOTTEN, ledger, database.dialect());
        this.pipeline = pipeline;
    }

    /** @param readAt up to which versions count as erased */
    public void record(String sourceKey, Instant readAt) throws SQLException {
        database.update(
                "DELETE FROM " + table.sql() + " WHERE pipeline = ? AND key_hash = ?",
                StoredText.escape(pipeline),
                StoredText.hash(sourceKey));
        database.copy(
                table.sql(),
                table.columns(),
                List.of(StoredText.row(
                        pipeline, StoredText.hash(sourceKey), LedgerTables.FORMAT, readAt.atOffset(ZoneOffset.UTC))));
    }

    /** Those of the keys that were forgotten, each with the time of reading up to which that holds. */
    public Map<String, Instant> among(Collection<String> sourceKeys) throws SQLException {
        if (!database.exists("SELECT 1 FROM " + table.sql() + " WHERE pipeline = ?", StoredText.escape(pipeline))) {
            return Map.of();
        }
        Map<String, String> byHash =
                sourceKeys.stream().distinct().collect(Collectors.toMap(StoredText::hash, key -> key));
        Map<String, Instant> found = new HashMap<>();
        database.lookUp(
                table.key(),
                byHash.keySet().stream()
                        .map(hash -> StoredText.row(pipeline, hash))
                        .toList(),
                keys -> "SELECT f.format, f.key_hash, f.read_at FROM "
                        + database.joinKeys(keys, table, "f", table.key()),
                row -> {
                    LedgerTables.checkFormat(row.getInt(1));
                    found.put(
                            byHash.get(row.getString(2)),
                            row.getObject(3, OffsetDateTime.class).toInstant());
                });
        return found;
    }
}
