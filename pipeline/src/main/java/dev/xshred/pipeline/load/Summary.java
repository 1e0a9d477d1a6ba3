package dev.xshred.pipeline.load;

import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a load did. {@code --json} prints it as it is.
 *
 * @param rows those of the loaded documents
 * @param reasons the commonest first, by each rejected document's first finding
 * @param complete false if the limit left rows unloaded
 * @param mark null if none was recorded
 */
public record Summary(
        long documents,
        long loaded,
        long withFindings,
        long skipped,
        long rejected,
        long rows,
        double seconds,
        List<Reason> reasons,
        boolean complete,
        Marks.@Nullable Mark mark) {}
