package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Xml;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a document's byte order mark and XML declaration, and sets up the scanner's input.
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

    /**
     * The last declaration seen. Documents from one source nearly always share it, and the regex is measurably slow.
     */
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

    /**
     * Returns NONE for a declaration that it does not recognise. The scanner then meets it, and falls back to Woodstox.
     */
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

    /**
     * One byte for each character, so that byte offsets equal string offsets. The JDK usually does this with one block
     * copy.
     */
    private static byte[] oneByteEach(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        if (bytes.length < text.length()) {
            // getBytes turned each surrogate pair into a single byte, which shifts the offsets.
            bytes = new byte[text.length()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (text.charAt(i) > 0xFF ? '?' : text.charAt(i));
            }
        }
        return bytes;
    }

    /**
     * Whether a byte is in 0x80 to 0x9F, the only range where ISO-8859-1 differs from
     * {@linkplain Encodings#named windows-1252}.
     */
    private static boolean hasWindowsCharacter(byte[] bytes) {
        for (byte b : bytes) {
            if (b < (byte) 0xA0) {
                return true;
            }
        }
        return false;
    }
}
