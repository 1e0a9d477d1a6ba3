package dev.xshred.database.migrate;

import dev.xshred.database.SetupException;

/** A migration has taken the pipeline to another contract than the writer's. */
public final class Superseded extends SetupException {
    Superseded(String pipeline) {
        super(
                "xshred migrate has switched the pipeline " + pipeline
                        + " to another contract; use that one, let xshred migrate --apply finish, or take it back with --rollback");
    }
}
