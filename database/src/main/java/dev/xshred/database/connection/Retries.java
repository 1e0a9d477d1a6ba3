package dev.xshred.database.connection;

import dev.xshred.database.Backoff;
import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.Dialect;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries database work after transient errors. One thread runs it, but any thread may cancel it. */
public final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    /** May be started several times. */
    public interface Attempt<T> {
        T run() throws SQLException;
    }

    private final ConnectionSettings connection;
    private final String failure;
    private final Duration patience;
    private final Consumer<String> retrying;
    private final CountDownLatch cancelled = new CountDownLatch(1);

    /**
     * @param doing completes "cannot ... the database", as in "read from"
     * @param patience how long to keep retrying one piece of work
     * @param retrying is called with the description of each transient error
     */
    public Retries(ConnectionSettings connection, String doing, Duration patience, Consumer<String> retrying) {
        this.connection = connection;
        this.failure = "cannot " + doing + " " + connection;
        this.patience = patience;
        this.retrying = retrying;
    }

    /**
     * @throws Refusal if the fault is about data
     * @throws SetupException on any other error that is not transient, or once the timeout has expired
     * @throws CancellationException once it is cancelled, or the thread is interrupted
     */
    public <T> T run(Attempt<T> attempt) {
        Backoff backoff = new Backoff(patience);
        while (true) {
            requireWanted();
            try {
                return attempt.run();
            } catch (SQLException e) {
                requireWanted();
                Dialect dialect = connection.dialect();
                Fault fault = dialect.classify(e);
                String description = dialect.describe(e);
                if (fault == Fault.BAD_DOCUMENT) {
                    throw Refusal.of(failure, e, dialect);
                }
                Duration pause =
                        backoff.after(fault).orElseThrow(() -> new SetupException(failure + ": " + description));
                LOG.warn("Trying {} again in {} ms: {}", connection, pause.toMillis(), description);
                retrying.accept(description);
                pause(pause);
            }
        }
    }

    /** Ends early if it is cancelled. */
    public void pause(Duration time) {
        try {
            if (cancelled.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
                requireWanted();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    void requireWanted() {
        if (cancelled.getCount() == 0) {
            throw new CancellationException("the connection is closed");
        }
    }

    void cancel() {
        cancelled.countDown();
    }
}
