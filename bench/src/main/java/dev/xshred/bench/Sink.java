package dev.xshred.bench;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.deploy.Connectors;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.IntUnaryOperator;

/** Our sink as {@code xshred deploy} sets it up, with a topic and a database of its own. It rests paused. */
final class Sink implements AutoCloseable {
    private final Rig rig;
    private final Contract contract;
    private final int tasks;
    private final String name;
    private final Database database;
    private final Pipeline pipeline;

    Sink(Rig rig, Contract contract, int tasks) throws SQLException, InterruptedException, ExecutionException {
        this.rig = rig;
        this.contract = contract;
        this.tasks = tasks;
        this.name = rig.newName();
        this.database = rig.newDatabase();
        this.pipeline = pipeline(name, Map.of());
        rig.createTopic(name, tasks);
        rig.deploy(Connectors.sink(pipeline));
        rig.await(database::hasLedger, List.of(connector()));
        rig.pause(connector());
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
