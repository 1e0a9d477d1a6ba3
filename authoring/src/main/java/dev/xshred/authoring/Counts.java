package dev.xshred.authoring;

import java.util.Locale;

/** Formats counts for reports and messages. */
public final class Counts {
    private Counts() {}

    /** With thousands separators. */
    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** A count with its noun, which is given in the singular. */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }
}
