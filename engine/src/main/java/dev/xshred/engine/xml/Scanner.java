package dev.xshred.engine.xml;

import static dev.xshred.engine.xml.Lexer.DOUBT;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checks XML's structure without building anything. As with {@link Lexer}, a method answers either "certainly
 * well-formed, ends here" or {@link Lexer#DOUBT}, after which the scanner must not be used again. It gives up on a
 * DOCTYPE, on names outside ASCII, and on anything else that is rare.
 */
final class Scanner {
    static final int FOUND = -2;

    private static final int MOST_ATTRIBUTES = 1_000;

    private static final long XMLNS_HASH = Lexer.hashOf("xmlns");

    private final Lexer in;
    private final Prefixes prefixes;
    private final int mostDepth;

    /** The start and the length of the name of each open element. */
    private int[] open = new int[64];

    private long[] attributeHashes = new long[32];
    private int depth;
    private long elementHash;

    /** Whether the last start tag was also its element's end. What it declares stays until {@link #endEmpty}. */
    private boolean empty;

    Scanner(Lexer in, Prefixes prefixes, int mostDepth) {
        this.in = in;
        this.prefixes = prefixes;
        this.mostDepth = mostDepth;
    }

    int depth() {
        return depth;
    }

    boolean isEmpty() {
        return empty;
    }

    void endEmpty() {
        empty = false;
        prefixes.leave(depth);
    }

    boolean isEndTag(int position) {
        return in.at(position + 1) == '/';
    }

    /**
     * To after the end tag that brings the depth back to {@code outerDepth}.
     *
     * @param sought hashes of names. At an element with one of them it stops, and gives {@link #FOUND}
     */
    int toDepth(int start, int outerDepth, long @Nullable [] sought) {
        int position = start;
        while (position != DOUBT && depth > outerDepth) {
            position = toTag(position);
            if (position != DOUBT) {
                boolean ends = isEndTag(position);
                position = ends ? endTag(position) : startTag(position, null);
                if (sought != null && !ends && position != DOUBT && isAmong(sought)) {
                    return FOUND;
                }
            }
            if (empty) {
                endEmpty();
            }
        }
        return position;
    }

    private boolean isAmong(long[] hashes) {
        for (long hash : hashes) {
            if (hash == elementHash) {
                return true;
            }
        }
        return false;
    }

    /**
     * Rewinds to the element at this depth. Returns the name offsets of the elements that were open before rewinding.
     */
    int[] backTo(int innerDepth) {
        int[] starts = new int[depth];
        Arrays.setAll(starts, level -> open[2 * level]);
        depth = innerDepth;
        empty = false;
        prefixes.leave(depth);
        return starts;
    }

    /** Over text, comments, CDATA sections and processing instructions, to the next tag. */
    int toTag(int start) {
        int position = in.text(start);
        while (position != DOUBT && (in.at(position + 1) == '!' || in.at(position + 1) == '?')) {
            position = other(position);
            position = position == DOUBT ? DOUBT : in.text(position);
        }
        return position;
    }

    /** A CDATA section, a comment or a processing instruction. */
    int other(int start) {
        if (in.sees(start, "<![CDATA[")) {
            return in.through(start + "<![CDATA[".length(), "]]>");
        }
        if (in.sees(start, "<!--")) {
            int end = in.through(start + "<!--".length(), "--");
            return end != DOUBT && in.at(end) == '>' ? end + 1 : DOUBT;
        }
        int target = in.sees(start, "<?") ? in.name(start + 2) : DOUBT;
        if (target == DOUBT || in.ascii(start + 2, target).equalsIgnoreCase("xml")) {
            return DOUBT;
        }
        return Lexer.isSpace(in.at(target)) || in.sees(target, "?>") ? in.through(target, "?>") : DOUBT;
    }

    int endTag(int start) {
        if (depth == 0) {
            return DOUBT;
        }
        depth--;
        int length = open[2 * depth + 1];
        if (!in.repeats(open[2 * depth], start + 2, length)) {
            return DOUBT;
        }
        prefixes.leave(depth);
        int end = in.space(start + 2 + length);
        return in.at(end) == '>' ? end + 1 : DOUBT;
    }

    /** @param tag receives the offsets of the name and the attributes */
    int startTag(int start, @Nullable Tag tag) {
        int localStart = start + 1;
        int nameEnd = in.name(localStart);
        if (nameEnd != DOUBT && in.at(nameEnd) == ':') {
            prefixes.use(start + 1, nameEnd);
            localStart = nameEnd + 1;
            nameEnd = in.name(localStart);
        }
        elementHash = in.nameHash;
        if (tag != null) {
            tag.element.start = start + 1;
            tag.element.localStart = localStart;
            tag.element.end = nameEnd;
            tag.element.hash = in.nameHash;
            tag.attributeCount = 0;
            tag.hasPrefixedAttribute = false;
        }
        int end = (nameEnd == DOUBT || depth >= mostDepth) ? DOUBT : attributes(nameEnd, tag);
        if (end == DOUBT || !prefixes.areBound()) {
            return DOUBT;
        }
        if (in.at(end) == '/') {
            empty = true;
            return in.at(end + 1) == '>' ? end + 2 : DOUBT;
        }
        if (2 * depth == open.length) {
            open = Arrays.copyOf(open, 2 * open.length);
        }
        open[2 * depth] = start + 1;
        open[2 * depth + 1] = nameEnd - start - 1;
        depth++;
        return end + 1;
    }

    /** To the {@code >} or {@code /} after them. */
    private int attributes(int start, @Nullable Tag tag) {
        int position = start;
        long seen = 0;
        for (int count = 0; count < MOST_ATTRIBUTES; count++) {
            int next = position;
            int c = in.at(next);
            while (Lexer.isSpace(c)) {
                c = in.at(++next);
            }
            if (c == '>' || c == '/') {
                return next;
            }
            position = next == position ? DOUBT : attribute(next, tag);
            // The top six bits of a hash pick a bit, so that most names are known to be new without a search.
            long bit = 1L << (in.nameHash >>> 58);
            if (position == DOUBT || ((seen & bit) != 0 && isRepeated(count))) {
                return DOUBT;
            }
            seen |= bit;
            if (count == attributeHashes.length) {
                attributeHashes = Arrays.copyOf(attributeHashes, 2 * count);
            }
            attributeHashes[count] = in.nameHash;
        }
        return DOUBT;
    }

    /** By local name alone, since two prefixes may stand for one namespace. */
    private boolean isRepeated(int count) {
        for (int i = 0; i < count; i++) {
            if (attributeHashes[i] == in.nameHash) {
                return true;
            }
        }
        return false;
    }

    private int openingQuote(int nameEnd) {
        int equals = in.space(nameEnd);
        int opening = in.space(equals + 1);
        return in.at(equals) == '=' && (in.at(opening) == '"' || in.at(opening) == '\'') ? opening : DOUBT;
    }

    /** Takes the usual {@code name="value"} itself, which keeps it small enough to be inlined. */
    private int attribute(int start, @Nullable Tag tag) {
        int nameEnd = in.name(start);
        if (nameEnd == DOUBT || !in.seesEqualsAndQuote(nameEnd) || in.nameHash == XMLNS_HASH) {
            return anyAttribute(start, tag);
        }
        int end = in.attributeValue(nameEnd + 2, '"');
        if (tag != null) {
            tag.addAttribute(start, start, nameEnd, in.nameHash, nameEnd + 2, end - 1);
        }
        return end;
    }

    private int anyAttribute(int start, @Nullable Tag tag) {
        int firstEnd = in.name(start);
        int nameEnd = (firstEnd != DOUBT && in.at(firstEnd) == ':') ? in.name(firstEnd + 1) : firstEnd;
        if (nameEnd == DOUBT) {
            return DOUBT;
        }
        int opening = openingQuote(nameEnd);
        int end = opening == DOUBT ? DOUBT : in.attributeValue(opening + 1, in.at(opening));
        if (end != DOUBT && firstEnd - start == 5 && in.sees(start, "xmlns")) {
            return prefixes.declare(firstEnd + 1, nameEnd, opening + 1, end - 1, depth) ? end : DOUBT;
        }
        if (nameEnd != firstEnd) {
            prefixes.use(start, firstEnd);
        }
        if (tag != null) {
            tag.addAttribute(
                    start, nameEnd == firstEnd ? start : firstEnd + 1, nameEnd, in.nameHash, opening + 1, end - 1);
        }
        return end;
    }
}
