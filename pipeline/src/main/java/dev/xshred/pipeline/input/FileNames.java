package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Which files of a folder or an archive are read. */
public final class FileNames {
    /** XML and binary MARC. */
    public static final FileNames USUAL = new FileNames(List.of());

    private static final Pattern COMPRESSED = Pattern.compile("(?i)\\.(gz|bz2|xz|zst)$");

    private static final List<String> DOCUMENTS = List.of(".xml", ".mrc", ".marc");
    private static final List<String> ARCHIVES = List.of(".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst");

    private final List<String> globs;
    private final Predicate<String> isDocument;

    public FileNames(List<String> globs) {
        this.globs = List.copyOf(globs);
        this.isDocument =
                globs.stream().map(FileNames::matcher).reduce(Predicate::or).orElse(path -> endsInAny(path, DOCUMENTS));
    }

    public boolean isGiven() {
        return !globs.isEmpty();
    }

    /**
     * Tests a file's path below its folder, in any letter case. A compressed file counts as the one that it holds, and an
     * archive as a folder.
     */
    boolean takes(String path) {
        String lower = path.toLowerCase(Locale.ROOT);
        if (isDocument.test(lower)) {
            return true;
        }
        String inner = withoutCompression(lower);
        return isDocument.test(inner) || endsInAny(inner, ARCHIVES);
    }

    public static String withoutCompression(String name) {
        return COMPRESSED.matcher(name).replaceFirst("");
    }

    private static boolean endsInAny(String path, List<String> endings) {
        return endings.stream().anyMatch(path::endsWith);
    }

    private static Predicate<String> matcher(String glob) {
        try {
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.toLowerCase(Locale.ROOT));
            // An archive's entry may have a name that no file can.
            return path -> matcher.matches(Path.of(
                    (glob.contains("/") ? path : path.substring(path.lastIndexOf('/') + 1)).replace('\0', '_')));
        } catch (PatternSyntaxException e) {
            throw new PipelineException("--include " + glob + " is not a valid glob: " + e.getDescription() + ".", e);
        }
    }

    @Override
    public String toString() {
        return isGiven() ? String.join(" or ", globs) : "*.xml";
    }
}
