package dev.xshred.database.stored;

import dev.xshred.database.decide.TableState;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.FreeKey;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds out which documents have the rows with some free keys, with one statement for each table. */
public final class KeyHolders {
    private KeyHolders() {}

    /** As {@link TableState#holders}. */
    public static Map<FreeKey, Optional<String>> find(
            TableOperations operations, TargetTables tables, Stream<FreeKey> wanted) throws SQLException {
        Map<Integer, Set<FreeKey>> byTable = wanted.collect(
                Collectors.groupingBy(FreeKey::table, TreeMap::new, Collectors.toCollection(LinkedHashSet::new)));
        Map<FreeKey, Optional<String>> holders = new HashMap<>();
        for (Map.Entry<Integer, Set<FreeKey>> some : byTable.entrySet()) {
            TargetTable table = tables.all().get(some.getKey());
            List<FreeKey> keys = List.copyOf(some.getValue());
            operations.findKeys(
                    table,
                    keys.stream().map(key -> table.keyOf(key.row())).toList(),
                    (index, document) -> holders.put(keys.get(index), Optional.ofNullable(document)));
        }
        return holders;
    }
}
