package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each table an id that outlasts a rename, in the connection's open transaction. The id is the name that the table
 * had when the ledger first met it, so that people can read it and entries of format 1 have it already.
 */
public final class TableIds {
    private final TargetConnection database;
    private final StoredSchema ledger;

    /** By id. */
    private final Map<String, String> names = new HashMap<>();

    public TableIds(TargetConnection database, StoredSchema ledger) throws SQLException {
        this.database = database;
        this.ledger = ledger;
        if (ledger.table(LedgerTables.CATALOG.name()).isPresent()) {
            database.query("SELECT format, table_id, table_name FROM " + table().sql(), 0, row -> {
                LedgerTables.checkFormat(row.getInt(1));
                names.put(StoredText.unescape(row.getString(2)), StoredText.unescape(row.getString(3)));
            });
        }
    }

    /** The id that the table has, or would get. */
    public String idOf(String name) {
        for (Map.Entry<String, String> known : names.entrySet()) {
            if (known.getValue().equals(name)) {
                return known.getKey();
            }
        }
        String id = name;
        for (int number = 2; names.containsKey(id); number++) {
            id = name + "#" + number;
        }
        return id;
    }

    public String nameOf(String id) {
        return names.getOrDefault(id, id);
    }

    public boolean has(String name) {
        return names.containsValue(name);
    }

    /** @param created whether xshred has just created the table, as opposed to found it */
    public void register(String name, boolean created) throws SQLException {
        if (created || !has(name)) {
            String id = idOf(name);
            delete(id);
            database.copy(
                    table().sql(), table().columns(), List.of(StoredText.row(id, LedgerTables.FORMAT, name, created)));
            names.put(id, name);
        }
    }

    /** The table takes its id along. An id that the new name had is dropped, so no entry may use that. */
    public void rename(String id, String name) throws SQLException {
        register(nameOf(id), false);
        if (has(name)) {
            delete(idOf(name));
        }
        database.update(
                "UPDATE " + table().sql() + " SET table_name = ? WHERE table_id = ?",
                StoredText.escape(name),
                StoredText.escape(id));
        names.put(id, name);
    }

    /** As {@link #rename}, in statements that a DBA can run. They do nothing for a table that has no id. */
    public List<String> renaming(String name, String newName) {
        return List.of(
                removal(newName),
                "UPDATE " + table().sql() + " SET table_name = " + literal(newName) + " WHERE table_name = "
                        + literal(name));
    }

    /** For a table that is dropped. */
    public String removal(String name) {
        return "DELETE FROM " + table().sql() + " WHERE table_name = " + literal(name);
    }

    private String literal(String name) {
        return database.target().literal(StoredText.escape(name), table().column("table_name"));
    }

    private void delete(String id) throws SQLException {
        database.update("DELETE FROM " + table().sql() + " WHERE table_id = ?", StoredText.escape(id));
        names.remove(id);
    }

    private BoundTable table() {
        return BoundTable.of(LedgerTables.CATALOG, ledger, database.dialect());
    }
}
