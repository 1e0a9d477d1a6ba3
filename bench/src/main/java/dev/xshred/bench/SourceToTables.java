package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.deploy.Connectors;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** From a table of example documents to new tables, as whole processes: by {@code xshred load}, through Kafka, and by Spark. */
final class SourceToTables {
    private final Path contractFile = Home.current().contract("credit-application.json");
    private final Contract contract = Contracts.load(contractFile);
    private final Rig rig;
    private final Database source;
    private final Database target;
    private final int count;
    private long checksum;

    private SourceToTables(Rig rig, Database source, Database target, int count) {
        this.rig = rig;
        this.source = source;
        this.target = target;
        this.count = count;
    }

    static void measure(Rig rig, int repeats, Comparisons report) throws Exception {
        measure(
                rig,
                "200,000 small example documents",
                Documents.examples(CreditApplications.Size.SMALL, 200_000),
                repeats,
                report);
        measure(
                rig,
                "4,000 large ones",
                Documents.examples(CreditApplications.Size.PRODUCTION, 4_000),
                repeats,
                report);
    }

    private static void measure(Rig rig, String work, Documents documents, int repeats, Comparisons report)
            throws Exception {
        try (Database source = rig.newDatabase();
                Database target = rig.newDatabase()) {
            source.createSourceTable();
            source.insert(documents, 0, documents.count());
            source.execute("VACUUM ANALYZE");
            SourceToTables test = new SourceToTables(rig, source, target, documents.count());
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(
                            () -> test.count / test.byLoad(),
                            () -> test.count / test.bySpark(),
                            () -> test.count / test.throughKafka()));
            report.add(new Comparison(
                    "Source table to new tables by `load`, " + work,
                    "Spark",
                    "documents/s",
                    rates.get(0),
                    rates.get(1)));
            report.add(new Comparison(
                    "The same through Kafka, to tables that exist",
                    "Spark",
                    "documents/s",
                    rates.get(2),
                    rates.get(1)));
        }
    }

    private double byLoad() throws SQLException, IOException, InterruptedException {
        target.dropAll();
        double seconds = Processes.fromTable(source, target, "load", "--contract=" + contractFile);
        target.requireLoaded(count);
        checksum = target.checksum(contract.layout());
        return seconds;
    }

    /** It has the same advantage as a first load: the foreign keys are added afterwards. */
    private double bySpark() throws SQLException, IOException, InterruptedException {
        target.emptyWithLedger(contract.layout());
        List<String> foreignKeys = target.dropForeignKeys();
        long start = System.nanoTime();
        Processes.time(
                List.of(System.getProperty("bench.spark"), source.url(), target.url(), Integer.toString(count)),
                ProcessBuilder.Redirect.DISCARD);
        for (String statement : foreignKeys) {
            target.execute(statement);
        }
        double seconds = Rig.secondsSince(start);
        if (target.checksum(contract.layout()) != checksum) {
            throw new CommandException("Spark's rows differ from xshred's.");
        }
        return seconds;
    }

    /** With the creation and start of the source connector, on a worker that is running. */
    private double throughKafka() throws Exception {
        try (Sink sink = new Sink(rig, contract, 3)) {
            ConnectorConfig poller = Connectors.source(sink.pipeline(rig.newName(), source.sourceSettings("full")));
            long start = System.nanoTime();
            rig.connect().resume(sink.connector());
            rig.connect().put(poller);
            rig.await(() -> sink.database().consumed() >= count, List.of(poller.name(), sink.connector()));
            double seconds = Rig.secondsSince(start);
            rig.connect().delete(poller.name());
            sink.database().requireLoaded(count);
            return seconds;
        }
    }
}
