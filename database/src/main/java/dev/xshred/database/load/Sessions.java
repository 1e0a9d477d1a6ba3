package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Refusal;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.migrate.ContractGate;
import dev.xshred.database.migrate.Superseded;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.TargetPlan;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each of a loader's transactions the session of its connection. The first creates what is missing. */
final class Sessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final int MOST_RACES = 3;
    private static final Duration SUPERSEDED_PAUSE = Duration.ofSeconds(5);

    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    interface Errand {
        void run(Session session) throws SQLException;
    }

    private final ConnectionSettings connection;
    private final Transactions transactions;
    private final TargetSettings settings;
    private final Mapping mapping;
    private final Refill refill;
    private final boolean isSink;

    /** The latest. Other threads ask for its fitter and its policy. */
    private volatile @Nullable Session session;

    private boolean warns;
    private TargetPlan.ForeignKeys foreignKeys = TargetPlan.ForeignKeys.AT_ONCE;

    /** @param isSink whether it never gives up on a transient error */
    Sessions(
            ConnectionSettings connection,
            Transactions transactions,
            TargetSettings settings,
            Mapping mapping,
            boolean isSink) {
        this.isSink = isSink;
        this.connection = connection;
        this.transactions = transactions;
        this.settings = settings;
        this.mapping = mapping;
        this.refill = new Refill(mapping, settings.pipeline());
    }

    /**
     * Makes this the pipeline's main writer, which defers the foreign keys of the tables that it creates and logs
     * warnings about the target.
     */
    void lead() {
        warns = true;
        foreignKeys = TargetPlan.ForeignKeys.DEFERRED;
    }

    Optional<Session> opened() {
        return Optional.ofNullable(session);
    }

    /** Connects if it never has. */
    Session latest() {
        Session known = session;
        return known != null ? known : ask(connected -> connected);
    }

    /** One transaction, as {@link Transactions#run} has it. */
    <T> T run(Work<T> work) {
        while (true) {
            try {
                return transactions.run(database -> work.run(on(database)));
            } catch (Session.Outdated e) {
                LOG.info("Pipeline {} reads its tables again, since they have changed", settings.pipeline());
            } catch (Superseded e) {
                awaitDeployment(e);
            } catch (SetupException e) {
                if (e instanceof Refusal || session == null) {
                    throw e;
                }
                diagnose(e);
            }
        }
    }

    /** A sink waits, since it is about to be restarted with the new contract. A command is not, so it fails. */
    private void awaitDeployment(Superseded fault) {
        if (!isSink) {
            throw fault;
        }
        LOG.warn("Waiting, since {}", fault.getMessage());
        transactions.pause(SUPERSEDED_PAUSE);
    }

    /**
     * Rethrows the error, unless a migration caused it. It adds which tables are missing, since the server's message
     * may have been withheld: a trigger can build that from a value.
     */
    private void diagnose(SetupException fault) {
        List<String> gone;
        try (Transactions aside = new Transactions(connection, Duration.ZERO)) {
            gone = aside.run(database -> {
                ContractGate.requireNotSuperseded(database, settings, mapping.fingerprint(), mapping.json());
                return database.inspect(settings, mapping.layout())
                        .missing(mapping.layout().tables());
            });
        } catch (Superseded superseded) {
            awaitDeployment(superseded);
            return;
        } catch (SetupException unreachable) {
            throw fault;
        }
        throw gone.isEmpty()
                ? fault
                : new SetupException(fault.getMessage() + "; the target no longer has " + String.join(", ", gone));
    }

    /** For work that holds no document. */
    <T> T ask(Work<T> work) {
        return despiteRaces(() -> run(work));
    }

    /** For work that is refused only when it races with another writer, and so gets another turn. */
    <T> T despiteRaces(Supplier<T> work) {
        for (int races = 1; ; races++) {
            try {
                return work.get();
            } catch (Refusal refusal) {
                if (races == MOST_RACES) {
                    throw refusal;
                }
            }
        }
    }

    /** As {@link #ask}. */
    void tell(Errand errand) {
        ask(connected -> {
            errand.run(connected);
            return connected;
        });
    }

    private Session on(TargetConnection database) throws SQLException {
        Session former = session;
        if (former != null && former.isOn(database)) {
            return former;
        }
        ContractGate.requireNotSuperseded(database, settings, mapping.fingerprint(), mapping.json());
        // A table that goes missing while documents are being loaded is a fault, and is not replaced by an empty one.
        TargetPlan plan = former != null
                ? TargetPlan.read(mapping.layout(), settings, database).requireNoErrors()
                : TargetPlan.apply(
                        mapping.layout(),
                        settings,
                        database,
                        foreignKeys,
                        (before, after) -> refill.afterCreation(database, before, after));
        Session opened = new Session(database, plan, settings, mapping, refill);
        database.commit();
        if (former == null && warns) {
            plan.mismatches().stream()
                    .filter(mismatch -> mismatch.severity() == Mismatch.Severity.WARNING)
                    .forEach(mismatch -> LOG.warn("Pipeline {}: {}", settings.pipeline(), mismatch));
        }
        session = opened;
        return opened;
    }

    @Override
    public void close() {
        transactions.close();
    }
}
