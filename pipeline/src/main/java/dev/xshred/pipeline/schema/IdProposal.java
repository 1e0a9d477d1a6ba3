package dev.xshred.pipeline.schema;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Gives an {@code id} to each table whose real one has a generated key that its children point to. */
final class IdProposal {
    private final Layout layout;
    private final StoredSchema schema;
    private final ObjectNode json;

    /** By table, what its children inherit once the contract is changed, where that is new. */
    private final Map<String, List<String>> identities = new HashMap<>();

    private final Map<String, String> ids = new HashMap<>();

    private IdProposal(Layout layout, StoredSchema schema, ObjectNode json) {
        this.layout = layout;
        this.schema = schema;
        this.json = json;
    }

    /** Changes the JSON. */
    static void apply(Layout layout, StoredSchema schema, ObjectNode json) {
        layout.tables().forEach(new IdProposal(layout, schema, json)::revise);
    }

    /** The column that the database fills with a value of its own for each row, and keeps unique. */
    static Optional<String> generatedKey(StoredTable stored) {
        return stored.columns().stream()
                .filter(column -> column.isGenerated()
                        && column.type() != null
                        && !column.knownType().kind().hasTime()
                        && stored.hasUniqueKey(List.of(column.name())))
                .map(StoredColumn::name)
                .findFirst();
    }

    private void revise(Table table) {
        ObjectNode entry = Edit.at(json, ContractDraft.placeOf(table)).asObject();
        List<String> key = relink(table, entry);
        Optional<String> id = schema.table(table.name())
                .filter(stored -> table.id() == null)
                .flatMap(stored -> generatedKey(stored)
                        .filter(name -> !stored.spell(table.columns().stream()
                                        .map(Column::name)
                                        .toList())
                                .contains(name))
                        .filter(name -> linksTo(table)
                                .allMatch(other -> schema.table(other.name()).isEmpty()
                                        || pointer(other, stored, name).isPresent())));
        if (id.isPresent()) {
            entry.put("id", id.get());
            ids.put(table.name(), id.get());
            identities.put(table.name(), List.of(id.get()));
            if (table.enclosing() != null) {
                entry.withObjectProperty("recursive")
                        .putObject("link")
                        .put(
                                id.get(),
                                pointer(table, schema.table(table.name()).orElseThrow(), id.get())
                                        .orElseThrow());
            }
        } else if (table.id() == null && !key.equals(table.key())) {
            identities.put(table.name(), key);
        }
    }

    /** Updates a table's link to a parent whose identity has changed, and returns the table's key. */
    private List<String> relink(Table table, ObjectNode entry) {
        Link parent = table.parent();
        List<String> inherited = parent == null ? null : identities.get(parent.table());
        if (parent == null || inherited == null) {
            return table.key();
        }
        entry.remove("parent_key");
        String id = ids.get(parent.table());
        Optional<String> own = id == null
                ? Optional.empty()
                : pointer(table, schema.table(parent.table()).orElseThrow(), id).filter(name -> !name.equals(id));
        own.ifPresent(name -> entry.put("parent_key", name));
        if (!table.key().containsAll(parent.columns())) {
            return table.key();
        }
        List<String> key = new ArrayList<>(own.map(List::of).orElse(inherited));
        table.key().stream()
                .filter(column -> !parent.columns().contains(column))
                .forEach(key::add);
        key.forEach(entry.putArray("key")::add);
        return key;
    }

    private Stream<Table> linksTo(Table table) {
        return layout.tables().stream()
                .filter(other -> Stream.of(other.parent(), other.enclosing())
                        .anyMatch(link -> link != null && link.table().equals(table.name())));
    }

    /** The column by which a table points to an id: that of its foreign key or, without one, that of the same name. */
    private Optional<String> pointer(Table from, StoredTable to, String id) {
        return schema.table(from.name())
                .flatMap(stored -> stored.references().stream()
                        .filter(key ->
                                key.table().equals(to.name()) && key.referred().equals(List.of(id)))
                        .map(key -> key.columns().get(0))
                        .findFirst()
                        .or(() -> stored.column(id)
                                .filter(column -> !column.isGenerated())
                                .map(StoredColumn::name)));
    }
}
