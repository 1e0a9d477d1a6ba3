package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.View;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** The views on tables that change. Those in the way are dropped, and made again as they were. */
final class DependentViews {
    private final Situation at;
    private final List<View> all;
    private final List<View> remade = new ArrayList<>();
    private final List<View> retired = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();

    /**
     * @param tables all that change
     * @param isReplaced whether a view of this real column cannot stay as it is, though it can be made again
     * @param isGone whether this real column goes
     */
    DependentViews(
            Situation at,
            List<StoredTable> tables,
            BiPredicate<StoredTable.Name, String> isReplaced,
            BiPredicate<StoredTable.Name, String> isGone)
            throws SQLException {
        this.at = at;
        this.all = at.alterations.views(tables.stream().map(StoredTable::name).toList());
        for (View view : all) {
            List<String> missed = read(
                    view,
                    tables,
                    (table, column) -> isGone.test(table, column)
                            || (!at.alterations.viewsFollowRenames() && isRenamed(table, column)));
            boolean hasItsName = at.layout().tables().stream()
                    .anyMatch(table -> at.name(table.name())
                            .toString()
                            .equalsIgnoreCase(view.name().toString()));
            if (view.isAlias()
                    && (hasItsName
                            || (!missed.isEmpty()
                                    && all.stream()
                                            .noneMatch(other -> other.bases().contains(view.name()))))) {
                retired.add(view);
            } else if (!missed.isEmpty()) {
                obstacles.add("the view " + view.name() + " reads " + String.join(", ", missed)
                        + ", which will not be there. Change or drop it first");
            } else if (!read(view, tables, isReplaced).isEmpty()
                    || tables.stream()
                            .anyMatch(table -> view.bases().contains(table.name())
                                    && table.columns().stream()
                                            .allMatch(column -> isReplaced.test(table.name(), column.name())))
                    || dropped().stream().anyMatch(view.bases()::contains)) {
                remade.add(view);
                view.attachments()
                        .immovable()
                        .forEach(part -> obstacles.add("the view " + view.name() + " must be re-created, and " + part
                                + " cannot be moved to it"));
            }
        }
    }

    private static List<String> read(View view, List<StoredTable> tables, BiPredicate<StoredTable.Name, String> which) {
        return tables.stream()
                .flatMap(table -> table.columns().stream()
                        .map(StoredColumn::name)
                        .filter(column ->
                                which.test(table.name(), column) && view.reads().test(table.name(), column))
                        .map(column -> table.name().table() + "." + column))
                .toList();
    }

    private boolean isRenamed(StoredTable.Name table, String column) {
        return at.changes(SchemaChange.Kind.RENAME).stream()
                .anyMatch(change -> change.column() != null
                        && at.tableOf(change).name().equals(table)
                        && at.columnOf(change).name().equals(column));
    }

    List<String> obstacles() {
        return obstacles;
    }

    /** Each before those that it reads. */
    List<StoredTable.Name> dropped() {
        List<StoredTable.Name> dropped = new ArrayList<>(all.stream()
                .filter(view -> remade.contains(view) || retired.contains(view))
                .map(View::name)
                .toList());
        Collections.reverse(dropped);
        return dropped;
    }

    boolean remakesAny() {
        return !remade.isEmpty();
    }

    /** They read the tables by the names that those have now. */
    List<String> remaking() throws SQLException {
        List<String> statements = new ArrayList<>();
        for (View view : remade) {
            statements.add(view.definition());
            statements.addAll(at.alterations.revokeDefaults(view.name()));
            new TreeMap<>(view.attachments().comments())
                    .forEach((column, text) -> statements.add(
                            at.alterations.commentOnView(view.name(), column.isEmpty() ? null : column, text)));
            statements.addAll(Handover.of(at, view.attachments(), view.name(), column -> column));
        }
        return statements;
    }

    /** For a table that has been renamed: a view that readers find under its former name, with its former columns. */
    static List<String> alias(Situation at, Table table) throws SQLException {
        StoredTable former = at.real.of(table).orElseThrow();
        Attachments attachments = at.attachments(former);
        // A view reads with its owner's rights, which would show every row.
        if (attachments.immovable().contains(Attachments.ROW_SECURITY)) {
            return List.of();
        }
        Dialect dialect = at.database.dialect();
        Map<String, String> renamed = at.real.newNames(table);
        String columns = former.columns().stream()
                .map(StoredColumn::name)
                .filter(column -> !at.loses(former.name(), column))
                .map(column -> dialect.quote(renamed.getOrDefault(column, column)) + " AS " + dialect.quote(column))
                .collect(Collectors.joining(", "));
        List<String> statements = new ArrayList<>(at.alterations.createAlias(
                former.name(), "SELECT " + columns + " FROM " + at.sql(at.name(table.name()))));
        statements.addAll(at.alterations.revokeDefaults(former.name()));
        statements.addAll(Handover.of(
                at,
                Handover.forReaders(attachments),
                former.name(),
                column -> at.loses(former.name(), column) ? null : column));
        return statements;
    }
}
