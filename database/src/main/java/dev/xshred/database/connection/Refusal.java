package dev.xshred.database.connection;

import dev.xshred.database.SetupException;

/** The database refused some data, and the transaction is rolled back. Only whoever wrote documents can go on. */
public final class Refusal extends SetupException {
    private final String reason;

    /** @param reason holds no value */
    public Refusal(String context, String reason) {
        super(context + ": " + reason);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
