package dev.xshred.database.load;

import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the loader would store, for those who only read and compare. */
public final class StoredForm {
    /**
     * @param ledgerKey the source key of its entry
     * @param name its source key, or the name of its file
     * @param nameKey where a file is booked if it cannot have its document's key
     * @param rows as the real columns would hold them, or why they cannot
     * @param bytes an estimate of the heap that it holds on to
     */
    public record Expected(
            Incoming incoming,
            Change.Upsert upsert,
            String ledgerKey,
            String name,
            @Nullable String nameKey,
            @Nullable String contentHash,
            RowSet rows,
            long bytes) {}

    private final Mapping mapping;
    private final Tables tables;

    public StoredForm(Mapping mapping, TargetPlan plan, Dialect dialect) {
        this.mapping = mapping;
        this.tables = Tables.bind(mapping.layout(), plan, dialect);
    }

    /** In the order of the layout. */
    public List<BoundTable> tables() {
        return tables.all().stream().map(TargetTable::bound).toList();
    }

    /** How the ledger names the root table. */
    public String rootName() {
        return tables.rootName();
    }

    /** @throws dev.xshred.database.SetupException if the root table cannot have this key */
    public Row rootKey(String documentKey) {
        return DocumentKeys.parse(documentKey, tables.root().bound().key());
    }

    public Row keyOf(int table, Row row) {
        return tables.all().get(table).keyOf(row);
    }

    public String spellKey(int table, Row row) {
        return tables.all().get(table).spellKey(row);
    }

    /** @param document not a delete */
    public Expected expect(Incoming document) {
        Prepared prepared = Prepared.of(document, mapping, tables);
        Prepared.Rows rows = prepared.rows();
        return new Expected(
                document,
                (Change.Upsert) document.change(),
                prepared.key(),
                Objects.requireNonNullElse(document.ownName(), document.change().sourceKey()),
                prepared.nameKey(),
                prepared.contentHash(),
                rows == null
                        ? new RowSet.Rejected(null, prepared.findings())
                        : new RowSet.Accepted(rows.documentKey(), rows.tables(), prepared.findings(), Map.of()),
                document.bytes());
    }
}
