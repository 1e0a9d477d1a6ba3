package dev.xshred.database.ledger;

import org.jspecify.annotations.Nullable;

/**
 * Ownership of one partition: the right to write its records for as long as this epoch is the one in the ledger.
 *
 * @param progress what has been committed
 */
public record Claim(Partition partition, long epoch, PartitionProgress progress, State state) {
    public enum State {
        HELD,
        /** Another task has acquired the partition since. */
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

    /** This claim if the ledger still agrees with it, and otherwise the claim as ended. */
    Claim checkedAgainst(@Nullable Claim stored) {
        if (equals(stored)) {
            return this;
        }
        return ended(stored != null && stored.epoch > epoch ? State.FENCED : State.DISPLACED);
    }
}
