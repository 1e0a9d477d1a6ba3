package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Refusal;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Table;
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

    /** The latest. Other threads ask for its fitter and its policy. */
    private volatile @Nullable Session session;

    private TargetPlan.ForeignKeys foreignKeys = TargetPlan.ForeignKeys.AT_ONCE;

    Sessions(ConnectionSettings connection, Transactions transactions, TargetSettings settings, Mapping mapping) {
        this.connection = connection;
        this.transactions = transactions;
        this.settings = settings;
        this.mapping = mapping;
        this.refill = new Refill(mapping, settings.pipeline());
    }

    /** Of the tables that it is yet to create. */
    void deferForeignKeys() {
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
            } catch (Session.TypesChanged e) {
                LOG.info("Pipeline {} reads its tables again, since a column has changed", settings.pipeline());
            } catch (SetupException e) {
                throw e instanceof Refusal || session == null ? e : namingWhatIsGone(e);
            }
        }
    }

    /** The server's own words about a missing table may be withheld, since a trigger can build them from a value. */
    private SetupException namingWhatIsGone(SetupException fault) {
        List<Table> tables = mapping.layout().tables();
        try (Transactions aside = new Transactions(connection, Duration.ZERO)) {
            List<String> gone = aside.run(
                    database -> database.inspect(settings.schema(), tables).missing(tables));
            return gone.isEmpty()
                    ? fault
                    : new SetupException(fault.getMessage() + "; the target no longer has " + String.join(", ", gone));
        } catch (SetupException unreachable) {
            return fault;
        }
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
        if (former == null) {
            plan.mismatches().forEach(mismatch -> LOG.warn("Pipeline {}: {}", settings.pipeline(), mismatch));
        }
        session = opened;
        return opened;
    }

    @Override
    public void close() {
        transactions.close();
    }
}
