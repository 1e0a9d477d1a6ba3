package dev.xshred.stack;

/** A local server cannot be started, or has stopped. The message is all that the user sees. */
public final class StackException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StackException(String message) {
        super(message);
    }
}
