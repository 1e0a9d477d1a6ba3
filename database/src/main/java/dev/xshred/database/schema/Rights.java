package dev.xshred.database.schema;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The grants that the connected login lacks. */
public final class Rights {
    private final TargetPlan plan;
    private final Layout layout;
    private final TargetConnection database;
    private final Ddl ddl;
    private final String login;

    /** @param plan read through that connection */
    public Rights(TargetPlan plan, Layout layout, TargetConnection database) throws SQLException {
        this.plan = plan;
        this.layout = layout;
        this.database = database;
        this.ddl = new Ddl(database.dialect(), database.target());
        // On SQL Server, rights are given to the login's user in the database, which may have another name.
        this.login = new CatalogQuery(database.jdbc())
                .list("SELECT CURRENT_USER", row -> row.getString(1))
                .get(0);
    }

    /** On every database. */
    static List<String> needed(Table table, TargetSettings settings) {
        Sharing sharing = table.sharing();
        List<String> privileges = new ArrayList<>(List.of("SELECT"));
        if (sharing == null || sharing.inserts()) {
            privileges.add("INSERT");
        }
        if (sharing == null || sharing.updates()) {
            privileges.add("UPDATE");
        }
        if (table.parent() != null || (table.isRoot() && settings.deletes() == TargetSettings.Deletes.APPLY)) {
            privileges.add("DELETE");
        }
        return privileges;
    }

    public String login() {
        return login;
    }

    /** All that it needs once a DBA has run the plan's statements. */
    public List<String> missing() throws SQLException {
        List<StoredSchema> schemas = List.of(plan.schema(), plan.ledger());
        List<String> grants = new ArrayList<>();
        if (schemas.stream().anyMatch(schema -> !schema.exists())
                || !mismatches().isEmpty()) {
            grants.addAll(ddl.baseGrants(schemas, login));
        }
        layout.tables().forEach(table -> add(plan.privileges(table), plan.schema(), table, grants));
        grants.addAll(plan.sequenceGrants(login, true));
        LedgerTables.ALL.forEach(table -> add(LedgerTables.privileges(table), plan.ledger(), table, grants));
        return grants;
    }

    /** What it lacks besides rights on tables, which the plan's own mismatches name. */
    public List<Mismatch> mismatches() throws SQLException {
        List<Mismatch> found = new ArrayList<>();
        for (String schema : Stream.of(plan.schema().name(), plan.ledger().name())
                .filter(Objects::nonNull)
                .distinct()
                .toList()) {
            if (!database.target().hasBaseGrants(database.jdbc(), schema)) {
                String grants = String.join("; ", database.target().baseGrants(List.of(schema), login));
                found.add(new Mismatch(Mismatch.Severity.ERROR, schema, null, "the login needs " + grants));
            }
        }
        return found;
    }

    private void add(List<String> needed, StoredSchema schema, Table table, List<String> grants) {
        List<String> lacking = new ArrayList<>(needed);
        schema.table(table.name()).ifPresent(stored -> lacking.removeAll(stored.privileges()));
        if (!lacking.isEmpty()) {
            grants.add(ddl.grant(lacking, schema, table, login));
        }
    }
}
