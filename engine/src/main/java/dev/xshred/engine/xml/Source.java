package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.document.Xml;
import java.nio.charset.Charset;
import java.util.stream.IntStream;

/** A document that the scanner has checked. It decodes a value from its place when that is read. */
final class Source {

    /** How a part of a document is written. */
    enum Form {
        TEXT,
        ATTRIBUTE,
        /** In a CDATA section or a comment, where an ampersand is itself. */
        LITERAL
    }

    /** Flags and codes of one character are common, and rows can share them. */
    private static final String[] ASCII =
            IntStream.range(0, 0x80).mapToObj(Character::toString).toArray(String[]::new);

    private final Xml xml;
    private final Charset charset;

    /** @param charset unused for a text */
    Source(Xml xml, Charset charset) {
        this.xml = xml;
        this.charset = charset;
    }

    String decode(int start, int end, Form form) {
        if (end - start == 1) {
            int only = xml instanceof Xml.Bytes raw
                    ? raw.bytes()[start]
                    : ((Xml.Text) xml).text().charAt(start);
            if (only >= ' ' && only < ASCII.length) {
                return ASCII[only];
            }
        }
        String written = xml instanceof Xml.Bytes raw
                ? new String(raw.bytes(), start, end - start, charset)
                : ((Xml.Text) xml).text().substring(start, end);
        return isLiteral(written, form) ? written : unescape(written, form);
    }

    private static boolean isLiteral(String written, Form form) {
        if (written.length() >= Footprint.LONG_TEXT && form != Form.ATTRIBUTE) {
            // indexOf uses vector instructions, which pay off only for a long text.
            return written.indexOf('&') < 0 && written.indexOf('\r') < 0;
        }
        for (int i = 0; i < written.length(); i++) {
            char c = written.charAt(i);
            if (c <= '&' && (c == '&' || c == '\r' || (c < ' ' && form == Form.ATTRIBUTE))) {
                return false;
            }
        }
        return true;
    }

    private static String unescape(String written, Form form) {
        StringBuilder value = new StringBuilder(written.length());
        int at = 0;
        while (at < written.length()) {
            char c = written.charAt(at++);
            if (c == '&' && form != Form.LITERAL) {
                int end = written.indexOf(';', at);
                value.appendCodePoint(referredTo(written.substring(at, end)));
                at = end + 1;
            } else if (c != '\r' || !written.startsWith("\n", at)) {
                value.append(c < ' ' && form == Form.ATTRIBUTE ? ' ' : c == '\r' ? '\n' : c);
            }
        }
        return value.toString();
    }

    private static int referredTo(String name) {
        return switch (name) {
            case "amp" -> '&';
            case "lt" -> '<';
            case "gt" -> '>';
            case "quot" -> '"';
            case "apos" -> '\'';
            default ->
                name.startsWith("#x") ? Integer.parseInt(name.substring(2), 16) : Integer.parseInt(name.substring(1));
        };
    }
}
