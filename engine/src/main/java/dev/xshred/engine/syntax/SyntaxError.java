package dev.xshred.engine.syntax;

/** An error in the text of a path or an expression. */
public final class SyntaxError extends RuntimeException {
    private final String reason;
    private final int offset;

    /** @param offset from 0 */
    public SyntaxError(String reason, int offset) {
        super("at position " + (offset + 1) + ": " + reason);
        this.reason = reason;
        this.offset = offset;
    }

    public int offset() {
        return offset;
    }

    /** The same error, placed in a longer text that has this one at {@code start}. */
    public SyntaxError within(int start) {
        return new SyntaxError(reason, start + offset);
    }
}
