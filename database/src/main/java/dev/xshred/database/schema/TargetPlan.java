package dev.xshred.database.schema;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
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
import dev.xshred.engine.syntax.Nearest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a layout with what a database has: which definitions are missing, and what does not match. */
public final class TargetPlan {
    /** Adds writes of its own to the transaction that creates definitions. */
    public interface Creation {
        void created(TargetPlan before, TargetPlan after) throws SQLException;
    }

    /** When new tables get their foreign keys to each other. */
    public enum ForeignKeys {
        AT_ONCE,
        /** Whoever asks for this notes the {@link #deferred} ones in the ledger, and adds them once it has filled the tables. */
        DEFERRED
    }

    /** The lock that keeps two xshreds from changing definitions at once.  */
    public static final long DEFINITIONS = 0x78736872656400L;

    private final Layout layout;
    private final TargetSettings settings;
    private final Ddl ddl;
    private final TargetDialect target;
    private final StoredSchema schema;
    private final StoredSchema ledger;
    private final ForeignKeys foreignKeys;
    private final List<OwedKey> owed;
    private final List<Definition> required = new ArrayList<>();
    private final List<String> advised = new ArrayList<>();
    private final List<Mismatch> mismatches = new ArrayList<>();
    private final List<Mismatch> lackingRights = new ArrayList<>();

    private TargetPlan(
            Layout layout,
            TargetSettings settings,
            Dialect dialect,
            TargetDialect target,
            StoredSchema found,
            StoredSchema ledger,
            List<OwedKey> owed,
            ForeignKeys foreignKeys) {
        this.layout = layout;
        this.settings = settings;
        this.target = target;
        this.ddl = new Ddl(dialect, target);
        this.schema = OwedKey.asIfPaid(found, owed);
        this.ledger = ledger;
        this.owed = owed;
        this.foreignKeys = foreignKeys;
        owed.stream().filter(OwedKey::isMissing).forEach(key -> advised.add(key.statement(dialect)));
        Stream.of(schema, ledger)
                .filter(wanted -> !wanted.exists())
                .map(wanted -> ddl.createSchema(Objects.requireNonNull(wanted.name())))
                .distinct()
                .forEach(this::require);
        for (Table table : referredFirst(layout)) {
            schema.table(table.name()).ifPresentOrElse(stored -> compare(table, stored), () -> create(table));
        }
        LedgerTables.ALL.forEach(this::planLedgerTable);
        if (FormatOne.describes(ledger)) {
            ddl.migrateFromFormatOne(ledger).forEach(this::require);
        }
        try {
            loadOrder();
        } catch (SetupException cycle) {
            error(layout.root(), null, String.valueOf(cycle.getMessage()));
        }
    }

    /** An order in which the tables can be created. */
    public static List<Table> referredFirst(Layout layout) {
        Layout shared =
                new Layout(layout.tables().stream().filter(Table::isShared).toList());
        return Stream.concat(
                        LoadOrder.of(shared, StoredSchema.empty(null)).steps().stream()
                                .map(LoadOrder.Step::table),
                        layout.tables().stream().filter(table -> !table.isShared()))
                .toList();
    }

    /** The plan for a database that has nothing yet. */
    public static TargetPlan offline(Layout layout, TargetSettings settings, Dialect dialect) {
        return new TargetPlan(
                layout,
                settings,
                dialect,
                dialect.target(),
                StoredSchema.empty(settings.schema()),
                StoredSchema.empty(ledgerSchemaOf(settings)),
                List.of(),
                ForeignKeys.AT_ONCE);
    }

    /** Reads the catalog and changes nothing. */
    public static TargetPlan read(Layout layout, TargetSettings settings, TargetConnection database)
            throws SQLException {
        return read(layout, settings, database, ForeignKeys.AT_ONCE);
    }

    /** As {@link #read}, for tables that are taken to be as given. */
    public static TargetPlan supposing(
            StoredSchema schema, Layout layout, TargetSettings settings, TargetConnection database)
            throws SQLException {
        return of(
                layout,
                settings,
                database,
                schema,
                LedgerTables.inspect(database, ledgerSchemaOf(settings), settings.side()),
                ForeignKeys.AT_ONCE);
    }

    private static TargetPlan read(
            Layout layout, TargetSettings settings, TargetConnection database, ForeignKeys foreignKeys)
            throws SQLException {
        StoredSchema schema = database.inspect(settings, layout);
        StoredSchema ledger = LedgerTables.inspect(database, ledgerSchemaOf(settings), settings.side());
        return of(layout, settings, database, schema, ledger, foreignKeys);
    }

    private static TargetPlan of(
            Layout layout,
            TargetSettings settings,
            TargetConnection database,
            StoredSchema schema,
            StoredSchema ledger,
            ForeignKeys foreignKeys)
            throws SQLException {
        return new TargetPlan(
                layout,
                settings,
                database.dialect(),
                database.target(),
                schema,
                ledger,
                OwedKey.read(database, schema, ledger),
                foreignKeys);
    }

    /**
     * Creates what is missing, as far as the settings allow, and commits.
     *
     * @throws SetupException if the target does not match the layout
     */
    public static TargetPlan apply(
            Layout layout,
            TargetSettings settings,
            TargetConnection database,
            ForeignKeys foreignKeys,
            Creation creation)
            throws SQLException {
        TargetPlan plan = read(layout, settings, database).requireNoErrors();
        if (!plan.required.isEmpty()) {
            // Tasks start together, so another may have done the work by the time that the lock is ours.
            database.commit();
            database.lock(DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
            TargetPlan before = read(layout, settings, database, foreignKeys).requireNoErrors();
            LedgerMigration.execute(
                    before.required.stream().map(Definition::sql).toList(), before.ledger, database);
            StoredSchema schema = database.inspect(settings, layout);
            StoredSchema ledger = LedgerTables.inspect(database, ledgerSchemaOf(settings), settings.side());
            plan = of(layout, settings, database, schema, ledger, foreignKeys).requireNoErrors();
            if (!before.required.isEmpty()) {
                creation.created(before, plan);
                // That may have recorded pending foreign keys.
                plan = of(layout, settings, database, schema, ledger, foreignKeys);
            }
            database.commit();
            before.required.forEach(Definition::announce);
        }
        database.commit();
        return plan;
    }

    public static @Nullable String ledgerSchemaOf(TargetSettings settings) {
        return settings.ledgerSchema() == null ? settings.schema() : settings.ledgerSchema();
    }

    /** Every missing definition, in order. The last are pending foreign keys, and indexes that only a DBA creates. */
    public List<String> statements() {
        return Stream.concat(required.stream().map(Definition::sql), advised.stream())
                .toList();
    }

    TargetPlan readAgain(TargetConnection database) throws SQLException {
        return read(layout, settings, database);
    }

    /** Those that the loader runs by itself. */
    List<Definition> required() {
        return List.copyOf(required);
    }

    /** The least that a login needs once the {@link #statements} have run. */
    public List<String> grants(String login) {
        List<String> grants = new ArrayList<>(ddl.baseGrants(List.of(schema, ledger), login));
        layout.tables().forEach(table -> grants.add(ddl.grant(privileges(table), schema, table, login)));
        grants.addAll(sequenceGrants(login, false));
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
        return new TargetTables(
                layout.tables().stream()
                        .map(table -> BoundTable.of(table, schema, dialect))
                        .toList(),
                loadOrder().steps().stream().map(step -> step.table().name()).toList(),
                table -> LoadOrder.extraReferences(table, layout, schema));
    }

    /** The links of a table that is missing whose foreign keys are left out. A document's rows satisfy them by construction. */
    public List<Link> deferred(Table table) {
        return foreignKeys == ForeignKeys.AT_ONCE || table.isShared()
                ? List.of()
                : Ddl.links(table, layout).stream()
                        .filter(link -> schema.table(link.table()).isEmpty())
                        .toList();
    }

    /** The pending foreign keys. {@link #schema} shows them as if they had been added. */
    public List<OwedKey> owed() {
        return owed;
    }

    public StoredSchema schema() {
        return schema;
    }

    public StoredSchema ledger() {
        return ledger;
    }

    public TargetPlan requireNoErrors() {
        return requireNone(mismatches);
    }

    /** As {@link #requireNoErrors}, for a login that only reads. */
    public TargetPlan requireReadable() {
        return requireNone(mismatchesBeyondRights());
    }

    /** Those that no grant fixes. */
    public List<Mismatch> mismatchesBeyondRights() {
        return mismatches.stream()
                .filter(mismatch -> !lackingRights.contains(mismatch))
                .toList();
    }

    private TargetPlan requireNone(List<Mismatch> found) {
        List<String> errors =
                found.stream().filter(Mismatch::isError).map(Mismatch::toString).toList();
        if (!errors.isEmpty()) {
            throw new SetupException("the target does not match the contract: " + String.join("; ", errors));
        }
        return this;
    }

    private void create(Table table) {
        requireAutoCreate(table);
        require(ddl.createTable(schema, table, layout, deferred(table)));
        ddl.comments(schema, table, table.columns()).forEach(this::requireRoutine);
        ddl.linkIndexes(schema, table).forEach(this::require);
    }

    private void compare(Table table, StoredTable stored) {
        if (stored.traits().isView() && !List.of("SELECT").equals(Rights.needed(table, settings))) {
            error(
                    table,
                    null,
                    stored.name()
                            + " is a view, and rows are copied in bulk only into tables; name the table behind it, or another schema");
            return;
        }
        table.columns().stream()
                .filter(column -> stored.column(column.name()).isEmpty())
                .forEach(column -> add(table, stored, column));
        mismatches.addAll(TableCheck.compare(table, stored, schema, layout, ddl));
        checkPrivileges(table, stored, privileges(table));
        for (StoredTable.Sequence sequence : sequences(table)) {
            if (!sequence.mayUse() && !table.fills(sequence.column())) {
                lacks(table, "USAGE ON SEQUENCE " + sequence.sql());
            }
        }
        IndexAdvice.of(table, stored).forEach(advice -> advise(table, advice.index(), advice.reason()));
    }

    private void add(Table table, StoredTable stored, Column column) {
        String statement = ddl.addColumn(schema, table, column, layout);
        List<String> unmapped = TableCheck.unmapped(table, stored).stream()
                .map(StoredColumn::name)
                .toList();
        Optional<String> meant = Nearest.mistypedAs(column.name(), unmapped);
        if (Ddl.identifies(table, column.name())) {
            error(
                    table,
                    column.name(),
                    "the table lacks this key column; "
                            + meant.map(name -> "did you mean " + name + "?")
                                    .orElse("add and fill it, or correct the contract"));
        } else if (meant.isPresent()) {
            error(
                    table,
                    column.name(),
                    "the table has no such column, and nothing fills its " + meant.get()
                            + "; correct the contract or, if both are meant, run " + statement);
        } else {
            require(statement);
            ddl.comments(schema, table, List.of(column)).forEach(this::requireRoutine);
            if (!settings.autoEvolve()) {
                error(table, column.name(), "the column is missing; add it, or switch auto.evolve (--evolve) on");
            }
        }
    }

    private void require(String statement) {
        required.add(new Definition(statement, false));
    }

    private void requireRoutine(String statement) {
        required.add(new Definition(statement, true));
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
            // A ledger upgrade may create tables even with auto.create=false, which only guards against a mistyped
            // schema.
            if (!migrates) {
                requireAutoCreate(table);
                ddl.createLedgerTable(ledger, table).forEach(this::requireRoutine);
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
            lacks(table, String.join(", ", lacking) + " ON " + stored.name());
        }
    }

    private void lacks(Table table, String privilege) {
        error(table, null, "the login needs GRANT " + privilege);
        lackingRights.add(mismatches.get(mismatches.size() - 1));
    }

    /** The sequences that its inserts use, or that its explicit values may overtake. */
    private List<StoredTable.Sequence> sequences(Table table) {
        return schema.table(table.name())
                .filter(stored -> Rights.needed(table, settings).contains("INSERT"))
                .map(stored -> stored.traits().sequences())
                .orElse(List.of());
    }

    /** @param lacking whether to leave out those that the connected login holds */
    List<String> sequenceGrants(String login, boolean lacking) {
        List<String> grants = new ArrayList<>();
        for (Table table : layout.tables()) {
            for (StoredTable.Sequence sequence : sequences(table)) {
                boolean isSet = table.fills(sequence.column());
                if (!lacking || !(isSet ? sequence.maySet() : sequence.mayUse())) {
                    grants.add(ddl.grant(isSet ? "SELECT, UPDATE" : "USAGE", sequence, login));
                }
            }
        }
        return grants;
    }

    List<String> privileges(Table table) {
        List<String> privileges = new ArrayList<>(Rights.needed(table, settings));
        schema.table(table.name())
                .filter(stored -> privileges.contains("INSERT"))
                .ifPresent(stored -> privileges.addAll(target.extraPrivileges(table.columns().stream()
                        .flatMap(column -> stored.column(column.name()).stream())
                        .toList())));
        return privileges;
    }

    private void error(Table table, @Nullable String column, String message) {
        mismatches.add(new Mismatch(Mismatch.Severity.ERROR, table.name(), column, message));
    }
}
