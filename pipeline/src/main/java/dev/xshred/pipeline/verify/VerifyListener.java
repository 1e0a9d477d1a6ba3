package dev.xshred.pipeline.verify;

import dev.xshred.pipeline.input.Inputs;

/** Is told of a whole verification, from its first document to its counts. */
public interface VerifyListener extends Verifier.Listener {
    void started(Inputs inputs);

    void finished(Tally tally);
}
