package dev.xshred.pipeline.split;

import dev.xshred.engine.finding.FindingCode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the records of a file in one format. */
interface Cutter {
    /** Null after the last. */
    @Nullable
    Piece next(long number) throws IOException, Broken;

    /** How far it has read, for a message. */
    String place();

    /** Describes where a truncated file ends, for a message. */
    String whatIsCutOff();

    static Piece noRecords(RecordPath records, String pathsFound) {
        return Piece.refused(1, FindingCode.NO_RECORDS, "no element is at " + records + "; the file has " + pathsFound);
    }
}
