package dev.xshred.database.schema;

import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An index that an existing table lacks.
 *
 * @param reason is followed by the index's columns
 */
record IndexAdvice(StoredTable.Index index, String reason) {
    static List<IndexAdvice> of(Table table, StoredTable stored) {
        List<IndexAdvice> advice = new ArrayList<>();
        if (stored.traits().isView()) {
            return advice;
        }
        // PostgreSQL refuses a unique index that lacks a column of the partition key.
        boolean canBeUnique =
                stored.spell(table.key()).containsAll(stored.traits().partitionKey());
        if (canBeUnique && !stored.hasUniqueKey(table.key())) {
            advice.add(new IndexAdvice(new StoredTable.Index(table.key(), true), "no unique index guards the key "));
        }
        List<List<String>> sought = new ArrayList<>(List.of(table.key(), table.identity()));
        sought.addAll(linkColumns(table));
        for (List<String> columns : sought) {
            if (!stored.hasIndexOn(columns)
                    && advice.stream().noneMatch(earlier -> StoredTable.leads(columns, earlier.index.columns()))) {
                advice.add(new IndexAdvice(
                        new StoredTable.Index(columns, false), "updates are slow without an index on "));
            }
        }
        return advice;
    }

    /** The longer link comes first, since its index may serve the other too. */
    static List<List<String>> linkColumns(Table table) {
        return Stream.of(table.enclosing(), table.parent())
                .filter(Objects::nonNull)
                .map(Link::columns)
                .toList();
    }
}
