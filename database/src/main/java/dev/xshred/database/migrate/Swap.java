package dev.xshred.database.migrate;

import dev.xshred.database.Side;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.Mirroring;
import dev.xshred.database.ledger.StoredContracts.Stage;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one transaction that swaps the side tables with the live ones, together with their ledger entries. */
public final class Swap {
    public static final String TITLE = "Swap the tables";

    /**
     * Nobody reads the new tables yet, but background work such as autovacuum may take a second to release its lock.
     */
    private static final Duration PATIENCE_ASIDE = Duration.ofSeconds(5);

    private final Situation at;

    private final List<Successor> ledger;
    private final Side incoming;
    private final Side outgoing;

    /**
     * If the ledger's tables are shared or have dependents, the pipeline's entries are copied instead of the tables
     * being renamed.
     */
    private final boolean sharesLedger;

    private final List<StoredTable> leaving;
    private final List<Successor> arriving;
    private final DependentViews views;

    Swap(Situation at, List<StoredTable> replaced, List<Successor> successors, List<Successor> ledger)
            throws SQLException {
        this.at = at;

        this.ledger = ledger;
        this.incoming = Side.aside(at.settings.pipeline(), at.names.to().fingerprint());
        this.outgoing = Side.aside(at.settings.pipeline(), at.names.from().fingerprint());
        boolean isTied = false;
        for (Successor table : ledger) {
            StoredTable live = Objects.requireNonNull(table.live());
            isTied |= !live.referrers().isEmpty()
                    || !at.attachments(live).immovable().isEmpty()
                    || !table.unmapped().isEmpty();
        }
        this.sharesLedger = isTied || at.database.exists(ofOtherPipelines());
        this.arriving = sharesLedger
                ? successors
                : Stream.concat(successors.stream(), ledger.stream()).toList();
        this.leaving = sharesLedger
                ? replaced
                : Stream.concat(replaced.stream(), ledger.stream().map(table -> Objects.requireNonNull(table.live())))
                        .toList();
        this.views = new DependentViews(at, leaving, (table, column) -> true, at::loses);
    }

    List<String> obstacles() {
        return views.obstacles();
    }

    /** Taking this lock exclusively keeps the new tables' writers out. */
    public long sideLock() {
        return LedgerTables.lockOf(ledger.get(0).side(), at.settings.pipeline());
    }

    /** For a DBA: it first holds the writers up, and fails unless the new tables have caught up with them. */
    public Script guardedScript(Duration patience, boolean isRollback) throws SQLException {
        Script script = script(patience, isRollback);
        List<String> statements = new ArrayList<>(
                List.of(
                        at.alterations.lock(at.pipelineLock()),
                        at.alterations.failIf(
                                new Mirroring(at.database, at.ledger, incoming, at.settings.pipeline()).anyDifference(),
                                "The new tables are behind. Stop the pipeline's writers, and run xshred migrate --apply first.")));
        statements.addAll(script.sql());
        return new Script(script.title(), script.locks(), statements);
    }

    /**
     * For a transaction that has both sides' locks. What may take long comes first, while readers go on.
     *
     * @param patience the timeout for each lock that a reader may hold
     */
    public Script script(Duration patience, boolean isRollback) throws SQLException {
        List<String> statements = new ArrayList<>(at.alterations.forWholeTables());
        statements.addAll(at.alterations.seize(
                List.of(), arriving.stream().map(Successor::name).toList(), PATIENCE_ASIDE));
        statements.addAll(entries());
        for (Successor successor : arriving) {
            statements.addAll(inheritance(successor));
        }
        statements.addAll(at.leaving(isRollback));
        statements.addAll(at.contracts()
                .copying(Stage.CURRENT, Stage.ASIDE, at.names.from().fingerprint()));
        statements.addAll(
                at.contracts().copying(Stage.ASIDE, Stage.CURRENT, at.names.to().fingerprint()));
        statements.add(at.contracts().removal(Stage.ASIDE, at.names.to().fingerprint()));
        statements.addAll(exchange(patience));
        return new Script(
                TITLE,
                "the pipeline's writers wait for the last catch-up"
                        + (sharesLedger ? " and while its entries move" : "") + ", and readers for a moment",
                statements);
    }

    /** To be rolled back: what shows whether the views can be made on the new tables. Empty if there are none. */
    public List<String> rehearsal(Duration patience) throws SQLException {
        return views.remakesAny() ? exchange(patience) : List.of();
    }

    private List<String> exchange(Duration patience) throws SQLException {
        TableIds ids = new TableIds(at.database, at.ledger);
        List<String> statements = new ArrayList<>(at.alterations.seize(
                views.dropped(), leaving.stream().map(StoredTable::name).toList(), patience));
        if (!sharesLedger) {
            statements.add(at.alterations.failIf(
                    ofOtherPipelines(), "Another pipeline has begun to use the ledger. Plan the migration again."));
        }
        for (StoredTable table : leaving) {
            StoredTable.Name aside = new StoredTable.Name(table.name().schema(), outgoing.name(contractName(table)));
            statements.add(at.alterations.renameTable(table.name(), aside.table()));
            statements.addAll(at.alterations.renameParts(aside, Side.LIVE, outgoing));
            statements.addAll(
                    ledger.stream().anyMatch(own -> table.equals(own.live()))
                            ? List.of()
                            : ids.renaming(table.name().toString(), aside.toString()));
        }
        // View definitions use the old names. Where views follow renames, the new tables take the old names while the
        // views are re-created, and are renamed afterwards.
        boolean borrows = views.remakesAny() && at.alterations.viewsFollowRenames();
        List<String> renames = new ArrayList<>();
        for (Successor successor : arriving) {
            StoredTable.Name name =
                    borrows && successor.live() != null ? successor.live().name() : successor.finalName();
            statements.add(at.alterations.renameTable(successor.name(), name.table()));
            statements.addAll(at.alterations.renameParts(name, incoming, Side.LIVE));
            successor.columns().forEach((real, column) -> {
                if (borrows && !real.equals(column)) {
                    statements.add(at.alterations.renameColumn(name, column, real));
                    renames.add(at.alterations.renameColumn(name, real, column));
                }
            });
            if (!name.equals(successor.finalName())) {
                renames.add(
                        at.alterations.renameTable(name, successor.finalName().table()));
            }
            String built = successor
                    .built()
                    .map(StoredTable::name)
                    .orElse(successor.name())
                    .toString();
            statements.addAll(
                    ledger.contains(successor)
                            ? List.of()
                            : ids.renaming(built, successor.finalName().toString()));
        }
        statements.addAll(borrows ? views.remaking() : List.of());
        statements.addAll(renames);
        for (SchemaChange change : at.changes(SchemaChange.Kind.RENAME)) {
            statements.addAll(
                    change.column() == null
                            ? DependentViews.alias(at, at.layout().table(change.table()))
                            : List.of());
        }
        statements.addAll(borrows ? List.of() : views.remaking());
        statements.addAll(at.alterations.release());
        return statements;
    }

    /** The side's name for it is made of this one, letter for letter. */
    private String contractName(StoredTable table) {
        return at.names.from().layout().tables().stream()
                .filter(former -> at.real.ofFormer(former).equals(Optional.of(table)))
                .map(Table::name)
                .findFirst()
                .orElse(table.name().table());
    }

    /** The owner, the grants and the next id. A table that is split off gets the grants of the one that had its values. */
    private List<String> inheritance(Successor successor) throws SQLException {
        StoredTable live = successor.live();
        StoredTable model = live != null
                ? live
                : at.changes(SchemaChange.Kind.MOVE).stream()
                        .filter(change -> successor.table().name().equals(change.heir()))
                        .map(at::tableOf)
                        .findFirst()
                        .orElse(null);
        if (model == null) {
            return List.of();
        }
        List<String> statements =
                new ArrayList<>(live == null ? List.of() : at.alterations.revokeAll(successor.name()));
        statements.addAll(Handover.of(at, at.attachments(model), successor.name(), successor.columns()::get));
        String id = successor.table().id();
        if (live != null && id != null && at.names.carried(successor.table()).contains(id)) {
            statements.addAll(at.alterations.continueIds(
                    live, at.real.of(successor.table(), id).orElseThrow(), successor.name(), id));
        }
        return statements;
    }

    private List<String> entries() throws SQLException {
        List<String> statements = new ArrayList<>();
        StoredSchema outgoingLedger = LedgerTables.inspect(at.database, at.ledger.name(), outgoing);
        for (Successor table : ledger) {
            StoredTable live = Objects.requireNonNull(table.live());
            String own = " WHERE pipeline = " + pipeline();
            if (table.table().fills("code")) {
                // A possible gap is a finding without an entry, so nothing has mirrored it.
                String gaps = own + " AND code = '" + FindingCode.POSSIBLE_GAP + "'";
                statements.addAll(List.of(
                        "DELETE FROM " + at.sql(table.name()) + gaps,
                        copy(table.table(), live.name(), table.name()) + gaps));
            }
            if (sharesLedger) {
                StoredTable.Name aside = new StoredTable.Name(
                        live.name().schema(),
                        outgoingLedger.nameOf(table.table().name()));
                statements.addAll(at.ddl.createLedgerTable(outgoingLedger, table.table()));
                statements.addAll(Handover.of(at, Handover.forWriters(at.attachments(live)), aside, column -> null));
                statements.addAll(List.of(
                        copy(table.table(), live.name(), aside) + own,
                        "DELETE FROM " + at.sql(live.name()) + own,
                        copy(table.table(), table.name(), live.name()) + own,
                        "DROP TABLE " + at.sql(table.name())));
            }
        }
        return statements;
    }

    private String copy(Table table, StoredTable.Name from, StoredTable.Name to) {
        String columns = table.columns().stream()
                .map(column -> at.database.dialect().quote(column.name()))
                .collect(Collectors.joining(", "));
        return "INSERT INTO " + at.sql(to) + " (" + columns + ") SELECT " + columns + " FROM " + at.sql(from);
    }

    private String ofOtherPipelines() {
        String documents = "SELECT 1 FROM "
                + at.sql(Objects.requireNonNull(ledger.get(0).live()).name()) + " WHERE pipeline ";
        return at.contracts().ofOthers() + " UNION ALL " + documents + "< " + pipeline() + " UNION ALL " + documents
                + "> " + pipeline();
    }

    private String pipeline() {
        return at.contracts().pipelineAsSql();
    }
}
