package dev.xshred.database.stored;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A file that only its owner can read, and that does not outlive the process. */
public final class TemporaryFile {
    private TemporaryFile() {}

    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("xshred", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public static FileChannel copyOf(InputStream content) throws IOException {
        FileChannel file = open();
        try {
            content.transferTo(Channels.newOutputStream(file));
            return file.position(0);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }
}
