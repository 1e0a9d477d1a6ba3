package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.deploy.Connectors;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that the source's side does beyond copying a table. */
class SourceSideIT {
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Scenario
    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void rowSetsFromASourcesChainPassThroughJsonConverter(String schemas) throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        pipeline.withSource("transforms", "shred")
                .withSource("transforms.shred.type", "dev.xshred.transform.ShredXml")
                .withSource("transforms.shred.contract", Teams.CONTRACT.json())
                .withSource("value.converter", JSON)
                .withSource("value.converter.schemas.enable", schemas)
                .withTarget("value.converter", JSON)
                .withTarget("value.converter.schemas.enable", schemas);
        pipeline.write(1, 50, id -> id == 7 ? Teams.flawed(id, 0) : Teams.document(id, 0));
        Map<String, String> sink =
                new HashMap<>(Connectors.sink(pipeline.pipeline()).config());
        sink.keySet().removeIf(setting -> setting.startsWith("transforms"));
        sink.put("contract", Teams.CONTRACT.json());

        pipeline.connect().put(Connectors.source(pipeline.pipeline()));
        pipeline.connect().put(new ConnectorConfig(pipeline.pipeline().sinkName(), sink));
        pipeline.awaitLedger();
        pipeline.write(26, 60, id -> Teams.document(id, 1));
        pipeline.awaitLedger();

        assertThat(pipeline.target().query("SELECT DISTINCT budget FROM team"))
                .containsExactly("123456789012345678.0123456789");
        assertThat(pipeline.target()
                        .query("SELECT source_key, convert_from(xml, 'UTF8') FROM xshred_documents"
                                + " WHERE status = 'rejected'"))
                .containsExactly("7|" + Teams.flawed(7, 0));
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void debeziumsJdbcSinkReadsThePerTableTopics() throws SQLException {
        var applications = new CreditApplications(5, CreditApplications.Size.SMALL);
        Contract contract = Pipelines.creditContract();
        TestPipeline pipeline = pipelines.create(contract);
        String prefix = pipeline.name() + "_";
        pipeline.write(1, 50, id -> applications.document(id, 0));
        pipeline.write(7, applications.flawed(7, 0, CreditApplications.Flaw.IMPOSSIBLE_DATE));
        pipeline.connect()
                .put(Connectors.source(pipeline.pipeline())
                        .with("emit", "rows")
                        .with("contract", contract.json())
                        .with("topic", prefix + "{table}")
                        .with("key.converter", JSON)
                        .with("value.converter", JSON));
        Map<String, List<String>> clean = pipeline.cleanRun();

        pipeline.connect().put(new ConnectorConfig(pipeline.pipeline().sinkName(), jdbcSink(pipeline, prefix)));

        String tables = Integer.toString(clean.size() + 1);
        pipeline.awaitRows("SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'", tables);
        pipeline.eventually(() -> pipeline.assertTablesAre(clean));
        pipeline.awaitRows("SELECT source_key, code FROM xshred_rejected", "7|invalid");
    }

    @Scenario
    @Test
    void aScheduledQueryBringsItsOtherColumnsToTheContract() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.withColumn("league", "$source.league"));
        pipeline.source().execute("""
                CREATE TABLE leagues AS SELECT id, 'north' AS league FROM generate_series(1, 20) id
                """);
        pipeline.write(1, 20, id -> Teams.document(id, 0));
        pipeline.withSource("table", "")
                .withSource("query", "SELECT id, xml, league FROM documents JOIN leagues USING (id)")
                .withSource("mode", "full")
                .withSource("version.column", "")
                .withSource("schedule", "* * * * * *")
                .deploy();
        String leagues = "SELECT league, COUNT(*) FROM team GROUP BY 1 ORDER BY 1";
        pipeline.awaitRows("SELECT to_regclass('team')", "team");
        pipeline.awaitRows(leagues, "north|20");

        pipeline.source().execute("UPDATE leagues SET league = 'south' WHERE id > 15");

        pipeline.awaitRows(leagues, "north|15", "south|5");
    }

    private static Map<String, String> jdbcSink(TestPipeline pipeline, String prefix) {
        return Map.ofEntries(
                Map.entry("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector"),
                Map.entry("topics.regex", prefix + ".*"),
                Map.entry("consumer.override.metadata.max.age.ms", "1000"),
                Map.entry("connection.url", pipeline.target().settings().url()),
                Map.entry("connection.username", "postgres"),
                Map.entry("connection.password", "unused"),
                Map.entry("insert.mode", "upsert"),
                Map.entry("primary.key.mode", "record_key"),
                Map.entry("schema.evolution", "basic"),
                Map.entry("transforms", "name"),
                Map.entry("transforms.name.type", "org.apache.kafka.connect.transforms.RegexRouter"),
                Map.entry("transforms.name.regex", prefix + "(.*)"),
                Map.entry("transforms.name.replacement", "$1"));
    }
}
