package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code status}, {@code drift} and {@code show} tell of a pipeline that is running. */
class OnCallIT {
    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Scenario
    @Test
    void aRenamedElementIsNoticedAndThePrintedLineMendsIt() throws SQLException {
        TestPipeline pipeline = running(30);
        assertThat(pipeline.xshred("drift").out()).isEqualTo("No drift.\n");
        pipeline.write(31, 40, id -> Teams.document(id, 0).replace("budget", "funds"));
        pipeline.awaitLedger();

        pipeline.eventually(() -> assertThat(pipeline.xshred("drift").out())
                .contains("/team/funds is unread in 10 documents", "team.budget has stopped filling"));
        Run status = pipeline.xshred("status");
        assertThat(status.out()).contains("Drift: 1 unread path, 1 column");
        assertThat(status.status()).isZero();
        assertThat(pipeline.xshred("check").out()).contains("40 documents", "/team/funds");

        Matcher line = Pattern.compile("new name for team.budget: in (\\S+) set (.*)")
                .matcher(pipeline.xshred("drift").out());
        assertThat(line.find()).isTrue();
        JsonNode contract = JsonMapper.shared().readTree(Teams.CONTRACT.json());
        contract.withObject("/" + line.group(1).replace('.', '/'))
                .setAll(JsonMapper.shared().readTree("{" + line.group(2) + "}").asObject());
        assertThat(pipeline.withContract(Contracts.load(contract.toString()))
                        .xshred("migrate", "--apply")
                        .status())
                .isZero();

        assertThat(pipeline.xshred("drift")).isEqualTo(new Run(0, "No drift.\n", ""));
        assertThat(pipeline.target().query("SELECT COUNT(budget) FROM team")).containsExactly("40");
        pipeline.source().execute("DELETE FROM documents");
        assertThat(pipeline.xshred("show", 35).out())
                .containsPattern("budget +123456789012345678.0123456789 +/team/funds\n");
        assertThat(pipeline.xshred("show", 5, "--xml").out()).isEqualTo(Teams.document(5, 0));
    }

    @Scenario
    @Test
    void aSourceThatIsStoppedIsBehindAndOneThatIsDownIsAProblem() throws SQLException {
        TestPipeline pipeline = running(5);
        assertThat(pipeline.xshred("status").out()).containsPattern("Source: last read a row at .*; 0 rows behind");

        pipeline.deployment().stop(pipeline.pipeline().sourceName());
        pipeline.write(6, 12, id -> Teams.document(id, 0));
        assertThat(pipeline.xshred("status").out()).contains("STOPPED", "7 rows behind", "Lag: 0");
        pipeline.deployment().resume(pipeline.pipeline().sourceName());
        pipeline.awaitLedger();

        String name = pipeline.source().name();
        pipeline.target().execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
        Run down = pipeline.xshred("status");
        assertThat(down.status()).isEqualTo(2);
        assertThat(down.err()).contains("the worker cannot read the source").doesNotContain(SharedStack.PASSWORD);
        pipeline.target().execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
        assertThat(pipeline.xshred("status").status()).isZero();
    }

    @Scenario
    @Test
    void aSourceThatWaitsNamesTheTransaction() throws SQLException {
        TestPipeline pipeline = running(5);
        try (Connection late = pipeline.source().settings().open();
                Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            statement.execute("UPDATE documents SET version = DEFAULT WHERE id = 1");
            pipeline.write(7, 9, id -> Teams.document(id, 0));

            JsonNode source = JsonMapper.shared()
                    .readTree(pipeline.xshred("status", "--json").out())
                    .path("source");

            assertThat(source.path("behind").asInt()).isEqualTo(3);
            assertThat(source.path("waitingFor").asString()).contains("transaction");
            late.commit();
        }
        pipeline.awaitLedger();
        assertThat(pipeline.xshred("status").out()).contains("0 rows behind").doesNotContain("It waits");
    }

    @Scenario
    @Test
    void aSinkThatStandsStillWithLagIsAProblem() throws SQLException {
        TestPipeline pipeline = running(5);
        try (Connection locker = pipeline.target().settings().open();
                Statement statement = locker.createStatement()) {
            locker.setAutoCommit(false);
            statement.execute("LOCK TABLE goal IN EXCLUSIVE MODE");
            pipeline.write(6, Teams.document(6, 0));
            pipeline.eventually(() -> assertThat(pipeline.lag()).anyMatch(lag -> lag.behind() > 0));

            Run status = pipeline.xshred("status", "--wait", 2);

            assertThat(status.status()).isEqualTo(2);
            assertThat(status.out()).contains("RUNNING", "Lag: 1");
            assertThat(status.err()).contains("has written nothing of it in 2 s");
            assertThat(pipeline.xshred("status", "--wait", 0).status()).isZero();
        }
        assertThat(pipeline.xshred("status").status()).isZero();
    }

    private TestPipeline running(int documents) throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withSource("poll.interval.ms", "100");
        pipeline.write(1, documents, id -> Teams.document(id, 0));
        pipeline.deploy().awaitLedger();
        return pipeline;
    }
}
