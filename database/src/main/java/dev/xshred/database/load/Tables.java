package dev.xshred.database.load;

import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * The contract's tables in the target.
 *
 * @param all in the order of the layout
 */
record Tables(List<TargetTable> all, List<TargetTable> inLoadOrder) {
    static Tables bind(Layout layout, TargetPlan plan, Dialect dialect) {
        List<TargetTable> all = new ArrayList<>();
        for (Table table : layout.tables()) {
            TargetTable parent = table.parent() == null
                    ? null
                    : all.get(layout.indexOf(table.parent().table()));
            all.add(new TargetTable(all.size(), BoundTable.of(table, plan.schema(), dialect), parent));
        }
        return new Tables(
                all,
                plan.loadOrder().steps().stream()
                        .map(step -> all.get(layout.indexOf(step.table().name())))
                        .toList());
    }

    TargetTable root() {
        return all.get(0);
    }

    /** How the ledger names the root table. */
    String rootName() {
        return name(root());
    }

    List<String> childNames() {
        return all.stream().skip(1).map(Tables::name).toList();
    }

    private static String name(TargetTable table) {
        return table.bound().stored().name().toString();
    }
}
