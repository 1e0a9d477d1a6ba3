package dev.xshred.engine.reading;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rule for names of tables and columns, which must mean the same in every supported database. */
final class Identifiers {
    /** PostgreSQL cuts a longer name without an error. */
    private static final int MOST_BYTES = 63;

    private Identifiers() {}

    static String checked(String name, Collection<String> taken, JsonEntry place) {
        if (name.isBlank() || !name.equals(name.strip()) || name.chars().anyMatch(Character::isISOControl)) {
            throw place.wrong("a name cannot be blank, start or end with a space, or hold a control character");
        }
        if (name.getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            throw place.wrong("a name holds " + MOST_BYTES + " bytes at most; shorten it");
        }
        if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
            throw place.wrong("the name " + name + " is taken here, letter case aside; a child table has its"
                    + " parent's key columns or id already, unless \"parent_key\" renames them");
        }
        return name;
    }

    /** @param taken the former names seen so far; this table's or column's {@code was} name is added to it */
    static void checkFormer(JsonEntry entry, Set<String> taken) {
        JsonEntry was = entry.get(ContractReader.WAS);
        if (was.isPresent() && !taken.add(checked(was.text(), List.of(), was).toLowerCase(Locale.ROOT))) {
            throw was.wrong("another table or column also has \"was\": " + was.text() + "; only one can replace it");
        }
    }
}
