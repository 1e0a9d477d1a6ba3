package dev.xshred.stack;

import java.nio.file.Files;
import java.nio.file.Path;

/** The unpacked command: the archive's folder, or {@code dist/target/xshred} in a checkout. */
public record Home(Path folder) {
    public static Home current() {
        String folder = System.getProperty("xshred.home");
        if (folder == null || !Files.isDirectory(Path.of(folder, "kafka"))) {
            throw new StackException("cannot find Kafka's jars. Start xshred through its launcher, bin/xshred.");
        }
        return new Home(Path.of(folder).toAbsolutePath());
    }

    /** Holds one folder for each plugin, as a worker's {@code plugin.path} does. */
    public Path plugins() {
        return folder.resolve("plugins");
    }

    public Path contract(String fileName) {
        return folder.resolve("contracts").resolve(fileName);
    }

    Path kafka() {
        return folder.resolve("kafka");
    }
}
