package dev.xshred.engine.path;

import com.ctc.wstx.util.XmlChars;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.Texts;
import org.jspecify.annotations.Nullable;

/** The tokenizer for paths. The position is always at the start of a token, never on white space. */
final class PathText {
    private final String text;
    private int at;

    PathText(String text) {
        this.text = text;
        advance(0);
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at == text.length();
    }

    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
    }

    /** A word such as {@code or} is not seen at the start of a longer name. */
    boolean sees(String symbol) {
        return text.startsWith(symbol, at) && !(startsName(symbol.charAt(0)) && continuesName(peek(symbol.length())));
    }

    boolean take(String symbol) {
        boolean seen = sees(symbol);
        if (seen) {
            advance(symbol.length());
        }
        return seen;
    }

    void require(String symbol) {
        if (!take(symbol)) {
            throw expected(symbol);
        }
    }

    /** Takes a slash that no step follows. */
    boolean takeLoneSlash() {
        int slash = at;
        advance(1);
        if (startsName(peek(0)) || "/.@*".indexOf(peek(0)) >= 0) {
            at = slash;
            return false;
        }
        return true;
    }

    String name() {
        if (!startsName(peek(0))) {
            throw expected("a name");
        }
        int length = 1;
        while (continuesName(peek(length))) {
            length++;
        }
        return takeText(length);
    }

    /** The name that comes next if a parenthesis follows it. Takes nothing. */
    @Nullable
    String calledName() {
        return nameBefore("(");
    }

    /** The name that comes next if it is that of an axis. Takes nothing. */
    @Nullable
    String axisName() {
        return nameBefore("::");
    }

    private @Nullable String nameBefore(String symbol) {
        if (!startsName(peek(0))) {
            return null;
        }
        int start = at;
        String name = name();
        boolean precedes = sees(symbol);
        at = start;
        return precedes ? name : null;
    }

    String quoted() {
        int close = text.indexOf(peek(0), at + 1);
        if (close < 0) {
            throw new SyntaxError("this quote is never closed", at);
        }
        String quoted = takeText(close + 1 - at);
        return quoted.substring(1, quoted.length() - 1);
    }

    double number() {
        int length = digitsFrom(0);
        return Double.parseDouble(takeText(peek(length) == '.' ? digitsFrom(length + 1) : length));
    }

    SyntaxError expected(String what) {
        return new SyntaxError(
                "expected " + what + ", found " + (atEnd() ? "the end" : Character.toString(text.codePointAt(at))), at);
    }

    private int digitsFrom(int ahead) {
        int end = ahead;
        while (Texts.isDigit(peek(end))) {
            end++;
        }
        return end;
    }

    private String takeText(int length) {
        String taken = text.substring(at, at + length);
        advance(length);
        return taken;
    }

    private void advance(int length) {
        at += length;
        while (Texts.isSpace(peek(0))) {
            at++;
        }
    }

    private static boolean startsName(char c) {
        return c == '_'
                || Character.isLetter(c)
                || Character.isSurrogate(c)
                || (c > 0xFF && !Texts.isSpace(c) && XmlChars.is11NameStartChar(c));
    }

    private static boolean continuesName(char c) {
        return c == '-'
                || c == '.'
                || c == '\u00B7'
                || startsName(c)
                || (c > 0xFF && !Texts.isSpace(c) && XmlChars.is11NameChar(c))
                || (c > ' ' && Character.isUnicodeIdentifierPart(c));
    }
}
