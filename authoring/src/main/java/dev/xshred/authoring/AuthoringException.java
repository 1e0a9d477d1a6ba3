package dev.xshred.authoring;

/** No contract can be made of what was given. The message is all that the user sees, so it names the remedy. */
public final class AuthoringException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public AuthoringException(String message) {
        super(message);
    }
}
