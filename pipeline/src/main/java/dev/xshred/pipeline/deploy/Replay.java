package dev.xshred.pipeline.deploy;

import dev.xshred.pipeline.PipelineException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Has a pipeline's sink read its topic again. */
public final class Replay {
    /** @param partition null for all */
    public record Wish(@Nullable Integer partition, long offset) {}

    private Replay() {}

    /**
     * @param wishes none for the start of the topic
     * @return the next offset of each partition that was rewound; empty for the start of the topic
     */
    public static Map<Integer, Long> run(Deployment deployment, List<Wish> wishes) {
        deployment.requireSinkAsDescribed();
        String sink = deployment.pipeline().sinkName();
        deployment.stop(sink);
        try {
            return rewind(deployment, wishes);
        } finally {
            // Also after a refusal: a mistyped offset must not leave the sink stopped.
            deployment.resume(sink);
        }
    }

    private static Map<Integer, Long> rewind(Deployment deployment, List<Wish> wishes) {
        String sink = deployment.pipeline().sinkName();
        if (wishes.isEmpty()) {
            deployment.connect().resetOffsets(sink);
            return Map.of();
        }
        String topic = deployment.pipeline().topic().name();
        Map<Integer, Long> next = targets(wishes, deployment.connect().sinkOffsets(sink, topic));
        deployment.connect().setSinkOffsets(sink, topic, next);
        return next;
    }

    /** Never forwards: that would skip documents without recording them in the ledger. */
    private static Map<Integer, Long> targets(List<Wish> wishes, Map<Integer, Long> current) {
        Map<Integer, Long> next = new TreeMap<>();
        for (Wish wish : wishes) {
            Integer named = wish.partition();
            if (named != null && !current.containsKey(named)) {
                throw new PipelineException("the sink has read nothing from partition " + named + ".");
            }
            Map<Integer, Long> behind = new TreeMap<>();
            current.forEach((partition, reached) -> {
                if ((named == null || named.equals(partition)) && wish.offset() <= reached) {
                    behind.put(partition, wish.offset());
                }
            });
            if (behind.isEmpty()) {
                throw new PipelineException("offset " + wish.offset() + " is ahead of the sink, and a replay only goes"
                        + " back. The sink's offsets by partition are " + current + ".");
            }
            next.putAll(behind);
        }
        return next;
    }
}
