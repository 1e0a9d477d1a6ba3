package dev.xshred.engine.layout;

import java.util.Locale;

/** What a writer can note in a row when it inserts or changes it. */
public enum Audit {
    INSERTED_AT(ColumnType.Kind.TIMESTAMPTZ),
    UPDATED_AT(ColumnType.Kind.TIMESTAMPTZ),
    SOURCE_KEY(ColumnType.Kind.TEXT),
    SOURCE_VERSION(ColumnType.Kind.TEXT),
    TOPIC(ColumnType.Kind.TEXT),
    PARTITION(ColumnType.Kind.INT),
    OFFSET(ColumnType.Kind.BIGINT);

    private final ColumnType.Kind kind;

    Audit(ColumnType.Kind kind) {
        this.kind = kind;
    }

    /** The column's type if the contract does not give one. */
    public ColumnType usualType() {
        return ColumnType.of(kind);
    }

    /** Whether it is the time of writing, as opposed to where the document came from. */
    public boolean isClock() {
        return this == INSERTED_AT || this == UPDATED_AT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
