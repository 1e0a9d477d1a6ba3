package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which pipelines have documents in which root tables, by their {@linkplain TableIds ids}, asked in the connection's open transaction. */
public final class RootTables {
    public record Use(String pipeline, String rootTable) {}

    private final TargetConnection database;
    private final String documents;

    public RootTables(TargetConnection database, StoredSchema ledger) {
        this.database = database;
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect())
                .sql();
    }

    /** Any pipeline but this one that has a document in one of the tables. */
    public Optional<Use> ofAnother(String pipeline, List<String> tables) throws SQLException {
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        List<Use> found = new ArrayList<>();
        database.query(
                "SELECT pipeline, root_table FROM " + documents + " WHERE root_table IN ("
                        + String.join(", ", Collections.nCopies(tables.size(), "?"))
                        + ") AND document_key IS NOT NULL AND pipeline <> ?",
                1,
                row -> found.add(new Use(StoredText.unescape(row.getString(1)), StoredText.unescape(row.getString(2)))),
                escaped(Stream.concat(tables.stream(), Stream.of(pipeline))));
        return found.stream().findFirst();
    }

    /** Has the entries of every pipeline follow their rows into a table that has an id of its own. */
    public void merge(String from, String to) throws SQLException {
        database.update(
                "UPDATE " + documents + " SET root_table = ? WHERE root_table = ?", escaped(Stream.of(to, from)));
    }

    /** Whether any document counts as loaded into the table. */
    public boolean vouchesFor(String rootTable) throws SQLException {
        return database.exists(
                "SELECT 1 FROM " + documents + " WHERE root_table = ? AND document_key IS NOT NULL AND status = '"
                        + Status.LOADED + "' AND contract <> ''",
                StoredText.escape(rootTable));
    }

    /**
     * For a table that has lost all its rows: none of its documents counts as loaded already, or as kept.
     *
     * @return their pipelines
     */
    public List<String> outdate(String rootTable) throws SQLException {
        database.update(
                "UPDATE " + documents
                        + " SET kept_for = NULL WHERE root_table = ? AND document_key IS NOT NULL AND kept_for IS NOT NULL",
                StoredText.escape(rootTable));
        return outdateWhere("", rootTable);
    }

    /** Clears the contract of the documents that have this fingerprint, and gives their pipelines. */
    public List<String> outdateUnderContract(String rootTable, String contract) throws SQLException {
        return outdateWhere(" AND contract = ?", rootTable, contract);
    }

    /** As {@link #outdateUnderContract}, for those of one pipeline. */
    public List<String> outdateOfPipeline(String rootTable, String pipeline) throws SQLException {
        return outdateWhere(" AND pipeline = ?", rootTable, pipeline);
    }

    private List<String> outdateWhere(String condition, String... rootTableAndValues) throws SQLException {
        String where = " WHERE root_table = ? AND document_key IS NOT NULL" + condition;
        Object[] values = escaped(Stream.of(rootTableAndValues));
        List<String> pipelines = new ArrayList<>();
        database.query(
                "SELECT DISTINCT pipeline FROM " + documents + where + " ORDER BY pipeline",
                0,
                row -> pipelines.add(StoredText.unescape(row.getString(1))),
                values);
        if (!pipelines.isEmpty()) {
            database.update("UPDATE " + documents + " SET contract = ''" + where, values);
        }
        return pipelines;
    }

    private static Object[] escaped(Stream<String> texts) {
        return texts.map(StoredText::escape).toArray();
    }

    public boolean hasDocuments(String rootTable) throws SQLException {
        return database.exists(
                "SELECT 1 FROM " + documents + " WHERE root_table = ? AND document_key IS NOT NULL",
                StoredText.escape(rootTable));
    }
}
