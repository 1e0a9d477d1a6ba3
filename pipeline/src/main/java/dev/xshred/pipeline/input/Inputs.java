package dev.xshred.pipeline.input;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Documents in input order, read one at a time. One thread reads; any may ask for the progress, or close. */
public interface Inputs extends AutoCloseable {
    /** Null after the last. A document that cannot be read comes with its refusal, and the rest follow. */
    @Nullable
    Input next();

    /** Reads all that are left. */
    default void forEach(Consumer<? super Input> reader) {
        for (Input input = next(); input != null; input = next()) {
            reader.accept(input);
        }
    }

    /**
     * The fraction of the input that {@code done} documents make up, from 0 to 1; empty while that is unknown. The
     * caller gives the count, since reading runs ahead of the work. The first call starts the measuring.
     */
    OptionalDouble progress(long done);

    /** Once all are read: how many values were outside the records and not carried into any, by path. */
    default Map<String, Long> leftOutside() {
        return Map.of();
    }

    @Override
    void close();
}
