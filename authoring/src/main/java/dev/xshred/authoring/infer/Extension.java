package dev.xshred.authoring.infer;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.xml.ReadPlace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Extends a contract with the samples' paths that it neither reads nor ignores. Existing mappings are not changed. */
final class Extension {
    private final Contract contract;
    private final Namespaces namespaces;
    private final ReadPlace reads;
    private final Function<List<String>, List<String>> tablesAt;

    /** What is new in the elements of each table's rows. */
    private final Map<Anchor, Shape> additions = new LinkedHashMap<>();

    /** @param path to the element, from that of the table's row */
    private record Anchor(String table, String path) {}

    Extension(Contract contract, Namespaces namespaces) {
        this.contract = contract;
        this.namespaces = namespaces;
        this.reads = ContractReads.of(List.of(contract)).document();
        this.tablesAt = ContractReads.tablesAt(contract);
    }

    /** @param name what new tables' names start with; null for the root table's name */
    ObjectNode of(Shape top, ObjectNode json, @Nullable String name) {
        ObjectNode extended = json.deepCopy();
        json.path("namespaces")
                .forEachEntry((prefix, uri) -> namespaces.declare(prefix, uri.isString() ? uri.asString() : null));
        for (Shape root : top.children.values()) {
            List<String> names = List.of(root.name.getLocalPart());
            Shape rest = unread(root, names);
            if (rest != null && !reads.at(names).isEmpty()) {
                additions.put(
                        new Anchor(
                                contract.layout().root().name(),
                                "/" + namespaces.element(root.name).step()),
                        rest);
            }
        }
        List<Draft> drafts = new ArrayList<>();
        additions.forEach((anchor, shape) -> {
            shape.children.forEach((key, child) -> Folding.fold(child, Set.of(key)));
            Draft existing = new Draft(null, List.of(shape.name.getLocalPart()), List.of(), false);
            existing.existing = contract.layout().table(anchor.table());
            drafts.addAll(Tabling.extending(existing, shape, anchor.path(), namespaces));
        });
        new ContractWriter(
                        name != null ? name : contract.layout().root().name(),
                        drafts,
                        extended.withObjectProperty("tables"))
                .write(
                        List.of(),
                        contract.layout().tables().stream().map(Table::name).toList());
        namespaces
                .declarations()
                .forEach((prefix, uri) ->
                        extended.withObjectProperty("namespaces").putIfAbsent(prefix, extended.stringNode(uri)));
        return extended;
    }

    /** Returns the unread part of the shape. Null if there is none, or if it was assigned to an existing table. */
    private @Nullable Shape unread(Shape shape, List<String> names) {
        String path = "/" + String.join("/", names);
        if (contract.ignored().covers(path)) {
            return null;
        }
        if (!reads.mayRead(path)) {
            return shape;
        }
        Shape rest = shape.withoutContent();
        // An element that only contains other elements needs no text column.
        rest.textIsRead = reads.readsText(names) || !(shape.text.exist() || shape.hasTextBesideElements());
        rest.attributes.keySet().removeIf(name -> name.equals(Shape.NIL) || isKnown(path + "/@" + name.getLocalPart()));
        shape.children.forEach((key, child) -> {
            Shape inside = unread(child, Words.plus(names, child.name.getLocalPart()));
            if (inside != null) {
                rest.children.put(key, inside);
            }
        });
        if (rest.textIsRead && rest.attributes.isEmpty() && rest.children.isEmpty()) {
            return null;
        }
        // A table with several templates would give the new column to rows of other elements too.
        String table = tablesAt.apply(names).stream()
                .filter(each -> contract.mapping(each).templates().size() == 1)
                .findFirst()
                .orElse(null);
        if (table == null) {
            return rest;
        }
        additions
                .merge(new Anchor(table, "."), rest, (known, more) -> {
                    known.absorb(more);
                    known.textIsRead &= more.textIsRead;
                    return known;
                })
                .localNames
                .clear();
        return null;
    }

    private boolean isKnown(String path) {
        return contract.ignored().covers(path) || reads.mayRead(path);
    }
}
