package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's request to acquire partitions, which the writer handles between batches. The writer may be blocked on a lock
 * of the previous owner, which may hang. So while the request is overdue, previous owners are evicted over a separate
 * connection.
 */
final class ClaimRequest {
    private static final Logger LOG = LoggerFactory.getLogger(ClaimRequest.class);
    private static final long OVERDUE_SECONDS = 3;

    /** An eviction may wait long for an unreachable database, and must not hold up that of another pipeline. */
    private static final Executor WHEN_OVERDUE = CompletableFuture.delayedExecutor(
            OVERDUE_SECONDS, TimeUnit.SECONDS, work -> Aside.run("xshred-evict", work));

    private final Loader loader;
    private final Map<Partition, CompletableFuture<Claim>> answers;
    private final BooleanSupplier writerLives;

    ClaimRequest(Loader loader, Collection<Partition> partitions, BooleanSupplier writerLives) {
        this.loader = loader;
        this.writerLives = writerLives;
        this.answers = partitions.stream()
                .collect(Collectors.toUnmodifiableMap(partition -> partition, partition -> new CompletableFuture<>()));
        WHEN_OVERDUE.execute(this::evictOwners);
    }

    Map<Partition, CompletableFuture<Claim>> answers() {
        return answers;
    }

    /** On the writer's thread. */
    void answer() {
        List<Partition> wanted = unanswered();
        for (Claim claim : wanted.isEmpty() ? List.<Claim>of() : loader.claim(wanted)) {
            if (!Objects.requireNonNull(answers.get(claim.partition())).complete(claim)) {
                loader.claims().release(claim);
            }
        }
    }

    private void evictOwners() {
        List<Partition> overdue = unanswered();
        if (overdue.isEmpty() || !writerLives.getAsBoolean()) {
            return;
        }
        try {
            loader.evictOwners(overdue);
        } catch (SetupException e) {
            LOG.info("Cannot evict the former owners of {} just now: {}", overdue, e.getMessage());
        }
        WHEN_OVERDUE.execute(this::evictOwners);
    }

    private List<Partition> unanswered() {
        return answers.entrySet().stream()
                .filter(answer -> !answer.getValue().isDone())
                .map(Map.Entry::getKey)
                .toList();
    }
}
