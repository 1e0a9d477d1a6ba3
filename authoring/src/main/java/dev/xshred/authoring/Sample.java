package dev.xshred.authoring;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An input document from any source, or the reason why it could not be read. */
public interface Sample {
    /** A name that is unique within the run. */
    String name();

    Document document();

    /** Why it could not be read, or null if it could. The XML of an unreadable sample is null or incomplete. */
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
