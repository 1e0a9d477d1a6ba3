package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Which files of a folder are documents. */
public record FileNames(List<String> globs) {
    /** The {@code *.xml} and {@code *.xml.gz} files. */
    public static final FileNames USUAL = new FileNames(List.of());

    private static final String PACKED = ".gz";

    public boolean isGiven() {
        return !globs.isEmpty();
    }

    /** Tests a file's path below its folder, in any letter case. A packed file counts as the one that it holds. */
    Predicate<String> filter() {
        Predicate<String> matches =
                globs.stream().map(FileNames::matcher).reduce(Predicate::or).orElse(path -> path.endsWith(".xml"));
        return path -> {
            String lower = path.toLowerCase(Locale.ROOT);
            return matches.test(lower)
                    || (lower.endsWith(PACKED) && matches.test(lower.substring(0, lower.length() - PACKED.length())));
        };
    }

    private static Predicate<String> matcher(String glob) {
        try {
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.toLowerCase(Locale.ROOT));
            return path ->
                    matcher.matches(Path.of(glob.contains("/") ? path : path.substring(path.lastIndexOf('/') + 1)));
        } catch (PatternSyntaxException e) {
            throw new PipelineException("--include " + glob + " is no glob: " + e.getDescription() + ".", e);
        }
    }

    @Override
    public String toString() {
        return isGiven() ? String.join(" or ", globs) : "*.xml or *.xml.gz";
    }
}
