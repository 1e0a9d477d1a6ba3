package dev.xshred.database.schema;

import org.slf4j.LoggerFactory;

/**
 * A statement that changes a schema.
 *
 * @param isRoutine whether it only keeps the ledger or a comment, as opposed to shaping a table of the user's
 */
public record Definition(String sql, boolean isRoutine) {
    /** The logger that is told of each change to a table of the user's. A command prints what it gets. */
    public static final String LOGGER = "dev.xshred.definitions";

    /** Without the list of a new table's columns. */
    String headline() {
        return sql.replaceFirst("(?s) \\(\n.*", "");
    }

    /** Call it once the statement is committed. */
    void announce() {
        LoggerFactory.getLogger(isRoutine ? Definition.class.getName() : LOGGER).info("Ran {}", headline());
    }
}
