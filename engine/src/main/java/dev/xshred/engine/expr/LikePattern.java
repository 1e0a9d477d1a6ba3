package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Memo;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A pattern of SQL's LIKE, as the runs between its {@code %} signs. The first and the last run have fixed places, and
 * each other is taken where it first fits, so matching never backs up past a {@code %}. Thread-safe.
 */
final class LikePattern implements Memo.Sized {
    /** Stands for {@code _}. */
    private static final int ANY = -1;

    /** @param escape a code point, or {@link #NO_ESCAPE} */
    record Options(int escape, boolean anyCase) {
        static final int NO_ESCAPE = -1;
    }

    private final boolean anyCase;

    /** The code points of all runs. */
    private final int[] wanted;

    /** Where each run ends in {@link #wanted}. Only the first and the last can be empty. */
    private final int[] ends;

    /** For each place in a run without {@code _}, the length of the longest shorter start of the run that ends there. */
    private final int[] borders;

    private final BitSet runsWithAny = new BitSet();

    LikePattern(String pattern, Options options) {
        anyCase = options.anyCase();
        wanted = new int[pattern.length()];
        int[] found = new int[pattern.length() / 2 + 2];
        int length = 0;
        int runs = 0;
        for (int at = 0; at < pattern.length(); ) {
            int c = pattern.codePointAt(at);
            at += Character.charCount(c);
            if (c == options.escape() && at < pattern.length()) {
                c = pattern.codePointAt(at);
                at += Character.charCount(c);
                wanted[length++] = folded(c);
            } else if (c == '_') {
                wanted[length++] = ANY;
                runsWithAny.set(runs);
            } else if (c != '%' || options.escape() == '%') {
                wanted[length++] = folded(c);
            } else if (runs == 0 || found[runs - 1] < length) {
                found[runs++] = length;
            }
        }
        found[runs++] = length;
        ends = Arrays.copyOf(found, runs);
        borders = new int[length];
        for (int run = 1; run < runs - 1; run++) {
            for (int i = ends[run - 1] + 1; i < ends[run]; i++) {
                borders[i] = extended(run, borders[i - 1], wanted[i]);
            }
        }
    }

    static long bytes(int patternLength) {
        return 128 + 12L * patternLength;
    }

    @Override
    public long bytes() {
        return bytes(wanted.length);
    }

    boolean matches(String text, Allowance allowance) {
        int last = ends.length - 1;
        int at = after(0, text, 0, allowance);
        for (int run = 1; run < last && at >= 0; run++) {
            at = runsWithAny.get(run) ? tryEachPlace(run, text, at, allowance) : search(run, text, at, allowance);
        }
        if (last == 0 || at < 0) {
            return at == text.length();
        }
        int start = text.length();
        for (int i = ends[last - 1]; i < ends[last] && start > at; i++) {
            start -= Character.charCount(text.codePointBefore(start));
        }
        allowance.spendOnCharacters(text.length() - start);
        return after(last, text, start, allowance) == text.length();
    }

    /** Where the run ends if it starts exactly there, or -1. */
    private int after(int run, String text, int start, Allowance allowance) {
        int at = start;
        int i = run == 0 ? 0 : ends[run - 1];
        for (; i < ends[run] && at < text.length(); i++) {
            int c = text.codePointAt(at);
            if (wanted[i] != ANY && wanted[i] != folded(c)) {
                break;
            }
            at += Character.charCount(c);
        }
        allowance.spendOnCharacters(at - start);
        return i == ends[run] ? at : -1;
    }

    private int tryEachPlace(int run, String text, int from, Allowance allowance) {
        int lastStart = text.length() - (ends[run] - ends[run - 1]);
        for (int start = from; start <= lastStart; start += Character.charCount(text.codePointAt(start))) {
            int end = after(run, text, start, allowance);
            if (end >= 0) {
                return end;
            }
        }
        return -1;
    }

    /** Knuth, Morris and Pratt's search, which reads each character once. */
    private int search(int run, String text, int from, Allowance allowance) {
        int length = ends[run] - ends[run - 1];
        int matched = 0;
        int at = from;
        while (at < text.length() && matched < length) {
            int c = text.codePointAt(at);
            matched = extended(run, matched, folded(c));
            at += Character.charCount(c);
        }
        allowance.spendOnCharacters(at - from);
        return matched == length ? at : -1;
    }

    private int extended(int run, int matched, int next) {
        int start = ends[run - 1];
        int length = matched;
        while (length > 0 && wanted[start + length] != next) {
            length = borders[start + length - 1];
        }
        return wanted[start + length] == next ? length + 1 : 0;
    }

    private int folded(int c) {
        return anyCase ? Character.toLowerCase(c) : c;
    }
}
