package dev.xshred.authoring.infer;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Adds columns for the source values that accompany a document. */
public final class SourceColumns {
    private SourceColumns() {}

    /** Adds a text column for each {@code $source.NAME} to the root table of an inferred contract. */
    public static void addTo(ObjectNode contract, List<String> names) {
        ObjectNode columns = contract.path("tables").values().iterator().next().withObjectProperty("columns");
        FreeNames free = new FreeNames(List.copyOf(columns.propertyNames()));
        for (String name : names) {
            columns.putObject(free.take(List.of(List.of(name), List.of("source", name))))
                    .put("from", "$source." + name)
                    .put("type", "text");
        }
    }
}
