package dev.xshred.authoring;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A document that was read, or could not be, wherever it came from. */
public interface Sample {
    /** Tells it from the others of its run. */
    String name();

    Document document();

    /** Why it could not be read. Its XML is then null, or as much as there was. */
    @Nullable
    Finding refusal();

    /** In bytes or characters, once it is unpacked. */
    default int size() {
        Xml xml = document().xml();
        return xml == null ? 0 : xml.unpackedLength();
    }

    default RowSet shred(Function<Document, RowSet> shredder) {
        Finding refusal = refusal();
        return refusal == null ? shredder.apply(document()) : new RowSet.Rejected(null, List.of(refusal));
    }
}
