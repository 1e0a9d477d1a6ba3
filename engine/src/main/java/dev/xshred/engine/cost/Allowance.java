package dev.xshred.engine.cost;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.value.Texts;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The work and the memory that one document may take. Both are counted and never measured, so that a replay on any
 * machine gives the same verdict. Whatever grows with the document is charged here, and past either limit the charge
 * throws {@link PastLimit}. A step is about the work of visiting one node.
 */
public final class Allowance {
    private static final int STEPS_PER_BYTE = 2;
    private static final int STEPS_PER_NODE = 32;
    private static final int CHARACTERS_PER_STEP = 4;

    /** BigDecimal arithmetic takes quadratic time, which becomes noticeable from this many digits on. */
    private static final int MANY_DIGITS = 100;

    /** Below this many steps, caching costs more than it saves. Most documents never reach it. */
    private static final int BUSY = 20_000;

    private final int length;
    private final long mostBytes;
    private final long baseSteps;
    private final Memo memo = new Memo(this);
    private @Nullable IdentityHashMap<Object, long[]> credits;
    private long creditOfEachPart;
    private long mostSteps;
    private long steps;
    private long kept;
    private long borrowed;

    /** @param length of the document as its source gave it */
    public Allowance(Limits limits, int length) {
        this.length = length;
        this.mostBytes = limits.memoryBytes(length);
        this.baseSteps = limits.steps() + (long) STEPS_PER_BYTE * length;
        this.mostSteps = baseSteps;
    }

    public int length() {
        return length;
    }

    /** The heap that the document's tree and rows hold so far. */
    public long keptBytes() {
        return kept;
    }

    public Memo memo() {
        return memo;
    }

    /** Resets the step count and the cache, for a tree with that many nodes. */
    public void start(int nodes) {
        memo.clear();
        credits = null;
        steps = 0;
        borrowed = 0;
        creditOfEachPart = (long) STEPS_PER_NODE * nodes + length;
        mostSteps = baseSteps + (long) STEPS_PER_NODE * nodes;
    }

    public long steps() {
        return steps;
    }

    public boolean isBusy() {
        return steps > BUSY;
    }

    public void spend(long count) {
        steps += count;
        if (steps > mostSteps) {
            throw new PastLimit("the document takes more work than its limit; to allow more, raise max.rows");
        }
    }

    /** Spends what one pass over a value takes. */
    public void spendOn(@Nullable Object value) {
        if (value instanceof String text) {
            spendOnCharacters(text.length());
        } else if (value instanceof BigDecimal number) {
            spendOnDigits(number.precision() + Math.abs((long) number.scale()));
        }
    }

    private void spendOnDigits(long digits) {
        spend(digits < MANY_DIGITS ? 1 : digits * digits / 32);
    }

    public void spendOnCharacters(long count) {
        spend(1 + count / CHARACTERS_PER_STEP);
    }

    /**
     * Refunds the steps that one part of the contract, such as a column, has just spent, up to a few passes over the
     * document in total. This keeps a contract from hitting the limit just because it has many columns.
     */
    public void refund(Object part, long stepsBefore) {
        if (steps > baseSteps / 16) {
            giveBack(part, steps - stepsBefore);
        }
    }

    private void giveBack(Object part, long spent) {
        if (credits == null) {
            credits = new IdentityHashMap<>();
        }
        long[] credit = credits.computeIfAbsent(part, unused -> new long[] {creditOfEachPart});
        long refund = Math.min(credit[0], spent);
        credit[0] -= refund;
        mostSteps += refund;
    }

    /** For memory that stays in use to the document's end. */
    public void keep(long bytes) {
        kept += bytes;
        require(0);
    }

    /** For memory that is in use until the next {@link #release}. */
    public void borrow(long bytes) {
        borrowed += bytes;
        require(0);
    }

    public long mark() {
        return borrowed;
    }

    /** Gives back all that was borrowed since that {@link #mark}. */
    public void release(long mark) {
        borrowed = mark;
    }

    /** Call before building a string, to check that it fits the memory limit. */
    public void expectCharacters(long count) {
        require(2 * count);
    }

    /** Charges for a value that has just been made, and borrows its memory. */
    public <T> T made(T value) {
        spendOn(value);
        if (value instanceof String text && text.length() >= Footprint.LONG_TEXT) {
            borrow(Footprint.of(text));
        }
        return value;
    }

    /** Trims a text, and charges for the copy of a long one. */
    public String trimmed(String text) {
        if (text.length() < Footprint.LONG_TEXT) {
            return Texts.trim(text);
        }
        if (!Texts.isSpace(text.charAt(0)) && !Texts.isSpace(text.charAt(text.length() - 1))) {
            return text;
        }
        expectCharacters(text.length());
        spendOn(text);
        return made(Texts.trim(text));
    }

    /** Charges for nodes that were put in a list, and borrows its memory. */
    public void listed(int count) {
        spend(1 + count);
        borrow(6L * count);
    }

    /** Checks that this many more bytes fit. Cached results can be recomputed, so they are evicted before it fails. */
    void require(long more) {
        if (kept + borrowed + memo.bytes() + more > mostBytes) {
            makeRoom(more);
        }
    }

    private void makeRoom(long more) {
        memo.clear();
        if (kept + borrowed + more > mostBytes) {
            throw new PastLimit("the document takes more memory than the limit for its size,"
                    + " which max.document.bytes and max.rows raise");
        }
    }
}
