package dev.xshred.pipeline.output;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Whether a file is compressed. */
public enum Packing {
    PLAIN,
    GZIP;

    private static final int BUFFER = 64 * 1024;

    OutputStream around(OutputStream out) throws IOException {
        return new BufferedOutputStream(this == GZIP ? new GZIPOutputStream(out, BUFFER) : out, BUFFER);
    }
}
