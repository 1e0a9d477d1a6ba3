package dev.xshred.pipeline.forget;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.load.Loader;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.produce.PolledTopic;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Erases documents from a pipeline's tables and ledger, and from the topic of its poller. */
public final class Forget {
    private Forget() {}

    /**
     * @param topic null if the pipeline has no poller, or its file was not given
     * @param told gets each key once the target is done with it
     * @return whether every key was known, and its rows were found
     */
    public static boolean run(
            PipelineTarget target,
            @Nullable PolledTopic topic,
            Erasure.By by,
            List<String> keys,
            BiConsumer<String, Erasure> told) {
        // It must be allowed to delete, and a mistyped schema must not become a new, empty one.
        TargetSettings erasing =
                target.settings().with(TargetSettings.Deletes.APPLY).creatingNothing();
        Map<String, Instant> erasedUpTo = new LinkedHashMap<>();
        boolean allKnown = true;
        try (Loader loader = target.loader(erasing);
                TablesAside aside = new TablesAside(target)) {
            for (String key : keys) {
                Erasure erased = loader.forget(by, key);

                allKnown &= erased.foundAny() && erased.unfound().isEmpty();
                String sourceKey = by == Erasure.By.SOURCE_KEY ? key : erased.sourceKey();
                if (sourceKey != null) {
                    erasedUpTo.put(sourceKey, erased.upTo());
                    aside.erase(erased);
                }
                told.accept(key, erased);
            }
        }
        // Last, so that unreachable brokers delay no erasure. The sink skips these tombstones, like the erased
        // versions.
        if (topic != null) {
            erasedUpTo.forEach((key, upTo) -> topic.delete(key, null, upTo));
            topic.flush();
        }
        return allKnown;
    }
}
