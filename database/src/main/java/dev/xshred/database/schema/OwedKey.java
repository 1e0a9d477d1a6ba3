package dev.xshred.database.schema;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.Debts;
import dev.xshred.database.ledger.TableIds;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pending foreign key from the ledger, resolved to two tables that exist. */
public record OwedKey(Debts.Debt debt, StoredTable table, StoredTable.ForeignKey key) {

    /** Those among the schema's tables. */
    public static List<OwedKey> read(TargetConnection database, StoredSchema schema, StoredSchema ledger)
            throws SQLException {
        List<Debts.Debt> debts = new Debts(database, ledger).all();
        if (debts.isEmpty()) {
            return List.of();
        }
        TableIds ids = new TableIds(database, ledger);
        Map<String, StoredTable> byId = new HashMap<>();
        schema.tables().forEach(table -> byId.put(ids.idOf(table.name().toString()), table));
        List<OwedKey> owed = new ArrayList<>();
        for (Debts.Debt debt : debts) {
            Debts.Reference reference = debt.reference();
            StoredTable table = byId.get(debt.table());
            StoredTable referred = byId.get(reference.table());
            if (table != null && referred != null) {
                owed.add(new OwedKey(
                        debt,
                        table,
                        new StoredTable.ForeignKey(
                                table.spell(reference.columns()),
                                referred.name(),
                                referred.spell(reference.referred()),
                                false)));
            }
        }
        return owed;
    }

    /** The schema as it will be. The loader's own rows satisfy these keys meanwhile. */
    static StoredSchema asIfPaid(StoredSchema schema, List<OwedKey> owed) {
        return schema.with(schema.tables().stream()
                .map(table -> table.withReferences(owed.stream()
                        .filter(some -> some.table.name().equals(table.name()) && some.isMissing())
                        .map(OwedKey::key)
                        .toList()))
                .toList());
    }

    /** If not, someone has added it, and it may still have to be checked against the rows. */
    public boolean isMissing() {
        return !table.references().contains(key);
    }

    public String statement(Dialect dialect) {
        return "ALTER TABLE " + qualified(table.name(), dialect) + " ADD FOREIGN KEY "
                + Ddl.list(key.columns(), dialect) + " REFERENCES " + qualified(key.table(), dialect) + " "
                + Ddl.list(key.referred(), dialect);
    }

    private static String qualified(StoredTable.Name name, Dialect dialect) {
        return dialect.qualify(name.schema(), name.table());
    }

    @Override
    public String toString() {
        return table.name().table() + " (" + String.join(", ", key.columns()) + ") to "
                + key.table().table();
    }
}
