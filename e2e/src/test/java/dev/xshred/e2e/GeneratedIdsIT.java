package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.load.Trades;
import dev.xshred.database.sqlserver.TestSqlServer;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.demo.DemoSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A schema that was made by hand, with identities and shared tables, under a running sync. */
class GeneratedIdsIT {
    private static final int TRADES = 1_500;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @TempDir
    Path folder;

    @Test
    void onPostgresql() throws Exception {
        TestPipeline pipeline = pipelines.create(Contracts.load(Trades.CONTRACT));
        ConnectionSettings settings = pipeline.target().settings();
        try (Connection connection = settings.open()) {
            noIdChanges(pipeline, new Target(settings, "public", connection));
        }
    }

    private record Target(ConnectionSettings settings, String schema, Connection connection) implements TestDatabase {}

    @Nested
    class OnSqlServer {
        private static final Pattern PASSWORD = Pattern.compile(";password=([^;]*)");

        @RegisterExtension
        final TestSqlServer database = new TestSqlServer();

        @Test
        void ifThereIsOne() throws Exception {
            // A pipeline's file takes no password.
            Matcher url = PASSWORD.matcher(database.settings().url());
            assertThat(url.find()).isTrue();
            Path secret = Files.writeString(folder.resolve("target.properties"), "password=" + url.group(1));
            TestPipeline pipeline = pipelines
                    .create(
                            Contracts.load(Trades.CONTRACT),
                            DemoSource.Storage.TEXT,
                            pipelines.newDatabase(),
                            new Database("target", database.settings()))
                    .withTarget("connection.url", url.replaceFirst(""))
                    .withTarget("connection.password", "${file:" + secret + ":password}");
            try {
                noIdChanges(pipeline, database);
            } finally {
                pipeline.undeploy();
            }
        }
    }

    private void noIdChanges(TestPipeline pipeline, TestDatabase target) throws Exception {
        Trades trades = new Trades(target).withIdentities();
        pipeline.write(1, TRADES, id -> document(id, 1));
        pipeline.deploy().awaitLedger();
        List<String> ids = trades.ids();

        pipeline.write(1, TRADES, id -> document(id, 2));
        pipeline.eventually(() -> assertThat(target.query("SELECT 1 FROM payment WHERE amount = 2"))
                .isNotEmpty());
        pipeline.write(1, TRADES, id -> document(id, 3));
        pipelines.stack().worker().server().restart();
        await().atMost(TestPipeline.PATIENCE)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(PipelineException.class)
                .untilAsserted(pipeline::awaitLedger);
        List<String> updated = trades.ids();
        pipeline.replay();

        assertThat(ids).hasSize(2 * TRADES + 100);
        assertThat(Set.copyOf(updated).containsAll(ids))
                .as("every first id is still there")
                .isTrue();
        assertThat(Set.copyOf(trades.ids())).isEqualTo(Set.copyOf(updated));
        assertThat(trades.joined()).hasSize(2 * TRADES).contains("T7|L10|fixed|EUR|3", "T7|L10|v3|USD|0");
        Run verified = Run.with(
                Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD),
                new byte[0],
                "verify",
                "-f",
                pipeline.file());
        assertThat(verified.out()).as(verified.err()).isEqualTo("Compared 1,500 documents: no difference.\n");
    }

    /** After the first, each version has a leg that the others lack. */
    private static String document(long id, int version) {
        long party = (id + version) % 100;
        return Trades.trade(
                "T" + id,
                Trades.party("L" + party, Teams.SECRET + party),
                Trades.leg("fixed", "EUR", version),
                version == 1 ? "" : Trades.leg("v" + version, "USD", 0));
    }
}
