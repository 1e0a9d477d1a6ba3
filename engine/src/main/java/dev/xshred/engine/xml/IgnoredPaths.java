package dev.xshred.engine.xml;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The paths that a contract leaves out on purpose, each with all that is below it. They match by local name. */
public final class IgnoredPaths {
    public static final IgnoredPaths NONE = new IgnoredPaths(List.of());

    private static final Pattern STEP = Pattern.compile("@?(\\*|[^\\s@*\\[\\]()|$'\"=:.\\d-][^\\s@*\\[\\]()|$'\"=:]*)");
    private static final Pattern PREFIX = Pattern.compile("(?<=[/@])[^/@:]+:(?!:)");

    private final List<String> all;
    private final Set<String> exact = new HashSet<>();

    /** An empty step stands for any number of them. */
    private final List<List<String>> patterns = new ArrayList<>();

    /** @param paths each as {@link #checked} gives it */
    public IgnoredPaths(List<String> paths) {
        this.all = paths;
        for (String path : paths) {
            if (path.contains("*") || path.contains("//")) {
                patterns.add(steps(path));
            } else {
                exact.add(path);
            }
        }
    }

    /**
     * Gives the path without prefixes.
     *
     * @throws IllegalArgumentException unless it has only names, {@code *} and {@code //}
     */
    public static String checked(String written) {
        String path = withoutPrefixes(written.strip());
        if (!path.startsWith("/")
                || path.endsWith("/")
                || path.contains("///")
                || path.matches(".*@.*/.*")
                || !steps(path).stream()
                        .allMatch(step -> step.isEmpty() || STEP.matcher(step).matches())) {
            throw new IllegalArgumentException(
                    "must be a path from the top without predicates, such as /order/note, /order/line/@* or //signature");
        }
        return path;
    }

    public static String withoutPrefixes(String path) {
        return PREFIX.matcher(path).replaceAll("");
    }

    /** Of a path that starts with a slash. */
    public static List<String> steps(String path) {
        return List.of(path.substring(1).split("/", -1));
    }

    public List<String> all() {
        return all;
    }

    /** Whether this path of local names, or one above it, is on the list. */
    public boolean covers(String path) {
        for (int end = path.length(); end > 0 && !exact.isEmpty(); end = path.lastIndexOf('/', end - 1)) {
            if (exact.contains(path.substring(0, end))) {
                return true;
            }
        }
        List<String> steps = patterns.isEmpty() ? List.of() : steps(path);
        return patterns.stream().anyMatch(pattern -> leads(pattern, steps));
    }

    private static boolean leads(List<String> pattern, List<String> steps) {
        // Bit n is set if the pattern so far can match the first n steps.
        BitSet taken = new BitSet();
        taken.set(0);
        for (int next = 0; next < pattern.size() && !taken.isEmpty(); next++) {
            String wanted = pattern.get(next);
            BitSet before = taken;
            taken = new BitSet();
            if (wanted.isEmpty()) {
                taken.set(before.nextSetBit(0), steps.size() + 1);
            } else {
                before.stream()
                        .filter(at -> at < steps.size() && matches(wanted, steps.get(at)))
                        .map(at -> at + 1)
                        .forEach(taken::set);
            }
        }
        return !taken.isEmpty();
    }

    private static boolean matches(String wanted, String step) {
        return wanted.endsWith("*") ? wanted.startsWith("@") == step.startsWith("@") : wanted.equals(step);
    }
}
