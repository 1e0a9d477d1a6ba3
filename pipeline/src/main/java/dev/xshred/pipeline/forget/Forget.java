package dev.xshred.pipeline.forget;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.load.Erasure;
import dev.xshred.database.load.Loader;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Erases documents from a pipeline's tables and ledger. */
public final class Forget {
    private Forget() {}

    /**
     * @param told gets each key once it is done, with nothing if the key is unknown
     * @return whether every key was known
     */
    public static boolean run(
            PipelineTarget target, Erasure.By by, List<String> keys, BiConsumer<String, Optional<Erasure>> told) {
        TargetSettings given = target.settings();
        // It must be allowed to delete, and a mistyped schema must not become a new, empty one.
        TargetSettings erasing = new TargetSettings(
                given.pipeline(), given.schema(), given.ledgerSchema(), TargetSettings.Deletes.APPLY, false, false);
        boolean allKnown = true;
        try (Loader loader = target.loader(erasing)) {
            for (String key : keys) {
                Optional<Erasure> erased = loader.forget(by, key);
                told.accept(key, erased);
                allKnown &= erased.isPresent();
            }
        }
        return allKnown;
    }
}
