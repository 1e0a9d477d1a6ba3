package dev.xshred.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Debezium;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Relay;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Witness;
import dev.xshred.pipeline.demo.DemoSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One source table feeds two pipelines, through Debezium and through the poller, while servers crash and freeze. The
 * seed decides the changes, the order of the faults and their victims; the moments are the machine's.
 */
class FaultsIT {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int CHANGES = Integer.getInteger("faults.changes", 3_000);
    private static final int FAULTS = Integer.getInteger("faults.count", Faults.Kind.values().length);
    private static final int KEYS = CHANGES / 5;

    /** Enough new documents for each partition and each source task to get one. */
    private static final int MARKERS = 30;

    /** Debezium's own pauses are ten seconds, and it gives up on a slot that a frozen worker holds. */
    private static final Map<String, String> QUICK_TO_RETRY = Map.of(
            "retriable.restart.connector.wait.ms", "500",
            "slot.retry.delay.ms", "500",
            "slot.max.retries", "1000");

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void noDocumentIsLostDoubledOrPartial() throws SQLException, IOException {
        pipelines.stack().addWorker();
        try (var relay = new Relay(pipelines)) {
            TestPipeline captured =
                    relay.carry(pipelines.create(Teams.CONTRACT)).withTarget("deletes", "apply");
            Database source = captured.source();
            TestPipeline polled = relay.carry(
                            pipelines.create(Teams.CONTRACT, DemoSource.Storage.TEXT, source, pipelines.newDatabase()))
                    .withSource("tasks.max", "2");
            List<TestPipeline> both = List.of(captured, polled);
            new Debezium(captured).with(QUICK_TO_RETRY).deploy();
            polled.deploy();
            passMarkers(both, KEYS);
            List<Witness> witnesses = List.of(Witness.of(captured), Witness.of(polled));

            var workload = new Workload(source, SEED, KEYS);
            var faults = new Faults(pipelines.stack(), relay, workload, both, new Random(SEED));
            for (Faults.Kind kind : shuffledFaults()) {
                System.out.printf("%tT %s after %d changes%n", System.currentTimeMillis(), kind, workload.changes());
                faults.strike(kind, CHANGES / FAULTS);
            }
            passMarkers(both, KEYS + MARKERS);

            Map<String, List<String>> clean = captured.cleanRun();
            forgetDeletedRows(polled);
            for (TestPipeline pipeline : both) {
                pipeline.assertTablesAre(clean);
                assertThat(pipeline.count(Status.REJECTED)).isPositive();
                assertThat(pipeline.target().query("SELECT DISTINCT code FROM xshred_findings"))
                        .containsExactly("too_long");
            }
            for (Witness witness : witnesses) {
                witness.assertNoDocumentWasPartialOrWentBack();
            }
            assertLedgerHasJustTheSourceRows(captured);
        }
    }

    private static List<Faults.Kind> shuffledFaults() {
        Faults.Kind[] kinds = Faults.Kind.values();
        List<Faults.Kind> faults = new ArrayList<>(IntStream.range(0, FAULTS)
                .mapToObj(i -> kinds[i % kinds.length])
                .toList());
        Collections.shuffle(faults, new Random(SEED));
        return faults;
    }

    /** Once these have arrived, so has all that was written before them. */
    private static void passMarkers(List<TestPipeline> both, long after) throws SQLException {
        both.get(0).write(after + 1, after + MARKERS, id -> Teams.document(id, 0));
        both.forEach(TestPipeline::awaitLedger);
    }

    /** Polling does not see deletes. */
    private static void forgetDeletedRows(TestPipeline polled) throws SQLException {
        String gone = "team_id NOT IN (" + String.join(",", polled.source().query("SELECT id FROM documents")) + ")";
        polled.target().execute("""
                DELETE FROM goal WHERE player_id IN (SELECT player_id FROM player WHERE %1$s);
                DELETE FROM player WHERE %1$s;
                DELETE FROM team WHERE %1$s
                """.formatted(gone));
    }

    private static void assertLedgerHasJustTheSourceRows(TestPipeline captured) throws SQLException {
        assertThat(captured.count(Status.DELETED)).isPositive();
        assertThat(captured.target()
                        .query("SELECT source_key::bigint FROM xshred_documents WHERE status <> 'deleted' ORDER BY 1"))
                .isEqualTo(captured.source().query("SELECT id FROM documents ORDER BY 1"));
        System.out.printf(
                "seed %d, %d changes, %d faults: %s%n",
                SEED, CHANGES, FAULTS, captured.ledger(ledger -> ledger.counts()));
    }
}
