package dev.xshred.database.ledger;

import org.jspecify.annotations.Nullable;

/**
 * The right to write one partition's records, for as long as its epoch is the one in the ledger.
 *
 * @param progress what has been committed
 */
public record Claim(Partition partition, long epoch, PartitionProgress progress, State state) {
    public enum State {
        HELD,
        /** Somebody else has claimed the partition since. */
        FENCED,
        /** The stored offset is not where this claim left it, as after a restore or a commit whose answer was lost. */
        DISPLACED,
        RELEASED
    }

    public boolean isHeld() {
        return state == State.HELD;
    }

    public Claim at(PartitionProgress reached) {
        return new Claim(partition, epoch, reached, state);
    }

    public Claim ended(State reason) {
        return new Claim(partition, epoch, progress, reason);
    }

    /** This claim, or its end if the ledger does not bear it out. */
    Claim checkedAgainst(@Nullable Claim stored) {
        if (equals(stored)) {
            return this;
        }
        return ended(stored != null && stored.epoch > epoch ? State.FENCED : State.DISPLACED);
    }
}
