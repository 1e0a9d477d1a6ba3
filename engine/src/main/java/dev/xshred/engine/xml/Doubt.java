package dev.xshred.engine.xml;

/** The scanner cannot vouch for a document, so the library parser must read it. */
final class Doubt extends RuntimeException {

    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace, and no other state.
    static final Doubt RAISED = new Doubt();

    private Doubt() {
        super(null, null, false, false);
    }
}
