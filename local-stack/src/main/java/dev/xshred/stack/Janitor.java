package dev.xshred.stack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A small process that cleans up when the owner of a {@link Workspace} is killed without running its shutdown hook. It
 * reads the ids of the owner's servers from standard input, and acts when that input ends.
 */
final class Janitor {
    private static final int ATTEMPTS = 10;

    private Janitor() {}

    public static void main(String[] arguments) throws IOException {
        // A handle knows when its process started, so it never ends a later process that has the same id.
        List<ProcessHandle> servers = new ArrayList<>();
        var ids = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
        for (String id = ids.readLine(); id != null; id = ids.readLine()) {
            ProcessHandle.of(Long.parseLong(id)).ifPresent(servers::add);
        }
        servers.stream().filter(ProcessHandle::isAlive).forEach(Janitor::killTree);
        delete(Path.of(arguments[0]));
    }

    static void killTree(ProcessHandle process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** Gives whether it is gone. A process that is still dying may add or remove a file meanwhile. */
    static boolean delete(Path folder) {
        for (int attempt = 0; attempt < ATTEMPTS && Files.exists(folder); attempt++) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException | UncheckedIOException changedMeanwhile) {
                // The next attempt lists it again.
            }
        }
        return !Files.exists(folder);
    }
}
