package dev.xshred.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * A command's surroundings. Commands take it in their constructor and never touch {@code System}, so that tests can
 * run them in process.
 *
 * @param bytesOut standard output for bulk data: not buffered
 * @param out standard output as UTF-8, flushed at each line. It throws when it cannot write
 * @param interactive whether a person is watching, so that progress may redraw its line
 */
public record Terminal(
        InputStream in,
        OutputStream bytesOut,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        boolean interactive) {

    /** A terminal that nobody watches. */
    public static Terminal of(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        return new Terminal(in, out, utf8(loud(out)), utf8(err), environment, false);
    }

    @SuppressWarnings("SystemConsoleNull") // Null is how Java 17 says that there is no terminal.
    public static Terminal system() {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        return new Terminal(
                System.in, out, utf8(loud(out)), utf8(System.err), System.getenv(), System.console() != null);
    }

    private static PrintWriter utf8(OutputStream stream) {
        return new PrintWriter(stream, true, UTF_8);
    }

    /** A {@code PrintWriter} swallows I/O errors, so a full disk would leave half a contract and status 0. */
    private static OutputStream loud(OutputStream out) {
        return new ProxyOutputStream(out) {
            @Override
            protected void handleIOException(IOException fault) {
                throw new UncheckedIOException(fault);
            }
        };
    }
}
