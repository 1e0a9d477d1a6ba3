package dev.xshred.authoring.check;

import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.IgnoredPaths;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** Counts, path by path, the values that reached a row and those that did not. */
final class Coverage {
    private static final int MOST_PLACES = 50_000;

    private final PathUsage top = new PathUsage(null, "");

    /** Names of elements that had content somewhere. An empty element with such a name is not a lost value. */
    private final Set<String> withContent = new HashSet<>();

    private final IgnoredPaths ignored;
    private int places;
    private final List<Leftover> outside = new ArrayList<>();
    private long documents;

    /**
     * Values that reached no row.
     *
     * @param paths how many paths below it this stands for; 0 if only its own
     * @param documents 0 for values outside the records
     * @param kept how many values at this path did reach a row
     */
    record Leftover(
            String path,
            int paths,
            long values,
            long documents,
            long kept,
            @Nullable String example) {}

    /** @param reads null if no row could be made, so that only the document's paths are of interest */
    Function<Node, PathUsage> add(Node document, @Nullable NodesRead reads) {
        Walk walk = new Walk(reads, ++documents);
        walk.element(document, top, false, false);
        return node -> walk.placeByOrder.get(node.order());
    }

    /** Values that lay outside the records, and so in no document. */
    void addOutside(String path, long values) {
        if (!ignored.covers(IgnoredPaths.withoutPrefixes(path))) {
            outside.add(new Leftover(path, 0, values, 0, 0, null));
        }
    }

    long kept() {
        return top.subtree().stream().mapToLong(place -> place.kept).sum();
    }

    Coverage(IgnoredPaths ignored) {
        this.ignored = ignored;
    }

    /** The most frequent first. A subtree of which nothing is kept is one entry. */
    List<Leftover> losses() {
        List<Leftover> losses = new ArrayList<>(outside);
        top.children.values().forEach(root -> collect(root, losses));
        losses.sort(Comparator.comparingLong(Leftover::documents)
                .thenComparingLong(Leftover::values)
                .reversed());
        return losses;
    }

    private void collect(PathUsage place, List<Leftover> losses) {
        List<PathUsage> losing = place.keptWithin
                ? List.of()
                : place.subtree().stream().filter(each -> lost(each).count > 0).toList();
        if (losing.size() > 1) {
            long values = losing.stream().mapToLong(each -> lost(each).count).sum();
            long most = losing.stream()
                    .mapToLong(each -> lost(each).documents)
                    .max()
                    .orElse(0);
            long inDocuments = Math.max(place.leftWithin.documents, most);
            losses.add(new Leftover(place.path(), losing.size(), values, inDocuments, 0, losing.get(0).example));
            return;
        }
        Occurrences lost = lost(place);
        if (lost.count > 0) {
            losses.add(new Leftover(place.path(), 0, lost.count, lost.documents, place.kept, place.example));
        }
        for (PathUsage child : place.children.values()) {
            collect(child, losses);
        }
    }

    /** The presence of an always-empty element such as {@code <skipped/>} counts as a value. */
    private Occurrences lost(PathUsage place) {
        if (ignored.covers(IgnoredPaths.withoutPrefixes(place.path()))) {
            return new Occurrences();
        }

        return withContent.contains(place.step) || place.left.count > 0 ? place.left : place.unnoticed;
    }

    private PathUsage child(PathUsage parent, String step) {
        PathUsage child = parent.step.equals(PathUsage.REST) ? parent : parent.children.get(step);
        if (child != null) {
            return child;
        }
        return parent.children.computeIfAbsent(
                ++places > MOST_PLACES ? PathUsage.REST : step, name -> new PathUsage(parent, name));
    }

    /** Walks one document, visiting nodes in {@link Node#order}. */
    private final class Walk {
        final List<PathUsage> placeByOrder = new ArrayList<>();
        private final @Nullable NodesRead reads;
        private final long document;

        Walk(@Nullable NodesRead reads, long document) {
            this.reads = reads;
            this.document = document;
        }

        /** Returns whether any value in the element reached no row. */
        boolean element(Node element, PathUsage place, boolean textReadAbove, boolean markupReadAbove) {
            placeByOrder.add(place);
            boolean markupRead = markupReadAbove || (reads != null && reads.markup.get(element.order()));
            boolean textRead = textReadAbove || markupRead || isRead(element);
            boolean anyLeft = false;
            boolean empty = true;
            for (Node attribute = element.firstAttribute(); attribute != null; attribute = attribute.next()) {
                anyLeft |= attribute(attribute, place, markupRead);
                empty &= isNil(attribute);
            }
            for (Node child = element.firstChild(); child != null; child = child.next()) {
                if (child.kind() == Node.Kind.ELEMENT) {
                    PathUsage below = child(place, child.localName());
                    anyLeft |= element(child, below, textRead, markupRead);
                    place.keptWithin |= below.keptWithin;
                    empty = false;
                    continue;
                }
                placeByOrder.add(place);
                if (!Texts.isBlank(child.text())) {
                    anyLeft |= value(child, place, textRead || isRead(child));
                    empty = false;
                }
            }
            if (!empty && !place.step.equals(PathUsage.REST)) {
                withContent.add(place.step);
            } else if (empty && reads != null && !element.isNil() && !textRead && !reads.noticed.get(element.order())) {
                place.unnoticed.add(document);
            }
            if (anyLeft) {
                place.leftWithin.add(document);
            }
            return anyLeft;
        }

        private boolean attribute(Node attribute, PathUsage owner, boolean markupRead) {
            boolean builtIn = attribute.namespace().equals(XMLConstants.XML_NS_URI)
                    || attribute.namespace().equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
            PathUsage place = child(owner, "@" + (builtIn ? attribute.name() : attribute.localName()));
            placeByOrder.add(place);
            if (isNil(attribute) || attribute.text().isEmpty()) {
                return false;
            }
            // A blank attribute is not lost if a column reads it: the contract turns it into null.
            boolean blankRead =
                    reads != null && reads.noticed.get(attribute.order()) && Texts.isBlank(attribute.text());
            boolean left = value(attribute, place, markupRead || blankRead || isRead(attribute));
            owner.keptWithin |= place.keptWithin;
            return left;
        }

        private boolean value(Node node, PathUsage place, boolean kept) {
            if (kept) {
                place.kept++;
                place.keptWithin = true;
            } else if (reads != null) {
                place.left.add(document);
                place.example = place.example != null ? place.example : Misfits.excerpt(node.text());
            }
            return !kept && reads != null;
        }

        private boolean isRead(Node node) {
            return reads != null && reads.text.get(node.order());
        }

        private static boolean isNil(Node attribute) {
            return attribute.localName().equals("nil")
                    && attribute.namespace().equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
        }
    }
}
