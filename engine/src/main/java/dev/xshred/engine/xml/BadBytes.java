package dev.xshred.engine.xml;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the line and column of the first invalid byte or character. The parser cannot tell, because it decodes
 * thousands of bytes ahead of the position that it reports.
 */
final class BadBytes {
    /** The parser refuses these while it decodes, though they are valid in their encoding. */
    private static final Pattern REFUSED = Pattern.compile("[\\uFFFE\\uFFFF]");

    private static final Pattern REFUSED_IN_1_1 = Pattern.compile("[\\uFFFE\\uFFFF\\x7F-\\x84\\x86-\\x9F]");

    /** Both count from 1, in characters. */
    record Place(int line, int column, String reason) {
        UnreadableXml fault() {
            return SafeParser.malformed(line, column, reason, null);
        }
    }

    private BadBytes() {}

    static Optional<Place> first(byte[] bytes, SafeParser.Declaration declared) {
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean stopped = declared.charset()
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes), text, true)
                .isError();
        text.flip();
        Matcher refused = (declared.version().equals("1.1") ? REFUSED_IN_1_1 : REFUSED).matcher(text);
        if (refused.find()) {
            int code = text.charAt(refused.start());
            return Optional.of(
                    after(text.limit(refused.start()), "XML does not allow the character U+%04X".formatted(code)));
        }
        return stopped
                ? Optional.of(after(
                        text,
                        "its bytes are not valid in its encoding, which is " + declared.charset()
                                + "; the contract's \"encoding\" can name another"))
                : Optional.empty();
    }

    private static Place after(CharBuffer text, String reason) {
        int line = 1;
        int lineStart = text.length() > 0 && text.charAt(0) == '\uFEFF' ? 1 : 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\r' || c == '\n') {
                line += c == '\n' && i > 0 && text.charAt(i - 1) == '\r' ? 0 : 1;
                lineStart = i + 1;
            }
        }
        return new Place(line, text.length() - lineStart + 1, reason);
    }
}
