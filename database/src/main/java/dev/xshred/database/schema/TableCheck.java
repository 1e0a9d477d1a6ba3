package dev.xshred.database.schema;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the columns of an existing table against the contract's. */
final class TableCheck {
    private final Table table;
    private final StoredTable stored;
    private final StoredSchema schema;
    private final Layout layout;
    private final Ddl ddl;
    private final List<Mismatch> found = new ArrayList<>();

    private TableCheck(Table table, StoredTable stored, StoredSchema schema, Layout layout, Ddl ddl) {
        this.layout = layout;
        this.schema = schema;
        this.ddl = ddl;
        this.table = table;
        this.stored = stored;
    }

    static List<Mismatch> compare(Table table, StoredTable stored, StoredSchema schema, Layout layout, Ddl ddl) {
        TableCheck check = new TableCheck(table, stored, schema, layout, ddl);
        Optional.ofNullable(table.id()).ifPresent(check::id);
        // Where ids are carried over from other tables, the id is among the columns too.
        table.columns().stream()
                .filter(column -> !column.name().equals(table.id()))
                .forEach(column -> stored.column(column.name()).ifPresent(real -> check.mapped(column, real)));
        List<StoredColumn> unmapped = unmapped(table, stored);
        if (table.sharing() == null || table.sharing().inserts()) {
            unmapped.forEach(check::unfilled);
            stored.traits().sequences().forEach(check::sequence);
        }
        if (table.shiftingKey() && schema.side().isLive()) {
            check.shifting(unmapped);
        }
        Optional.ofNullable(table.parent()).ifPresent(check::link);
        Ddl.links(table, layout).forEach(check::foreignKeys);
        return check.found;
    }

    /** The columns that are neither the contract's nor computed. */
    static List<StoredColumn> unmapped(Table table, StoredTable stored) {
        Set<String> mapped = new HashSet<>(
                stored.spell(table.columns().stream().map(Column::name).toList()));
        mapped.addAll(stored.spell(table.identity()));
        return stored.columns().stream()
                .filter(column ->
                        !mapped.contains(column.name()) && column.generation() != StoredColumn.Generation.COMPUTED)
                .toList();
    }

    private void id(String name) {
        StoredColumn real = stored.column(name).orElse(null);
        if (real == null) {
            List<String> generated = unmapped(table, stored).stream()
                    .filter(StoredColumn::isGenerated)
                    .map(StoredColumn::name)
                    .toList();
            error(
                    name,
                    "the table lacks this id; add it, or correct the contract"
                            + (generated.isEmpty() ? "" : ". The database fills " + generated));
        } else if (real.type() == null) {
            error(name, "an id cannot be of the type " + real.sqlType());
        } else if (!real.isGenerated()
                && (table.sharing() == null || table.sharing().inserts())) {
            error(
                    name,
                    "the database does not generate this id; make it an identity, or give it a sequence or a UUID as its default");
        }
    }

    private void sequence(StoredTable.Sequence sequence) {
        if (!sequence.maySet() && table.fills(sequence.column())) {
            warn(
                    sequence.column(),
                    "its sequence will fall behind the documents' values, and other programs' inserts fail, until the login gets GRANT SELECT, UPDATE ON SEQUENCE "
                            + sequence.sql());
        }
    }

    private void mapped(Column column, StoredColumn real) {
        if (real.generation() == StoredColumn.Generation.COMPUTED
                && (table.sharing() == null
                        || table.sharing().inserts()
                        || table.sharing().updates())) {
            error(column.name(), "the database computes this column; remove it from the contract");
        } else if (real.generation() == StoredColumn.Generation.IDENTITY
                && !table.key().contains(column.name())) {
            error(column.name(), "an identity column cannot be updated; make it the key, or the table's \"id\"");
        } else if (column.refers() != null) {
            referring(column, real, layout.table(column.refers()));
        } else if (column.audit() != null) {
            audit(column, column.audit(), real);
        } else {
            value(column, real);
        }
    }

    private void referring(Column column, StoredColumn real, Table referred) {
        String name = referred.identity().get(0);
        ColumnType id = schema.table(referred.name())
                .flatMap(other -> other.column(name))
                .map(StoredColumn::type)
                .orElseGet(() -> referred.id() == null && referred.column(name).refers() == null
                        ? referred.column(name).type()
                        : ColumnType.of(Kind.BIGINT));
        ColumnType type = real.type();
        // A narrower integer serves until the ids outgrow it.
        boolean holds = type != null
                && (isWhole(id) ? isWhole(type) : id.kind() == type.kind() && Coercion.alwaysFits(id, type));
        if (!holds) {
            error(
                    column.name(),
                    "the column is " + real.sqlType() + ", and must hold " + referred.name() + "." + name
                            + ", which is " + id);
        }
    }

    private static boolean isWhole(ColumnType type) {
        return type.kind().isInteger() || (type.kind() == Kind.DECIMAL && type.scale() == 0);
    }

    private void audit(Column column, Audit audit, StoredColumn real) {
        ColumnType type = real.type();
        if (type == null
                || (audit.isClock()
                        && !List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ).contains(type.kind()))) {
            error(column.name(), "the column is " + real.sqlType() + ", which cannot hold " + audit);
        }
    }

    private void value(Column column, StoredColumn real) {
        String types = "the contract gives " + column.type() + " and the column is " + real.sqlType();
        ColumnType type = real.type();
        if (type == null || !Coercion.exists(column.type().kind(), type.kind())) {
            error(column.name(), types + "; change one of them");
        } else if (rejectsMore(column, type)) {
            found.add(new Mismatch(
                    Mismatch.Severity.NARROW,
                    table.name(),
                    column.name(),
                    types + ", which holds less; values that do not fit meet the contract's policy"
                            + remedy(column, real)));
        }
    }

    /** A decimal of very many digits says nothing of how large its values are. */
    private static boolean rejectsMore(Column column, ColumnType real) {
        ColumnType own = column.type();
        boolean rounds = column.leniency().round();
        return !Coercion.alwaysFits(own, real)
                && switch (own.kind()) {
                    case TEXT, BINARY -> !column.leniency().truncate();
                    case DECIMAL ->
                        (own.scale() > real.scale() && !rounds)
                                || (own.precision() < ColumnType.AMPLE_DIGITS
                                        && own.precision() - own.scale() > real.precision() - real.scale());
                    case TIME, TIMESTAMP, TIMESTAMPTZ -> !rounds;
                    default -> true;
                };
    }

    private String remedy(Column column, StoredColumn real) {
        ColumnType wanted = column.type();
        ColumnType stored = real.knownType();
        if (wanted.scale() > stored.scale() && ddl.spellsAlike(wanted, stored)) {
            return ". This database has no wider type, so \"round\": true is the only way to store them";
        }
        boolean sameKind = stored.kind() == wanted.kind()
                || (stored.kind().isInteger() && wanted.kind().isInteger());
        // A key's type is tied to those of other tables, and no statement may narrow what is stored.
        return sameKind && !Ddl.identifies(table, column.name()) && Coercion.alwaysFits(stored, wanted)
                ? " until you run " + ddl.widenColumn(this.stored.name(), column, real)
                : " until you widen it";
    }

    private void unfilled(StoredColumn real) {
        if (!real.nullable() && !real.fillsItself()) {
            error(
                    real.name(),
                    "the column is NOT NULL and nothing fills it; map it in the contract or give it a default");
        }
    }

    /** A parent that is renamed in the contract alone would be created anew, and no child could refer to its rows. */
    private void link(Link parent) {
        if (schema.table(parent.table()).isPresent()) {
            return;
        }
        Set<String> columns = Set.copyOf(stored.spell(parent.columns()));
        stored.references().stream()
                .filter(key -> Set.copyOf(key.columns()).equals(columns))
                .filter(key ->
                        schema.tables().stream().noneMatch(own -> own.name().equals(key.table())))
                .forEach(
                        key -> error(
                                null,
                                "its rows belong to the table " + key.table() + ", and the contract's parent "
                                        + parent.table()
                                        + " does not exist; if that is a new name, give the table \"was\", and run xshred migrate"));
    }

    /** Ids of another table or column would satisfy a foreign key by chance, and link the rows to the wrong parents. */
    private void foreignKeys(Link link) {
        Table above = layout.table(link.table());
        for (int i = 0; i < link.columns().size(); i++) {
            String column = link.columns().get(i);
            String wanted = above.identity().get(i);
            String spelled = stored.spell(List.of(column)).get(0);
            List<Referred> real = stored.references().stream()
                    .filter(key -> key.columns().contains(spelled))
                    .map(key -> new Referred(
                            key.table(), key.referred().get(key.columns().indexOf(spelled))))
                    .toList();
            if (real.stream().noneMatch(referred -> holdsValuesOf(referred, above, wanted))) {
                real.stream()
                        .filter(referred -> above.id() != null || is(referred.table(), above))
                        .findFirst()
                        .ifPresent(referred -> error(
                                column,
                                "its foreign key leads to " + referred.table() + "." + referred.column()
                                        + ", and the contract fills it from " + above.name() + "." + wanted + "; "
                                        + (is(referred.table(), above)
                                                ? "give " + above.name() + " \"id\": \"" + referred.column() + "\""
                                                : "correct the table's name in the contract")));
            }
            if (above.id() != null
                    && link.equals(table.parent())
                    && stored.column(column).filter(StoredColumn::isGenerated).isPresent()
                    && real.isEmpty()) {
                error(
                        column,
                        "the database generates this column, so it is no link to " + above.name()
                                + "; name the one that is in \"parent_key\"");
            }
        }
    }

    private record Referred(StoredTable.Name table, String column) {}

    /** The very column, or one that the contract fills from it. */
    private boolean holdsValuesOf(Referred referred, Table above, String wanted) {
        return layout.tables().stream()
                .filter(other -> is(referred.table(), other))
                .anyMatch(other -> (other.equals(above) && referred.column().equalsIgnoreCase(wanted))
                        || other.columns().stream()
                                .anyMatch(column -> column.name().equalsIgnoreCase(referred.column())
                                        && above.name().equals(column.refers())));
    }

    private boolean is(StoredTable.Name name, Table wanted) {
        return schema.table(wanted.name())
                .filter(real -> real.name().equals(name))
                .isPresent();
    }

    private void shifting(List<StoredColumn> unmapped) {
        String risk = "the table is keyed by position, so an update can make a row stand for another element, which ";
        String remedy = "; key it by a value of the document, or give the table \"stable_positions\": true";
        List<String> names = unmapped.stream()
                .filter(column -> !column.fillsItself())
                .map(StoredColumn::name)
                .toList();
        if (!names.isEmpty()) {
            error(null, risk + "would inherit the unmapped columns " + names + remedy);
        }
        // A constant default is often only a start, such as a flag that people set later.
        unmapped.stream()
                .filter(column -> column.fillsItself() && !column.isGenerated())
                .forEach(column -> warn(column.name(), risk + "would inherit any value that is set here" + remedy));
        List<StoredTable.Name> outside = new ArrayList<>(stored.referrers());
        schema.tables().forEach(own -> outside.removeIf(own.name()::equals));
        if (!outside.isEmpty()) {
            error(null, risk + "would inherit the references from " + outside + remedy);
        }
    }

    private void error(@Nullable String column, String message) {
        found.add(new Mismatch(Mismatch.Severity.ERROR, table.name(), column, message));
    }

    private void warn(String column, String message) {
        found.add(new Mismatch(Mismatch.Severity.WARNING, table.name(), column, message));
    }
}
