package dev.xshred.engine.xml;

import java.util.Arrays;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** The namespaces in scope for {@link Scanner}, stored as offsets into the document. */
final class Prefixes {

    /** More declarations in scope, or more prefixed names in a tag, are left to the library parser. */
    private static final int MOST = 64;

    private static final int LONGEST_NAMESPACE = 1_000;

    /** @param length 0 for the default namespace */
    record Declaration(int start, int length, String namespace, int depth) {}

    private static final Declaration[] NONE = {};

    private final Lexer in;
    private final Source source;
    private Declaration[] declarations = NONE;
    private int declared;

    /** The start and the length of each prefix. */
    private int[] uses = {};

    private int used;

    Prefixes(Lexer in, Source source) {
        this.in = in;
        this.source = source;
    }

    /**
     * False if the declaration may be illegal.
     *
     * @param end before {@code start} for the default namespace
     */
    boolean declare(int start, int end, int valueStart, int valueEnd, int depth) {
        if (declared == MOST || valueEnd - valueStart > LONGEST_NAMESPACE) {
            return false;
        }
        String uri = source.decode(valueStart, valueEnd, Source.Form.ATTRIBUTE);
        if (uri.equals(XMLConstants.XML_NS_URI)
                || uri.equals(XMLConstants.XMLNS_ATTRIBUTE_NS_URI)
                || (end > start && (uri.isBlank() || in.sees(start, "xml")))) {
            return false;
        }
        if (declared == declarations.length) {
            declarations = Arrays.copyOf(declarations, declared + 16);
        }
        declarations[declared++] = new Declaration(start, Math.max(0, end - start), uri, depth);
        return true;
    }

    /** A tag may declare a prefix after using it, so uses are checked at its end. */
    void use(int start, int end) {
        if (2 * used == uses.length) {
            uses = Arrays.copyOf(uses, 2 * uses.length + 8);
        }
        uses[2 * used] = start;
        uses[2 * used++ + 1] = end - start;
    }

    /** Whether every prefix used since the last call is declared. */
    boolean areBound() {
        while (used > 0) {
            if (--used >= MOST || namespaceOf(uses[2 * used], uses[2 * used + 1]) == null) {
                return false;
            }
        }
        return true;
    }

    /**
     * Null for a prefix that is not declared.
     *
     * @param length 0 for the default namespace
     */
    @Nullable
    String namespaceOf(int start, int length) {
        for (int i = declared - 1; i >= 0; i--) {
            Declaration declaration = declarations[i];
            if (declaration.length == length && (length == 0 || in.repeats(declaration.start, start, length))) {
                return declaration.namespace;
            }
        }
        return length == 0 ? "" : in.sees(start, "xml:") ? XMLConstants.XML_NS_URI : null;
    }

    /** How many are in scope. */
    int count() {
        return declared;
    }

    /** The outermost is the first. */
    Declaration get(int index) {
        return declarations[index];
    }

    /** Forgets what the element at that depth declared. */
    void leave(int depth) {
        while (declared > 0 && declarations[declared - 1].depth >= depth) {
            declared--;
        }
    }
}
