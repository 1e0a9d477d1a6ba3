package dev.xshred.database.ledger;

/** The right to write one partition's records, for as long as its epoch is the one in the ledger. Thread-safe. */
public final class Claim {
    public enum State {
        HELD,
        /** Somebody else has claimed the partition since. */
        FENCED,
        /** The stored offset is not where this claim left it, as after a restore or a commit whose answer was lost. */
        DISPLACED,
        RELEASED
    }

    private final Partition partition;
    private final long epoch;
    private volatile PartitionProgress progress;
    private volatile State state = State.HELD;

    Claim(Partition partition, long epoch, PartitionProgress progress) {
        this.partition = partition;
        this.epoch = epoch;
        this.progress = progress;
    }

    public Partition partition() {
        return partition;
    }

    long epoch() {
        return epoch;
    }

    /** What has been committed. */
    public PartitionProgress progress() {
        return progress;
    }

    public void committed(PartitionProgress reached) {
        progress = reached;
    }

    public State state() {
        return state;
    }

    public boolean isHeld() {
        return state == State.HELD;
    }

    /** Records that are still queued under this claim are dropped. */
    public void release() {
        end(State.RELEASED);
    }

    void end(State reason) {
        state = reason;
    }
}
