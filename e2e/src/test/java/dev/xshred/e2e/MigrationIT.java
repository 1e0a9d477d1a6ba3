package dev.xshred.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Debezium;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.demo.DemoSource;
import dev.xshred.stack.Home;
import java.io.BufferedReader;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code migrate} on a pipeline that is running. */
class MigrationIT {
    private static final int TEAMS = 600;

    /** One statement sees one moment. Each row names its document's revision, and the root counts the others. */
    private static final String READING = """
            SELECT team_id, id,
                   players = (SELECT COUNT(*) FROM player p WHERE p.id = t.id AND p.revision = t.revision)
                   AND goals = (SELECT COUNT(*) FROM player p JOIN goal g USING (player_id)
                                WHERE p.id = t.id AND g.revision = t.revision)
            FROM teams t WHERE team_id %% 20 = %d""";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    private final ObjectNode contract =
            JsonMapper.shared().readTree(Teams.CONTRACT.json()).asObject();

    /** Under whichever name it has. */
    private final ObjectNode root = contract.withObject("/tables/team").put("id", "id");

    private TestPipeline pipeline;

    @Scenario
    @Test
    void everyKindOfChangeUnderLiveWritesAndReads() throws Exception {
        start();
        try (Traffic traffic = new Traffic()) {
            column("code").put("from", "@code").put("type", "text(8)");
            migrate(traffic, "in place", "--apply");
            assertThat(pipeline.target().query("SELECT id FROM team WHERE code IS NULL"))
                    .isEmpty();

            column("name").put("type", "text(80)");
            assertThat(xshred("deploy").err()).contains("team.name changes", "xshred migrate");
            migrate(traffic, "in place", "--apply");

            root.withObjectProperty("columns")
                    .set("title", column("name").put("was", "name"))
                    .remove("name");
            contract.withObjectProperty("tables")
                    .set("club", root.put("was", "team"))
                    .remove("team");
            contract.withObject("/tables/player").put("parent", "club");
            migrate(traffic, "in place", "--apply");
            assertThat(pipeline.target().query("SELECT name = title FROM team JOIN club USING (id) WHERE id = 1"))
                    .containsExactly("t");

            column("budget").put("type", "text(40)");
            migrate(traffic, "a rebuild", "--apply");

            root.withObjectProperty("columns").remove("budget");
            contract.withObject("/tables/finance")
                    .put("parent", "club")
                    .put("rows", "budget")
                    .put("key", "id")
                    .withObject("/columns/budget")
                    .put("from", ".")
                    .put("type", "decimal(28,10)");
            migrate(traffic, "club.budget moves to finance", "--apply", "--drop");

            root.put("key", "code");
            migrate(traffic, "a rebuild", "--apply");
            assertThat(documentKeyOfTheFirst()).isEqualTo("T1");

            assertThat(succeeds("migrate", "--rollback").out()).contains("Put the former one back");
            root.putArray("key").add("team_id");
            assertIsRight(traffic);
            assertThat(documentKeyOfTheFirst()).isEqualTo("1");
        }
        pipeline.awaitLedger();
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void killedAtEachStepItEndsTheSame() throws Exception {
        start();
        try (Traffic traffic = new Traffic()) {
            column("budget").put("type", "text(40)");
            assertThat(killAtEachStep("--apply"))
                    .containsSubsequence(
                            "Create the new tables...",
                            "Fill the new tables, and catch up...",
                            "Swap the tables...",
                            "Deploy the contract...");
            assertIsRight(traffic);

            column("code").put("from", "@code").put("type", "text(8)");
            assertThat(killAtEachStep("--apply", "--drop")).hasSize(4);
            assertIsRight(traffic);
        }
        pipeline.awaitLedger();
        pipeline.assertSameAsCleanRun();
    }

    /** The command has no source to ask, and the topic still has the version before the delete. */
    @Scenario
    @Test
    void behindDebeziumTheTopicGivesTheDocumentsAndTheKeptRows() throws Exception {
        pipeline = pipelines.create(Contracts.load(contract.toString()));
        pipeline.write(1, 30, id -> document(id, 0));
        new Debezium(pipeline).deploy();
        pipeline.awaitLedger();
        pipeline.source().execute("DELETE FROM documents WHERE id = 7");
        pipeline.write(8, Teams.flawed(8, 1));
        String entries = "SELECT source_key, status FROM xshred_documents WHERE status <> 'loaded' ORDER BY 1";
        pipeline.awaitRows(entries, "7|deleted", "8|rejected");
        String teams = "SELECT id, team_id, revision, budget FROM team ORDER BY 1";
        List<String> before = pipeline.target().query(teams);

        column("budget").put("type", "text(40)");
        succeeds("migrate", "--apply");

        assertThat(pipeline.target().query(teams)).hasSize(30).isEqualTo(before);
        assertThat(pipeline.target().query(entries)).containsExactly("7|deleted", "8|rejected");
        pipeline.write(7, 8, id -> document(id, 2).replace("123456789012345678.0123456789", "plenty"));
        pipeline.awaitRows("SELECT team_id FROM team WHERE budget = 'plenty' ORDER BY 1", "7", "8");
    }

    @Test
    void connectorsThatAWorkerRefusesStopItBeforeATableChanges() throws SQLException {
        pipeline = pipelines.create(Contracts.load(contract.toString()));
        pipeline.write(1, document(1, 0));
        pipeline.deploy().awaitLedger();
        column("name").put("type", "text(80)");
        pipeline.withSource("batch.max.row", "5").withTarget("delete", "apply");

        Run run = xshred("migrate", "--apply");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("source.batch.max.row: no such setting", "target.delete: no such setting");
        assertThat(succeeds("migrate").out()).contains("team.name", "in place");
        pipeline.write(2, document(2, 0));
        pipeline.awaitRows("SELECT COUNT(*) FROM team", "2");
    }

    /** The first half is loaded without Kafka, so the topic lacks it. */
    private void start() throws SQLException {
        pipeline = pipelines.create(Contracts.load(contract.toString())).withSource("poll.interval.ms", "100");
        pipeline.write(1, TEAMS / 2, id -> document(id, 0));
        succeeds("load");
        pipeline.write(TEAMS / 2 + 1, TEAMS, id -> document(id, 0));
        succeeds("deploy", "--from-mark");
        pipeline.awaitLedger();
        pipeline.target().execute("CREATE VIEW teams AS SELECT id, team_id, revision, players, goals FROM team");
    }

    private static String document(long id, int revision) {
        return Teams.document(id, revision).replace("<team ", "<team code='T" + id + "' ");
    }

    private ObjectNode column(String name) {
        return root.withObject("/columns/" + name);
    }

    private String documentKeyOfTheFirst() throws SQLException {
        return pipeline.target()
                .query("SELECT document_key FROM xshred_documents WHERE source_key = '1'")
                .get(0);
    }

    private void migrate(Traffic traffic, String said, String... options) {
        assertThat(succeeds("migrate", options).out()).contains(said);
        assertIsRight(traffic);
    }

    private void assertIsRight(Traffic traffic) {
        traffic.awaitMore();
        assertThat(succeeds("verify", "--wait", "120").out())
                .contains("no difference")
                .doesNotContain("not in the ledger");
        assertThat(succeeds("migrate").out())
                .contains("has this contract already")
                .doesNotContain("Step");
    }

    /** Each run is killed as it announces a step that none before has reached. Gives those steps. */
    private Set<String> killAtEachStep(String... options) throws IOException, InterruptedException {
        Set<String> steps = new LinkedHashSet<>();
        List<String> command = new ArrayList<>(
                List.of(Home.current().folder().resolve("bin/xshred").toString()));
        command.addAll(List.of("migrate", described().file().toString()));
        command.addAll(List.of(options));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "XSHRED_OPTS",
                        "-XX:TieredStopAtLevel=1",
                        SharedStack.PASSWORD_VARIABLE,
                        SharedStack.PASSWORD));
        while (true) {
            Process process = builder.start();
            List<String> said = new ArrayList<>();
            try (BufferedReader lines = process.inputReader(UTF_8)) {
                if (lines.lines().noneMatch(line -> said.add(line) && line.endsWith("...") && steps.add(line))) {
                    assertThat(process.waitFor()).as("%s", said).isZero();
                    return steps;
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private Run succeeds(String command, String... options) {
        Run run = xshred(command, options);
        assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
        return run;
    }

    private Run xshred(String command, String... options) {
        return described().xshred(command, (Object[]) options);
    }

    private TestPipeline described() {
        return pipeline.withContract(Contracts.load(contract.toString()));
    }

    /** A writer at the source, and a reader at the target that fails on a missing table, a partial document or a changed id. */
    private final class Traffic implements AutoCloseable {
        private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
        private final SplittableRandom random = new SplittableRandom(17);
        private final AtomicInteger writes = new AtomicInteger();
        private final AtomicInteger reads = new AtomicInteger();
        private final Map<Long, Long> ids = new HashMap<>();
        private final DemoSource source = pipeline.openSourceTable();
        private final Connection reader = pipeline.target().settings().open();
        private final List<Future<?>> work = List.of(repeat(this::write), repeat(this::read));

        Traffic() throws SQLException {}

        private Future<?> repeat(ThrowingCallable action) {
            return threads.scheduleWithFixedDelay(
                    () -> assertThatCode(action).doesNotThrowAnyException(), 0, 40, TimeUnit.MILLISECONDS);
        }

        /** A third of the teams never change, and some are new. */
        private void write() throws SQLException {
            long id = random.nextLong(TEAMS / 3, TEAMS + 100);
            source.put(Long.toString(id), Xml.of(document(id, writes.get() + 1)));
            source.commit();
            writes.incrementAndGet();
        }

        private void read() throws SQLException {
            int teams = 0;
            try (Statement query = reader.createStatement();
                    ResultSet row = query.executeQuery(READING.formatted(reads.get() % 20))) {
                for (; row.next(); teams++) {
                    long team = row.getLong(1);
                    ids.putIfAbsent(team, row.getLong(2));
                    assertThat(row.getLong(2)).as("the id of team %d", team).isEqualTo(ids.get(team));
                    assertThat(row.getBoolean(3)).as("team %d is whole", team).isTrue();
                }
            }
            assertThat(teams).isGreaterThanOrEqualTo(TEAMS / 20);
            reads.incrementAndGet();
        }

        /** Until the reader has been through all teams again, and the sink has written a version that is newer than this call. */
        void awaitMore() {
            int read = reads.get();
            int written = writes.get();
            pipeline.eventually(() -> {
                requireNoFailure();
                assertThat(reads).hasValueGreaterThan(read + 20);
                assertThat(pipeline.target().query("SELECT 1 FROM teams WHERE revision > " + (written + 1)))
                        .isNotEmpty();
            });
        }

        private void requireNoFailure() throws ExecutionException, InterruptedException {
            for (Future<?> repeated : work) {
                if (repeated.isDone()) {
                    repeated.get();
                }
            }
        }

        @Override
        public void close() throws ExecutionException, InterruptedException, SQLException {
            try (source;
                    reader) {
                try {
                    requireNoFailure();
                } finally {
                    threads.shutdown();
                    assertThat(threads.awaitTermination(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                            .isTrue();
                }
            }
        }
    }
}
