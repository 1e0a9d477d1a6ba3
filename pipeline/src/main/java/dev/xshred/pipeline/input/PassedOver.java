package dev.xshred.pipeline.input;

import static dev.xshred.authoring.Counts.count;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts the files in folders that were not read because of their names, by extension. Hidden ones do not count. */
final class PassedOver {
    private static final int MOST_COUNTED = 1_000;
    private static final int MOST_SHOWN = 5;
    private static final Pattern EXTENSION = Pattern.compile("\\.[\\p{L}\\p{N}_~-]+(?:\\.(?:gz|bz2|xz|zst))?$");

    private final Map<String, Long> byExtension = new TreeMap<>();
    private long files;

    /** @param path below the folder that was given */
    synchronized void add(String path) {
        if (path.startsWith(".") || path.contains("/.")) {
            return;
        }
        files++;
        Matcher found = EXTENSION.matcher(path.toLowerCase(Locale.ROOT));
        String extension = found.find() ? "*" + found.group() : "";
        if (byExtension.size() < MOST_COUNTED || byExtension.containsKey(extension)) {
            byExtension.merge(extension, 1L, Long::sum);
        }
    }

    synchronized boolean isEmpty() {
        return files == 0;
    }

    /** Such as "3 files (2 *.gpx, 1 *.txt)", and how to have them read. */
    synchronized String describe() {
        List<Map.Entry<String, Long>> commonest = byExtension.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_SHOWN)
                .toList();
        List<String> parts = new ArrayList<>();
        long rest = files;
        for (Map.Entry<String, Long> kind : commonest) {
            parts.add(
                    count(kind.getValue()) + " " + (kind.getKey().isEmpty() ? "without an extension" : kind.getKey()));
            rest -= kind.getValue();
        }
        if (rest > 0) {
            parts.add(count(rest) + " more");
        }
        String example = commonest.get(0).getKey();
        return count(files, "file") + " (" + String.join(", ", parts) + "). --include names the files to read, as in"
                + " --include '" + (example.isEmpty() ? "*" : example) + "'; it may be repeated.";
    }
}
