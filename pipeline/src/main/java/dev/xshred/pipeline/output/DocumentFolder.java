package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A new folder with a file for each document. Keys are escaped, so that none can leave the folder or overwrite another
 * file.
 */
public final class DocumentFolder {
    private static final String SUFFIX = ".xml";
    private static final Pattern UNSAFE = Pattern.compile("[\\\\:*?\"<>|\\p{Cc}\\p{Cs}]|^\\.(?=\\.?$)");
    private static final int LONGEST_NAME_BYTES = 200;
    private static final int KEPT_OF_LONG_NAME = 40;

    private final Path root;

    public DocumentFolder(Path root) throws IOException {
        this.root = root;
        if (Files.isRegularFile(root)) {
            throw new PipelineException(root + " is a file. Name a new or empty folder.");
        }
        try (Stream<Path> there = Files.list(Files.createDirectories(root))) {
            if (there.findAny().isPresent()) {
                throw new PipelineException("the folder " + root + " is not empty. Name a new or empty one.");
            }
        }
    }

    /** A key that is a file's name gives that name again, so that {@code $key} reads the same. */
    public void write(String key, byte[] content) {
        boolean named = key.toLowerCase(Locale.ROOT).endsWith(SUFFIX);
        int end = named ? key.length() - SUFFIX.length() : key.length();
        for (int copy = 1; ; copy++) {
            Path file = file(
                    root, key.substring(0, end), (copy == 1 ? "" : "~" + copy) + (named ? key.substring(end) : SUFFIX));
            try {
                Files.createDirectories(file.resolveSibling(""));
            } catch (IOException e) {
                throw new PipelineException("cannot make a folder for " + file + ".", e);
            }
            try {
                Files.write(file, content, StandardOpenOption.CREATE_NEW);
                return;
            } catch (FileAlreadyExistsException taken) {
                // Another key maps to the same file name, so try the next "~n" suffix.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** The result is always below the root, whatever the stem contains. */
    static Path file(Path root, String stem, String ending) {
        String[] parts = stem.split("/", -1);
        Path file = root;
        for (int i = 0; i < parts.length; i++) {
            String name = safe(parts[i]) + (i == parts.length - 1 ? ending : "");
            try {
                file = file.resolve(name);
            } catch (InvalidPathException notInThisLocale) {
                file = file.resolve(URLEncoder.encode(name, UTF_8));
            }
        }
        return file;
    }

    private static String safe(String part) {
        String name = part.isEmpty()
                ? "_"
                : UNSAFE.matcher(part)
                        .replaceAll(
                                found -> "%%%02X".formatted((int) found.group().charAt(0)));
        return name.getBytes(UTF_8).length <= LONGEST_NAME_BYTES
                ? name
                : name.substring(0, name.offsetByCodePoints(0, KEPT_OF_LONG_NAME)) + "~"
                        + Integer.toHexString(name.hashCode());
    }
}
