package dev.xshred.bench;

import dev.xshred.bench.Comparison.Target;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.deploy.Connectors;
import dev.xshred.stack.Home;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** From a table of full documents to their rows: by {@code xshred load}, through Kafka, and with XMLTABLE. */
final class SourceToTables {
    /** XMLTABLE is slow enough to be measured on fewer. */
    private static final int MOST_FOR_XMLTABLE = 100;

    private final Rig rig;
    private final Path contractFile;
    private final Contract contract;
    private final Sink sink;
    private final Database database;
    private final int count;

    private SourceToTables(Rig rig, Path contractFile, Contract contract, Sink sink, int count) {
        this.rig = rig;
        this.contractFile = contractFile;
        this.contract = contract;
        this.sink = sink;
        this.database = sink.database();
        this.count = count;
    }

    static void measure(Rig rig, Path contractFile, Documents documents, int repeats, Comparisons report)
            throws Exception {
        Contract contract = Contracts.load(contractFile);
        try (Sink sink = new Sink(rig, contract, 1)) {
            SourceToTables test = new SourceToTables(rig, contractFile, contract, sink, documents.count());
            test.database.createSourceTable();
            test.database.insert(documents, 0, documents.count());
            double megabytes = test.megabytes(documents.count());
            XmlTable xmlTable = new XmlTable(contract, test.database, MOST_FOR_XMLTABLE);
            double fewer = test.megabytes(MOST_FOR_XMLTABLE);
            List<Series> rates = Series.inTurns(
                    repeats,
                    List.of(
                            () -> fewer / xmlTable.fill(),
                            () -> megabytes / test.byLoad(),
                            () -> megabytes / test.throughKafka()));
            String yardstick = "an XMLTABLE statement for each table";
            report.add(new Comparison(
                    "Source table to tables by load, full documents",
                    yardstick,
                    "MB/s",
                    rates.get(1),
                    rates.get(0),
                    Target.atLeast(5)));
            report.add(new Comparison(
                    "Source table to tables through Kafka, full documents",
                    yardstick,
                    "MB/s",
                    rates.get(2),
                    rates.get(0),
                    Target.atLeast(2)));
        }
    }

    static Map<String, String> sourceSettings(Database database, String mode) {
        return Map.of(
                "connection.url",
                database.url(),
                "table",
                Database.SOURCE_TABLE,
                "key.column",
                "id",
                "xml.column",
                "body",
                "mode",
                mode);
    }

    private double megabytes(int documents) throws SQLException {
        return (double) database.number(
                        "SELECT sum(octet_length(body)) FROM " + Database.SOURCE_TABLE + " WHERE id <= " + documents)
                / 1e6;
    }

    /** The whole command, with the start of its JVM. */
    private double byLoad() throws SQLException, IOException, InterruptedException {
        database.emptyWithLedger(contract.layout());
        long start = System.nanoTime();
        Process load = new ProcessBuilder(
                        Home.current().folder().resolve("bin/xshred").toString(),
                        "load",
                        "--contract=" + contractFile,
                        "--target=" + database.url(),
                        "--target-schema=" + Database.SCHEMA,
                        "--source=" + database.url(),
                        "--table=" + Database.SCHEMA + "." + Database.SOURCE_TABLE,
                        "--key-column=id",
                        "--xml-column=body")
                .redirectErrorStream(true)
                .start();
        String output = new String(load.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (load.waitFor() != 0) {
            throw new CommandException("xshred load failed: " + output);
        }
        double seconds = Rig.secondsSince(start);
        database.requireLoaded(count);
        return seconds;
    }

    /** With the creation and start of the source connector. */
    private double throughKafka() throws SQLException {
        database.emptyWithLedger(contract.layout());
        long end = database.consumed() + count;
        ConnectorConfig source = Connectors.source(sink.pipeline(rig.newName(), sourceSettings(database, "full")));
        long start = System.nanoTime();
        rig.connect().resume(sink.connector());
        rig.connect().put(source);
        rig.await(() -> database.consumed() >= end, List.of(source.name(), sink.connector()));
        double seconds = Rig.secondsSince(start);
        rig.connect().delete(source.name());
        rig.pause(sink.connector());
        database.requireLoaded(count);
        return seconds;
    }
}
