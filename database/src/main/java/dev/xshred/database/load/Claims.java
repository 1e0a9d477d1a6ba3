package dev.xshred.database.load;

import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The state of each partition that a loader has acquired. It is all that the writer's thread and the thread that reads
 * the topic share about a partition. Thread-safe.
 */
public final class Claims {
    private final Map<Partition, Claim> latest = new ConcurrentHashMap<>();

    Claims() {}

    /** The same claim as it stands now. */
    public Claim current(Claim claim) {
        Claim now = latest.get(claim.partition());
        return now != null && now.epoch() == claim.epoch() ? now : claim.ended(Claim.State.RELEASED);
    }

    /** Gives up the partition. Its records that are still queued are dropped. */
    public void release(Claim claim) {
        latest.computeIfPresent(claim.partition(), (partition, now) -> now.epoch() == claim.epoch() ? null : now);
    }

    void add(Claim claim) {
        latest.put(claim.partition(), claim);
    }

    /** One that has been released or replaced meanwhile stays so. */
    void update(Claim claim) {
        latest.computeIfPresent(claim.partition(), (partition, now) -> now.epoch() == claim.epoch() ? claim : now);
    }

    Map<Partition, Claim> held() {
        return latest.values().stream()
                .filter(Claim::isHeld)
                .collect(Collectors.toMap(Claim::partition, claim -> claim));
    }
}
