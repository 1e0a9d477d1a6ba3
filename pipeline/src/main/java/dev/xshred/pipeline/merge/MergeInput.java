package dev.xshred.pipeline.merge;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.reading.ContractReader;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.input.FileNames;
import dev.xshred.pipeline.input.FileSelection;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.SplitValues;
import dev.xshred.pipeline.output.Embedder;
import dev.xshred.pipeline.split.Splitter;
import dev.xshred.pipeline.split.Splitting;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One input of a merge.
 *
 * @param name of the element that holds its records in each document
 * @param keyPaths where a record has its key; none if its row's key columns give that
 */
public record MergeInput(
        String name,
        Origin origin,
        List<String> keyPaths,
        @Nullable Splitting splitting,
        Decoding decoding) {
    public sealed interface Origin {}

    public record InFiles(List<Path> paths, FileNames names) implements Origin {}

    /**
     * @param xmlColumn null if each row becomes an element
     * @param element that element's name
     */
    public record InTable(
            ConnectionSettings connection,
            SourceSpec.Relation relation,
            List<String> keyColumns,
            @Nullable String xmlColumn,
            String element)
            implements Origin {}

    Inputs open(Limits limits, InputStream standardInput, Consumer<String> notes) {
        if (origin instanceof InFiles files) {
            return new FileSelection(files.paths(), files.names(), null, splitting, standardInput, notes)
                    .open(limits, decoding);
        }
        Inputs rows = new RowInputs((InTable) origin);
        return splitting == null ? rows : new SplitValues(rows, new Splitter.Setup(splitting, decoding, limits), notes);
    }

    /** Gives a record's key, or why it has none. Thread-safe. */
    Function<Embedder.Element, RowSet> keyReader(Limits limits) {
        if (keyPaths.isEmpty()) {
            return record -> {
                String key = record.input().key();
                return new RowSet.Accepted(
                        splitting == null ? key : key.substring(0, key.lastIndexOf('#')),
                        List.of(),
                        List.of(),
                        Map.of());
            };
        }
        Shredder shredder = new Shredder(keyContract(keyPaths), limits);
        return record -> shredder.shred(new Document(
                record.input().key(),
                Xml.of(record.markup()),
                record.input().document().source()));
    }

    /** A contract that reads only the key, so that its paths mean what they do anywhere else. */
    static Contract keyContract(List<String> paths) {
        ObjectNode contract = JsonNodeFactory.instance
                .objectNode()
                .put("xshred", ContractReader.FORMAT)
                .put("root", "/*");
        ObjectNode table = contract.putObject("tables").putObject("record");
        for (int i = 0; i < paths.size(); i++) {
            String column = i == 0 ? "key" : "key_" + (i + 1);
            table.withArrayProperty("key").add(column);
            table.withObjectProperty("columns")
                    .putObject(column)
                    .put("from", paths.get(i))
                    .put("type", "text");
        }
        return Contracts.load(contract.toString());
    }
}
