package dev.xshred.bench;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.List;
import java.util.stream.Collectors;

/** The sink on new and on known documents, beside a bare COPY of the same rows into the same tables. */
final class TopicToTables {
    private static final double SHARE_CHANGED = 0.25;

    private final Sink sink;
    private final Database database;
    private final Layout layout;

    private TopicToTables(Sink sink, Layout layout) {
        this.sink = sink;
        this.database = sink.database();
        this.layout = layout;
    }

    /** @return our rows a second into new tables */
    static Series measure(Rig rig, Contract contract, Documents documents, int tasks, int repeats, Comparisons report)
            throws Exception {
        try (Sink sink = new Sink(rig, contract, tasks)) {
            TopicToTables test = new TopicToTables(sink, contract.layout());
            sink.loadNew(documents);
            long rows = sink.database().rows(contract.layout());
            BareCopy copy = new BareCopy(sink.database(), contract.layout());
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(
                            () -> rows / copy.time(),
                            () -> rows / sink.loadNew(documents),
                            () -> rows / test.update(documents),
                            () -> rows / Sink.fillNewTables(rig, contract, tasks, documents)));
            String each = Comparisons.figure((double) rows / documents.count()) + " rows";
            report.add(new Comparison(
                    "Topic to new tables, " + Comparisons.figure(documents.count()) + " documents of " + each,
                    "bare COPY, keys in place",
                    "rows/s",
                    rates.get(3),
                    rates.get(0)));
            report.add(new Comparison(
                    "Topic to tables that exist", "the same COPY", "rows/s", rates.get(1), rates.get(0)));
            report.add(new Comparison(
                    "Topic to tables, every document an update",
                    "our own rate for new documents",
                    "rows/s",
                    rates.get(2),
                    rates.get(1)));
            return rates.get(3);
        }
    }

    /** Any contract's documents can be made to differ from their rows by blanking some of those rows' values. */
    private double update(Documents documents) throws Exception {
        database.execute("SELECT setseed(0)");
        for (Table table : layout.tables()) {
            String blanks = table.columns().stream()
                    .filter(column -> !column.required())
                    .map(Column::name)
                    .map(column -> database.quote(column) + " = NULL")
                    .collect(Collectors.joining(", "));
            if (!blanks.isEmpty()) {
                database.execute("UPDATE " + database.quote(table.name()) + " SET " + blanks + " WHERE random() < "
                        + SHARE_CHANGED);
            }
        }
        database.execute("VACUUM ANALYZE");
        database.execute("CHECKPOINT");
        return sink.load(documents);
    }
}
