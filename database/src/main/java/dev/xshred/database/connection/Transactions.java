package dev.xshred.database.connection;

import dev.xshred.database.Backoff;
import dev.xshred.database.SetupException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs short transactions on the target, each again while it meets passing faults. For one thread, but any may close it. */
public final class Transactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);

    /** May be started several times. */
    public interface Work<T> {
        T run(TargetConnection database) throws SQLException;
    }

    private final ConnectionSettings connection;
    private final Duration patience;
    private volatile @Nullable TargetConnection database;

    /** @param patience for how long one transaction is tried again */
    public Transactions(ConnectionSettings connection, Duration patience) {
        this.connection = connection;
        this.patience = patience;
    }

    /** @throws SetupException on any other fault, or once patience has run out */
    public <T> T run(Work<T> work) {
        Backoff backoff = new Backoff(patience);
        while (true) {
            try {
                TargetConnection open = database;
                if (open == null) {
                    open = TargetConnection.open(connection);
                    database = open;
                }
                T result = work.run(open);
                open.commit();
                return result;
            } catch (SQLException e) {
                close();
                String fault = connection.dialect().describe(e);
                Duration pause = backoff.after(connection.dialect().classify(e))
                        .orElseThrow(() -> new SetupException("cannot use " + connection + ": " + fault));
                LOG.warn("Trying {} again in {} ms: {}", connection, pause.toMillis(), fault);
                pause(pause);
            }
        }
    }

    /** @throws CancellationException if the thread is interrupted */
    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    /** The next transaction connects again. */
    @Override
    public void close() {
        TargetConnection open = database;
        database = null;
        if (open != null) {
            open.close();
        }
    }
}
