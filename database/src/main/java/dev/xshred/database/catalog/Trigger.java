package dev.xshred.database.catalog;

import java.util.List;
import java.util.regex.Pattern;

/** @param routine the name under which errors report it: its function's, or its own */
public record Trigger(String name, String table, String routine) {
    /**
     * What a trigger or function said when it refused a row. Both parts may quote the row, so they are never logged.
     *
     * @param place the routines and statements that were running; empty if the server does not tell
     */
    public record Complaint(String words, String place) {
        /** The triggers that it may have come from. One function may serve several tables. */
        public List<Trigger> among(List<Trigger> all) {
            List<Trigger> running = all.stream()
                    .filter(trigger -> place.isEmpty() || names(trigger.routine()))
                    .toList();
            List<Trigger> onNamedTable =
                    running.stream().filter(trigger -> names(trigger.table())).toList();
            return onNamedTable.isEmpty() ? running : onNamedTable;
        }

        private boolean names(String name) {
            return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                    .matcher(place)
                    .find();
        }

        @Override
        public String toString() {
            return "Complaint";
        }
    }

    @Override
    public String toString() {
        return name + " on " + table;
    }
}
