package dev.xshred.database.migrate;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which the tables have yet to follow a new contract.
 *
 * @param table as the new contract calls it, if that has it. So is the column
 * @param words what changes, to follow the names
 * @param heir the table that its values move to, if they do
 */
public record SchemaChange(
        Kind kind,
        String table,
        @Nullable String column,
        String words,
        @Nullable String heir) {
    public enum Kind {
        ADD,
        WIDEN,
        RENAME,
        /** The new contract does not fill it. */
        REMOVE,
        /** Its values go to another table, as when one is split or two are merged. */
        MOVE,
        RETYPE,
        /** Another key, parent or id. */
        REKEY,
        /** The documents' key is read from another place. */
        REREAD_KEY;

        public boolean needsRebuild() {
            return this == MOVE || this == REREAD_KEY || makesWritersWrong();
        }

        /** Whether a writer that starts under the new contract can do what is needed. */
        boolean isAddition() {
            return this == ADD || this == REREAD_KEY;
        }

        boolean makesWritersWrong() {
            return this == RETYPE || this == REKEY;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String place() {
        return table + (column == null ? "" : "." + column);
    }

    @Override
    public String toString() {
        return place() + " " + words;
    }
}
