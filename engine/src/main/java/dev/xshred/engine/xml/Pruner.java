package dev.xshred.engine.xml;

import static dev.xshred.engine.xml.Lexer.DOUBT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.xshred.engine.document.Xml;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts out of a document the subtrees that no path reaches and that are certainly well-formed. The library parser reads
 * the rest, including everything from the scanner's first doubt on.
 */
final class Pruner {
    /** Stands in for a cut, so that the texts on either side stay apart. */
    private static final String SEAM = "<!---->";

    /** Bounds the memory of the cuts. The parser reads whatever comes after the last. */
    private static final int MOST_CUTS = 250_000;

    /** A longer rest is worth a copy only if it is at most half of the document. */
    private static final int LONG_REST = 1024 * 1024;

    private static final int LONGEST_DECLARATION = 120;
    private static final String UTF_8_MARK = "\u00EF\u00BB\u00BF";
    private static final Pattern DECLARATION = Pattern.compile(
            "<\\?xml\\s+version=['\"]1\\.0['\"](?:\\s+encoding=['\"]([\\w-]+)['\"])?(?:\\s+standalone=['\"]\\w+['\"])?\\s*\\?>");

    private record Cut(int start, int end) {}

    private final Scanner scanner;
    private final List<Cut> cuts = new ArrayList<>();

    private Pruner(Lexer lexer, int mostDepth) {
        this.scanner = new Scanner(lexer, mostDepth);
    }

    /** Null if there is too little to cut. */
    static @Nullable Xml prune(Xml xml, KeepState document, int mostDepth) {
        String text = xml instanceof Xml.Text given ? given.text() : null;
        byte[] bytes = text != null ? oneByteEach(text) : ((Xml.Bytes) xml).bytes();
        String head = new String(bytes, 0, Math.min(bytes.length, LONGEST_DECLARATION), ISO_8859_1);
        boolean marked = text != null ? text.startsWith("\uFEFF") : head.startsWith(UTF_8_MARK);
        int start = !marked ? 0 : text != null ? 1 : UTF_8_MARK.length();
        Matcher declaration = DECLARATION.matcher(head).region(start, head.length());
        // The scanner doubts any declaration that is left for it.
        boolean declared = declaration.lookingAt();
        String named = declared ? declaration.group(1) : null;
        boolean oneByte = text != null || (!marked && "ISO-8859-1".equalsIgnoreCase(named));
        if (bytes.length < Long.BYTES || !(oneByte || named == null || named.equalsIgnoreCase("UTF-8"))) {
            return null;
        }
        Pruner pruner =
                new Pruner(new Lexer(bytes, oneByte ? Lexer.Encoding.ONE_BYTE : Lexer.Encoding.UTF_8, text), mostDepth);
        try {
            pruner.scan(declared ? declaration.end() : start, document);
        } catch (ArrayIndexOutOfBoundsException cutOff) {
            return null;
        }
        long length = bytes.length;
        for (Cut cut : pruner.cuts) {
            length -= cut.end() - cut.start() - SEAM.length();
        }
        if (pruner.cuts.isEmpty() || length > Math.max(LONG_REST, bytes.length / 2)) {
            return null;
        }
        return text != null ? Xml.of(pruner.rest(text, (int) length)) : Xml.of(pruner.rest(bytes, (int) length));
    }

    /** A view in which positions are those of the text. For most texts the JDK makes it with one block copy. */
    private static byte[] oneByteEach(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        if (bytes.length < text.length()) {
            // It gave a surrogate pair one byte.
            bytes = new byte[text.length()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (text.charAt(i) > 0xFF ? '?' : text.charAt(i));
            }
        }
        return bytes;
    }

    private void scan(int start, KeepState document) {
        if (document.text) {
            return;
        }
        Deque<KeepState> kept = new ArrayDeque<>(List.of(document));
        boolean followsCut = false;
        int position = start;
        do {
            int tag = scanner.toTag(position);
            if (tag != DOUBT && scanner.isEndTag(tag)) {
                position = scanner.endTag(tag);
                kept.pop();
                followsCut = false;
                continue;
            }
            int depth = scanner.depth();
            position = tag == DOUBT ? DOUBT : scanner.startTag(tag);
            if (position == DOUBT) {
                return;
            }
            KeepState state = kept.getFirst().child(scanner.localName());
            boolean unread = state.isUnreached() && depth > 0;
            if (unread || state.text || state.markup) {
                position = scanner.toDepth(position, depth);
            } else if (scanner.depth() > depth) {
                kept.push(state);
            }
            if (unread && position != DOUBT) {
                boolean joins = followsCut && !kept.getFirst().textNodes;
                cuts.add(new Cut(joins ? cuts.remove(cuts.size() - 1).start() : tag, position));
            }
            followsCut = unread;
        } while (position != DOUBT && scanner.depth() > 0 && cuts.size() < MOST_CUTS);
    }

    private String rest(String text, int length) {
        StringBuilder rest = new StringBuilder(length);
        int from = 0;
        for (Cut cut : cuts) {
            rest.append(text.substring(from, cut.start())).append(SEAM);
            from = cut.end();
        }
        return rest.append(text.substring(from)).toString();
    }

    private byte[] rest(byte[] bytes, int length) {
        ByteBuffer rest = ByteBuffer.allocate(length);
        byte[] seam = SEAM.getBytes(ISO_8859_1);
        int from = 0;
        for (Cut cut : cuts) {
            rest.put(bytes, from, cut.start() - from).put(seam);
            from = cut.end();
        }
        return rest.put(bytes, from, bytes.length - from).array();
    }
}
