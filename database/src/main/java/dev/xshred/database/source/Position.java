package dev.xshred.database.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a poller has read. Values are text, in XML Schema's spelling; a rowversion is {@code 0x} and 16 hex digits.
 *
 * @param version null in full mode and before the first row
 * @param key that of the last row read; empty before the first row of this version, and after its last
 * @param complete whether every row up to and including {@code version} has been read or, in full mode, every row
 */
public record Position(@Nullable String version, List<String> key, boolean complete) {
    public static final Position START = new Position(null, List.of(), false);

    /** Past every row whose version is {@code ceiling} or lower. With null, past the end of a full run. */
    public static Position after(@Nullable String ceiling) {
        return new Position(ceiling, List.of(), true);
    }
}
