package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Xml;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a document's first bytes say, for the scanner.
 *
 * @param end the position after the byte order mark and the XML declaration
 */
record Opening(Lexer lexer, Source source, int end) {

    private static final int LONGEST_DECLARATION = 120;
    private static final String UTF_8_MARK = "\u00EF\u00BB\u00BF";
    private static final Pattern DECLARATION = Pattern.compile("""
            (?x) <\\?xml S+ version=(['"])1\\.0\\1
            (?: S+ encoding=(['"])([A-Za-z][\\w-]*)\\2 )?
            (?: S+ standalone=(['"])(?:yes|no)\\4 )? S* \\?>""".replace("S", "[\\x20\\t\\r\\n]"));

    private record Declaration(String text, @Nullable String encoding) {}

    private static final Declaration NONE = new Declaration("", null);

    /** Documents of one source nearly always have the same, and matching it would show in their time. */
    private static volatile Declaration latest = new Declaration("<?xml version=\"1.0\"?>", null);

    /** Throws {@link Doubt} for an encoding that the scanner does not read. */
    static Opening of(Xml xml) {
        String text = xml instanceof Xml.Text given ? given.text() : null;
        byte[] bytes = text != null ? oneByteEach(text) : ((Xml.Bytes) xml).bytes();
        String head =
                text != null ? text : new String(bytes, 0, Math.min(bytes.length, LONGEST_DECLARATION), ISO_8859_1);
        String mark = text != null ? "\uFEFF" : UTF_8_MARK;
        int start = head.startsWith(mark) ? mark.length() : 0;
        Declaration declaration = declaration(head, start);
        String named = declaration.encoding();
        boolean oneByte = text != null || (start == 0 && "ISO-8859-1".equalsIgnoreCase(named));
        if (bytes.length < Long.BYTES
                || !(oneByte || start > 0 || named == null || named.equalsIgnoreCase("UTF-8"))
                || (oneByte && text == null && hasWindowsCharacter(bytes))) {
            throw Doubt.RAISED;
        }
        return new Opening(
                new Lexer(bytes, oneByte ? Lexer.Encoding.ONE_BYTE : Lexer.Encoding.UTF_8, text),
                new Source(xml, oneByte ? ISO_8859_1 : UTF_8),
                start + declaration.text().length());
    }

    /** The scanner doubts any declaration that is left for it. */
    private static Declaration declaration(String head, int start) {
        Declaration known = latest;
        if (head.startsWith(known.text(), start)) {
            return known;
        }
        if (!head.startsWith("<?xml", start)) {
            return NONE;
        }
        Matcher found = DECLARATION.matcher(head).region(start, Math.min(head.length(), LONGEST_DECLARATION));
        if (!found.lookingAt()) {
            return NONE;
        }
        known = new Declaration(found.group(), found.group(3));
        latest = known;
        return known;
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

    /** Only in these does ISO-8859-1 differ from what it {@linkplain Encodings#named means}. */
    private static boolean hasWindowsCharacter(byte[] bytes) {
        for (byte b : bytes) {
            if (b < (byte) 0xA0) {
                return true;
            }
        }
        return false;
    }
}
