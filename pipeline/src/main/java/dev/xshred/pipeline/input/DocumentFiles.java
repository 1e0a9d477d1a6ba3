package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files that a command was given, in order. A folder expands to the files below it that {@link FileNames} accepts,
 * sorted by name; only the folders on the way to the current file are held in memory.
 */
public final class DocumentFiles implements Iterable<DocumentFile> {
    private final List<Path> paths;
    private final Predicate<String> isDocument;
    private final PassedOver passedOver;

    /** Takes the files with the {@linkplain FileNames#USUAL usual names}. */
    public DocumentFiles(List<Path> paths) {
        this(paths, FileNames.USUAL, new PassedOver());
    }

    DocumentFiles(List<Path> paths, FileNames names, PassedOver passedOver) {
        this.paths = List.copyOf(paths);
        this.isDocument = names::takes;
        this.passedOver = passedOver;
    }

    /** Refuses a path that does not exist, or a folder without documents, before any work starts. */
    static void check(List<Path> paths, FileNames names) {
        for (Path path : paths) {
            if (!Files.exists(path)) {
                throw new PipelineException("there is no file or folder " + path + ".");
            }
            PassedOver others = new PassedOver();
            if (!new DocumentFiles(List.of(path), names, others).iterator().hasNext()) {
                throw new PipelineException("there is no " + names + " file below " + path
                        + (others.isEmpty() ? "." : ", which has " + others.describe()));
            }
        }
    }

    @Override
    public Iterator<DocumentFile> iterator() {
        return new FolderWalk(paths);
    }

    /** @param prefix of the keys of the files in it */
    private record OpenFolder(Path path, String prefix, Iterator<String> names) {}

    private final class FolderWalk implements Iterator<DocumentFile> {
        private final Iterator<Path> given;
        private final Deque<OpenFolder> open = new ArrayDeque<>();
        private final Set<Path> entered = new HashSet<>();
        private @Nullable DocumentFile next;

        FolderWalk(List<Path> given) {
            this.given = given.iterator();
        }

        @Override
        public boolean hasNext() {
            while (next == null && (!open.isEmpty() || given.hasNext())) {
                next = open.isEmpty() ? start(given.next()) : step(open.getFirst());
            }
            return next != null;
        }

        @Override
        public DocumentFile next() {
            DocumentFile file = hasNext() ? next : null;
            if (file == null) {
                throw new NoSuchElementException();
            }
            next = null;
            return file;
        }

        private @Nullable DocumentFile start(Path path) {
            if (!Files.isDirectory(path)) {
                return new DocumentFile(path, String.valueOf(path.getFileName()));
            }
            entered.clear();
            enter(path, "");
            return null;
        }

        private @Nullable DocumentFile step(OpenFolder folder) {
            if (!folder.names().hasNext()) {
                open.removeFirst();
                return null;
            }
            String name = folder.names().next();
            Path path = folder.path().resolve(name);
            if (Files.isDirectory(path)) {
                enter(path, folder.prefix() + name + "/");
                return null;
            }
            String key = folder.prefix() + name;
            if (isDocument.test(key)) {
                return new DocumentFile(path, key);
            }
            passedOver.add(key);
            return null;
        }

        /** Skips a folder that was already visited, so that symbolic links cannot form a loop. */
        private void enter(Path folder, String prefix) {
            try {
                if (entered.add(folder.toRealPath())) {
                    open.addFirst(new OpenFolder(folder, prefix, new SortedNames(folder)));
                }
            } catch (IOException e) {
                throw new PipelineException("cannot list the folder " + folder + ". Check its permissions.", e);
            }
        }
    }
}
