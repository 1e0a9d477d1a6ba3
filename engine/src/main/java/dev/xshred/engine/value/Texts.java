package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;

/** White space and digits, as every reader of values understands them. */
public final class Texts {
    private Texts() {}

    /** Unicode's white space, which includes the no-break spaces that {@link String#strip} keeps. */
    public static boolean isSpace(char c) {
        return c <= ' ' ? Character.isWhitespace(c) : c == 0x85 || (c >= 0xA0 && Character.isSpaceChar(c));
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    public static String trim(String text) {
        int end = endOfContent(text);
        return text.substring(startOfContent(text, end), end);
    }

    public static String trimStart(String text) {
        return text.substring(startOfContent(text, text.length()));
    }

    public static String trimEnd(String text) {
        return text.substring(0, endOfContent(text));
    }

    private static int startOfContent(String text, int end) {
        int start = 0;
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        return start;
    }

    private static int endOfContent(String text) {
        int end = text.length();
        while (end > 0 && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    public static boolean isBlank(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isSpace(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    public static boolean hasDigit(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (isDigit(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    /** Refuses what no database stores unchanged: NUL, and half of a surrogate pair. */
    static String storable(String text) {
        int at = firstUnstorable(text);
        if (at >= 0) {
            throw new InvalidValue(
                    FindingCode.INVALID, "character " + (at + 1) + " is NUL or half of a surrogate pair");
        }
        return text;
    }

    private static int firstUnstorable(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            // One comparison passes every character from U+0001 up to the surrogates.
            if ((char) (c - 1) >= Character.MIN_SURROGATE - 1 && (c == 0 || isLoneSurrogate(text, i))) {
                return i;
            }
        }
        return -1;
    }

    /** Whether the text is not valid Unicode, and so has no UTF-8. */
    public static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= Character.MIN_SURROGATE && isLoneSurrogate(text, i)) {
                return true;
            }
        }
        return false;
    }

    public static boolean isLoneSurrogate(String text, int at) {
        char c = text.charAt(at);
        return Character.isHighSurrogate(c)
                ? at + 1 == text.length() || !Character.isLowSurrogate(text.charAt(at + 1))
                : Character.isLowSurrogate(c) && (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1)));
    }
}
