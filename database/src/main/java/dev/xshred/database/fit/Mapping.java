package dev.xshred.database.fit;

import dev.xshred.database.ContentHash;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.rows.RowSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the loader needs of a pipeline's contracts.
 *
 * @param json complete without any file
 * @param sourceColumns the other columns of the source row that it reads
 * @param shredder runs a waiting document again
 * @param heapBytes what that may take, by the length of the document
 */
public record Mapping(
        Layout layout,
        String fingerprint,
        String json,
        Set<String> sourceColumns,
        Function<Document, RowSet> shredder,
        IntToLongFunction heapBytes) {
    private static final Limits GENEROUS = new Limits(1 << 30, 100_000, 10_000_000, 10_000_000);

    public static Mapping of(ContractSet contract, Limits limits) {
        return of(contract, limits, limits);
    }

    /** Where the pipeline's limits are not known. A waiting document has passed them already, whatever they are. */
    public static Mapping of(ContractSet contract) {
        return of(contract, GENEROUS, Limits.DEFAULT);
    }

    private static Mapping of(ContractSet contract, Limits enforced, Limits expected) {
        return new Mapping(
                contract.layout(),
                contract.fingerprint(),
                contract.selfContainedJson(),
                contract.sourceColumns(),
                new Shredder(contract, enforced)::shred,
                length -> contract.heapBytes(expected, length));
    }

    /** For rows that have been given other columns since they were shredded. */
    public Mapping with(Layout other) {
        return new Mapping(other, fingerprint, json, sourceColumns, shredder, heapBytes);
    }

    public boolean readsSource() {
        return !sourceColumns.isEmpty();
    }

    /** Leaves out the columns that are not read, since each route passes on different ones. */
    public @Nullable String contentHash(@Nullable Xml xml, Map<String, @Nullable String> source) {
        return contentHash(xml, source, sourceColumns);
    }

    /** Under a contract that reads these columns. */
    public static @Nullable String contentHash(
            @Nullable Xml xml, Map<String, @Nullable String> source, Set<String> columns) {
        Map<String, @Nullable String> read = new HashMap<>();
        columns.forEach(name -> read.put(name, source.get(name)));
        return ContentHash.of(xml, read);
    }
}
