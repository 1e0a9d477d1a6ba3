package dev.xshred.engine.xml;

import dev.xshred.engine.finding.UnreadPath;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A path at which documents have unread content, or an ancestor of one. Instances are shared between documents and
 * threads, so recording a known path takes one lookup. Element names can themselves be data, so the number of
 * remembered paths is capped.
 */
final class DocumentPath {
    private static final int LONGEST = 1_000;

    /** Both caps apply separately to ignored paths and to other paths, so that neither kind crowds out the other. */
    private static final int MOST_BELOW_ONE = 500;

    private static final int MOST_IN_ALL = 4_000;

    private static final class Quota {
        private final AtomicInteger ignored = new AtomicInteger();
        private final AtomicInteger others = new AtomicInteger();

        boolean take(boolean isIgnored, int most) {
            AtomicInteger taken = isIgnored ? ignored : others;
            return taken.get() < most && taken.incrementAndGet() <= most;
        }
    }

    private record Shared(IgnoredPaths ignored, Quota quota, AtomicInteger ids) {}

    /** @param id small, and no other path has it */
    record Counted(int id, UnreadPath path) {}

    private final Shared shared;
    private final String text;
    private final boolean isIgnored;

    /** This path if it is remembered, otherwise its nearest remembered ancestor. */
    private final DocumentPath remembered;

    private final Map<String, DocumentPath> elements = new ConcurrentHashMap<>();
    private final Map<String, DocumentPath> attributes = new ConcurrentHashMap<>();
    private final Quota below = new Quota();

    /** What it is reported as. Null for an ignored path that is not remembered. */
    final @Nullable Counted counted;

    private DocumentPath(
            Shared shared,
            String text,
            boolean isIgnored,
            @Nullable DocumentPath remembered,
            @Nullable Counted counted) {
        this.shared = shared;
        this.text = text;
        this.isIgnored = isIgnored;
        this.remembered = remembered == null ? this : remembered;
        this.counted = counted;
    }

    static DocumentPath top(IgnoredPaths ignored) {
        return new DocumentPath(new Shared(ignored, new Quota(), new AtomicInteger()), "", false, null, null);
    }

    DocumentPath element(String name) {
        DocumentPath known = elements.get(name);
        return known != null ? known : meet("/", name, elements);
    }

    DocumentPath attribute(String name) {
        DocumentPath known = attributes.get(name);
        return known != null ? known : meet("/@", name, attributes);
    }

    private DocumentPath meet(String separator, String name, Map<String, DocumentPath> known) {
        boolean fits = text.length() + name.length() <= LONGEST;
        String path = fits ? text + separator + name : text;
        boolean ignored = isIgnored || shared.ignored.covers(fits ? path : text + separator + "*");
        if (fits
                && equals(remembered)
                && below.take(ignored, MOST_BELOW_ONE)
                && shared.quota.take(ignored, MOST_IN_ALL)) {
            return known.computeIfAbsent(name, unused -> remember(path, ignored));
        }
        return new DocumentPath(
                shared,
                path,
                ignored,
                remembered,
                ignored ? null : remembered.rest(equals(remembered) ? separator : "/").counted);
    }

    private DocumentPath rest(String separator) {
        return (separator.equals("/") ? elements : attributes)
                .computeIfAbsent("*", any -> remember(text + separator + any, false));
    }

    private DocumentPath remember(String path, boolean ignored) {
        return new DocumentPath(
                shared, path, ignored, null, new Counted(shared.ids.getAndIncrement(), new UnreadPath(path, ignored)));
    }
}
