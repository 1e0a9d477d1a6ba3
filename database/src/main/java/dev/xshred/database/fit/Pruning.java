package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Removes rows from a document, together with their descendants. */
public final class Pruning {
    private Pruning() {}

    /** @param dropped never the root's */
    public static Content.Rows without(Content.Rows rows, Set<FreeKey> dropped, TargetTables tables) {
        if (dropped.isEmpty()) {
            return rows;
        }
        Map<String, Set<String>> gone = new HashMap<>();
        List<List<Row>> kept = new ArrayList<>();
        // Parents come before their children, and an enclosing row before those inside it.
        for (TargetTable table : tables.all()) {
            Table layout = table.bound().table();
            List<Row> staying = new ArrayList<>();
            for (Row row : rows.tables().get(table.index())) {
                FreeKey key = FreeKey.of(table, row);
                if (dropped.contains(key)
                        || leadsTo(gone, layout, layout.parent(), row)
                        || leadsTo(gone, layout, layout.enclosing(), row)) {
                    gone.computeIfAbsent(table.name(), name -> new HashSet<>()).add(key.spelling());
                } else {
                    staying.add(row);
                }
            }
            kept.add(staying);
        }
        return rows.with(kept, tables);
    }

    /** Leaves out those of the rows that other documents have, whose tables say {@code "on_taken": "skip"}. */
    public static Content.Rows skipping(Content.Rows rows, Predicate<FreeKey> isTaken, TargetTables tables) {
        Set<FreeKey> dropped = new HashSet<>();
        List<Finding> findings = new ArrayList<>(0);
        for (FreeKey key : rows.keys()) {
            TargetTable table = tables.all().get(key.table());
            if (table.layout().skipsTaken() && isTaken.test(key)) {
                dropped.add(key);
                findings.add(new Finding(
                        FindingCode.KEY_TAKEN,
                        table.name(),
                        null,
                        null,
                        "another document has the key " + key.spelling() + ", so its row is left out",
                        null));
            }
        }
        return dropped.isEmpty() ? rows : without(rows, dropped, tables).noting(findings);
    }

    private static boolean leadsTo(Map<String, Set<String>> gone, Table table, @Nullable Link link, Row row) {
        Set<String> keys = link == null ? null : gone.get(link.table());
        return link != null
                && keys != null
                && keys.contains(Keys.spellIfWhole(new Row(link.columns().stream()
                        .map(column -> row.get(table.indexOf(column)))
                        .toArray())));
    }
}
