package dev.xshred.pipeline.input;

/** Where a document was read. */
public enum InputKind {
    FILE,
    SOURCE_ROW
}
