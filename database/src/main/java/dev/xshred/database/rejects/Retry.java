package dev.xshred.database.rejects;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.load.Incoming;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Outcome;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs rejected documents again from the XML that the ledger has kept. */
public final class Retry {
    private static final int BATCH = 500;
    private static final long BATCH_CHARACTERS = 4 * 1024 * 1024;
    private static final int MOST_BLOCKED = 10_000;

    public enum Result {
        LOADED,
        REJECTED,
        /** A newer version arrived meanwhile, and stands. */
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
    private final List<Incoming> batch = new ArrayList<>();
    private final List<Attempt> blocked = new ArrayList<>();
    private long characters;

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
            finish(loader);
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
        batch.add(Incoming.again(rejection.entry(), kept.get(), rows));
        characters += Objects.requireNonNull(kept.get().xml()).length();
        if (batch.size() >= BATCH || characters >= BATCH_CHARACTERS) {
            write(loader);
        }
    }

    private void write(Loader writer) {
        for (Outcome outcome : batch.isEmpty() ? List.<Outcome>of() : writer.write(List.copyOf(batch))) {
            Result result = switch (outcome.result()) {
                case LOADED -> Result.LOADED;
                case REJECTED -> Result.REJECTED;
                default -> Result.SUPERSEDED;
            };
            Attempt attempt = new Attempt(outcome.sourceKey(), result, outcome.findings());
            if (result == Result.REJECTED
                    && outcome.findings().get(0).code().equals(FindingCode.KEY_TAKEN)
                    && blocked.size() < MOST_BLOCKED) {
                blocked.add(attempt);
            } else {
                report.accept(attempt);
            }
        }
        batch.clear();
        characters = 0;
    }

    /** A document may have waited for one that was retried after it. */
    private void finish(Loader writer) {
        if (blocked.isEmpty()) {
            return;
        }
        writer.rerunAllUnblocked();
        Map<String, Entry> entries =
                ledger.entries(blocked.stream().map(Attempt::sourceKey).toList());
        for (Attempt attempt : blocked) {
            Entry entry = entries.get(attempt.sourceKey());
            boolean loaded = entry != null && entry.seen().status() == Status.LOADED;
            report.accept(loaded ? new Attempt(attempt.sourceKey(), Result.LOADED, List.of()) : attempt);
        }
    }
}
