package dev.xshred.pipeline.input;

import java.util.function.LongSupplier;

/** Receives the progress of a long run. */
public interface ProgressListener {
    /** Called once, when the work starts. From then on, any thread may query both arguments. */
    void follow(Inputs inputs, LongSupplier documents);

    /** Something that the user should know now, and not only at the end. */
    void note(String line);
}
