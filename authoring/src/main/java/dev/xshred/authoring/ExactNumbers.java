package dev.xshred.authoring;

import dev.xshred.engine.layout.ColumnType;

/** The sizes of integer and decimal types, for choosing one that is wide enough. */
public final class ExactNumbers {
    /** The largest precision of a decimal in SQL Server. */
    public static final int MOST_DIGITS = 38;

    private ExactNumbers() {}

    /** How many digits a value can have before the point. Negative unless the type is an integer or a decimal. */
    public static int wholeDigits(ColumnType type) {
        return switch (type.kind()) {
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            case DECIMAL -> type.precision() - type.scale();
            default -> -1;
        };
    }
}
