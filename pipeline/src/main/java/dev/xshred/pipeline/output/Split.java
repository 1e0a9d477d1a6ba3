package dev.xshred.pipeline.output;

import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.input.FileInputs;
import dev.xshred.pipeline.input.Input;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records of large files into smaller ones.
 *
 * @param recordsEach null for documents that stand alone
 */
public record Split(Path folder, @Nullable Integer recordsEach, Packing packing) {
    public record Written(long records, long files, long leftOut) {}

    /** @param leftOut is told of each record that cannot be read */
    public Written run(FileInputs inputs, Consumer<Input> leftOut) throws IOException {
        long written = 0;
        long failed = 0;
        try (PartFiles parts = new PartFiles(folder, recordsEach, packing)) {
            for (FileInputs.CutInput cut = inputs.nextCut(); cut != null; cut = inputs.nextCut()) {
                Input record = cut.input();
                if (cut.surroundings() != null && record.document().xml() instanceof Xml.Bytes document) {
                    parts.write(record.key(), document.bytes(), cut.surroundings());
                    written++;
                } else {
                    leftOut.accept(record);
                    failed++;
                }
            }
            parts.finish();
            return new Written(written, parts.files(), failed);
        }
    }
}
