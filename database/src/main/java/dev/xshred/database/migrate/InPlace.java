package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.database.migrate.SchemaChange.Kind;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** A migration that alters the tables in use, in one transaction. */
public final class InPlace {
    private static final String BRIEFLY = "readers and writers wait a moment";

    private final Situation at;
    private final Leftovers leftovers;
    private final List<StoredTable> altered;
    private final DependentViews views;

    /** The tables as they are once all but the additions are made. */
    private final StoredSchema renamed;

    public InPlace(Situation at, Leftovers leftovers) throws SQLException {
        this.at = at;
        this.leftovers = leftovers;
        this.altered = at.changes().stream()
                .filter(change -> change.kind() != Kind.ADD || change.column() != null)
                .map(at::tableOf)
                .distinct()
                .toList();
        this.views = new DependentViews(
                at,
                altered,
                (table, column) -> at.changes(Kind.WIDEN).stream()
                        .anyMatch(change -> at.tableOf(change).name().equals(table)
                                && at.columnOf(change).name().equals(column)),
                this::drops);
        this.renamed = at.real.schema.with(at.layout().tables().stream()
                .flatMap(table -> at.real.of(table).map(this::renamed).stream())
                .toList());
    }

    private boolean drops(StoredTable.Name table, String column) {
        return leftovers != Leftovers.KEEP && at.loses(table, column);
    }

    private StoredTable renamed(StoredTable stored) {
        return new StoredTable(
                newName(stored.name()),
                stored.columns().stream()
                        .filter(column -> !drops(stored.name(), column.name()))
                        .map(column -> column.with(
                                newName(stored.name(), column.name()),
                                column.nullable() || at.loses(stored.name(), column.name())))
                        .toList(),
                stored.indexes().stream()
                        .map(index -> new StoredTable.Index(newNames(stored.name(), index.columns()), index.unique()))
                        .toList(),
                stored.references().stream()
                        .map(key -> new StoredTable.ForeignKey(
                                newNames(stored.name(), key.columns()),
                                newName(key.table()),
                                newNames(key.table(), key.referred()),
                                key.deferred()))
                        .toList(),
                stored.referrers().stream()
                        .filter(referrer -> !at.loses(referrer, ""))
                        .map(this::newName)
                        .toList(),
                stored.privileges(),
                stored.traits());
    }

    private Optional<Table> mapped(StoredTable.Name real) {
        return at.layout().tables().stream()
                .filter(table -> at.real
                        .of(table)
                        .filter(stored -> stored.name().equals(real))
                        .isPresent())
                .findFirst();
    }

    private StoredTable.Name newName(StoredTable.Name real) {
        return mapped(real)
                .filter(table -> !table.name().equalsIgnoreCase(real.table()))
                .map(table -> at.name(table.name()))
                .orElse(real);
    }

    private String newName(StoredTable.Name real, String column) {
        return mapped(real).map(at.real::newNames).orElse(Map.of()).getOrDefault(column, column);
    }

    private List<String> newNames(StoredTable.Name real, List<String> columns) {
        return columns.stream().map(column -> newName(real, column)).toList();
    }

    /** Why the migration cannot run, one sentence for each reason. */
    public List<String> obstacles() throws SQLException {
        List<String> obstacles = new ArrayList<>(at.obstacles(leftovers));
        obstacles.addAll(views.obstacles());
        obstacles.addAll(at.sharedWithOthers(at.changes(Kind.RENAME, Kind.REMOVE).stream()
                .filter(change -> change.kind() == Kind.RENAME || leftovers == Leftovers.DROP)
                .map(at::tableOf)
                .toList()));
        for (SchemaChange change : leftovers == Leftovers.DROP ? at.changes(Kind.REMOVE) : List.<SchemaChange>of()) {
            at.tableOf(change).referrers().stream()
                    .filter(referrer -> change.column() == null && !at.loses(referrer, ""))
                    .forEach(
                            referrer -> obstacles.add("a foreign key of " + referrer + " refers to " + change.table()));
        }
        for (SchemaChange change : at.changes(Kind.ADD)) {
            Sharing sharing = at.layout().table(change.table()).sharing();
            if (change.column() != null && sharing != null && sharing.onChange() == Sharing.OnChange.REJECT) {
                obstacles.add(
                        change.place()
                                + " would be null in the rows that exist, and reject every document that gives it a value. Add and fill it yourself first");
            }
        }
        if (obstacles.isEmpty()) {
            TargetPlan.supposing(renamed, at.layout(), at.settings.creatingAll(), at.database)
                    .mismatchesBeyondRights()
                    .stream()
                    .filter(Mismatch::isError)
                    .forEach(mismatch -> obstacles.add(mismatch.toString()));
        }
        return obstacles;
    }

    /** The statements of one change, in the names that the tables have at its turn. */
    public Script of(SchemaChange change) throws SQLException {
        return switch (change.kind()) {
            case WIDEN -> widening(change);
            case REMOVE -> new Script(change.toString(), BRIEFLY, removal(change));
            case RENAME ->
                new Script(
                        change.toString(),
                        BRIEFLY,
                        List.of(
                                change.column() == null
                                        ? at.alterations.renameTable(
                                                at.tableOf(change).name(), change.table())
                                        : at.alterations.renameColumn(
                                                newName(at.tableOf(change).name()),
                                                /* column= */ at.columnOf(change)
                                                        .name(),
                                                /* name= */ change.column())));
            case ADD ->
                new Script(
                        change.toString(),
                        change.column() == null ? "writers of its parent wait a moment" : BRIEFLY,
                        addition(change));
            case MOVE, RETYPE, REKEY, REREAD_KEY ->
                throw new IllegalArgumentException(change + ", which takes a rebuild");
        };
    }

    private Script widening(SchemaChange change) {
        StoredColumn real = at.columnOf(change);
        Column column = at.layout().table(change.table()).column(Objects.requireNonNull(change.column()));
        return new Script(
                change.toString(),
                at.alterations.widensAtOnce(real.knownType(), column.type())
                        ? BRIEFLY
                        : "readers and writers wait while the whole table is written again",
                List.of(at.ddl.widenColumn(at.tableOf(change).name(), column, real)));
    }

    /** A table or column that is kept must not block later writes, so its foreign keys or its NOT NULL are dropped. */
    private List<String> removal(SchemaChange change) throws SQLException {
        StoredTable table = at.tableOf(change);
        StoredColumn column = change.column() == null ? null : at.columnOf(change);
        boolean keeps = leftovers == Leftovers.KEEP;
        List<String> statements = new ArrayList<>();
        for (Attachments.Part part : at.attachments(table).parts()) {
            if (column == null
                    ? keeps
                            && part.referred() != null
                            && mapped(part.referred()).isPresent()
                    : !keeps && part.columns(table).contains(column.name())) {
                statements.add(at.alterations.drop(part, table.name()));
            }
        }
        if (!keeps) {
            statements.add(
                    column == null
                            ? "DROP TABLE " + at.sql(table.name())
                            : "ALTER TABLE " + at.sql(table.name()) + " DROP COLUMN " + at.database.name(column));
        } else if (column != null && !column.nullable() && !column.fillsItself()) {
            statements.add(at.alterations.allowNull(table.name(), column));
        }
        return statements;
    }

    private List<String> addition(SchemaChange change) throws SQLException {
        Table table = at.layout().table(change.table());
        List<String> statements = new ArrayList<>();
        if (change.column() != null) {
            Column column = table.column(change.column());
            statements.add(at.ddl.addColumn(renamed, table, column, at.layout()));
            statements.addAll(at.ddl.comments(renamed, table, List.of(column)));
            return statements;
        }
        statements.add(at.ddl.createTable(renamed, table, at.layout(), List.of()));
        statements.addAll(at.ddl.linkIndexes(renamed, table));
        statements.addAll(at.ddl.comments(renamed, table, table.columns()));
        StoredTable root = at.real.ofFormer(at.names.from().layout().root()).orElse(null);
        if (root != null) {
            statements.addAll(
                    Handover.of(at, Handover.forWriters(at.attachments(root)), at.name(table.name()), column -> null));
        }
        return statements;
    }

    /** @param patience the timeout for each lock */
    public Script script(Duration patience) throws SQLException {
        if (at.changes().isEmpty()) {
            return new Script("Switch to the new contract", "the pipeline's writers wait a moment", List.of());
        }
        List<String> statements = new ArrayList<>(at.alterations.seize(
                views.dropped(), altered.stream().map(StoredTable::name).toList(), patience));
        // Children go before their parents.
        List<SchemaChange> removals = new ArrayList<>(at.changes(Kind.REMOVE));
        Collections.reverse(removals);
        add(removals, statements);
        add(at.changes(Kind.WIDEN), statements);
        if (at.alterations.viewsFollowRenames()) {
            statements.addAll(views.remaking());
        }
        add(at.changes(Kind.RENAME), statements);
        for (Table table : TargetPlan.referredFirst(at.layout())) {
            add(
                    at.changes(Kind.ADD).stream()
                            .filter(change -> change.table().equals(table.name()))
                            .toList(),
                    statements);
        }
        for (SchemaChange change : at.changes(Kind.RENAME)) {
            statements.addAll(
                    change.column() == null
                            ? DependentViews.alias(at, at.layout().table(change.table()))
                            : List.of());
        }
        if (!at.alterations.viewsFollowRenames()) {
            statements.addAll(views.remaking());
        }
        statements.addAll(at.alterations.release());
        return new Script(
                "Alter the tables, and switch to the new contract",
                altered.isEmpty()
                        ? "the pipeline's writers wait a moment"
                        : "readers and writers of "
                                + altered.stream()
                                        .map(table -> table.name().table())
                                        .collect(Collectors.joining(", ")) + " wait",
                statements);
    }

    private void add(List<SchemaChange> changes, List<String> statements) throws SQLException {
        for (SchemaChange change : changes) {
            statements.addAll(of(change).sql());
        }
    }

    /** Notes the switch in the ledger, in the transaction of the {@link #script} or after a DBA has run that. */
    public void book(boolean isRollback) throws SQLException {
        TableIds ids = new TableIds(at.database, at.ledger);
        for (Table table : at.layout().tables()) {
            String name = renamed.table(table.name())
                    .map(StoredTable::name)
                    .orElse(at.name(table.name()))
                    .toString();
            String former = at.names
                    .former(table)
                    .map(old -> at.real
                            .named(old)
                            .map(StoredTable::name)
                            .orElse(at.name(old.name()))
                            .toString())
                    .orElse(name);
            if (!former.equalsIgnoreCase(name) && ids.has(former)) {
                ids.rename(ids.idOf(former), name);
            } else if (renamed.table(table.name()).isEmpty()) {
                ids.register(name, true);
            }
        }
        at.database.execute(at.leaving(isRollback));
        at.contracts()
                .record(
                        StoredContracts.Stage.CURRENT,
                        at.names.to().fingerprint(),
                        at.names.to().selfContainedJson());
    }
}
