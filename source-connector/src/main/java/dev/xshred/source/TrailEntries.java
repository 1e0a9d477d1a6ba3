package dev.xshred.source;

import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.source.Tail;
import dev.xshred.database.source.Trail;
import dev.xshred.database.source.Versions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stores a {@link Trail}, which detects a restored source, in an offset. Offsets that are set by hand omit these
 * entries.
 */
final class TrailEntries {
    private static final String LINEAGE = "lineage";
    private static final String LAST_KEY = "last.key";
    private static final String LAST_VERSION = "last.version";
    private static final String LAST_CONTENT = "last.content";
    private static final String TAIL_FROM = "tail.from";
    private static final String TAIL_TO = "tail.to";
    private static final String TAIL_ROWS = "tail.rows";

    private TrailEntries() {}

    static void write(Trail trail, Map<String, Object> offset) {
        if (trail.lineage() != null) {
            offset.put(LINEAGE, trail.lineage().toString());
        }
        Trail.LastRow last = trail.lastRow();
        if (last != null) {
            offset.putAll(Map.of(LAST_KEY, last.key(), LAST_VERSION, last.version(), LAST_CONTENT, last.content()));
        }
        Tail tail = trail.tail();
        if (tail != null) {
            offset.putAll(Map.of(TAIL_FROM, tail.from(), TAIL_TO, tail.to(), TAIL_ROWS, String.join(" ", tail.rows())));
        }
    }

    static Trail read(Map<String, ?> offset) {
        return new Trail(
                offset.get(LINEAGE) == null ? null : lineage(offset),
                offset.get(LAST_KEY) == null ? null : lastRow(offset),
                offset.get(TAIL_FROM) == null ? null : tail(offset));
    }

    private static Lineage lineage(Map<String, ?> offset) {
        return Lineage.parse(entry(offset, LINEAGE, text -> Lineage.parse(text).isPresent()))
                .orElseThrow();
    }

    private static Trail.LastRow lastRow(Map<String, ?> offset) {
        return new Trail.LastRow(
                entry(offset, LAST_KEY, text -> true),
                entry(offset, LAST_VERSION, Versions::isVersion),
                entry(offset, LAST_CONTENT, text -> true));
    }

    private static Tail tail(Map<String, ?> offset) {
        return new Tail(
                entry(offset, TAIL_FROM, Versions::isVersion),
                entry(offset, TAIL_TO, Versions::isVersion),
                rows(entry(offset, TAIL_ROWS, text -> rows(text).stream().allMatch(Tail::isRow))));
    }

    private static List<String> rows(String text) {
        return List.of(text.split(" ", -1));
    }

    private static String entry(Map<String, ?> offset, String name, Predicate<String> valid) {
        if (offset.get(name) instanceof String text && valid.test(text)) {
            return text;
        }
        throw SourceOffsets.misfit("the " + name + " that a task wrote, or no lineage, last.* and tail.* at all");
    }
}
