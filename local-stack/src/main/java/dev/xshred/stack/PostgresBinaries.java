package dev.xshred.stack;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL builds that zonky's jars put on the class path. */
final class PostgresBinaries {
    private static final int EXECUTABLE = 0b001_000_000;

    private PostgresBinaries() {}

    static void unpackInto(Path folder) throws IOException {
        try (InputStream archive = PostgresBinaries.class.getResourceAsStream("/postgres-" + platform() + ".txz")) {
            if (archive == null) {
                throw new StackException("the local stack has no PostgreSQL for " + platform()
                        + ". It runs on Linux and macOS (x86-64 and Arm) and on Windows.");
            }
            var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)));
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(folder);
                Files.createDirectories(entry.isDirectory() ? file : file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.copy(folder.resolve(entry.getLinkName()), file);
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable((entry.getMode() & EXECUTABLE) != 0);
                }
            }
        }
    }

    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        // The macOS build is universal, and Windows on Arm runs x86 programs.
        if (system.startsWith("mac")) {
            return "darwin-x86_64";
        }
        if (system.startsWith("windows")) {
            return "windows-x86_64";
        }
        String processor = System.getProperty("os.arch");
        return system + "-" + processor.replace("amd64", "x86_64").replace("aarch64", "arm_64");
    }
}
