package dev.xshred.pipeline.migrate;

import dev.xshred.database.Fault;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Runs DDL transactions on its own connection. Readers queue behind a statement that waits for a lock, so each attempt
 * has a short lock timeout, and is retried after a pause that lets them catch up.
 */
final class Alterer implements AutoCloseable {
    /** Shorter than the second after which PostgreSQL looks for a deadlock, and might abort a reader. */
    static final Duration FIRST_PATIENCE = Duration.ofMillis(400);

    private static final Duration LONGEST_PATIENCE = Duration.ofSeconds(3);
    private static final int TRIES_AT_FIRST_PATIENCE = 3;
    private static final int PAUSE_PER_PATIENCE = 3;

    /** One try. It runs its statements with {@link #execute}. */
    interface Attempt {
        /** @return false to roll back and try again */
        boolean run(TargetConnection database, Duration patience) throws SQLException, InterruptedException;
    }

    private static final class Busy extends SQLException {}

    private final Transactions transactions;
    private final Duration longestWait;
    private final Migration.Listener listener;

    Alterer(PipelineTarget target, Duration longestWait, Migration.Listener listener) {
        this.transactions = new Transactions(target.connection(), target.patience());
        this.longestWait = longestWait;
        this.listener = listener;
    }

    /** Retries until the attempt commits, or the longest wait is over. */
    void run(Attempt attempt) {
        long start = System.nanoTime();
        for (int tries = 0; ; tries++) {
            Duration patience = Collections.min(List.of(
                    LONGEST_PATIENCE,
                    FIRST_PATIENCE.multipliedBy(1L << Math.min(tries / TRIES_AT_FIRST_PATIENCE, Byte.SIZE))));
            if (once(attempt, patience)) {
                return;
            }
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(longestWait) > 0) {
                throw new PipelineException("the tables were never free within " + longestWait.toSeconds()
                        + " seconds. Nothing is lost: run it again, perhaps with a longer --lock-wait.");
            }
            listener.note("The tables are in use. Trying again.");
            transactions.pause(patience.multipliedBy(PAUSE_PER_PATIENCE));
        }
    }

    /** @return false if it has been rolled back, and may succeed another time */
    boolean once(Attempt attempt, Duration patience) {
        return transactions.run(database -> {
            try {
                if (attempt.run(database, patience)) {
                    return true;
                }
            } catch (Busy busy) {
                // Rolled back below, like an attempt that returns false.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
            database.rollback();
            database.execute(database.target().alterations(database).release());
            return false;
        });
    }

    /** One by one, so that an error can name its statement. */
    static void execute(TargetConnection database, List<String> statements) throws SQLException {
        // An index or a wider column may take hours, with no word from the server.
        database.jdbc().setNetworkTimeout(Runnable::run, 0);
        for (String sql : statements) {
            try (Statement statement = database.jdbc().createStatement()) {
                statement.setEscapeProcessing(false);
                // SQL Server reports the error of a later part only once the results before it have been read.
                for (boolean hasRows = statement.execute(sql); hasRows || statement.getUpdateCount() >= 0; ) {
                    hasRows = statement.getMoreResults();
                }
            } catch (SQLException e) {
                if (database.dialect().classify(e) == Fault.PASSING) {
                    throw new Busy();
                }
                throw new PipelineException(
                        "cannot run " + sql.lines().findFirst().orElse("").replaceFirst("(?<=.{200}).+", "...") + ": "
                                + database.dialect().describeSetup(e)
                                + ".\nThis step was rolled back. If the login lacks a right, have a DBA run the step's SQL, which xshred migrate prints, and then run this again.");
            }
        }
    }

    @Override
    public void close() {
        transactions.close();
    }
}
