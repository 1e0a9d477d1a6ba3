package dev.xshred.pipeline.load;

import dev.xshred.database.Backoff;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.extractor.ProcessingLog;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Settlement;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.database.migrate.ContractGate;
import dev.xshred.database.source.Mark;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceIdentity;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.ProgressListener;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.input.Work;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run: a thread reads, several shred, and one or several write. */
public final class Load {
    /** Nobody waits for a single document here, so a batch may take its time to fill. */
    private static final Duration LINGER = Duration.ofMillis(500);

    private static final Duration MARK_NOTICE = Duration.ofSeconds(2);

    /** @param done prints its name if it is rejected */
    private record Shredded(Fitted change, Consumer<Outcome> done) implements Prepared {}

    /** A file that was already loaded with this content when the run began. */
    private record Known(Input file, long key) implements Prepared {}

    private sealed interface Prepared {}

    private final LoadPlan plan;
    private final ProgressListener progress;

    private final LoadCounts counts;
    private final Mapping mapping;
    private final ProcessingLog.Run logged;
    private final String run = UUID.randomUUID().toString();
    private final long started = System.nanoTime();

    public Load(LoadPlan plan, ProgressListener progress) {
        this.plan = plan;
        this.progress = progress;

        SourceSpec.Selection keys =
                plan.from() instanceof LoadPlan.FromTable table ? table.spec().selection() : SourceSpec.Selection.ALL;
        this.logged = ProcessingLog.Run.starting(keys.keyFrom(), keys.keyTo());
        this.counts = new LoadCounts(progress::note);
        this.mapping = Mapping.of(plan.contract(), plan.limits());
    }

    public Summary run() throws InterruptedException {
        LoadPlan.FromTable table = plan.from() instanceof LoadPlan.FromTable source ? source : null;
        // The high-water mark is taken before any row is read, so that whatever the load may miss has a later version.
        Marks.Mark mark = table == null ? null : awaitMark(table);
        try (Loader loader = loader()) {
            return run(loader, table, mark);
        }
    }

    private Summary run(Loader loader, LoadPlan.@Nullable FromTable table, Marks.@Nullable Mark mark)
            throws InterruptedException {
        // The source is opened first, so that a mistake in it leaves the target as it was.
        Unloaded rows = table == null ? null : new Unloaded(table, plan, counts, loader);
        Inputs inputs =
                rows == null ? ((LoadPlan.FromFiles) plan.from()).files().open(plan.limits(), plan.contract()) : rows;
        boolean anyOrder;
        try {
            requireOnlyAdditions();
            loader.startPipeline();
            anyOrder = loader.allowsAnyOrder();
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
        boolean complete;
        try (LoadedFiles files = new LoadedFiles(plan, loader.policy(), mapping);
                InOrder<Prepared> changes = plan.work().capacity().inOrder(inputs, work(loader, files));
                WriteQueue queue = queue(loader)) {
            for (int i = 1; anyOrder && i < plan.work().capacity().writers(); i++) {
                queue.addHelper(loader());
            }
            progress.follow(inputs, counts::documents);
            write(changes.iterator(), loader, files, queue);
            complete = rows == null || !rows.stoppedAtLimit();
            if (mark != null && complete) {
                queue.record(mark, Backoff.FOR_EVER);
            }
        }
        try (Settlement owed = loader.settlement(plan.target().patience()).orElse(null)) {
            if (owed != null) {
                owed.pay();
            }
        }
        return counts.summary(elapsed(), complete, complete ? mark : null);
    }

    private void requireOnlyAdditions() {
        try (Transactions target =
                new Transactions(plan.target().connection(), plan.target().patience())) {
            target.run(database -> {
                ContractGate.requireOnlyAdditions(database, plan.target().settings(), plan.contract());
                return plan;
            });
        }
    }

    private Work<Prepared> work(Loader loader, LoadedFiles files) {
        return Work.shredding(
                plan.contract(),
                plan.limits(),
                input -> {
                    OptionalLong key = files.keyOf(input);
                    return key.isPresent() ? new Known(input, key.getAsLong()) : shred(input, loader);
                },
                prepared -> prepared instanceof Shredded shredded
                        ? shredded.change().bytes()
                        : ((Known) prepared).file().size());
    }

    private Shredded shred(Input input, Loader loader) {
        Incoming change = input.incoming(input.shred(mapping.shredder()), run)
                .on(plan.work().reloads() ? Incoming.Condition.ALWAYS : Incoming.Condition.UNLESS_LOADED);
        String name = input.name();
        boolean unread = input.kind() == InputKind.FILE && input.refusal() != null;
        return new Shredded(loader.fit(change), outcome -> counts.show(outcome, name, unread));
    }

    private void write(Iterator<Prepared> changes, Loader loader, LoadedFiles files, WriteQueue queue)
            throws InterruptedException {
        try {
            while (changes.hasNext()) {
                Prepared next = changes.next();
                if (next instanceof Known known && files.passOver(known.key())) {
                    counts.skip();
                    continue;
                }
                Shredded shredded = next instanceof Known known ? shred(known.file(), loader) : (Shredded) next;
                queue.add(files.admit(shredded.change()), shredded.done());
                queue.awaitRoom(Backoff.FOR_EVER);
            }
        } finally {
            // When the source fails, what was read before is still written.
            queue.drain(Backoff.FOR_EVER);
        }
    }

    private Loader loader() {
        LoadPlan.Into target = plan.target();

        Loader.Listener listener = new Loader.Listener() {
            @Override
            public ProcessingLog.@Nullable Run logged() {
                return target.fillsLog() ? logged : null;
            }

            @Override
            public void committed(List<Outcome> outcomes, Duration took) {
                counts.add(outcomes);
            }
        };
        return new Loader(target.connection(), target.settings(), mapping, target.patience(), listener);
    }

    private WriteQueue queue(Loader loader) {
        return new WriteQueue(
                loader,
                new WriteQueue.Bounds(
                        plan.work().capacity().queueBytes(), plan.work().batchSize(), LINGER),
                "xshred-writer");
    }

    private Marks.@Nullable Mark awaitMark(LoadPlan.FromTable table) throws InterruptedException {
        if (table.versioning() == null) {
            return null;
        }
        SourceSpec spec = table.spec().with(table.versioning());
        AtomicBoolean told = new AtomicBoolean();
        try (Poller poller = Poller.open(table.connection(), spec, Position.START)) {
            Mark mark = poller.awaitMark(transaction -> {
                if (elapsed().compareTo(MARK_NOTICE) > 0 && !told.getAndSet(true)) {
                    progress.note("The high-water mark waits for " + transaction + ".");
                }
            });
            return new Marks.Mark(SourceIdentity.of(spec).inLedger(), mark == null ? null : mark.toString());
        } catch (SQLException e) {
            throw TableInputs.failure(table.connection(), e);
        }
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }
}
