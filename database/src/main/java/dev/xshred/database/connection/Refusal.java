package dev.xshred.database.connection;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Dialect;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The database refused some data, and the transaction is rolled back. A caller that was writing documents can reject
 * them and continue; for any other it is a setup error.
 */
public final class Refusal extends SetupException {
    private final String reason;
    private final transient Trigger.@Nullable Complaint complaint;

    /** @param reason holds no value */
    public Refusal(String context, String reason, Trigger.@Nullable Complaint complaint) {
        super(context + ": " + reason);
        this.reason = reason;
        this.complaint = complaint;
    }

    public static Refusal of(String context, SQLException error, Dialect dialect) {
        return new Refusal(
                context, dialect.describe(error), dialect.complaint(error).orElse(null));
    }

    public String reason() {
        return reason;
    }

    public Optional<Trigger.Complaint> complaint() {
        return Optional.ofNullable(complaint);
    }
}
