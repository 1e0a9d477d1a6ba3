package dev.xshred.pipeline.input;

import java.util.function.LongSupplier;

/** Is told how a long run is getting on. */
public interface ProgressListener {
    /** Called once, when the work starts. Any thread may ask both from then on. */
    void follow(Inputs inputs, LongSupplier documents);

    /** Something that the user should know now, and not only at the end. */
    void note(String line);
}
