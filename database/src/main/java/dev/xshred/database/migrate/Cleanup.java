package dev.xshred.database.migrate;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.View;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drops what migrations have left for the user to drop: side tables, and views under former names. */
public final class Cleanup {
    private final List<StoredTable.Name> views;
    private final List<StoredTable.Name> tables = new ArrayList<>();
    private final List<String> bookings = new ArrayList<>();
    private final TargetConnection database;

    /**
     * @param inUse the layout whose aliases go; null to leave those
     * @param aside the contracts whose tables go
     */
    public Cleanup(
            TargetConnection database,
            TargetSettings settings,
            @Nullable Layout inUse,
            List<StoredContracts.Stored> aside)
            throws SQLException {
        this.database = database;
        List<View> found = inUse == null
                ? List.of()
                : database.target()
                        .alterations(database)
                        .views(database.inspect(settings, inUse).tables().stream()
                                .map(StoredTable::name)
                                .toList());
        this.views = found.stream()
                .filter(view -> view.isAlias()
                        && found.stream().noneMatch(other -> other.bases().contains(view.name())))
                .map(View::name)
                .toList();
        for (StoredContracts.Stored contract : aside) {
            TargetSettings side = settings.aside(contract.fingerprint());
            Layout layout = Contracts.loadAll(contract.json()).layout();
            StoredSchema schema = database.inspect(side, layout);
            StoredSchema ledger = LedgerTables.inspect(database, TargetPlan.ledgerSchemaOf(settings), side.side());
            TableIds ids = new TableIds(database, ledger);
            int first = tables.size();
            // Children go before their parents.
            layout.tables().stream()
                    .filter(table -> !table.isShared())
                    .flatMap(table -> schema.table(table.name()).stream())
                    .forEach(table -> {
                        tables.add(first, table.name());
                        bookings.add(ids.removal(table.name().toString()));
                    });
            LedgerTables.OF_ENTRIES.forEach(
                    table -> ledger.table(table.name()).map(StoredTable::name).ifPresent(tables::add));
            bookings.add(new StoredContracts(database, ledger, settings.pipeline())
                    .removal(StoredContracts.Stage.ASIDE, contract.fingerprint()));
        }
    }

    /** Of the tables and views. */
    public List<String> names() {
        return Stream.concat(tables.stream(), views.stream())
                .map(StoredTable.Name::table)
                .toList();
    }

    /** It has no statements if there is nothing to drop. */
    public Script script(Duration patience) {
        Alterations alterations = database.target().alterations(database);
        List<String> statements = new ArrayList<>();
        if (!views.isEmpty() || !bookings.isEmpty()) {
            statements.addAll(alterations.seize(views, List.of(), patience));
            tables.forEach(
                    table -> statements.add("DROP TABLE " + database.dialect().qualify(table.schema(), table.table())));
            statements.addAll(bookings);
            statements.addAll(alterations.release());
        }
        return new Script(
                "Drop what earlier migrations have left",
                "readers and writers of the tables that they refer to wait a moment",
                statements);
    }
}
