package dev.xshred.authoring.infer;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits XML names into words, and joins words into names that need no quotes in either database. */
final class Words {
    /** PostgreSQL cuts a longer name. */
    static final int MOST_BYTES = 63;

    private static final Pattern BOUNDARY = Pattern.compile(
            "[^\\p{L}\\p{M}\\p{Nd}]+|(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}(?!s\\b)\\p{Ll})");
    private static final Pattern LATIN_ACCENTS = Pattern.compile("(?<=[A-Za-z])\\p{M}+");

    private Words() {}

    static List<String> of(String name) {
        String plain = LATIN_ACCENTS
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
                .replaceAll("");
        // SQL Server's usual collations treat ß as ss, so names that differ only in that would collide.
        return BOUNDARY.splitAsStream(
                        Normalizer.normalize(plain, Normalizer.Form.NFC).replace("ß", "ss"))
                .filter(word -> !word.isEmpty())
                .map(word -> word.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT))
                .toList();
    }

    static List<String> plus(List<String> list, String last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    static List<String> plus(String first, List<String> list) {
        return Stream.concat(Stream.of(first), list.stream()).toList();
    }

    /** Words that a step repeats from the one before, as in {@code Invoice/InvoiceLine}, appear only once. */
    static String name(List<String> steps, int mostBytes) {
        List<String> words = new ArrayList<>();
        for (String step : steps) {
            List<String> next = of(step);
            int shared = Math.min(words.size(), next.size());
            while (shared > 0
                    && !words.subList(words.size() - shared, words.size()).equals(next.subList(0, shared))) {
                shared--;
            }
            words.addAll(next.subList(shared, next.size()));
        }
        if (words.isEmpty() || Character.isDigit(words.get(0).codePointAt(0))) {
            words.add(0, "x");
        }
        while (String.join("_", words).getBytes(StandardCharsets.UTF_8).length > mostBytes) {
            shorten(words);
        }
        return String.join("_", words);
    }

    /** Drops a word that comes again later; else one from the middle, since the first and the last say most. */
    private static void shorten(List<String> words) {
        for (int i = words.size() - 2; i >= 0; i--) {
            if (words.lastIndexOf(words.get(i)) > i) {
                words.remove(i);
                return;
            }
        }
        if (words.size() > 2) {
            words.remove((words.size() - 1) / 2);
        } else {
            int longest = words.get(0).length() > words.get(words.size() - 1).length() ? 0 : words.size() - 1;
            String word = words.get(longest);
            words.set(longest, word.substring(0, word.offsetByCodePoints(word.length(), -1)));
        }
    }
}
