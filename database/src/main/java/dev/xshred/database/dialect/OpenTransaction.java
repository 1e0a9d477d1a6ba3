package dev.xshred.database.dialect;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that may yet commit a row with an old version.
 *
 * @param id the same in every listing for as long as it is open, unless it is prepared
 * @param prepared whether it awaits the second phase of its commit, and has taken a new id for that
 * @param start null where the database cannot tell
 * @param description lets an operator find it. Never its SQL, which may hold values
 */
public record OpenTransaction(
        String id, boolean prepared, @Nullable Instant start, String description) {}
