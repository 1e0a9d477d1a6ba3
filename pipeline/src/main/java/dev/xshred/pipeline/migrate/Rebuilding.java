package dev.xshred.pipeline.migrate;

import dev.xshred.database.Side;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.migrate.Leftovers;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.migrate.Rebuild;
import dev.xshred.database.migrate.Script;
import dev.xshred.database.migrate.Situation;
import dev.xshred.database.migrate.Swap;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.PipelineException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Fills new tables beside the live ones, catches up, and swaps them. */
final class Rebuilding {
    static final String FILL = "Fill the new tables, and catch up";

    /** Few enough documents to catch up on while the writers are blocked. */
    private static final int SMALL_GAP = 500;

    private final Undertaking work;
    private final Leftovers leftovers;
    private final Migration.Wishes wishes;
    private final Alterer alterer;
    private final Transactions transactions;

    /** Whether the transaction of the swap is keeping the pipeline's writers out. */
    private boolean holdsWriters;

    Rebuilding(
            Undertaking work,
            Leftovers leftovers,
            Migration.Wishes wishes,
            Alterer alterer,
            Transactions transactions) {
        this.work = work;
        this.leftovers = leftovers;
        this.wishes = wishes;
        this.alterer = alterer;
        this.transactions = transactions;
    }

    /** @return the documents that were loaded, and are rejected now */
    Named run() throws InterruptedException {
        create();
        work.listener().step(FILL);
        try (SideFill fill = new SideFill(work, transactions, this::reserveIds)) {
            catchUp(fill);
            complete();
            work.listener().step(Swap.TITLE);
            AtomicReference<Named> lost = new AtomicReference<>(new Named());
            alterer.run((database, patience) -> {
                catchUp(fill);
                return swap(fill, database, patience, lost);
            });
            return Objects.requireNonNull(lost.get());
        }
    }

    private Situation situation(TargetConnection database) throws SQLException {
        return new Situation(database, work.target().settings(), work.names());
    }

    private void create() {
        alterer.run((database, patience) -> {
            Situation situation = situation(database);
            Script creation = new Rebuild(situation, leftovers).creation(patience);
            if (!creation.sql().isEmpty()) {
                work.listener().step(creation.title());
                Alterer.execute(database, creation.sql());
            }
            situation.bookAside();
            return true;
        });
        // Rehearse the swap, so that a view that does not fit the new tables fails now, and not after hours of filling.
        alterer.once(
                (database, patience) -> {
                    Swap swap = new Rebuild(situation(database), leftovers).swap();
                    Alterer.execute(database, swap.rehearsal(patience));
                    return false;
                },
                Alterer.FIRST_PATIENCE);
    }

    /** Until the gap is small, or no longer shrinks. */
    private void catchUp(SideFill fill) throws InterruptedException {
        for (long before = Long.MAX_VALUE; ; ) {
            Gap gap = fill.measure();
            long size = gap.size();
            boolean isFirst = before == Long.MAX_VALUE;
            if (size == 0 || size >= before || (size <= SMALL_GAP && !isFirst)) {
                try (gap) {
                    requireNoLoss(gap, size == 0);
                }
                return;
            }
            fill.mend(gap);
            before = size;
        }
    }

    private void complete() {
        alterer.run((database, patience) -> {
            Rebuild rebuild = new Rebuild(situation(database), leftovers);
            Script completion = rebuild.completion();
            if (!completion.sql().isEmpty()) {
                work.listener().step(completion.title());
            }
            Alterer.execute(database, completion.sql());
            Alterer.execute(database, rebuild.analysis());
            return true;
        });
    }

    private boolean swap(SideFill fill, TargetConnection database, Duration patience, AtomicReference<Named> lost)
            throws SQLException, InterruptedException {
        Situation situation = situation(database);
        if (!situation.isStillInUse()) {
            // Already swapped: by an attempt whose commit response was lost, or by another run.
            return true;
        }
        Rebuild rebuild = new Rebuild(situation, leftovers);
        Migration.requireNone(rebuild.obstacles());
        Alterer.execute(database, rebuild.completion().sql());
        Swap swap = rebuild.swap();
        // The last catch-up writes to the new tables, and must not wait for this transaction.
        database.commit();
        database.execute(database.target().alterations(database).forIdling());
        database.lock(situation.pipelineLock(), TargetDialect.Lock.EXCLUSIVE);
        holdsWriters = true;
        try {
            fill.mend(fill.measure());
        } finally {
            holdsWriters = false;
        }
        database.lock(swap.sideLock(), TargetDialect.Lock.EXCLUSIVE);
        try (Gap gap = fill.measure()) {
            requireAllFound(gap);
            requireNoLoss(gap, true);
            if (gap.size() > 0 || !situation.isStillInUse()) {
                return false;
            }
            lost.set(gap.lost());
        }
        Alterer.execute(database, swap.script(patience, wishes.rollsBack()).sql());
        return true;
    }

    private void requireAllFound(Gap gap) {
        if (gap.unmirrored().count() > 0) {
            throw new PipelineException(
                    "nothing was swapped, since " + gap.unmirrored() + " cannot be shredded again: the XML is not in "
                            + work.originals().places()
                            + ".\nIf the source has deleted them, xshred verify --repair --deletes apply removes their rows. Then run this again.");
        }
    }

    /** @param isSettled whether nothing is left that could still free a key */
    private void requireNoLoss(Gap gap, boolean isSettled) {
        if (isSettled && gap.lost().count() > 0 && !wishes.acceptsRejections()) {
            StoredLedger aside = work.ledger()
                    .on(Side.aside(work.ledger().pipeline(), work.names().to().fingerprint()));
            String reason = aside.findings(gap.lostAside.iterator().next()).stream()
                    .findFirst()
                    .map(finding -> "\nThe first: " + finding)
                    .orElse("");
            throw new PipelineException(
                    "nothing was swapped, since " + gap.lost() + " would lose their rows under the new contract."
                            + reason + "\nFix the contract, or run this again with --accept-rejections.");
        }
    }

    private List<Long> reserveIds(StoredTable.Name table, String id, int count) {
        return work.ledger().inquire((database, ledger) -> {
            if (!holdsWriters) {
                database.lock(LedgerTables.lockOf(ledger, work.ledger().pipeline()), TargetDialect.Lock.EXCLUSIVE);
            }
            return database.target().alterations(database).reserveIds(table, id, count);
        });
    }
}
