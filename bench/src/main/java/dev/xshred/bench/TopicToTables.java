package dev.xshred.bench;

import dev.xshred.bench.Comparison.Target;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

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

    /** @return our rows a second for new documents */
    static Series measure(Rig rig, Contract contract, Documents documents, int tasks, int repeats, Comparisons report)
            throws Exception {
        try (Sink sink = new Sink(rig, contract, tasks)) {
            TopicToTables test = new TopicToTables(sink, contract.layout());
            sink.loadNew(documents);
            long rows = sink.database().rows(contract.layout());
            List<byte[]> encoded = test.copyOut();
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(
                            () -> rows / test.copyIn(encoded),
                            () -> rows / sink.loadNew(documents),
                            () -> rows / test.update(documents)));
            String each = Comparisons.figure((double) rows / documents.count()) + " rows each";
            report.add(new Comparison(
                    "Topic to tables, new documents (" + each + ")",
                    "bare COPY, same keys and constraints",
                    "rows/s",
                    rates.get(1),
                    rates.get(0),
                    Target.atLeast(0.6)));
            report.add(new Comparison(
                    "Topic to tables, every document an update",
                    "our own rate for new ones",
                    "rows/s",
                    rates.get(2),
                    rates.get(1),
                    Target.atLeast(0.4)));
            return rates.get(1);
        }
    }

    private List<byte[]> copyOut() throws SQLException, IOException {
        List<byte[]> tables = new ArrayList<>();
        for (Table table : layout.tables()) {
            ByteArrayOutputStream rows = new ByteArrayOutputStream();
            copies().copyOut("COPY " + database.quote(table.name()) + " TO STDOUT (FORMAT binary)", rows);
            tables.add(rows.toByteArray());
        }
        return tables;
    }

    /** The rows are encoded already, and go in one transaction with no ledger. */
    private double copyIn(List<byte[]> encoded) throws SQLException, IOException {
        database.emptyWithLedger(layout);
        long start = System.nanoTime();
        database.connection().setAutoCommit(false);
        for (int i = 0; i < encoded.size(); i++) {
            String table = database.quote(layout.tables().get(i).name());
            copies().copyIn("COPY " + table + " FROM STDIN (FORMAT binary)", new ByteArrayInputStream(encoded.get(i)));
        }
        database.connection().setAutoCommit(true);
        return Rig.secondsSince(start);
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

    private CopyManager copies() throws SQLException {
        return database.connection().unwrap(PGConnection.class).getCopyAPI();
    }
}
