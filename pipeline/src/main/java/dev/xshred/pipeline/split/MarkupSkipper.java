package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;

/** Finds where markup ends. It checks nothing: the parser does, record by record. */
final class MarkupSkipper {
    static final byte[] DOCTYPE = ascii("<!DOCTYPE");
    static final byte[] END_TAG = ascii("</");

    static final byte[] CDATA = ascii("<![CDATA[");
    private static final byte[][] OPENERS = {ascii("<!--"), CDATA, ascii("<?")};
    private static final byte[][] CLOSERS = {ascii("-->"), ascii("]]>"), ascii("?>")};

    private final Window window;

    MarkupSkipper(Window window) {
        this.window = window;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    static boolean isSpace(int b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    static boolean endsName(int b) {
        return b < 0 || isSpace(b) || b == '>' || b == '/';
    }

    /** Skips a comment, CDATA section or processing instruction if one comes next. What they hold is not markup. */
    boolean passOpaque() throws IOException {
        for (int i = 0; i < OPENERS.length; i++) {
            if (window.takes(OPENERS[i])) {
                window.pass(CLOSERS[i]);
                return true;
            }
        }
        return false;
    }

    /**
     * Skips the next tag. A tag cannot contain {@code <}, so one with an unclosed quote ends there, and does not
     * swallow the records after it.
     *
     * @return whether it is an empty-element tag
     */
    boolean passTag() throws IOException {
        int previous = window.take();
        int quote = 0;
        while (window.peek(0) != '<') {
            int next = window.take();
            if (quote == 0 && next == '>') {
                return previous == '/';
            }
            if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
                quote ^= next;
            }
            previous = next;
        }
        return false;
    }

    void passDoctype() throws IOException {
        boolean inSubset = false;
        while (true) {
            if (inSubset && passOpaque()) {
                continue;
            }
            int next = window.take();
            if (next == '"' || next == '\'') {
                window.seek((char) next);
                window.take();
            } else if (next == '[' || next == ']') {
                inSubset = next == '[';
            } else if (next == '>' && !inSubset) {
                return;
            }
        }
    }

    /**
     * Skips the content and the end tag of an element. Only tags of its own name are counted, so that a record with a
     * stray or missing tag still ends where it should.
     */
    void passContent(byte[] name) throws IOException {
        long depth = 1;
        while (depth > 0) {
            window.seek('<');
            int next = window.peek(1);
            int nameAt = next == '/' ? 2 : 1;
            if (window.has(nameAt, name) && endsName(window.peek(nameAt + name.length))) {
                boolean empty = passTag();
                depth += next == '/' ? -1 : empty ? 0 : 1;
            } else if ((next != '!' && next != '?') || !passOpaque()) {
                window.take();
            }
        }
    }
}
