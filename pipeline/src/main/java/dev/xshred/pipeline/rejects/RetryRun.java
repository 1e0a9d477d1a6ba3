package dev.xshred.pipeline.rejects;

import dev.xshred.database.connection.Transactions;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Capacity;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs rejected documents again from the ledger.
 *
 * @param dryRun whether they are only shredded
 * @param fillsLog whether to write the Python extractor's processing_log
 */
public record RetryRun(
        PipelineTarget target, Rejections.Filter filter, boolean dryRun, boolean fillsLog, Capacity capacity) {
    /** Returns how many attempts had each result. */
    public Map<Retry.Result, Long> run(Consumer<Retry.Attempt> told) {
        Map<Retry.Result, Long> counts = new EnumMap<>(Retry.Result.class);
        Consumer<Retry.Attempt> counted = attempt -> counts.merge(attempt.result(), 1L, Long::sum);
        Mapping mapping = Mapping.of(target.requiredContract(), target.limits());
        try (Transactions transactions = new Transactions(target.connection(), target.patience());
                Transactions reading = new Transactions(target.connection(), target.patience());
                Loader loader = dryRun ? null : target.loader(target.settings(), Loader.Listener.logging(fillsLog))) {
            StoredLedger ledger = new StoredLedger(transactions, target.settings());
            new Rejections(ledger).requireStatus(filter);
            if (loader != null) {
                loader.start();
            }
            var inputs =
                    new KeptInputs(new Rejections(new StoredLedger(reading, target.settings())).withDocuments(filter));
            new Retry(ledger, mapping, loader, counted.andThen(told)).run(inputs, capacity);
            if (counts.isEmpty()) {
                ledger.requirePipeline();
            }
        }
        return counts;
    }
}
