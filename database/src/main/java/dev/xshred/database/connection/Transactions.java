package dev.xshred.database.connection;

import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps a connection to the target, and runs transactions on it with {@link Retries}. For one thread, but any may close it. */
public final class Transactions implements AutoCloseable {
    /** After this long without an answer, the server is taken to have vanished without closing the socket. */
    private static final int SILENCE_MILLIS = 10 * 60 * 1_000;

    /** May be started several times, and on a new connection. */
    public interface Work<T> {
        T run(TargetConnection database) throws SQLException;
    }

    private final ConnectionSettings connection;
    private final Retries retries;
    private final AtomicReference<@Nullable TargetConnection> database = new AtomicReference<>();

    /** @param patience how long to keep retrying one transaction */
    public Transactions(ConnectionSettings connection, Duration patience) {
        this(connection, new Retries(connection, "use", patience, fault -> {}));
    }

    public Transactions(ConnectionSettings connection, Retries retries) {
        this.connection = connection;
        this.retries = retries;
    }

    /** Commits after the work, and fails as {@link Retries#run} does. */
    public <T> T run(Work<T> work) {
        return retries.run(() -> {
            try {
                TargetConnection open = connected();
                open.begin();
                T result = work.run(open);
                open.end(true);
                return result;
            } catch (SQLException e) {
                recover(e);
                throw e;
            } catch (RuntimeException e) {
                disconnect();
                throw e;
            }
        });
    }

    /** See {@link Retries#pause}. */
    public void pause(Duration time) {
        retries.pause(time);
    }

    private TargetConnection connected() throws SQLException {
        TargetConnection open = database.get();
        if (open == null) {
            open = connection.openTarget();
            database.set(open);
            // It may have been closed while it was connecting.
            retries.requireWanted();
            open.jdbc().setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        }
        return open;
    }

    private void recover(SQLException error) {
        TargetConnection open = database.get();
        if (open != null && open.target().survives(error)) {
            try {
                open.end(false);
                return;
            } catch (SQLException e) {
                error.addSuppressed(e);
            }
        }
        disconnect();
    }

    private void disconnect() {
        TargetConnection open = database.getAndSet(null);
        if (open != null) {
            open.close();
        }
    }

    /** Stops at once. Work in progress is rolled back, and its caller gets a {@link CancellationException}. */
    @Override
    public void close() {
        retries.cancel();
        disconnect();
    }
}
