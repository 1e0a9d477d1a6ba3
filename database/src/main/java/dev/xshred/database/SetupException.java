package dev.xshred.database;

/** An error that only a person can fix. The message holds no document value and no password, so it is safe to log. */
public class SetupException extends RuntimeException {
    /** There is no cause, since a driver's exception may quote values: put what the dialect describes in the message. */
    public SetupException(String message) {
        super(message);
    }
}
