package dev.xshred.bench;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.deploy.Connectors;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.IntUnaryOperator;

/**
 * Our sink as {@code xshred deploy} sets it up, with a topic and a database of its own. It is paused between
 * measurements.
 */
final class Sink implements AutoCloseable {
    private final Rig rig;
    private final Contract contract;
    private final int tasks;
    private final String name;
    private final Database database;
    private final Pipeline pipeline;

    /** With tables that exist, and have all their keys. */
    Sink(Rig rig, Contract contract, int tasks) throws SQLException, InterruptedException, ExecutionException {
        this(rig, contract, tasks, true);
    }

    private Sink(Rig rig, Contract contract, int tasks, boolean tablesExist)
            throws SQLException, InterruptedException, ExecutionException {
        this.rig = rig;
        this.contract = contract;
        this.tasks = tasks;
        this.name = rig.newName();
        this.database = rig.newDatabase();
        this.pipeline = pipeline(name, Map.of());
        rig.createTopic(name, tasks);
        if (tablesExist) {
            database.create(contract.layout());
            rig.deployPaused(Connectors.sink(pipeline));
        }
    }

    /** The seconds from deploying a sink on a filled topic until its new tables have every row and foreign key. */
    static double fillNewTables(Rig rig, Contract contract, int tasks, Documents documents)
            throws SQLException, InterruptedException, ExecutionException {
        try (Sink sink = new Sink(rig, contract, tasks, false)) {
            Database database = sink.database;
            rig.send(sink.name, documents, IntUnaryOperator.identity());
            database.execute("CHECKPOINT");
            long start = System.nanoTime();
            rig.connect().put(Connectors.sink(sink.pipeline));
            rig.await(
                    () -> database.hasLedger() && database.consumed() >= documents.count() && database.owesNothing(),
                    List.of(sink.connector()));
            double seconds = Rig.secondsSince(start);
            database.requireLoaded(documents.count());
            return seconds;
        }
    }

    Database database() {
        return database;
    }

    String connector() {
        return pipeline.sinkName();
    }

    /** A pipeline into this sink's topic. */
    Pipeline pipeline(String pipelineName, Map<String, String> source) {
        return new Pipeline(
                pipelineName,
                contract,
                new Pipeline.Topic(name, tasks),
                Limits.DEFAULT.documentBytes(),
                source,
                Map.of(),
                Map.of("connection.url", database.url(), "target.schema", Database.SCHEMA));
    }

    /** This sink's pipeline file, with another contract. */
    Map<String, Object> file(Path changed) {
        Map<String, Object> file = new HashMap<>(rig.addresses());
        file.putAll(Map.of(
                "xshred",
                1,
                "name",
                name,
                "contract",
                changed.toString(),
                "topic",
                name,
                "partitions",
                tasks,
                "target",
                pipeline.target()));
        return file;
    }

    /** The seconds from the topic to empty tables. */
    double loadNew(Documents documents) throws SQLException, InterruptedException, ExecutionException {
        database.emptyWithLedger(contract.layout());
        return load(documents);
    }

    /** The seconds from the topic to the tables as they are. */
    double load(Documents documents) throws SQLException, InterruptedException, ExecutionException {
        double seconds = time(documents, IntUnaryOperator.identity(), () -> true);
        database.requireLoaded(documents.count());
        return seconds;
    }

    /** The seconds until the sink has committed the documents and the condition holds. */
    double time(Documents documents, IntUnaryOperator keyOfNumber, Rig.Condition settled)
            throws SQLException, InterruptedException, ExecutionException {
        long end = database.consumed() + documents.count();
        rig.send(name, documents, keyOfNumber);
        return rig.timeUntil(() -> database.consumed() >= end && settled.holds(), List.of(connector()));
    }

    @Override
    public void close() throws SQLException {
        rig.connect().delete(connector());
        database.emptyWithLedger(contract.layout());
        database.close();
    }
}
