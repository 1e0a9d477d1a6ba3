package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Topics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Documents that meet each other, or other people's rows, in the target. */
class DocumentsIT {
    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    private final Topics topics = new Topics(pipelines.stack());

    @Scenario
    @Test
    void theLastOfSeveralVersionsInOneBatchWins() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withTarget("deletes", "apply");
        String topic = inOneBatch(pipeline);
        List<ProducerRecord<String, String>> records = new ArrayList<>();
        for (int revision = 0; revision < 6; revision++) {
            for (long id = 1; id <= 6; id++) {
                // Each document is deleted at another point of its history, and the last one for good.
                String xml = id == revision + 1 ? null : Teams.document(id, revision);
                records.add(new ProducerRecord<>(topic, Long.toString(id), xml));
            }
        }
        topics.send(records);
        pipeline.write(1, 5, id -> Teams.document(id, 5));

        pipeline.deploy().awaitNoLag();

        assertThat(pipeline.target().query("SELECT COUNT(DISTINCT xmin::text) FROM xshred_documents"))
                .as("transactions")
                .containsExactly("1");
        pipeline.assertSameAsCleanRun();
    }

    /** It runs alone, since other pipelines would share the worker's memory and so split the batch. */
    @Test
    void oneBadDocumentInABatchOfAThousandIsRejectedAlone() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        String topic = inOneBatch(pipeline);
        String sink = pipeline.pipeline().sinkName();
        pipeline.deploy().awaitRows("SELECT to_regclass('goal')", "goal");
        pipeline.deployment().stop(sink);
        // A sequence outlives the rollback.
        pipeline.target().execute("""
                ALTER TABLE player ADD CHECK (player_id <> 6170);
                CREATE SEQUENCE largest_batch;
                CREATE FUNCTION measure() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    PERFORM setval('largest_batch', GREATEST(last_value, (SELECT COUNT(*) FROM added))) FROM largest_batch;
                    RETURN NULL;
                END $$;
                CREATE TRIGGER measure AFTER INSERT ON team REFERENCING NEW TABLE AS added EXECUTE FUNCTION measure()
                """);
        topics.send(LongStream.rangeClosed(1, 1_000)
                .mapToObj(id -> new ProducerRecord<>(topic, Long.toString(id), Teams.document(id, 0)))
                .toList());
        pipeline.write(1, 1_000, id -> id == 617 ? null : Teams.document(id, 0));

        pipeline.deployment().resume(sink);
        pipeline.awaitNoLag();

        assertThat(pipeline.target().query("SELECT last_value FROM largest_batch"))
                .containsExactly("1000");
        assertThat(pipeline.count(Status.LOADED)).isEqualTo(999);
        assertThat(pipeline.target().query("SELECT source_key, code FROM xshred_findings"))
                .containsExactly("617|refused");
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void aChildMovesToAnotherDocumentInEitherOrderOfArrival() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        pipeline.write(1, 20, id -> Teams.withPlayers(id, 0, id, 100 + id));
        pipeline.deploy().awaitLedger();

        // Teams 1 to 10 each hand a player to the team 10 above: the first five let go before it is taken.
        pipeline.write(1, 5, id -> Teams.withPlayers(id, 1, id));
        pipeline.awaitLedger();
        pipeline.write(11, 20, id -> Teams.withPlayers(id, 1, id, 100 + id, 90 + id));
        pipeline.awaitLedger();
        assertThat(pipeline.target().query("SELECT source_key, code FROM xshred_findings ORDER BY 1"))
                .containsExactly("16|key_taken", "17|key_taken", "18|key_taken", "19|key_taken", "20|key_taken");
        pipeline.write(6, 10, id -> Teams.withPlayers(id, 1, id));

        pipeline.awaitRows("SELECT status, COUNT(*) FROM xshred_documents GROUP BY 1", "loaded|20");
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void aCascadingTableAndAnUnmappedColumnSurviveAnUpdate() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        pipeline.write(1, 20, id -> Teams.document(id, 0));
        pipeline.deploy().awaitLedger();
        pipeline.target().execute("""
                CREATE TABLE sponsor (team_id bigint REFERENCES team ON DELETE CASCADE);
                INSERT INTO sponsor SELECT team_id FROM team;
                ALTER TABLE team ADD remark text;
                ALTER TABLE player ADD remark text;
                UPDATE team SET remark = 'theirs';
                UPDATE player SET remark = 'theirs'
                """);

        pipeline.write(1, 20, id -> Teams.document(id, 1));
        pipeline.awaitLedger();

        assertThat(pipeline.target().query("""
                        SELECT team.revision, team.remark, player.remark, COUNT(*)
                        FROM sponsor JOIN team USING (team_id) JOIN player ON player_id = 10 * team.team_id
                        GROUP BY 1, 2, 3
                        """)).containsExactly("1|theirs|theirs|20");
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void aDeadLetterQueueGetsACopyOfWhatFitsAndTheLedgerKeepsAll() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        String queue = pipeline.name() + "-dead";
        pipeline.withTarget("errors.deadletterqueue.topic.name", queue)
                .withTarget("errors.deadletterqueue.topic.replication.factor", "1")
                .withTarget("errors.deadletterqueue.context.headers.enable", "true");
        assertThatThrownBy(pipeline::deploy).hasMessageContaining("errors.tolerance=all");
        String large = Teams.padded(4, 0, 2 << 20).replace("</team>", "");
        pipeline.write(1, 20, id -> id == 3 ? Teams.flawed(id, 0) : id == 4 ? large : Teams.document(id, 0));

        pipeline.withTarget("errors.tolerance", "all").deploy().awaitLedger();

        pipeline.eventually(() -> assertThat(topics.read(queue)).singleElement().satisfies(letter -> {
            assertThat(letter.key()).isEqualTo("3");
            assertThat(letter.value()).isEqualTo(Teams.flawed(3, 0));
            assertThat(letter.headers()
                            .lastHeader("__connect.errors.exception.message")
                            .value())
                    .asString()
                    .contains("too_long");
        }));
        pipeline.write(21, 40, id -> Teams.document(id, 0));
        pipeline.awaitLedger();
        assertThat(pipeline.target().query("SELECT source_key FROM xshred_documents WHERE xml IS NOT NULL ORDER BY 1"))
                .containsExactly("3", "4");
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void connectsErrorLogDoesNotTurnARejectionIntoAFailure() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withTarget("errors.log.enable", "true");
        pipeline.write(1, 10, id -> Teams.flawed(id, 0));
        pipeline.deploy().awaitLedger();

        pipeline.write(11, 30, id -> Teams.document(id, 0));
        pipeline.awaitLedger();

        pipeline.assertSameAsCleanRun();
        pipeline.deployment().requireNoFailure();
    }

    /** Makes a topic whose records, sent before the sink starts, reach it in one poll. The source is for the clean run. */
    private String inOneBatch(TestPipeline pipeline) throws Exception {
        String topic = pipeline.name() + "-direct";
        topics.create(topic, 1);
        pipeline.fromTopic(topic)
                .withTarget("tasks.max", "1")
                .withTarget("linger.ms", "60000")
                .withTarget("consumer.override.fetch.max.bytes", "52428800")
                .withTarget("consumer.override.max.poll.records", "1000");
        return topic;
    }
}
