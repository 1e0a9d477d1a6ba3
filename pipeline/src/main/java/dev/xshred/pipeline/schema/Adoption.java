package dev.xshred.pipeline.schema;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.value.Spelling;
import dev.xshred.pipeline.PipelineException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Takes types, lengths, nullability and defaults from the tables that exist, after the {@link Proposals} for their shape. */
public final class Adoption {
    private final TargetConnection database;
    private final Consumer<String> notes;

    private Adoption(TargetConnection database, Consumer<String> notes) {
        this.database = database;
        this.notes = notes;
    }

    /**
     * Returns the contract's JSON with what it has adopted.
     *
     * @param schema null for the login's
     * @param notes is told what could not be taken over
     */
    public static JsonNode of(
            Contract contract,
            ContractDraft draft,
            ConnectionSettings target,
            @Nullable String schema,
            Consumer<String> notes)
            throws SQLException {
        try (TargetConnection database = target.openTarget()) {
            StoredSchema found = database.inspect(schema, contract.layout().tables());
            if (found.tables().isEmpty()) {
                throw new PipelineException(
                        "the schema " + found.name() + " has none of the contract's tables. Check --target-schema.");
            }
            ContractDraft shaped = Proposals.of(contract, draft, database, found, notes);
            Contract proposed = shaped.with(List.of()).orElseThrow();
            return new Adoption(database, notes)
                    .adopt(
                            proposed,
                            shaped,
                            database.inspect(schema, proposed.layout().tables()));
        }
    }

    private JsonNode adopt(Contract contract, ContractDraft draft, StoredSchema schema) throws SQLException {
        List<Edit> edits = new ArrayList<>();
        for (Table table : contract.layout().tables()) {
            StoredTable stored = schema.table(table.name()).orElse(null);
            if (stored == null) {
                notes.accept("the target has no table " + table.name());
                continue;
            }
            List<String> own = ContractDraft.placeOf(table);
            for (String name : Edit.at(draft.json(), own).path("columns").propertyNames()) {
                List<String> place =
                        Stream.concat(own.stream(), Stream.of("columns", name)).toList();
                StoredColumn real = stored.column(name).orElse(null);
                if (real == null) {
                    notes.accept("the target has no column " + table.name() + "." + name);
                } else {
                    edits.addAll(edits(table, table.column(name), real, place, Edit.at(draft.json(), place)));
                }
            }
        }
        return draft.edited(draft.with(edits).isPresent() ? edits : valid(edits, draft));
    }

    /** A lookup's values may not fit the real type, for example. */
    private List<Edit> valid(List<Edit> edits, ContractDraft draft) {
        List<Edit> valid = new ArrayList<>();
        for (Edit edit : edits) {
            valid.add(edit);
            if (draft.with(valid).isEmpty()) {
                valid.remove(valid.size() - 1);
                notes.accept("the contract would be invalid with this, so it is left out: " + edit);
            }
        }
        return valid;
    }

    /** A default or a {@code required} that the contract has is its author's rule, and stays. */
    private List<Edit> edits(Table table, Column column, StoredColumn real, List<String> place, JsonNode json)
            throws SQLException {
        if (column.audit() != null || column.refers() != null) {
            boolean needsValue =
                    column.refers() != null && !real.nullable() && real.fallback() == null && !column.required();
            return needsValue ? List.of(Edit.set(place, "required", true, "")) : List.of();
        }
        ColumnType type = real.type();
        if (type == null) {
            notes.accept(table.name() + "." + column.name() + " is " + real.sqlType()
                    + ", for which a contract has no type");
            return List.of();
        }
        List<Edit> edits = new ArrayList<>();
        boolean unlimited = type.kind() == Kind.DECIMAL && type.precision() == 0;
        if (unlimited
                && column.type().kind() != Kind.DECIMAL
                && !column.type().kind().isInteger()) {
            edits.add(Edit.set(place, "type", ColumnType.decimal(38, 12), ""));
        } else if (!unlimited
                && !type.equals(column.type())
                && !(column.type().kind() == Kind.XML && type.kind() == Kind.TEXT)) {
            edits.add(Edit.set(place, "type", type, ""));
        }
        // A node may give nothing but the key of a shared row that is there already.
        if (table.key().contains(column.name()) || table.isShared()) {
            return edits;
        }
        StoredColumn.Default fallback = real.fallback();
        if (fallback == null && !real.nullable() && !column.required()) {
            edits.add(Edit.set(place, "required", true, ""));
        } else if (fallback != null && fallback.constant() && !json.has("default")) {
            constant(fallback, real).ifPresent(value -> edits.add(Edit.set(place, "default", value, "")));
        }
        return edits;
    }

    /** Has the database evaluate a constant default, since its SQL literal is specific to the dialect. */
    private Optional<Object> constant(StoredColumn.Default fallback, StoredColumn real) throws SQLException {
        try (Statement statement = database.jdbc().createStatement();
                ResultSet row =
                        statement.executeQuery("SELECT CAST(" + fallback.sql() + " AS " + real.sqlType() + ")")) {
            return Optional.ofNullable(row.next() ? database.target().read(row, 1, real) : null)
                    .map(Adoption::json);
        }
    }

    private static Object json(Object value) {
        boolean isExact = value instanceof Number && !(value instanceof Double);
        return isExact
                ? JsonNodeFactory.instance.numberNode(new BigDecimal(value.toString()))
                : value instanceof Boolean ? value : Spelling.of(value);
    }
}
