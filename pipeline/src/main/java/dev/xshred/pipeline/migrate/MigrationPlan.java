package dev.xshred.pipeline.migrate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.xshred.database.migrate.Script;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xshred migrate} would do, and its JSON.
 *
 * @param steps in order, without those that have been done
 * @param trial null if no document is shredded anew
 * @param obstacles what stops it, a sentence each
 * @param leftovers the tables and views that earlier migrations have left, and that stay
 */
public record MigrationPlan(
        String pipeline,
        Way way,
        List<Item> changes,
        List<Script> steps,
        @Nullable Trial trial,
        List<String> obstacles,
        List<String> leftovers) {
    public enum Way {
        /** The pipeline has this contract already. */
        NONE,
        IN_PLACE,
        REBUILD;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One change.
     *
     * @param way what it would take by itself
     * @param sql empty in a rebuild, whose steps have the statements
     */
    public record Item(
            String kind,
            String table,
            @Nullable String column,
            String description,
            Way way,
            String locks,
            List<String> sql) {
        /** The kind of a change that alters no table. */
        public static final String REMAP = "remap";
    }
}
