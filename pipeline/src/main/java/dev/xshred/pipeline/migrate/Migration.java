package dev.xshred.pipeline.migrate;

import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.StoredContracts.Stage;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Settlement;
import dev.xshred.database.migrate.Cleanup;
import dev.xshred.database.migrate.ContractGate;
import dev.xshred.database.migrate.Counterparts;
import dev.xshred.database.migrate.InPlace;
import dev.xshred.database.migrate.Leftovers;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.migrate.Script;
import dev.xshred.database.migrate.Situation;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.originals.Originals;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a pipeline to another contract. The ledger and the tables show how far that has come, so it can be killed at any
 * point and run again.
 */
public final class Migration implements AutoCloseable {
    static final String DEPLOY = "Deploy the contract";
    static final String BACKFILL = "Backfill the documents that another contract has shredded";

    /**
     * @param rollsBack whether it goes to the contract before the last migration, and not to the target's
     * @param acceptsRejections whether documents that are loaded may become rejected
     * @param sample how many documents the plan tries
     * @param lockWait for how long a step is tried again while its tables are in use
     */
    public record Wishes(
            Leftovers leftovers, boolean rollsBack, boolean acceptsRejections, int sample, Duration lockWait) {}

    /** Ends the display of one pass over the documents. */
    public interface Progress extends AutoCloseable {
        @Override
        void close();
    }

    /** Called on the migration's own thread. */
    public interface Listener {
        /** Before it is begun. */
        void step(String title);

        void note(String line);

        Progress follow(Inputs inputs, LongSupplier documents);
    }

    /**
     * The outcome of a migration.
     *
     * @param contract the one that the pipeline has now
     * @param backfilled how many documents the backfill has written
     * @param rejected documents that were loaded, and are rejected now
     * @param spared those that the contract would reject, and whose rows are as they were
     * @param missing those whose XML was not found, and whose rows are as they were
     * @param leftovers the tables and views that stay until they are dropped
     * @param awaitsDeployment whether the pipeline has a sink that this could not give the contract
     */
    public record Result(
            ContractSet contract,
            long backfilled,
            Named rejected,
            Named spared,
            Named missing,
            List<String> leftovers,
            boolean awaitsDeployment) {}

    private final Transactions transactions;
    private final Wishes wishes;
    private final Standing standing;
    private final Undertaking work;
    private final @Nullable Deployment deployment;

    /** @param cluster null if there is no Kafka Connect to ask */
    public Migration(
            PipelineTarget target,
            Originals originals,
            @Nullable Deployment cluster,
            Capacity capacity,
            Wishes wishes,
            Listener listener) {
        this.transactions = new Transactions(target.connection(), target.patience());
        this.wishes = wishes;
        try {
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            if (ledger.contracts(Stage.CURRENT).isEmpty()) {
                transactions.run(database -> {
                    ContractGate.requireOnlyAdditions(database, target.settings(), target.requiredContract());
                    return target;
                });
            }
            this.standing = Standing.read(ledger, target.requiredContract(), wishes.rollsBack());
            this.work = new Undertaking(
                    target.with(standing.to()),
                    new Counterparts(standing.from(), standing.to()),
                    originals,
                    capacity,
                    ledger,
                    listener);
            this.deployment = cluster == null ? null : deployed(cluster, standing.to());
        } catch (RuntimeException e) {
            transactions.close();
            throw e;
        }
    }

    /** Null unless its sink is there. */
    private static @Nullable Deployment deployed(Deployment cluster, ContractSet contract) {
        Deployment deployment =
                new Deployment(cluster.connect(), cluster.pipeline().with(contract), cluster.timeout());
        deployment.requireNoMove("Use the file that deployed it.");
        return cluster.connect().config(cluster.pipeline().sinkName()).isPresent() ? deployment : null;
    }

    private boolean deploys() {
        return deployment != null && (standing.isUnfinished() || !deployment.hasContract());
    }

    public MigrationPlan plan() throws InterruptedException {
        return Planning.of(work, standing, wishes, deploys());
    }

    /** Call it once, for a plan without obstacles. */
    public Result apply() throws InterruptedException {
        // Once the tables have changed, the sink stands still until it has the new contract.
        if (deployment != null && deploys()) {
            deployment.requireValidApartFromTables();
        }
        Named rejected = new Named();
        try (Alterer alterer = new Alterer(work.target(), wishes.lockWait(), work.listener())) {
            if (wishes.leftovers() == Leftovers.DROP) {
                alterer.run((database, patience) ->
                        run(standing.cleanup(database, work.target().settings()).script(patience), database));
            }
            if (!standing.hasSwitched()) {
                payDebts();
                if (transactions.run(database -> standing.rebuilds(situation(database)))) {
                    rejected = new Rebuilding(work, standing.leftovers(wishes), wishes, alterer, transactions).run();
                } else {
                    alterer.run(this::alterInPlace);
                }
            }
        }
        if (deployment != null && deploys()) {
            work.listener().step(DEPLOY);
            deployment.applyForGood();
        }
        Backfill.Result backfill = Backfill.run(work, wishes.acceptsRejections());

        return new Result(
                standing.to(),
                backfill.written(),
                rejected.count() > 0 ? rejected : backfill.rejected(),
                backfill.spared(),
                backfill.missing(),
                finish(),
                deployment == null
                        && !standing.hasSwitched()
                        && !work.ledger().offsets().isEmpty());
    }

    private boolean run(Script script, TargetConnection database) throws SQLException {
        if (!script.sql().isEmpty()) {
            work.listener().step(script.title());
            Alterer.execute(database, script.sql());
        }
        return true;
    }

    /** Adds pending foreign keys first, since the ledger stores them by column names that the migration may change. */
    private void payDebts() {
        if (work.ledger().owed().isEmpty()) {
            return;
        }
        work.listener().step("Add the pending foreign keys");
        try (Loader loader = work.target()
                .with(standing.from())
                .loader(work.target().settings().creatingNothing())) {
            loader.start();
            try (Settlement owed = loader.settlement(work.target().patience()).orElse(null)) {
                if (owed != null) {
                    owed.pay();
                }
            }
        }
    }

    private Situation situation(TargetConnection database) throws SQLException {
        return new Situation(database, work.target().settings(), work.names());
    }

    private boolean alterInPlace(TargetConnection database, Duration patience) throws SQLException {
        database.lock(TargetPlan.DEFINITIONS, TargetDialect.Lock.EXCLUSIVE);
        Situation situation = situation(database);
        database.lock(situation.pipelineLock(), TargetDialect.Lock.EXCLUSIVE);
        // If not, the switch is already made: by an attempt whose commit response was lost, or by another run.
        if (situation.isStillInUse()) {
            InPlace inPlace = new InPlace(situation, wishes.leftovers());
            requireNone(inPlace.obstacles());
            Script script = inPlace.script(patience);
            work.listener().step(script.title());
            Alterer.execute(database, script.sql());
            inPlace.book(wishes.rollsBack());
        }
        return true;
    }

    /** @return what is left for {@code --drop} */
    private List<String> finish() {
        return work.ledger().inquire((database, ledger) -> {
            StoredContracts contracts =
                    new StoredContracts(database, ledger, work.ledger().pipeline());
            database.execute(List.of(contracts.removal(Stage.LEAVING)));
            return new Cleanup(database, work.target().settings(), standing.to().layout(), contracts.all(Stage.ASIDE))
                    .names();
        });
    }

    static void requireNone(List<String> obstacles) {
        if (!obstacles.isEmpty()) {
            throw new PipelineException(
                    "the tables have changed since the plan was made:\n" + String.join(".\n", obstacles) + ".");
        }
    }

    @Override
    public void close() {
        transactions.close();
    }
}
