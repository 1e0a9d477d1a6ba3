package dev.xshred.stack;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A Kafka broker, a Connect worker and a PostgreSQL, each a child process on a free loopback port. They are stopped,
 * and their files deleted, when the stack is closed or this JVM ends.
 */
public final class LocalStack implements AutoCloseable {
    private final Home home;
    private final StackOptions options;
    private final Workspace workspace = new Workspace("kafka");
    private final LocalPostgres postgres = new LocalPostgres();
    private final KafkaPrograms programs;
    private final LocalBroker broker;
    private final List<LocalWorker> workers = new CopyOnWriteArrayList<>();

    private LocalStack(Home home, StackOptions options) {
        this.home = home;
        this.options = options;
        programs = new KafkaPrograms(home, workspace);
        broker = new LocalBroker(workspace, programs);
    }

    public static LocalStack start(StackOptions options) {
        var stack = new LocalStack(Home.current(), options);
        try {
            stack.startServers();
            return stack;
        } catch (RuntimeException e) {
            stack.close();
            throw e instanceof CompletionException && e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** A private folder that is deleted with the stack. */
    public Path folder() {
        return workspace.folder();
    }

    public LocalPostgres postgres() {
        return postgres;
    }

    public LocalBroker broker() {
        return broker;
    }

    /** The worker that the stack started with. */
    public LocalWorker worker() {
        return workers.get(0);
    }

    public List<LocalWorker> workers() {
        return List.copyOf(workers);
    }

    /** Starts one more worker in the same Connect cluster. */
    public LocalWorker addWorker() {
        LocalWorker worker = launchWorker();
        worker.server().awaitReady();
        return worker;
    }

    /** Throws if the broker, the database or the first worker has stopped. */
    public void requireAlive() {
        postgres.server().requireAlive();
        broker.server().requireAlive();
        worker().server().requireAlive();
    }

    @Override
    public void close() {
        try {
            workspace.close();
        } finally {
            postgres.close();
        }
    }

    /** All at once: the worker loads its plugins while the broker starts, and then waits for it. */
    private void startServers() {
        var database = CompletableFuture.runAsync(postgres::setUpAndStart, task -> new Thread(task).start());
        try {
            broker.formatAndLaunch();
            launchWorker();
            broker.server().awaitReady();
            worker().server().awaitReady();
        } finally {
            // Also after a failure: nothing may still be writing when the folder is deleted.
            database.exceptionally(failure -> null).join();
        }
        database.join();
    }

    private synchronized LocalWorker launchWorker() {
        String name = workers.isEmpty() ? "worker" : "worker-" + (workers.size() + 1);
        var worker = new LocalWorker(name, workspace, programs, home.plugins(), broker, options);
        workers.add(worker);
        worker.server().launch();
        return worker;
    }
}
