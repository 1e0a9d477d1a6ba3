package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * The names in a folder, in order. To bound memory, a very large folder is listed several times, and each pass keeps
 * the next range of names.
 */
final class SortedNames implements Iterator<String> {
    /** Twice as many may be held while they are listed, at some hundred bytes each. */
    private static final int FEWEST_AT_ONCE =
            (int) Math.min(1_000_000, Math.max(10_000, Runtime.getRuntime().maxMemory() / 8_000));

    private static final int MOST_LISTINGS = 16;

    private final Path folder;
    private Deque<String> waiting = new ArrayDeque<>();
    private int atOnce;
    private String last = "";
    private boolean moreInFolder = true;

    SortedNames(Path folder) {
        this(folder, FEWEST_AT_ONCE);
    }

    SortedNames(Path folder, int fewestAtOnce) {
        this.folder = folder;
        this.atOnce = fewestAtOnce;
    }

    @Override
    public boolean hasNext() {
        if (waiting.isEmpty() && moreInFolder) {
            list();
        }
        return !waiting.isEmpty();
    }

    @Override
    public String next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        last = waiting.remove();
        return last;
    }

    private void list() {
        int later = 0;
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                if (name.compareTo(last) > 0) {
                    later++;
                    names.add(name);
                    if (names.size() == 2 * atOnce) {
                        keepFirst(names);
                    }
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw new PipelineException("cannot list the folder " + folder + ". Check its permissions.", e);
        }
        keepFirst(names);
        waiting = new ArrayDeque<>(names);
        moreInFolder = later > atOnce;
        atOnce = Math.max(atOnce, later / MOST_LISTINGS);
    }

    private void keepFirst(List<String> names) {
        Collections.sort(names);
        names.subList(Math.min(atOnce, names.size()), names.size()).clear();
    }
}
