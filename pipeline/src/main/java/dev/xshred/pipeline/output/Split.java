package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.Work;
import dev.xshred.pipeline.split.Piece;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records of large files into smaller ones.
 *
 * @param recordsEach null for documents that stand alone
 * @param embedder rewrites each record; null to keep its bytes
 */
public record Split(
        Path folder,
        @Nullable Integer recordsEach,
        Packing packing,
        @Nullable Embedder embedder,
        Capacity capacity) {
    private static final Pattern OWN_DEFAULT_NAMESPACE =
            Pattern.compile("<[^\\s/>]+(?:\\s+[^\\s=]+=\"[^\"]*+\")*?\\s+xmlns=");

    public record Written(long records, long files, long leftOut) {}

    /**
     * Closes the inputs.
     *
     * @param leftOut is told the name and the fault of each record that cannot be read or transformed
     */
    public Written run(Inputs inputs, BiConsumer<String, Finding> leftOut) throws IOException {
        long written = 0;
        long failed = 0;
        Work<Input> work = embedder == null
                ? new Work<>(Function.identity(), size -> 0, record -> 0)
                : embedder.work(Split::rewritten, Input::size);
        try (InOrder<Input> records = capacity.inOrder(inputs, work);
                PartFiles parts = new PartFiles(folder, recordsEach, packing)) {
            for (Input record : records) {
                if (record.surroundings() != null && record.document().xml() instanceof Xml.Bytes document) {
                    parts.write(record.key(), document.bytes(), record.surroundings());
                    written++;
                } else {
                    leftOut.accept(record.name(), Objects.requireNonNullElse(record.refusal(), Embedder.NO_XML));
                    failed++;
                }
            }
            parts.finish();
            return new Written(written, parts.files(), failed);
        }
    }

    private static Input rewritten(Embedder.Element element) {
        Input record = element.input();
        Piece.Surroundings around = record.surroundings();
        if (element.fault() != null) {
            return record.refused(element.fault());
        }
        if (around == null) {
            return record;
        }
        // An element without a namespace must not take that of the elements around it.
        boolean inherits =
                around.ancestors().stream().anyMatch(tag -> tag.markup().contains("xmlns"))
                        && !OWN_DEFAULT_NAMESPACE.matcher(element.markup()).lookingAt();
        String markup = inherits ? Embedder.inserted(" xmlns=\"\"", element.markup()) : element.markup();
        return new Input(
                record.name(),
                new Document(record.key(), Xml.of((around.prolog() + markup).getBytes(UTF_8))),
                null,
                record.kind(),
                null,
                record.readAt(),
                around);
    }
}
