package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.demo.CreditApplications.Flaw;
import dev.xshred.pipeline.demo.CreditApplications.Size;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** All that an operator does to a pipeline, through the commands alone. */
class OperatorsDayIT {
    private static final CreditApplications APPLICATIONS = new CreditApplications(7, Size.SMALL);

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void deployRejectMendRetryAddAColumnReplayVerify() throws Exception {
        ObjectNode contract = (ObjectNode)
                JsonMapper.shared().readTree(Pipelines.creditContract().json());
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(
                1,
                60,
                id -> id % 20 == 0 ? APPLICATIONS.flawed(id, 0, Flaw.UNKNOWN_PRODUCT) : APPLICATIONS.document(id, 0));

        assertThat(xshred("deploy", pipeline.file()).status()).isZero();
        pipeline.awaitLedger();
        assertThat(xshred("rejects", "-f", pipeline.file()).out())
                .hasLineCount(3)
                .contains("20  unknown_code");
        assertThat(xshred("rejects", "-f", pipeline.file(), 20).out()).contains("value: AIRSHIP");

        // The source mends one document itself, and the retry must not take that back.
        pipeline.write(60, APPLICATIONS.document(60, 1));
        pipeline.awaitLedger();
        contract.withObject("/lookups/product").put("AIRSHIP", 5);
        pipeline.withContract(Contracts.load(contract.toString()));
        assertThat(xshred("retry", "-f", pipeline.file()).out()).contains("2 documents loaded, 0 still rejected");
        assertThat(pipeline.target().query("SELECT application_id FROM application WHERE product = 5"))
                .containsExactlyInAnyOrder("20", "40");

        pipeline.target().execute("UPDATE application SET amount = 1 WHERE application_id = 20");
        assertThat(xshred("verify", "-f", pipeline.file(), "--repair").out())
                .contains("application 20: amount differs", "Repaired 1 of 1");

        contract.withObject("/tables/application/columns/product_code")
                .put("from", "request/@product")
                .put("type", "text");
        pipeline.withContract(Contracts.load(contract.toString()));
        assertThat(xshred("deploy", pipeline.file()).out()).contains("-sink: updated");
        assertThat(xshred("replay", pipeline.file()).status()).isZero();
        pipeline.eventually(() -> assertThat(pipeline.target().query("SELECT COUNT(product_code) FROM application"))
                .containsExactly("60"));

        // These are still on their way when the comparison starts.
        pipeline.write(50, 70, id -> APPLICATIONS.document(id, 2));
        Run verified = xshred("verify", "-f", pipeline.file(), "--wait", TestPipeline.PATIENCE.toSeconds());
        assertThat(verified.out()).isEqualTo("Compared 70 documents: no difference.\n");
        assertThat(verified.status()).isZero();
    }

    @Test
    void whatIsDeletedOrForgottenDoesNotComeBackInANewTarget() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withTarget("deletes", "apply");
        pipeline.write(1, 20, id -> Teams.document(id, 0));
        pipeline.deploy().awaitLedger();
        pipeline.source().execute("DELETE FROM documents WHERE id IN (1, 2)");

        Path withoutBrokers = pipeline.file().resolveSibling("no-brokers.pipeline.json");
        Files.writeString(
                withoutBrokers,
                ((ObjectNode) JsonMapper.shared().readTree(pipeline.file()))
                        .without("bootstrap.servers")
                        .toString());
        assertThat(xshred("verify", "-f", withoutBrokers, "--repair", "--wait", 0)
                        .err())
                .contains("may still have 2 documents", "--bootstrap-server");
        assertThat(xshred("verify", "-f", pipeline.file(), "--repair", "--wait", 0)
                        .err())
                .contains("tombstone for 2 documents");
        assertThat(xshred("forget", "-f", pipeline.file(), 3).err()).contains("tombstone for 1 document");
        pipeline.awaitNoLag();

        assertThat(pipeline.target()
                        .query("SELECT source_key, status FROM xshred_documents WHERE source_key IN ('1', '2', '3')"))
                .containsExactlyInAnyOrder("1|deleted", "2|deleted");
        pipeline.source().execute("DELETE FROM documents WHERE id = 3");
        assertThat(xshred("verify", "-f", pipeline.file(), "--repair", "--wait", 0)
                        .err())
                .as("each is sent once")
                .doesNotContain("tombstone");

        TestPipeline fresh =
                pipelines.create(Teams.CONTRACT).fromTopic(pipeline.topic()).withTarget("deletes", "apply");
        fresh.deploy().awaitNoLag();
        assertThat(fresh.target().query("SELECT MIN(team_id), COUNT(*) FROM team"))
                .containsExactly("4|17");

        pipeline.write(1, Teams.document(1, 1));
        for (TestPipeline each : List.of(pipeline, fresh)) {
            each.awaitRows("SELECT revision FROM team WHERE team_id = 1", "1");
        }
    }

    private static Run xshred(Object... arguments) {
        Run run = Run.with(Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD), new byte[0], arguments);
        assertThat(run.status())
                .as("%s: %s", Stream.of(arguments).toList(), run.err())
                .isNotEqualTo(2);
        return run;
    }
}
