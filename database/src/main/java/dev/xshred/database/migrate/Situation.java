package dev.xshred.database.migrate;

import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.PipelineTables;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.StoredContracts.Stage;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.database.schema.Ddl;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A target as it stands between two contracts, read in the connection's open transaction. */
public final class Situation {
    final TargetConnection database;
    final TargetSettings settings;
    final Counterparts names;
    final RealTables real;
    final StoredSchema ledger;
    final Alterations alterations;
    final Ddl ddl;
    private final List<SchemaChange> changes;
    private final Map<StoredTable.Name, Attachments> attachments = new HashMap<>();

    public Situation(TargetConnection database, TargetSettings settings, Counterparts names) throws SQLException {
        this.database = database;
        this.settings = settings;
        this.names = names;
        this.real = new RealTables(database, settings, names);
        this.ledger = LedgerTables.inspect(database, TargetPlan.ledgerSchemaOf(settings), Side.LIVE);
        this.alterations = database.target().alterations(database);
        this.ddl = new Ddl(database.dialect(), database.target());
        this.changes = Comparison.of(names, real, ddl, alterations);
    }

    public List<SchemaChange> changes() {
        return changes;
    }

    /** Taking this lock exclusively keeps the pipeline's writers out. */
    public long pipelineLock() {
        return LedgerTables.lockOf(ledger, settings.pipeline());
    }

    /** Whether the pipeline still has the former contract. */
    public boolean isStillInUse() throws SQLException {
        return contracts().has(Stage.CURRENT, names.from().fingerprint());
    }

    /** Records in the ledger that the new contract has side tables, so that {@code forget} reaches them. */
    public void bookAside() throws SQLException {
        contracts().record(Stage.ASIDE, names.to().fingerprint(), names.to().selfContainedJson());
    }

    List<SchemaChange> changes(SchemaChange.Kind... kinds) {
        return changes.stream()
                .filter(change -> List.of(kinds).contains(change.kind()))
                .toList();
    }

    Layout layout() {
        return names.to().layout();
    }

    /** The real table of a change. */
    StoredTable tableOf(SchemaChange change) {
        return layout().tables().stream()
                .filter(table -> table.name().equals(change.table()))
                .findFirst()
                .flatMap(real::of)
                .or(() -> real.schema.table(change.table()))
                .orElseThrow();
    }

    /** The real column of a change, which must have one. */
    StoredColumn columnOf(SchemaChange change) {
        return real.of(layout().table(change.table()), Objects.requireNonNull(change.column()))
                .orElseThrow();
    }

    /** Whether the new contract does without this real column. */
    boolean loses(StoredTable.Name table, String column) {
        return changes(SchemaChange.Kind.REMOVE, SchemaChange.Kind.MOVE).stream()
                .anyMatch(change -> tableOf(change).name().equals(table)
                        && (change.column() == null || change.column().equalsIgnoreCase(column)));
    }

    Attachments attachments(StoredTable table) throws SQLException {
        Attachments known = attachments.get(table.name());
        if (known == null) {
            known = alterations.attachments(table);
            attachments.put(table.name(), known);
        }
        return known;
    }

    StoredContracts contracts() {
        return new StoredContracts(database, ledger, settings.pipeline());
    }

    /** What the ledger notes when the pipeline leaves its contract. After a rollback there is none to return to. */
    List<String> leaving(boolean isRollback) {
        String fingerprint = names.from().fingerprint();
        List<String> statements = new ArrayList<>(contracts().copying(Stage.CURRENT, Stage.LEAVING, fingerprint));
        statements.addAll(
                isRollback
                        ? List.of(contracts().removal(Stage.PREVIOUS))
                        : contracts().copying(Stage.CURRENT, Stage.PREVIOUS, fingerprint));
        return statements;
    }

    StoredTable.Name name(String table) {
        return new StoredTable.Name(Objects.requireNonNull(real.schema.name()), table);
    }

    String sql(StoredTable.Name name) {
        return database.dialect().qualify(name.schema(), name.table());
    }

    /** What stands in the way of any migration. */
    List<String> obstacles(Leftovers leftovers) throws SQLException {
        List<String> obstacles = new ArrayList<>();
        for (SchemaChange change :
                leftovers == Leftovers.UNDECIDED ? changes(SchemaChange.Kind.REMOVE) : List.<SchemaChange>of()) {
            obstacles.add(
                    change
                            + ". Drop it with --drop, leave it to go stale with --keep or, if it has a new name, give that \"was\"");
        }
        for (Table table : layout().tables()) {
            Table former = names.former(table).orElse(null);
            if (isReused(
                            table.name(),
                            former == null ? null : former.name(),
                            names.from().layout().tables().stream().map(Table::name))
                    || real.named(table)
                            .filter(other -> !real.of(table).equals(Optional.of(other)))
                            .isPresent()) {
                obstacles.add("the name " + table.name() + " is another table's. Free it in a migration of its own");
            }
            for (String column : former == null ? List.<String>of() : Counterparts.namesOf(table)) {
                if (isReused(
                                column,
                                names.former(table, column).orElse(null),
                                Counterparts.namesOf(Objects.requireNonNull(former)).stream())
                        || real.of(table)
                                .flatMap(stored -> stored.column(column))
                                .filter(other -> !real.of(table, column).equals(Optional.of(other)))
                                .isPresent()) {
                    obstacles.add("the name " + table.name() + "." + column
                            + " is another column's. Free it in a migration of its own");
                }
            }
        }
        return obstacles;
    }

    /** The tables would not show whether such a change has been made yet. */
    private static boolean isReused(String name, @Nullable String former, Stream<String> formerNames) {
        return !name.equalsIgnoreCase(former) && formerNames.anyMatch(name::equalsIgnoreCase);
    }

    /** A sentence for each of these tables that another pipeline fills too. */
    List<String> sharedWithOthers(Collection<StoredTable> tables) throws SQLException {
        TableIds ids = new TableIds(database, ledger);
        return new PipelineTables(database, ledger, settings.pipeline())
                .ofOthers().stream()
                        .filter(use -> tables.stream()
                                .anyMatch(table -> table.name().toString().equals(ids.nameOf(use.table()))))
                        .map(use -> "the pipeline " + use.pipeline() + " fills " + ids.nameOf(use.table())
                                + " too, and would not be migrated")
                        .toList();
    }
}
