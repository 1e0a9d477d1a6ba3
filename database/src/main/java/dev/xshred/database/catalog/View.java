package dev.xshred.database.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * A view that depends on some tables, perhaps through other views.
 *
 * @param definition the statement that creates it
 * @param reads whether it may read a column of one of the tables itself
 * @param bases the views among those found that it reads
 * @param isAlias whether a migration has left it under a table's former name
 */
public record View(
        StoredTable.Name name,
        String definition,
        Attachments attachments,
        BiPredicate<StoredTable.Name, String> reads,
        Set<StoredTable.Name> bases,
        boolean isAlias) {
    /** What marks an alias. */
    public static final String ALIAS = "The former name of a table. xshred migrate --drop removes it.";

    /** Each after those that it reads. */
    public static List<View> basesFirst(Collection<View> views) {
        List<View> rest = new ArrayList<>(views);
        List<View> ordered = new ArrayList<>();
        while (!rest.isEmpty()) {
            View next = rest.stream()
                    .filter(view -> rest.stream().noneMatch(other -> view.bases.contains(other.name)))
                    .findFirst()
                    .orElse(rest.get(0));
            rest.removeIf(view -> view.name.equals(next.name));
            ordered.add(next);
        }
        return ordered;
    }
}
