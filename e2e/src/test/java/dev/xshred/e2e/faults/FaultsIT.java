package dev.xshred.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Debezium;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Relay;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Witness;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.demo.DemoSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One source table feeds two pipelines, through Debezium and through the poller, while servers crash and freeze. The
 * seed decides the changes, the order of the faults and their victims; the moments are the machine's.
 */
class FaultsIT {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int CHANGES = Integer.getInteger("faults.changes", 3_000);
    private static final int FAULTS = Integer.getInteger("faults.count", Faults.Kind.values().length);
    private static final int KEYS = CHANGES / 5;

    private static final ContractSet CONTRACTS = ContractSet.of(List.of(Teams.CONTRACT, Clubs.CONTRACT));

    /** Enough new documents for each partition and each source task to get one. */
    private static final int MARKERS = 30;

    private static final int MOST_REPEATED_REPAIRS = 3;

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
            TestPipeline captured = relay.carry(pipelines.create(CONTRACTS)).withTarget("deletes", "apply");
            Database source = captured.source();
            TestPipeline polled = relay.carry(
                            pipelines.create(CONTRACTS, DemoSource.Storage.TEXT, source, pipelines.newDatabase()))
                    .withSource("tasks.max", "2")
                    .withTarget("deletes", "apply");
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
            assertThat(clean.get("fee")).isNotEmpty();
            repairDeletes(polled);
            for (TestPipeline pipeline : both) {
                pipeline.awaitRows("SELECT DISTINCT code FROM xshred_findings", "too_long");
                pipeline.assertTablesAre(clean);
                assertThat(pipeline.count(Status.REJECTED)).isPositive();
            }
            for (Witness witness : witnesses) {
                witness.assertNoDocumentWasPartialOrWentBack();
            }
            assertThat(workload.rings()).isPositive();
            for (TestPipeline pipeline : both) {
                assertLedgerHasJustTheSourceRows(pipeline);
            }
            System.out.printf(
                    "seed %d, %d changes, %d rings, %d faults: %s%n",
                    SEED, CHANGES, workload.rings(), FAULTS, captured.ledger(ledger -> ledger.counts()));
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

    /**
     * Polling does not see deletes. A repair frees keys, on which the sink runs waiting documents again. It leaves those
     * that change under it, and asks to be run again.
     */
    private static void repairDeletes(TestPipeline polled) {
        JsonNode counts = repair(polled);
        assertThat(counts.required("extra").asLong()).isPositive();
        for (int again = 0; leftByRepair(counts) > 0; again++) {
            assertThat(again).as("repeated repairs").isLessThan(MOST_REPEATED_REPAIRS);
            counts = repair(polled);
        }
    }

    private static long leftByRepair(JsonNode counts) {
        return counts.required("extra").asLong()
                + counts.required("changing").asLong()
                - counts.required("repaired").asLong();
    }

    /** Nothing but deletes may need one. */
    private static JsonNode repair(TestPipeline polled) {
        Run run = Run.with(
                Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD),
                new byte[0],
                "verify",
                "-f",
                polled.file(),
                "--repair",
                "--wait",
                0,
                "--max-deletes",
                KEYS,
                "--json");
        List<String> lines = run.out().lines().toList();
        JsonNode counts = JsonMapper.shared().readTree(lines.get(lines.size() - 1));
        System.out.println("repair: " + counts);
        assertThat(Stream.of("missing", "differing", "unbooked")
                        .map(verdict -> counts.required(verdict).asLong()))
                .as(run.err())
                .containsOnly(0L);
        return counts;
    }

    private static void assertLedgerHasJustTheSourceRows(TestPipeline pipeline) throws SQLException {
        assertThat(pipeline.count(Status.DELETED)).isPositive();
        assertThat(pipeline.target()
                        .query("SELECT source_key::bigint FROM xshred_documents WHERE status <> 'deleted' ORDER BY 1"))
                .isEqualTo(pipeline.source().query("SELECT id FROM documents ORDER BY 1"));
    }
}
