package dev.xshred.authoring.infer;

import java.util.regex.Pattern;

/** Fixed-size statistics on how the numbers at one path are written, used to tell quantities from labels. */
final class Numerals {
    private static final Pattern COMPACT_DATE = Pattern.compile("(?:1[89]|2[01])[0-9]{2}(?:0[1-9]|1[0-2])"
            + "(?:(?:0[1-9]|[12][0-9]|3[01])(?:(?:[0-9]{2}){1,2}|[0-9]{6}(?:\\.[0-9]+)?)?)?");

    private static final int SCALE_OF_A_MEASUREMENT = 4;

    /** How many distinct integer parts show a quantity. Version and section numbers have only a few. */
    private static final int WHOLES_WITH_CENTS = 5;

    private static final int WHOLES_WITH_TENTHS = 20;

    private long count;
    private long compactDates;
    private int leastScale = Integer.MAX_VALUE;
    private int scale;
    private int fewestWholeDigits = Integer.MAX_VALUE;
    private boolean negative;

    /** A bit for each whole part, modulo 64. */
    private long wholes;

    /** Whether some value is written as 7.0, as 7.10 or 7.00, or as .5. */
    private boolean pointZero;

    private boolean trailingZero;
    private boolean irregular;

    /** @param text of a {@link Form} that is a number */
    void add(String text) {
        int point = text.indexOf('.');
        int itsScale = point < 0 ? 0 : text.length() - point - 1;
        boolean signed = text.charAt(0) == '-';
        String whole = text.substring(signed ? 1 : 0, point < 0 ? text.length() : point);
        count++;
        compactDates += COMPACT_DATE.matcher(text).matches() ? 1 : 0;
        leastScale = Math.min(leastScale, itsScale);
        scale = Math.max(scale, itsScale);
        fewestWholeDigits = Math.min(fewestWholeDigits, whole.length());
        negative |= signed;
        wholes |= 1L << (whole.isEmpty() ? 0 : Long.parseLong(whole) % Long.SIZE);
        pointZero |= itsScale == 1 && text.endsWith("0");
        trailingZero |= itsScale > 1 && text.endsWith("0");
        irregular |= whole.isEmpty();
    }

    void absorb(Numerals other) {
        count += other.count;
        compactDates += other.compactDates;
        leastScale = Math.min(leastScale, other.leastScale);
        scale = Math.max(scale, other.scale);
        fewestWholeDigits = Math.min(fewestWholeDigits, other.fewestWholeDigits);
        negative |= other.negative;
        wholes |= other.wholes;
        pointZero |= other.pointZero;
        trailingZero |= other.trailingZero;
        irregular |= other.irregular;
    }

    /** The most digits after the point. */
    int scale() {
        return scale;
    }

    /** Whether at least half look like 20130307 or 201303071530. A few quantities may do so by chance. */
    boolean areCompactDates() {
        return compactDates > 0 && compactDates * 2 >= count;
    }

    /** True for values such as 930 and 153000, and false for 0.25 or 12. */
    boolean couldBeTimesOfDay() {
        return fewestWholeDigits >= 3;
    }

    /** Whether numbers with a fraction show by themselves that they are quantities. */
    boolean areQuantities() {
        return haveOneSpelling()
                && (negative
                        || scale >= SCALE_OF_A_MEASUREMENT
                        || Long.bitCount(wholes) >= (scale > 1 ? WHOLES_WITH_CENTS : WHOLES_WITH_TENTHS));
    }

    /**
     * A program prints numbers with a fixed scale, or as short as it can, with or without ".0". Under any one of these
     * rules no two spellings mean one number, as 3.1 and 3.10 would.
     */
    private boolean haveOneSpelling() {
        return !irregular && (leastScale == scale || (!trailingZero && !(pointZero && leastScale == 0)));
    }
}
