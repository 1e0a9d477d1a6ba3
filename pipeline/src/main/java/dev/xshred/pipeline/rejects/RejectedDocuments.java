package dev.xshred.pipeline.rejects;

import dev.xshred.database.connection.Transactions;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.Rejections.Filter;
import dev.xshred.database.stored.Rejections.Rejection;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.output.DocumentFolder;
import dev.xshred.pipeline.output.Saved;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Those of a pipeline's rejected documents that pass a filter. */
public final class RejectedDocuments implements AutoCloseable {

    private final Transactions transactions;
    private final StoredLedger ledger;
    private final Rejections rejections;
    private final Filter filter;

    public RejectedDocuments(PipelineTarget target, Filter filter) {
        this.transactions = new Transactions(target.connection(), target.patience());
        this.ledger = new StoredLedger(transactions, target.settings());
        this.rejections = new Rejections(ledger);
        this.filter = filter;
    }

    /**
     * Returns how many there are.
     *
     * @param out a new folder for their kept XML
     */
    public long list(@Nullable Path out, Consumer<Rejection> reader) throws IOException {
        rejections.requireStatus(filter);
        AtomicLong listed = new AtomicLong();
        Consumer<Rejection> counted = reader.andThen(rejection -> listed.incrementAndGet());
        if (out == null) {
            rejections.each(filter, counted);
            return ofKnownPipeline(listed.get());
        }
        DocumentFolder folder = new DocumentFolder(out);
        try (Rejections.KeptReader all = rejections.withDocuments(filter)) {
            for (Rejections.Kept kept = all.next(); kept != null; kept = all.next()) {
                counted.accept(kept.rejection());
                String key = kept.rejection().entry().sourceKey();
                content(kept).ifPresent(bytes -> folder.write(key, bytes));
            }
        }
        return ofKnownPipeline(listed.get());
    }

    /** The kept XML of the filter's one key. */
    public byte[] xml() {
        rejections.requireStatus(filter);
        try (Rejections.KeptReader one = rejections.withDocuments(filter)) {
            return content(one.next())
                    .orElseThrow(() -> new PipelineException("the ledger has no XML of "
                            + filter.keys().get(0) + ": it was purged, too large, or null at the source."));
        }
    }

    /** Clears their kept XML and the values in their findings, and returns how many there were. */
    public long purge() {
        rejections.requireStatus(filter);
        return ofKnownPipeline(rejections.purge(filter));
    }

    /** A mistyped pipeline name must be an error, and not look like a pipeline without rejections. */
    private long ofKnownPipeline(long documents) {
        if (documents == 0) {
            ledger.requirePipeline();
        }
        return documents;
    }

    private static Optional<byte[]> content(Rejections.@Nullable Kept kept) {
        return Optional.ofNullable(kept)
                .map(Rejections.Kept::document)
                .map(Document::xml)
                .map(Saved::bytes);
    }

    @Override
    public void close() {
        transactions.close();
    }
}
