package dev.xshred.database;

import org.jspecify.annotations.Nullable;

/**
 * Where a pipeline writes, and what it may do there.
 *
 * @param schema null for the login's default schema
 * @param ledgerSchema null for the schema of the tables. Pipelines that share tables must share a ledger
 * @param autoCreate whether missing schemas and tables are created, the ledger's included
 * @param autoEvolve whether missing columns are added
 */
public record TargetSettings(
        String pipeline,
        @Nullable String schema,
        @Nullable String ledgerSchema,
        Deletes deletes,
        ExistingRows existingRows,
        boolean autoCreate,
        boolean autoEvolve,
        Side side) {
    public static final int LONGEST_PIPELINE = 100;

    /** The name prefix of a demo pipeline. Any other pipeline may take over its rows. */
    public static final String TRIAL_PREFIX = "xshred_demo_";

    /** What becomes of the rows of a document that is deleted at the source. */
    public enum Deletes {
        KEEP,
        APPLY
    }

    /** What becomes of a document whose rows are in the tables but not in the ledger, and differ from its own. */
    public enum ExistingRows {
        REJECT,
        KEEP,
        REPLACE
    }

    public TargetSettings {
        if (pipeline.isBlank() || pipeline.length() > LONGEST_PIPELINE) {
            throw new SetupException("a pipeline's name must have 1 to " + LONGEST_PIPELINE + " characters");
        }
    }

    /** For the tables in use. */
    public TargetSettings(
            String pipeline,
            @Nullable String schema,
            @Nullable String ledgerSchema,
            Deletes deletes,
            ExistingRows existingRows,
            boolean autoCreate,
            boolean autoEvolve) {
        this(pipeline, schema, ledgerSchema, deletes, existingRows, autoCreate, autoEvolve, Side.LIVE);
    }

    public static boolean isTrial(String pipeline) {
        return pipeline.startsWith(TRIAL_PREFIX);
    }

    public static TargetSettings defaults(String pipeline) {
        return new TargetSettings(pipeline, null, null, Deletes.KEEP, ExistingRows.REJECT, true, true);
    }

    public TargetSettings with(Deletes policy) {
        return new TargetSettings(pipeline, schema, ledgerSchema, policy, existingRows, autoCreate, autoEvolve, side);
    }

    public TargetSettings with(ExistingRows policy) {
        return new TargetSettings(pipeline, schema, ledgerSchema, deletes, policy, autoCreate, autoEvolve, side);
    }

    /** For a plan in which nothing that is missing counts as an error. */
    public TargetSettings creatingAll() {
        return new TargetSettings(pipeline, schema, ledgerSchema, deletes, existingRows, true, true, side);
    }

    public TargetSettings creatingNothing() {
        return new TargetSettings(pipeline, schema, ledgerSchema, deletes, existingRows, false, false, side);
    }

    /** For a contract's side tables (see {@link Side}). Only a migration creates those. */
    public TargetSettings aside(String fingerprint) {
        return new TargetSettings(
                pipeline, schema, ledgerSchema, deletes, existingRows, false, false, Side.aside(pipeline, fingerprint));
    }
}
