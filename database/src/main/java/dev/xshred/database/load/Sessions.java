package dev.xshred.database.load;

import dev.xshred.database.Backoff;
import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.schema.TargetPlan;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a loader connected, and sorts the errors that its work meets. */
final class Sessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final int TRIES_BEFORE_HALVING = 3;

    /** After this long without an answer, the server is taken to have vanished without closing the socket. */
    private static final int SILENCE_MILLIS = 10 * 60 * 1_000;

    interface Work<T> {
        T run(Session session) throws SQLException, Session.TypesChanged;
    }

    /** The database refused some data, and the transaction is rolled back. The message holds no value. */
    static final class Refusal extends Exception {
        Refusal(String description) {
            super(description, null, false, false);
        }
    }

    private final ConnectionSettings connection;
    private final TargetSettings settings;
    private final Mapping mapping;
    private final Duration patience;
    private final Loader.Listener listener;
    private final Dialect dialect;
    private final Refill refill;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable TargetConnection database;
    private @Nullable Session session;
    private boolean started;

    Sessions(
            ConnectionSettings connection,
            TargetSettings settings,
            Mapping mapping,
            Duration patience,
            Loader.Listener listener) {
        this.connection = connection;
        this.settings = settings;
        this.mapping = mapping;
        this.patience = patience;
        this.listener = listener;
        this.dialect = connection.dialect();
        this.refill = new Refill(mapping, settings.pipeline());
    }

    /**
     * Runs work that ends its own transaction, again and again while it meets passing faults.
     *
     * @throws SetupException on any other fault that is not about data, or once patience has run out
     */
    <T> T run(Work<T> work) throws Refusal {
        return run(work, Integer.MAX_VALUE);
    }

    /** Like {@link #run}, but work that keeps failing is refused too, since half of it may beat a time-out. */
    <T> T runDivisible(Work<T> work) throws Refusal {
        return run(work, TRIES_BEFORE_HALVING);
    }

    private <T> T run(Work<T> work, int tries) throws Refusal {
        int tried = 0;
        Backoff backoff = new Backoff(patience);
        while (true) {
            try {
                Session connected = session();
                tried++;
                return work.run(connected);
            } catch (Session.TypesChanged e) {
                disconnect();
            } catch (SQLException e) {
                Fault fault = dialect.classify(e);
                String description = dialect.describe(e);
                recover(e);
                if (fault == Fault.BAD_DOCUMENT) {
                    throw new Refusal(description);
                }
                Duration pause = backoff.after(fault)
                        .orElseThrow(() -> new SetupException("cannot write to " + connection + ": " + description));
                pause(pause.toMillis(), description);
                if (tried >= tries) {
                    throw new Refusal(description);
                }
            } catch (RuntimeException e) {
                disconnect();
                throw e;
            }
        }
    }

    /** For work that holds no document. It is refused only when it races with another writer, so it is tried again. */
    <T> T runOwn(Work<T> work) {
        for (int attempt = 0; ; attempt++) {
            try {
                return run(work);
            } catch (Refusal refusal) {
                if (attempt == 2) {
                    throw new SetupException(
                            "cannot write to the ledger in " + connection + ": " + refusal.getMessage());
                }
            }
        }
    }

    private Session session() throws SQLException {
        checkOpen();
        if (session == null) {
            TargetConnection opened = TargetConnection.open(connection);
            database = opened;
            checkOpen();
            opened.jdbc().setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
            // A table that goes missing while documents are being loaded is a fault, and is not replaced by an empty
            // one.
            TargetPlan plan = started
                    ? TargetPlan.read(mapping.layout(), settings, opened).requireNoErrors()
                    : TargetPlan.apply(
                            mapping.layout(),
                            settings,
                            opened,
                            (before, after) -> refill.afterCreation(opened, before, after));
            session = new Session(opened, plan, settings, mapping, refill);
            if (!started) {
                plan.mismatches().forEach(mismatch -> LOG.warn("Pipeline {}: {}", settings.pipeline(), mismatch));
            }
            started = true;
        }
        return session;
    }

    private void recover(SQLException error) {
        if (session == null || !session.database().target().survives(error)) {
            disconnect();
            return;
        }
        try {
            session.database().rollback();
        } catch (SQLException e) {
            disconnect();
        }
    }

    private void pause(long millis, String description) {
        checkOpen();
        LOG.warn("Pipeline {} tries again in {} ms: {}", settings.pipeline(), millis, description);
        listener.retrying(description);
        try {
            if (closed.await(millis, TimeUnit.MILLISECONDS)) {
                checkOpen();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private void checkOpen() {
        if (closed.getCount() == 0) {
            throw new CancellationException("the loader is closed");
        }
    }

    private void disconnect() {
        session = null;
        dropConnection();
    }

    private void dropConnection() {
        TargetConnection open = database;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        closed.countDown();
        dropConnection();
    }
}
