package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.Debts;
import dev.xshred.database.schema.OwedKey;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds the foreign keys that are pending for a pipeline's tables, on connections of its own. Others may write
 * meanwhile, or do the same, and it may be killed at any point.
 */
public final class Settlement implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Settlement.class);

    /** Each checks one table at a time against its parent. */
    private static final int CONNECTIONS = 2;

    private final List<Transactions> connections;
    private final Transactions first;
    private final Layout layout;
    private final @Nullable String schema;
    private final StoredSchema ledger;
    private final long pipelineLock;
    private final List<String> tableIds;

    Settlement(ConnectionSettings connection, Duration patience, Layout layout, Session session) {
        this.connections = Stream.generate(() -> new Transactions(connection, patience))
                .limit(CONNECTIONS)
                .toList();
        this.first = connections.get(0);
        this.layout = layout;
        this.schema = session.policy().settings().schema();
        this.ledger = session.ledgerSchema();
        this.pipelineLock = session.pipelineLock();
        this.tableIds = session.policy().tableIds();
    }

    /**
     * @param postpone whether to tell the other writers that the tables are still being filled
     * @return how often that had been said before; empty once no foreign key is pending
     */
    OptionalLong postponements(boolean postpone) {
        return first.run(database -> {
            Debts debts = new Debts(database, ledger);
            List<Debts.Debt> own = debts.all().stream()
                    .filter(debt -> tableIds.contains(debt.table()))
                    .toList();
            if (postpone && !own.isEmpty()) {
                debts.postpone(own.get(0));
            }
            return own.stream().mapToLong(Debts.Debt::postponed).max();
        });
    }

    void pause(Duration time) {
        first.pause(time);
    }

    /** @throws SetupException if one cannot be added. It then stays pending */
    public void pay() {
        try {
            Queue<OwedKey> unchecked = new ConcurrentLinkedQueue<>(first.run(this::add));
            List<CompletableFuture<Void>> helpers = connections.stream()
                    .skip(1)
                    .limit(unchecked.size() / 2)
                    .map(other -> CompletableFuture.runAsync(
                            () -> check(unchecked, other), work -> Aside.run("xshred-check", work)))
                    .toList();
            check(unchecked, first);
            // What a helper thread failed at is retried here, so that its error is reported.
            helpers.forEach(helper -> helper.exceptionally(fault -> null).join());
            check(unchecked, first);
        } catch (SetupException e) {
            throw new SetupException(
                    "the tables still have pending foreign keys, which xshred status lists: " + e.getMessage());
        }
    }

    private List<OwedKey> add(TargetConnection database) throws SQLException {
        waitAnyTime(database);
        database.lock(TargetPlan.DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
        List<OwedKey> owed = OwedKey.read(database, database.inspect(schema, layout.tables()), ledger);
        List<String> statements = owed.stream()
                .filter(OwedKey::isMissing)
                .map(key -> database.target().withoutCheck(key.statement(database.dialect())))
                .toList();
        if (!statements.isEmpty()) {
            // These lock a child before its parent, and a writer does the opposite.
            database.lock(pipelineLock, TargetDialect.Lock.EXCLUSIVE);
            database.execute(statements);
        }
        return owed;
    }

    private void check(Queue<OwedKey> unchecked, Transactions transactions) {
        for (OwedKey next = unchecked.poll(); next != null; next = unchecked.poll()) {
            OwedKey owed = next;
            try {
                transactions.run(database -> {
                    waitAnyTime(database);
                    database.target().check(database.jdbc(), owed.table().name(), owed.key());
                    new Debts(database, ledger).strikeOff(owed.debt());
                    return owed;
                });
            } catch (SetupException e) {
                unchecked.add(owed);
                throw e;
            }
            LOG.info("Added the foreign key of {}", owed);
        }
    }

    /** A large table may take hours, with no word from the server. */
    private static void waitAnyTime(TargetConnection database) throws SQLException {
        database.jdbc().setNetworkTimeout(Runnable::run, 0);
    }

    /** Stops at once, from any thread. */
    @Override
    public void close() {
        connections.forEach(Transactions::close);
    }
}
