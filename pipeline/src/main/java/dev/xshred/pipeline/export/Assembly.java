package dev.xshred.pipeline.export;

import dev.xshred.authoring.reverse.Assembler;
import dev.xshred.authoring.reverse.Assemblers;
import dev.xshred.database.stored.DocumentScan;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Puts documents together on all cores, some at a time, and hands them on in order. */
final class Assembly {
    private static final long BYTES_AT_ONCE = 4 * 1024 * 1024;

    private final Assemblers assemblers;
    private final String rootTable;
    private final Consumer<Assembler.Assembled> taker;
    private final List<DocumentScan.Found> waiting = new ArrayList<>();
    private long bytes;

    Assembly(Assemblers assemblers, String rootTable, Consumer<Assembler.Assembled> taker) {
        this.assemblers = assemblers;
        this.rootTable = rootTable;
        this.taker = taker;
    }

    void add(DocumentScan.Found document) {
        waiting.add(document);
        bytes += new RowSet.Accepted(document.documentKey(), document.tables(), List.of(), Map.of()).heapBytes();
        if (bytes >= BYTES_AT_ONCE) {
            flush();
        }
    }

    void flush() {
        waiting.parallelStream()
                .map(found -> assemblers.assemble(
                        rootTable,
                        found.tables(),
                        found.owner() == null
                                ? found.documentKey()
                                : found.owner().sourceKey()))
                .toList()
                .forEach(taker);
        waiting.clear();
        bytes = 0;
    }
}
