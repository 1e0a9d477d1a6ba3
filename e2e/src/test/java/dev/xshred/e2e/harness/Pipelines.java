package dev.xshred.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.demo.DemoSource;
import dev.xshred.stack.Home;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.LocalWorker;
import dev.xshred.stack.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes pipelines for one test: {@code @RegisterExtension final Pipelines pipelines = new Pipelines();}
 *
 * <p>Afterwards it brings back the servers that the test killed or paused, ends the workers that it added, and deletes
 * its connectors. It fails the test if a worker has logged the password or a {@link Teams#SECRET} meanwhile. A failed
 * test leaves the servers' logs in {@code target/logs}.
 */
public final class Pipelines implements BeforeEachCallback, AfterEachCallback {
    private static final AtomicInteger NUMBER = new AtomicInteger();

    private final Supplier<LocalStack> stack;
    private final List<TestPipeline> made = new ArrayList<>();
    private int logStart;

    public Pipelines() {
        this(SharedStack::get);
    }

    public Pipelines(Supplier<LocalStack> stack) {
        this.stack = stack;
    }

    public static Contract creditContract() {
        return Contracts.load(Home.current().contract("credit-application.json"));
    }

    public LocalStack stack() {
        return stack.get();
    }

    /** A pipeline with an empty source table and an empty target, each in a new database. It is not deployed yet. */
    public TestPipeline create(ContractSet contract) throws SQLException {
        return create(contract, DemoSource.Storage.TEXT);
    }

    public TestPipeline create(ContractSet contract, DemoSource.Storage kind) throws SQLException {
        return create(contract, kind, newDatabase(), newDatabase());
    }

    /** For pipelines that share a source or a target. */
    public TestPipeline create(ContractSet contract, DemoSource.Storage kind, Database source, Database target)
            throws SQLException {
        var pipeline = new TestPipeline(this, "test" + NUMBER.incrementAndGet(), contract, kind, source, target);
        made.add(pipeline);
        return pipeline;
    }

    public Database newDatabase() throws SQLException {
        String name = "db" + NUMBER.incrementAndGet();
        return new Database(name, new ConnectionSettings(stack().postgres().createDatabase(name), null, null));
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        logStart = stack().worker().server().log().length();
    }

    /** What the workers have logged since the test began. */
    public String log() {
        return stack().workers().stream()
                .map(worker -> worker.server().log().substring(worker == stack().worker() ? logStart : 0))
                .collect(Collectors.joining());
    }

    @Override
    public void afterEach(ExtensionContext test) throws IOException {
        List<LocalWorker> workers = stack().workers();
        workers.subList(1, workers.size()).forEach(added -> added.server().kill());
        if (test.getExecutionException().isPresent()) {
            keepLogs(Path.of("target", "logs", test.getRequiredTestMethod().getName()));
        }
        for (Server server : firstServers()) {
            if (server.isAlive()) {
                server.resume();
            } else {
                server.start();
            }
        }
        // If a worker that was just ended led the cluster, nothing can be deleted until another does.
        await().atMost(TestPipeline.PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(PipelineException.class)
                .untilAsserted(() -> made.forEach(TestPipeline::undeploy));
        assertThat(log().lines().filter(line -> line.contains(SharedStack.PASSWORD) || line.contains(Teams.SECRET)))
                .as("lines of the log that give a secret away")
                .isEmpty();
    }

    private List<Server> firstServers() {
        return List.of(
                stack().postgres().server(),
                stack().broker().server(),
                stack().worker().server());
    }

    private void keepLogs(Path folder) throws IOException {
        Files.createDirectories(folder);
        List<Server> servers = new ArrayList<>(firstServers());
        stack().workers().stream().skip(1).forEach(added -> servers.add(added.server()));
        for (Server server : servers) {
            Path log = server.logFile();
            Files.copy(log, folder.resolve(log.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
