package dev.xshred.engine.value;

import org.jspecify.annotations.Nullable;

/** Finds a text in others in linear time. {@link String#indexOf} takes the product of two lengths at worst. */
public final class TextSearch {
    private static final int SHORT = 16;

    private final String wanted;

    /** For each prefix of a long text, the length of the longest shorter prefix that also ends it. */
    private int @Nullable [] borders;

    public TextSearch(String wanted) {
        this.wanted = wanted;
    }

    /** The first place from {@code from} on, or -1. */
    public int in(String text, int from) {
        if (wanted.length() > text.length() - from) {
            return -1;
        }
        if (wanted.length() <= SHORT) {
            return text.indexOf(wanted, from);
        }
        if (borders == null) {
            borders = new int[wanted.length()];
            for (int i = 1; i < borders.length; i++) {
                borders[i] = extended(borders[i - 1], wanted.charAt(i), borders);
            }
        }
        int matched = 0;
        for (int i = from; i < text.length(); i++) {
            matched = extended(matched, text.charAt(i), borders);
            if (matched == wanted.length()) {
                return i + 1 - matched;
            }
        }
        return -1;
    }

    private int extended(int matched, char next, int[] known) {
        int length = matched;
        while (length > 0 && wanted.charAt(length) != next) {
            length = known[length - 1];
        }
        return wanted.charAt(length) == next ? length + 1 : 0;
    }
}
