package dev.xshred.engine.value;

import java.util.Locale;

/** Walks over the text of a date or time. Past the end it returns NUL, which matches nothing. */
final class TimeCursor {
    private final String text;
    private int at;

    TimeCursor(String text) {
        this.text = text;
    }

    String text() {
        return text;
    }

    int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    boolean atEnd() {
        return at >= text.length();
    }

    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
    }

    boolean take(char c) {
        if (peek(0) != c) {
            return false;
        }
        at++;
        return true;
    }

    boolean takeAny(String choices) {
        return choices.indexOf(peek(0)) >= 0 && take(peek(0));
    }

    void skipSpace() {
        while (Texts.isSpace(peek(0))) {
            at++;
        }
    }

    /** How many digits come next. */
    int digits() {
        int count = 0;
        while (Texts.isDigit(peek(count))) {
            count++;
        }
        return count;
    }

    /** Takes that many digits, which the caller knows to be there. */
    int number(int count) {
        int number = 0;
        for (int i = 0; i < count; i++) {
            number = number * 10 + (text.charAt(at++) - '0');
        }
        return number;
    }

    /** Takes a number of one or two digits. */
    int field() {
        int count = digits();
        if (count < 1 || count > 2) {
            throw unreadable();
        }
        return number(count);
    }

    /** Takes the letters that come next, in lower case. */
    String word() {
        int start = at;
        while (Character.isLetter(peek(0))) {
            at++;
        }
        return text.substring(start, at).toLowerCase(Locale.ROOT);
    }

    InvalidValue unreadable() {
        return InvalidValue.invalid("not a date or time in a known format; give its pattern in \"formats\"", text);
    }
}
