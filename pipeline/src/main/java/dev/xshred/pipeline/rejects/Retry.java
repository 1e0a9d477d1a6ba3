package dev.xshred.pipeline.rejects;

import dev.xshred.database.Batches;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs rejected documents again from the XML that the ledger has kept. */
public final class Retry {
    private static final int BATCH = 500;

    public enum Result {
        LOADED,
        REJECTED,
        /** A newer version arrived meanwhile, and is kept. */
        SUPERSEDED,
        /** The ledger has no XML of it. */
        NOT_KEPT
    }

    /** @param findings why it is still rejected */
    public record Attempt(String sourceKey, Result result, List<Finding> findings) {}

    private final StoredLedger ledger;
    private final Function<Document, RowSet> shredder;
    private final @Nullable Loader loader;
    private final Consumer<Attempt> report;
    private final List<Fitted> batch = new ArrayList<>();
    private final Undecided<Attempt> waiting = new Undecided<>();
    private long bytes;

    /** @param loader null to shred only, and write nothing */
    public Retry(
            StoredLedger ledger,
            Function<Document, RowSet> shredder,
            @Nullable Loader loader,
            Consumer<Attempt> report) {
        this.ledger = ledger;
        this.shredder = shredder;
        this.loader = loader;
        this.report = report;
    }

    public void run(Rejections.Filter filter) {
        Rejections rejections = new Rejections(ledger);
        // The XML is read after its entry, so if it is of a later version the write's condition fails.
        rejections.each(filter, rejection -> attempt(rejection, rejections.kept(rejection.entry())));
        if (loader != null) {
            write(loader);
            waiting.settle(
                    loader,
                    ledger,
                    attempt -> report.accept(new Attempt(attempt.sourceKey(), Result.LOADED, List.of())),
                    report);
        }
    }

    private void attempt(Rejections.Rejection rejection, Optional<Document> kept) {
        String key = rejection.entry().sourceKey();
        if (kept.isEmpty()) {
            Entry now = ledger.entries(List.of(key)).get(key);
            report.accept(
                    rejection.entry().equals(now)
                            ? new Attempt(key, Result.NOT_KEPT, rejection.findings())
                            : new Attempt(key, Result.SUPERSEDED, List.of()));
            return;
        }
        RowSet rows = shredder.apply(kept.get());
        if (loader == null) {
            report.accept(new Attempt(
                    key, rows instanceof RowSet.Accepted ? Result.LOADED : Result.REJECTED, rows.findings()));
            return;
        }
        Fitted change = loader.fit(Incoming.Rerun.of(rejection.entry(), kept.get(), rows, null));
        batch.add(change);
        bytes += change.bytes();
        if (batch.size() >= BATCH || bytes >= Batches.USUAL_BYTES) {
            write(loader);
        }
    }

    private void write(Loader writer) {
        for (Outcome outcome : writer.write(batch)) {
            Result result = switch (outcome.result()) {
                case LOADED -> Result.LOADED;
                case REJECTED -> Result.REJECTED;
                default -> Result.SUPERSEDED;
            };
            Attempt attempt = new Attempt(outcome.sourceKey(), result, outcome.findings());
            if (!waiting.holdBack(outcome, attempt)) {
                report.accept(attempt);
            }
        }
        batch.clear();
        bytes = 0;
    }
}
