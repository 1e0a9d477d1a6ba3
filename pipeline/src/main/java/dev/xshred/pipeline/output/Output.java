package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a command's documents go. If it is closed before {@link #finish}, a record file is left visibly incomplete or
 * is removed.
 */
public interface Output extends Closeable {
    String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

    /** @param element in UTF-8, without a declaration */
    void write(String key, byte[] element) throws IOException;

    /** Returns how many documents the receiver refused. */
    long finish() throws IOException;

    /** Opens an output once the command knows what its documents start with. */
    interface Opener {
        /** @param root the element around them where they share a file; null if there is only one */
        Output open(String prolog, @Nullable String root) throws IOException;
    }

    /** Takes one document with its prolog. */
    interface Receiver {
        /** Returns whether it was accepted. */
        boolean receive(String key, byte[] document) throws IOException;
    }

    /** Hands on each element as a document of its own. */
    static Opener each(Receiver receiver) {
        return (prolog, root) -> new Output() {
            private long refused;

            @Override
            public void write(String key, byte[] element) throws IOException {
                var document = new ByteArrayOutputStream(element.length + 2 * prolog.length());
                document.write(prolog.getBytes(UTF_8));
                document.write(element);
                document.write('\n');
                refused += receiver.receive(key, document.toByteArray()) ? 0 : 1;
            }

            @Override
            public long finish() {
                return refused;
            }

            @Override
            public void close() {}
        };
    }

    /** A new folder, with a file for each document. */
    static Opener folder(Path path) {
        return (prolog, root) -> {
            DocumentFolder folder = new DocumentFolder(path);
            return each((key, document) -> {
                        folder.write(key, document);
                        return true;
                    })
                    .open(prolog, root);
        };
    }
}
