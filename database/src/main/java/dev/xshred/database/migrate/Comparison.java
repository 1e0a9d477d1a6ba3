package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.schema.Ddl;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds the changes between two contracts that the real tables have yet to undergo. So whatever a DBA, or a migration
 * that was killed, has done already is not among them. It needs no database.
 */
final class Comparison {
    private static final Pattern LAST_NAME = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_.-]*)(?:\\[[^]]*])*$");

    private final Counterparts names;
    private final RealTables real;
    private final Ddl ddl;
    private final Alterations alterations;
    private final List<SchemaChange> changes = new ArrayList<>();

    private Comparison(Counterparts names, RealTables real, Ddl ddl, Alterations alterations) {
        this.names = names;
        this.real = real;
        this.ddl = ddl;
        this.alterations = alterations;
    }

    static List<SchemaChange> of(Counterparts names, RealTables real, Ddl ddl, Alterations alterations) {
        Comparison comparison = new Comparison(names, real, ddl, alterations);
        names.to().layout().tables().forEach(comparison::compare);
        names.from().layout().tables().forEach(comparison::findRemoved);
        return List.copyOf(comparison.changes);
    }

    static boolean areOfOneFamily(ColumnType one, ColumnType other) {
        return one.kind() == other.kind()
                || (one.kind().isInteger() && other.kind().isInteger());
    }

    static boolean widens(ColumnType from, ColumnType to) {
        return areOfOneFamily(from, to)
                && Coercion.alwaysFits(from, to)
                && (from.precision() > 0 || to.precision() == 0);
    }

    private void compare(Table table) {
        StoredTable stored = real.of(table).orElse(null);
        Table former = names.former(table).orElse(null);
        if (stored == null) {
            add(SchemaChange.Kind.ADD, table, null, "is new");
            return;
        }
        if (!stored.name().table().equalsIgnoreCase(table.name())) {
            add(SchemaChange.Kind.RENAME, table, null, "was " + stored.name().table());
        }
        if (former != null) {
            compareKeys(table, former, stored);
        }
        for (String name : Counterparts.namesOf(table)) {
            StoredColumn column = real.of(table, name).orElse(null);
            if (column == null) {
                add(SchemaChange.Kind.ADD, table, name, "is new");
                continue;
            }
            if (!column.name().equalsIgnoreCase(name)) {
                add(SchemaChange.Kind.RENAME, table, name, "was " + column.name());
            }
            if (former != null && !name.equals(table.id())) {
                names.former(table, name)
                        .ifPresent(old -> compareTypes(table, table.column(name), former.column(old), column));
            }
        }
    }

    private void compareKeys(Table table, Table former, StoredTable stored) {
        if (real.isEmpty(stored)
                && stored.hasUniqueKey(table.key())
                && stored.hasUniqueKey(table.identity())
                && Counterparts.namesOf(table).stream()
                        .filter(name -> Ddl.identifies(table, name))
                        .allMatch(name -> stored.column(name).isPresent())) {
            // It has been made anew for this contract, or holds nothing that could be wrong.
            return;
        }
        if (!names.keepsShape(table, former)) {
            add(SchemaChange.Kind.REKEY, table, null, "changes from " + shape(former) + " to " + shape(table));
        } else if (table.isRoot() && !names.readsSameKey(table, former)) {
            add(SchemaChange.Kind.REREAD_KEY, table, null, "reads its key from another place");
        }
    }

    private static String shape(Table table) {
        return "the key (" + String.join(", ", table.key()) + ")"
                + (table.id() == null ? "" : " with the id " + table.id())
                + (table.parent() == null ? "" : " below " + table.parent().table())
                + (table.enclosing() == null ? "" : ", nested in itself")
                + (table.isShared() ? ", shared" : "");
    }

    private void compareTypes(Table table, Column column, Column former, StoredColumn stored) {
        ColumnType type = stored.type();
        if (column.refers() != null || former.refers() != null) {
            Optional<String> referred = Optional.ofNullable(column.refers())
                    .flatMap(name -> names.former(names.to().layout().table(name)))
                    .map(Table::name);
            if (referred.isEmpty() || !referred.get().equals(former.refers())) {
                add(
                        SchemaChange.Kind.RETYPE,
                        table,
                        column.name(),
                        "changes from " + held(former) + " to " + held(column));
            }
            return;
        }
        if (type == null || column.type().equals(former.type()) || ddl.spellsAlike(type, column.type())) {
            return;
        }
        String words = "changes from " + type + " to " + column.type();
        if (widens(type, column.type())) {
            boolean inPlace = !isLinked(table, column)
                    || (alterations.widensKeys() && alterations.widensAtOnce(type, column.type()));
            add(inPlace ? SchemaChange.Kind.WIDEN : SchemaChange.Kind.RETYPE, table, column.name(), words);
        } else if (!widens(former.type(), column.type()) && ddl.spellsAlike(type, former.type())) {
            // A column of yet another type is a DBA's choice, to which the values are fitted.
            add(SchemaChange.Kind.RETYPE, table, column.name(), words);
        }
    }

    private static String held(Column column) {
        return column.refers() == null ? column.type().toString() : "the ids of " + column.refers();
    }

    private static boolean isLinked(Table table, Column column) {
        return Ddl.identifies(table, column.name())
                || (table.enclosing() != null && table.enclosing().columns().contains(column.name()));
    }

    /** A shared table may serve others, and stays. */
    private void findRemoved(Table former) {
        StoredTable stored = real.ofFormer(former).orElse(null);
        Table table = names.successor(former).orElse(null);
        if (stored == null || (table == null && former.isShared())) {
            return;
        }
        if (table == null) {
            Optional<String> heir = former.columns().stream()
                    .flatMap(column -> heirOf(former, column.name()).stream())
                    .findFirst();
            remove(heir.isPresent() || former.isRoot(), former.name(), null, heir);
            return;
        }
        boolean isRekeyed = changes.stream().anyMatch(change -> change.kind() == SchemaChange.Kind.REKEY);
        for (String name : Counterparts.namesOf(former)) {
            if (names.successor(former, name).isEmpty() && stored.column(name).isPresent()) {
                // A link goes with the key that it held.
                boolean wasLink = isRekeyed
                        && !name.equals(former.id())
                        && names.before.of(former.name(), name).isEmpty();
                Optional<String> heir = heirOf(former, name);
                remove(heir.isPresent() || wasLink, table.name(), name, heir);
            }
        }
    }

    private void remove(boolean moves, String table, @Nullable String column, Optional<String> heir) {
        changes.add(new SchemaChange(
                moves ? SchemaChange.Kind.MOVE : SchemaChange.Kind.REMOVE,
                table,
                column,
                heir.map(name -> "moves to " + name).orElse(moves ? "is replaced" : "is no longer filled"),
                heir.orElse(null)));
    }

    /**
     * The table that a removed column's values move to: one with a new column that has the same name, names it in
     * {@code was}, or reads the same XML name.
     */
    private Optional<String> heirOf(Table former, String name) {
        List<JsonNode> entries = names.before.of(former.name(), name);
        Optional<String> read = entries.stream()
                .flatMap(entry -> lastName(entry.path("from")).stream())
                .findFirst();
        for (Table table :
                entries.isEmpty() ? List.<Table>of() : names.to().layout().tables()) {
            for (Column column :
                    names.former(table).equals(Optional.of(former)) ? List.<Column>of() : table.columns()) {
                List<JsonNode> own = names.after.of(table.name(), column.name());
                if (!own.isEmpty()
                        && names.former(table, column.name()).isEmpty()
                        && (column.name().equalsIgnoreCase(name)
                                || Wording.was(own).equalsIgnoreCase(name)
                                || (read.isPresent()
                                        && own.stream()
                                                .anyMatch(entry -> read.equals(lastName(entry.path("from"))))))) {
                    return Optional.of(table.name());
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> lastName(JsonNode path) {
        return LAST_NAME.matcher(path.asString("")).results().findFirst().map(found -> found.group(1));
    }

    private void add(SchemaChange.Kind kind, Table table, @Nullable String column, String words) {
        changes.add(new SchemaChange(kind, table.name(), column, words, null));
    }
}
