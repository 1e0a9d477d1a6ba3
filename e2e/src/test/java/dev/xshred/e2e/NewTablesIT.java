package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables that a sink creates get their foreign keys once it has caught up. */
class NewTablesIT {
    private static final String KEYS =
            "SELECT conname, convalidated, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = CAST('public' AS regnamespace) ORDER BY 1";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void theyEndAsDdlPrintsThemAndStatusSaysWhatIsOwedUntilThen() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).deploy();
        pipeline.eventually(() -> assertThat(status(pipeline))
                .contains("once the sink has caught up", "public.player (team_id) to public.team"));
        assertThat(pipeline.target().query(KEYS)).noneMatch(key -> key.contains("FOREIGN KEY"));

        pipeline.write(1, 2_000, id -> Teams.document(id, 0));
        pipeline.awaitLedger();
        pipeline.awaitRows("SELECT count(*) FROM xshred_owed", "0");

        Database byHand = pipelines.newDatabase();
        for (String statement : TargetPlan.offline(
                        Teams.CONTRACT.layout(),
                        TargetSettings.defaults("other"),
                        byHand.settings().dialect())
                .statements()) {
            byHand.execute(statement);
        }
        assertThat(pipeline.target().query(KEYS))
                .anyMatch(key -> key.contains("FOREIGN KEY"))
                .isEqualTo(byHand.query(KEYS));
        assertThat(status(pipeline)).contains("2,000 loaded").doesNotContain("Foreign keys");
        pipeline.assertSameAsCleanRun();
    }

    private static String status(TestPipeline pipeline) {
        return Run.with(
                        Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD),
                        new byte[0],
                        "status",
                        pipeline.file())
                .out();
    }
}
