package dev.xshred.pipeline.rejects;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs rejected documents again from the XML that the ledger has kept. */
public final class Retry {
    private static final int BATCH = 2_000;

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

    private sealed interface Shredded {}

    private record Final(Attempt attempt) implements Shredded {}

    private record Missing(Rejections.Rejection rejection) implements Shredded {}

    private record Writable(Fitted change) implements Shredded {}

    private final StoredLedger ledger;
    private final Mapping mapping;
    private final @Nullable Loader loader;
    private final Consumer<Attempt> report;
    private final List<Fitted> batch = new ArrayList<>();
    private final Undecided<Attempt> waiting = new Undecided<>();
    private long bytes;

    /** @param loader null to shred only, and write nothing */
    Retry(StoredLedger ledger, Mapping mapping, @Nullable Loader loader, Consumer<Attempt> report) {
        this.ledger = ledger;
        this.mapping = mapping;
        this.loader = loader;
        this.report = report;
    }

    /** @param inputs on a connection of their own, since another thread reads them */
    void run(KeptInputs inputs, Capacity capacity) {
        Work<Shredded> work = new Work<>(
                input -> shred(input.document(), inputs.rejectionOf(input)), mapping.heapBytes(), Retry::heapBytes);
        try (InOrder<Shredded> documents = capacity.inOrder(inputs, work)) {
            for (Shredded next : documents) {
                if (next instanceof Writable writable) {
                    batch.add(writable.change());
                    bytes += writable.change().bytes();
                } else {
                    report.accept(
                            next instanceof Missing missing ? explain(missing.rejection()) : ((Final) next).attempt());
                }
                if (loader != null && (batch.size() >= BATCH || bytes >= capacity.batchBytes())) {
                    write(loader);
                }
            }
        }
        if (loader != null) {
            write(loader);
            waiting.settle(
                    loader,
                    ledger,
                    attempt -> report.accept(new Attempt(attempt.sourceKey(), Result.LOADED, List.of())),
                    report);
        }
    }

    private Shredded shred(Document kept, Rejections.Rejection rejection) {
        if (kept.xml() == null) {
            return new Missing(rejection);
        }
        RowSet rows = mapping.shredder().apply(kept);
        Result result = rows instanceof RowSet.Accepted ? Result.LOADED : Result.REJECTED;
        return loader == null
                ? new Final(new Attempt(rejection.entry().sourceKey(), result, rows.findings()))
                : new Writable(loader.fit(Incoming.Rerun.of(rejection.entry(), kept, rows, null)));
    }

    private static long heapBytes(Shredded shredded) {
        if (shredded instanceof Writable writable) {
            return writable.change().bytes();
        }
        List<Finding> findings = shredded instanceof Missing missing
                ? missing.rejection().findings()
                : ((Final) shredded).attempt().findings();
        return new RowSet.Rejected(null, findings).heapBytes();
    }

    /** The XML is also gone if a newer version has loaded since the entry was read. */
    private Attempt explain(Rejections.Rejection rejection) {
        String key = rejection.entry().sourceKey();
        return rejection.entry().equals(ledger.entries(List.of(key)).get(key))
                ? new Attempt(key, Result.NOT_KEPT, rejection.findings())
                : new Attempt(key, Result.SUPERSEDED, List.of());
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
