package dev.xshred.authoring;

/** No contract can be inferred from the input. The user sees only the message, so it should say how to fix that. */
public final class AuthoringException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public AuthoringException(String message) {
        super(message);
    }
}
