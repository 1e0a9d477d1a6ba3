package dev.xshred.database.fit;

import dev.xshred.database.ContentHash;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.rows.RowSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the loader needs of a contract.
 *
 * @param json complete without any file
 * @param sourceColumns the other columns of the source row that it reads
 * @param shredder runs a blocked document again
 */
public record Mapping(
        Layout layout,
        String fingerprint,
        String json,
        Set<String> sourceColumns,
        Function<Document, RowSet> shredder) {
    /** A blocked document has passed the pipeline's own limits already, whatever they are. */
    private static final Limits GENEROUS = new Limits(1 << 30, 100_000, 10_000_000, 10_000_000);

    public static Mapping of(Contract contract) {
        return new Mapping(
                contract.layout(),
                contract.fingerprint(),
                contract.selfContainedJson(),
                contract.sourceColumns(),
                new Shredder(contract, GENEROUS)::shred);
    }

    public boolean readsSource() {
        return !sourceColumns.isEmpty();
    }

    /** Leaves out the columns that are not read, since each route passes on different ones. */
    public @Nullable String contentHash(@Nullable Xml xml, Map<String, @Nullable String> source) {
        Map<String, @Nullable String> read = new HashMap<>();
        sourceColumns.forEach(name -> read.put(name, source.get(name)));
        return ContentHash.of(xml, read);
    }
}
