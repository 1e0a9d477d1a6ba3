package dev.xshred.bench;

import static java.util.Map.entry;

import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.deploy.Connectors;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Debezium's JDBC sink, given the same rows already flat, in a topic for each table. It gets every advantage: plain
 * inserts, large rewritten batches, and no foreign keys, which it could not satisfy.
 */
final class JdbcSink {
    private static final int MOST_DOCUMENTS = 4_000;
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    private final Rig rig;
    private final Contract contract;
    private final Sink tables;
    private final Database database;
    private final String topics;

    private JdbcSink(Rig rig, Contract contract, Sink tables) {
        this.rig = rig;
        this.contract = contract;
        this.tables = tables;
        this.database = tables.database();
        this.topics = rig.newName();
    }

    static void measure(Rig rig, Contract contract, Documents all, int tasks, Series ours, Comparisons report)
            throws Exception {
        Documents documents = all.first(MOST_DOCUMENTS);
        try (Sink tables = new Sink(rig, contract, 1)) {
            tables.loadNew(documents);
            JdbcSink test = new JdbcSink(rig, contract, tables);
            long rows = test.database.rows(contract.layout());
            test.prepare(documents, tasks);
            Series theirs = Series.inTurns(ours.values().size(), List.of(() -> rows / test.load(rows)))
                    .get(0);
            rig.connect().delete(test.topics);
            report.add(new Comparison(
                    "Topic to new tables", "Debezium's JDBC sink, given flat rows", "rows/s", ours, theirs));
        }
    }

    private void prepare(Documents documents, int tasks) throws Exception {
        database.createSourceTable();
        database.insert(documents, 0, documents.count());
        database.dropForeignKeys();
        for (String topic : topicNames()) {
            rig.createTopic(topic, 1);
        }
        rig.deployPaused(new ConnectorConfig(topics, sinkSettings(tasks)));
    }

    private double load(long rows) throws SQLException {
        database.empty(contract.layout());
        long end = rig.recordsIn(topicNames()) + rows;
        ConnectorConfig source = Connectors.source(tables.pipeline(rig.newName(), sourceSettings()));
        rig.deploy(source);
        rig.await(() -> rig.recordsIn(topicNames()) >= end, List.of(source.name()));
        rig.connect().delete(source.name());
        // Counting the rows at every poll would take a core from the sink.
        int[] glances = {0};
        return rig.timeUntil(() -> ++glances[0] % 10 == 0 && database.rows(contract.layout()) >= rows, List.of(topics));
    }

    private List<String> topicNames() {
        return contract.layout().tables().stream()
                .map(table -> topics + "." + table.name())
                .toList();
    }

    private Map<String, String> sourceSettings() {
        Map<String, String> settings = new HashMap<>(database.sourceSettings("full"));
        settings.putAll(Map.of(
                "emit", "rows",
                "topic", topics,
                "contract", contract.json(),
                "key.converter", JSON,
                "value.converter", JSON));
        return settings;
    }

    private Map<String, String> sinkSettings(int tasks) {
        return Map.ofEntries(
                entry("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector"),
                entry("topics.regex", topics + "\\..*"),
                entry("connection.url", database.url() + "&reWriteBatchedInserts=true"),
                entry("connection.username", "postgres"),
                entry("connection.password", "unused"),
                entry("tasks.max", Integer.toString(tasks)),
                // The usual assignor would give every topic's one partition to the first task.
                entry(
                        "consumer.override.partition.assignment.strategy",
                        "org.apache.kafka.clients.consumer.RoundRobinAssignor"),
                entry("insert.mode", "insert"),
                entry("quote.identifiers", "true"),
                entry("batch.size", "5000"),
                entry("consumer.override.max.poll.records", "5000"),
                entry("consumer.override.max.partition.fetch.bytes", "8388608"),
                entry("transforms", "table"),
                entry("transforms.table.type", "org.apache.kafka.connect.transforms.RegexRouter"),
                entry("transforms.table.regex", topics + "\\.(.*)"),
                entry("transforms.table.replacement", "$1"));
    }
}
