package dev.xshred.engine.syntax;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that somebody probably meant. */
public final class Nearest {
    private Nearest() {}

    /** Empty if no known name is close. */
    public static Optional<String> to(String name, Collection<String> known) {
        return known.stream()
                .filter(candidate -> isClose(name, candidate)
                        || (name.length() > 2 && (candidate.startsWith(name) || name.startsWith(candidate))))
                .min(Comparator.<String>comparingInt(candidate -> distance(name, candidate))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /**
     * A known name that differs only by a typo or by underscores. Names with different digits, such as {@code line1}
     * and {@code line2}, are taken to differ on purpose.
     */
    public static Optional<String> mistypedAs(String name, Collection<String> known) {
        return known.stream()
                .filter(candidate -> candidate.replaceAll("\\D", "").equals(name.replaceAll("\\D", "")))
                .filter(candidate -> distance(name.replace("_", ""), candidate.replace("_", ""))
                        <= Math.min(2, Math.max(name.length(), candidate.length()) / 3))
                .min(Comparator.comparingInt(candidate -> distance(name, candidate)));
    }

    /** The end of a message about an unknown name: the nearest known one, else all of them. */
    public static String hint(String name, Collection<String> known) {
        if (known.isEmpty()) {
            return "; none is defined here";
        }
        return to(name, known)
                .map(nearest -> "; did you mean \"" + nearest + "\"?")
                .orElseGet(() -> "; known here: "
                        + String.join(", ", known.stream().sorted().toList()));
    }

    /** The edit distance between short names is always small, so also require that they have something in common. */
    private static boolean isClose(String name, String candidate) {
        int distance = distance(name, candidate);
        return distance <= Math.max(2, name.length() / 3) && distance < Math.max(name.length(), candidate.length());
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
