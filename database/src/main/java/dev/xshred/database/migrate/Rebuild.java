package dev.xshred.database.migrate;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.schema.Ddl;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A migration that fills new tables beside those in use. Each script has only what has yet to be done. */
public final class Rebuild {
    private final Situation at;
    private final Leftovers leftovers;
    private final StoredSchema side;
    private final List<StoredTable> replaced;
    private final List<Successor> successors;
    private final List<Successor> ledger;
    private final Ddl ddl;

    public Rebuild(Situation at, Leftovers leftovers) throws SQLException {
        TargetSettings aside = at.settings.aside(at.names.to().fingerprint());
        StoredSchema sideLedger = LedgerTables.inspect(at.database, at.ledger.name(), aside.side());
        this.at = at;
        this.leftovers = leftovers;
        this.side = at.database.inspect(aside, at.layout());
        this.replaced = at.names.from().layout().tables().stream()
                .filter(table -> !table.isShared())
                .flatMap(table -> at.real.ofFormer(table).stream())
                .toList();
        this.successors = at.layout().tables().stream()
                .filter(table -> !table.isShared())
                .map(table -> Successor.of(at, table, side))
                .toList();
        this.ledger = LedgerTables.OF_ENTRIES.stream()
                .map(table -> Successor.inLedger(at, table, sideLedger))
                .toList();
        this.ddl = new Ddl(at.database.dialect(), at.database.target(), new LiveModel(at, successors));
    }

    /** Why the migration cannot run, one sentence for each reason. */
    public List<String> obstacles() throws SQLException {
        List<String> obstacles = new ArrayList<>(RebuildObstacles.of(at, leftovers, replaced, successors));
        obstacles.addAll(swap().obstacles());
        return obstacles;
    }

    /** The new tables, with whatever may refuse a document, and without the foreign keys between them. */
    public Script creation(Duration patience) throws SQLException {
        List<String> statements = new ArrayList<>();
        Attachments writers = Handover.forWriters(at.attachments(replaced.get(0)));
        for (Table table : TargetPlan.referredFirst(at.layout())) {
            if (side.table(table.name()).isEmpty()) {
                statements.add(ddl.createTable(side, table, at.layout(), ownLinks(table)));
                statements.addAll(ddl.linkIndexes(side, table));
                statements.addAll(table.isShared() ? ddl.comments(side, table, table.columns()) : List.of());
                statements.addAll(Handover.of(at, writers, at.name(side.nameOf(table.name())), column -> null));
            }
        }
        for (Successor successor : successors) {
            statements.addAll(
                    successor.built().isEmpty()
                            ? missingParts(successor, kind -> kind != Attachments.Part.Kind.INDEX)
                            : List.of());
        }
        for (Successor successor : ledger) {
            if (successor.built().isEmpty()) {
                statements.addAll(at.ddl.createLedgerTable(successor.side(), successor.table()));
                statements.addAll(Handover.of(
                        at,
                        Handover.forWriters(at.attachments(Objects.requireNonNull(successor.live()))),
                        successor.name(),
                        column -> null));
            }
        }
        if (!statements.isEmpty()) {
            statements.addAll(0, at.alterations.seize(List.of(), List.of(), patience));
            statements.addAll(at.alterations.release());
        }
        return new Script(
                "Create the new tables", "writers of the tables that they refer to wait a moment", statements);
    }

    private List<Link> ownLinks(Table table) {
        return table.isShared()
                ? List.of()
                : Ddl.links(table, at.layout()).stream()
                        .filter(link -> !at.layout().table(link.table()).isShared())
                        .toList();
    }

    /** What is quicker to add to tables that are filled, and whatever has been attached to those in use meanwhile. */
    public Script completion() throws SQLException {
        List<String> statements = new ArrayList<>();
        for (Successor successor : successors) {
            Table table = successor.table();
            for (Link link : ownLinks(table)) {
                if (successor
                        .built()
                        .filter(built -> built.references().stream()
                                .anyMatch(key ->
                                        Set.copyOf(key.columns()).equals(Set.copyOf(built.spell(link.columns())))))
                        .isEmpty()) {
                    statements.add(ddl.addForeignKey(side, table, link, at.layout()));
                }
            }
            statements.addAll(missingComments(successor));
        }
        for (Successor successor :
                Stream.concat(successors.stream(), ledger.stream()).toList()) {
            statements.addAll(missingParts(
                    successor,
                    kind -> successor.built().isPresent()
                            || ledger.contains(successor)
                            || kind == Attachments.Part.Kind.INDEX));
        }
        if (!statements.isEmpty()) {
            statements.addAll(0, at.alterations.forWholeTables());
        }
        return new Script("Add their foreign keys, indexes and comments", "nobody waits", statements);
    }

    /** So that the first query after the swap gets a good plan. */
    public List<String> analysis() {
        return successors.stream()
                .flatMap(successor -> at.alterations.analyze(successor.name()).stream())
                .toList();
    }

    /** @param due which kinds of part to add now. Unmapped columns are added together with the settings */
    private List<String> missingParts(Successor successor, Predicate<Attachments.Part.Kind> due) throws SQLException {
        StoredTable built = successor.built().orElse(null);
        List<String> statements = new ArrayList<>();
        for (StoredColumn column : successor.unmapped()) {
            if (built == null
                    ? due.test(Attachments.Part.Kind.SETTING)
                    : built.column(column.name()).isEmpty()) {
                statements.add(
                        at.database.target().addColumn(at.sql(successor.name()), ddl.define(column.name(), column)));
            }
        }
        Map<String, String> renamed = new HashMap<>();
        successor
                .columns()
                .forEach((real, name) -> renamed.putAll(
                        real.equals(name)
                                ? Map.of()
                                : Map.of(real, at.database.dialect().quote(name))));
        List<Attachments.Part> present =
                built == null ? List.of() : at.attachments(built).parts();
        for (Attachments.Part part : successor.extraParts(at)) {
            Attachments.Part wanted = part.renaming(renamed);
            if (due.test(part.kind())
                    && successor.canTake(part)
                    && present.stream().noneMatch(other -> other.standsFor(wanted, side.side()))) {
                statements.add(at.alterations.add(wanted, successor.name(), side.side()));
            }
        }
        return statements;
    }

    /** A description that the contract has changed wins over the comment in use. */
    private List<String> missingComments(Successor successor) throws SQLException {
        Table table = successor.table();
        Table former = successor.former();
        Map<String, String> comments = new TreeMap<>();
        if (successor.live() != null) {
            at.attachments(successor.live())
                    .comments()
                    .forEach((column, text) -> Optional.ofNullable(
                                    column.isEmpty() ? "" : successor.columns().get(column))
                            .ifPresent(name -> comments.put(name, text)));
        }
        if (table.description() != null
                && (former == null || !table.description().equals(former.description()))) {
            comments.put("", table.description());
        }
        for (Column column : table.columns()) {
            Optional<String> before = at.names
                    .former(table, column.name())
                    .map(name -> former == null ? null : former.column(name).description());
            if (column.description() != null && !before.equals(Optional.of(column.description()))) {
                comments.put(column.name(), column.description());
            }
        }
        StoredTable built = successor.built().orElse(null);
        Set<String> present =
                built == null ? Set.of() : at.attachments(built).comments().keySet();
        comments.keySet().removeIf(column -> present.stream().anyMatch(column::equalsIgnoreCase));
        return comments.entrySet().stream()
                .map(comment -> at.database
                        .target()
                        .comment(
                                side.name(),
                                successor.name().table(),
                                comment.getKey().isEmpty() ? null : comment.getKey(),
                                comment.getValue()))
                .toList();
    }

    public Swap swap() throws SQLException {
        return new Swap(at, replaced, successors, ledger);
    }
}
