package dev.xshred.pipeline.input;

import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Documents in input order, read one at a time. One thread reads; any may ask for the progress, or close. */
public interface Inputs extends AutoCloseable {
    /** Null after the last. A document that cannot be read comes with its refusal, and the rest follow. */
    @Nullable
    Input next();

    /** The part that has been read, from 0 to 1; empty while that is unknown. The first call starts the measuring. */
    OptionalDouble progress();

    @Override
    void close();
}
