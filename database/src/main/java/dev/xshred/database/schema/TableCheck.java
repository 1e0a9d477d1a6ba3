package dev.xshred.database.schema;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds the columns of an existing table against the contract's. */
final class TableCheck {
    private final Table table;
    private final StoredTable stored;
    private final StoredSchema schema;
    private final Ddl ddl;
    private final List<Mismatch> found = new ArrayList<>();

    private TableCheck(Table table, StoredTable stored, StoredSchema schema, Ddl ddl) {
        this.schema = schema;
        this.ddl = ddl;
        this.table = table;
        this.stored = stored;
    }

    static List<Mismatch> compare(Table table, StoredTable stored, StoredSchema schema, Ddl ddl) {
        TableCheck check = new TableCheck(table, stored, schema, ddl);
        List<StoredColumn> unmapped = new ArrayList<>(stored.columns());
        for (Column column : table.columns()) {
            stored.column(column.name()).ifPresent(real -> {
                unmapped.remove(real);
                check.mapped(column, real);
            });
        }
        unmapped.removeIf(column -> column.generation() == StoredColumn.Generation.COMPUTED);
        unmapped.forEach(check::unmapped);
        if (table.shiftingKey()) {
            check.shifting(unmapped);
        }
        Optional.ofNullable(table.parent()).ifPresent(check::link);
        return check.found;
    }

    private void mapped(Column column, StoredColumn real) {
        String types = "the contract gives " + column.type() + " and the column is " + real.sqlType();
        ColumnType type = real.type();
        if (real.generation() == StoredColumn.Generation.COMPUTED) {
            error(column.name(), "the database computes this column; remove it from the contract");
        } else if (real.generation() == StoredColumn.Generation.IDENTITY
                && !table.key().contains(column.name())) {
            error(
                    column.name(),
                    "an identity column cannot be updated; make it the key or remove it from the contract");
        } else if (type == null || !Coercion.exists(column.type().kind(), type.kind())) {
            error(column.name(), types + "; change one of them");
        } else if (!Coercion.alwaysFits(column.type(), type)) {
            warn(
                    column.name(),
                    types + ", which holds less; values that do not fit meet the contract's policy"
                            + remedy(column, real));
        }
        if (!column.required()
                && !real.nullable()
                && real.fallback() == null
                && !Ddl.identifies(table, column.name())) {
            warn(
                    column.name(),
                    "the column is NOT NULL without a default, so a document without this value is rejected");
        }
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
                ? " until you run " + ddl.widenColumn(schema, table, column, real)
                : " until you widen it";
    }

    private void unmapped(StoredColumn real) {
        if (!real.nullable() && real.fallback() == null && real.generation() == StoredColumn.Generation.NONE) {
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
                .forEach(key -> error(
                        null,
                        "its rows belong to the table " + key.table() + ", and the contract's parent " + parent.table()
                                + " does not exist; if that is a new name, rename the table in the database too"));
    }

    private void shifting(List<StoredColumn> unmapped) {
        String risk = "the table is keyed by position, so an update can make a row stand for another element, which ";
        String remedy = "; key it by a value of the document, or give the table \"stable_positions\": true";
        if (!unmapped.isEmpty()) {
            List<String> names = unmapped.stream().map(StoredColumn::name).toList();
            error(null, risk + "would inherit the unmapped columns " + names + remedy);
        }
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
