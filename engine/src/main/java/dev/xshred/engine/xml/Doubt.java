package dev.xshred.engine.xml;

/** Thrown when the fast scanner cannot confirm that a document is well-formed, so Woodstox must parse it instead. */
final class Doubt extends RuntimeException {

    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace, and no other state.
    static final Doubt RAISED = new Doubt();

    private Doubt() {
        super(null, null, false, false);
    }
}
