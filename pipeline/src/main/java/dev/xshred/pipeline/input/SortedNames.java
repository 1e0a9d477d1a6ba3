package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.TreeSet;

/** The names in a folder, in order. A folder of millions is listed several times, for a part of its names each time. */
final class SortedNames implements Iterator<String> {
    private static final int FEWEST_AT_ONCE = 10_000;
    private static final int MOST_LISTINGS = 16;

    private final Path folder;
    private final TreeSet<String> waiting = new TreeSet<>();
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
        last = waiting.first();
        waiting.remove(last);
        return last;
    }

    private void list() {
        int later = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                if (name.compareTo(last) > 0) {
                    waiting.add(name);
                    if (++later > atOnce) {
                        waiting.remove(waiting.last());
                    }
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw new PipelineException("cannot list the folder " + folder + ". Check its permissions.", e);
        }
        moreInFolder = later > atOnce;
        atOnce = Math.max(atOnce, later / MOST_LISTINGS);
    }
}
