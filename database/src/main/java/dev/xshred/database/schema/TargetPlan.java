package dev.xshred.database.schema;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.ledger.FormatOne;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a layout with what a database has: which definitions are missing, and what does not match. */
public final class TargetPlan {
    /** Adds writes of its own to the transaction that creates definitions. */
    public interface Creation {
        void created(TargetPlan before, TargetPlan after) throws SQLException;
    }

    /** The lock that keeps two xshreds from changing definitions at once.  */
    public static final long DEFINITIONS = 0x78736872656400L;

    private final Layout layout;
    private final TargetSettings settings;
    private final Ddl ddl;
    private final TargetDialect target;
    private final StoredSchema schema;
    private final StoredSchema ledger;
    private final List<String> required = new ArrayList<>();
    private final List<String> advised = new ArrayList<>();
    private final List<Mismatch> mismatches = new ArrayList<>();
    private final List<Mismatch> lackingRights = new ArrayList<>();

    private TargetPlan(
            Layout layout,
            TargetSettings settings,
            Dialect dialect,
            TargetDialect target,
            StoredSchema schema,
            StoredSchema ledger) {
        this.layout = layout;
        this.settings = settings;
        this.ddl = new Ddl(dialect, target);
        this.target = target;
        this.schema = schema;
        this.ledger = ledger;
        Stream.of(schema, ledger)
                .filter(wanted -> !wanted.exists())
                .map(wanted -> ddl.createSchema(Objects.requireNonNull(wanted.name())))
                .distinct()
                .forEach(required::add);
        for (Table table : layout.tables()) {
            schema.table(table.name()).ifPresentOrElse(stored -> compare(table, stored), () -> create(table));
        }
        LedgerTables.ALL.forEach(this::planLedgerTable);
        if (FormatOne.describes(ledger)) {
            required.addAll(ddl.migrateFromFormatOne(ledger));
        }
        try {
            loadOrder();
        } catch (SetupException cycle) {
            error(layout.root(), null, String.valueOf(cycle.getMessage()));
        }
    }

    /** The plan for a database that has nothing yet. */
    public static TargetPlan offline(Layout layout, TargetSettings settings, Dialect dialect) {
        return new TargetPlan(
                layout,
                settings,
                dialect,
                dialect.target(),
                StoredSchema.empty(settings.schema()),
                StoredSchema.empty(ledgerSchemaOf(settings)));
    }

    /** Reads the catalog and changes nothing. */
    public static TargetPlan read(Layout layout, TargetSettings settings, TargetConnection database)
            throws SQLException {
        return new TargetPlan(
                layout,
                settings,
                database.dialect(),
                database.target(),
                database.inspect(settings.schema(), layout.tables()),
                database.inspect(ledgerSchemaOf(settings), LedgerTables.ALL));
    }

    /**
     * Creates what is missing, as far as the settings allow, and commits.
     *
     * @throws SetupException if the target does not match the layout
     */
    public static TargetPlan apply(Layout layout, TargetSettings settings, TargetConnection database, Creation creation)
            throws SQLException {
        TargetPlan plan = read(layout, settings, database).requireNoErrors();
        if (!plan.required.isEmpty()) {
            // Tasks start together, so another may have done the work by the time that the lock is ours.
            database.commit();
            database.lock(DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
            TargetPlan before = read(layout, settings, database).requireNoErrors();
            LedgerMigration.execute(before.required, before.ledger, database);
            plan = read(layout, settings, database).requireNoErrors();
            if (!before.required.isEmpty()) {
                creation.created(before, plan);
            }
        }
        database.commit();
        return plan;
    }

    public static @Nullable String ledgerSchemaOf(TargetSettings settings) {
        return settings.ledgerSchema() == null ? settings.schema() : settings.ledgerSchema();
    }

    /** Every missing definition, in order. The last are indexes on existing tables, which only a DBA creates. */
    public List<String> statements() {
        return Stream.concat(required.stream(), advised.stream()).toList();
    }

    TargetPlan readAgain(TargetConnection database) throws SQLException {
        return read(layout, settings, database);
    }

    /** Those that the loader runs by itself. */
    List<String> required() {
        return List.copyOf(required);
    }

    /** The least that a login needs once the {@link #statements} have run. */
    public List<String> grants(String login) {
        List<String> grants = new ArrayList<>(ddl.baseGrants(List.of(schema, ledger), login));
        layout.tables().forEach(table -> grants.add(ddl.grant(privileges(table), schema, table, login)));
        LedgerTables.ALL.forEach(table -> grants.add(ddl.grant(LedgerTables.privileges(table), ledger, table, login)));
        return grants;
    }

    /** What the settings let the loader create by itself is no mismatch. */
    public List<Mismatch> mismatches() {
        return List.copyOf(mismatches);
    }

    /** @throws SetupException if the foreign keys form a cycle */
    public LoadOrder loadOrder() {
        return LoadOrder.of(layout, schema);
    }

    /** @throws SetupException if a table or column is missing */
    public TargetTables tables(Dialect dialect) {
        return TargetTables.of(
                layout.tables().stream()
                        .map(table -> BoundTable.of(table, schema, dialect))
                        .toList(),
                loadOrder().steps().stream().map(step -> step.table().name()).toList(),
                table -> LoadOrder.extraReferences(table, layout, schema));
    }

    public StoredSchema schema() {
        return schema;
    }

    public StoredSchema ledger() {
        return ledger;
    }

    public TargetPlan requireNoErrors() {
        return require(mismatches);
    }

    /** As {@link #requireNoErrors}, for a login that only reads. */
    public TargetPlan requireReadable() {
        return require(mismatchesBeyondRights());
    }

    /** Those that no grant mends. */
    public List<Mismatch> mismatchesBeyondRights() {
        return mismatches.stream()
                .filter(mismatch -> !lackingRights.contains(mismatch))
                .toList();
    }

    private TargetPlan require(List<Mismatch> found) {
        List<String> errors =
                found.stream().filter(Mismatch::isError).map(Mismatch::toString).toList();
        if (!errors.isEmpty()) {
            throw new SetupException("the target does not match the contract: " + String.join("; ", errors));
        }
        return this;
    }

    private void create(Table table) {
        requireAutoCreate(table);
        required.add(ddl.createTable(schema, table, layout));
        List<List<String>> indexed = new ArrayList<>(List.of(table.key()));
        for (List<String> columns : linkColumns(table)) {
            if (indexed.stream().noneMatch(index -> StoredTable.leads(columns, index))) {
                indexed.add(columns);
                required.add(ddl.createIndex(schema, table, new StoredTable.Index(columns, false)));
            }
        }
    }

    private void compare(Table table, StoredTable stored) {
        for (Column column : table.columns()) {
            if (stored.column(column.name()).isPresent()) {
                continue;
            }
            if (Ddl.identifies(table, column.name())) {
                error(
                        table,
                        column.name(),
                        "the table lacks this key column; add and fill it, or correct the contract");
            } else {
                required.add(ddl.addColumn(schema, table, column));
                if (!settings.autoEvolve()) {
                    error(table, column.name(), "the column is missing; add it, or switch auto.evolve on");
                }
            }
        }
        mismatches.addAll(TableCheck.compare(table, stored, schema, ddl));
        checkPrivileges(table, stored, privileges(table));
        if (!stored.hasUniqueKey(table.key())) {
            advise(table, new StoredTable.Index(table.key(), true), "no unique index guards the key ");
        }
        for (List<String> columns : linkColumns(table)) {
            if (!stored.hasIndexOn(columns) && !StoredTable.leads(columns, advisedKey(table, stored))) {
                advise(table, new StoredTable.Index(columns, false), "updates are slow without an index on ");
            }
        }
    }

    private static List<String> advisedKey(Table table, StoredTable stored) {
        return stored.hasUniqueKey(table.key()) ? List.of() : table.key();
    }

    private void advise(Table table, StoredTable.Index index, String reason) {
        String statement = ddl.createIndex(schema, table, index);
        advised.add(statement);
        mismatches.add(new Mismatch(
                Mismatch.Severity.WARNING, table.name(), null, reason + index.columns() + "; run " + statement));
    }

    private void planLedgerTable(Table table) {
        boolean migrates = FormatOne.describes(ledger);
        StoredTable stored = ledger.table(table.name()).orElse(null);
        if (stored == null) {
            // An upgrade is no mistyped schema, which is what auto.create=false guards against.
            if (!migrates) {
                requireAutoCreate(table);
                required.addAll(ddl.createLedgerTable(ledger, table));
            }
        } else if (table.columns().stream()
                .map(Column::name)
                .anyMatch(name ->
                        stored.column(name).isEmpty() && !(migrates && FormatOne.ADDED_COLUMNS.contains(name)))) {
            error(
                    table,
                    null,
                    "this is not a ledger of format 1 to " + LedgerTables.FORMAT + "; name another ledger.schema");
        } else {
            checkPrivileges(table, stored, LedgerTables.privileges(table));
        }
    }

    private void requireAutoCreate(Table table) {
        if (!settings.autoCreate()) {
            error(table, null, "the table is missing; create it, or switch auto.create on");
        }
    }

    private void checkPrivileges(Table table, StoredTable stored, List<String> needed) {
        List<String> lacking = needed.stream()
                .filter(privilege -> !stored.privileges().contains(privilege))
                .toList();
        if (!lacking.isEmpty()) {
            error(table, null, "the login needs GRANT " + String.join(", ", lacking) + " ON " + stored.name());
            lackingRights.add(mismatches.get(mismatches.size() - 1));
        }
    }

    List<String> privileges(Table table) {
        boolean neverDeletes = table.parent() == null && settings.deletes() == TargetSettings.Deletes.KEEP;
        List<String> privileges = new ArrayList<>(List.of("SELECT", "INSERT", "UPDATE"));
        if (!neverDeletes) {
            privileges.add("DELETE");
        }
        schema.table(table.name())
                .ifPresent(stored -> privileges.addAll(target.extraPrivileges(table.columns().stream()
                        .flatMap(column -> stored.column(column.name()).stream())
                        .toList())));
        return privileges;
    }

    /** The longer link comes first, since its index may serve the other too. */
    private static List<List<String>> linkColumns(Table table) {
        return Stream.of(table.enclosing(), table.parent())
                .filter(Objects::nonNull)
                .map(Link::columns)
                .toList();
    }

    private void error(Table table, @Nullable String column, String message) {
        mismatches.add(new Mismatch(Mismatch.Severity.ERROR, table.name(), column, message));
    }
}
