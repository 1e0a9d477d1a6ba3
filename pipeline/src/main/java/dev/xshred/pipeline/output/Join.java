package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.finding.Finding;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Inputs;
import java.io.IOException;
import java.util.function.BiConsumer;

/**
 * Combines documents into one record file.
 *
 * @param root the name of the element around them
 */
public record Join(String root, Embedder embedder, Capacity capacity) {
    public Join {
        if (!Embedder.isName(root)) {
            throw new PipelineException("--root must be an element's name, without a prefix.");
        }
    }

    /**
     * Closes the inputs, and returns how many documents were left out.
     *
     * @param leftOut is told the name and the fault of each document that cannot stand in the file
     */
    public long run(Inputs inputs, Output.Opener destination, BiConsumer<String, Finding> leftOut) throws IOException {
        long failed = 0;
        try (InOrder<Embedder.Element> records = capacity.inOrder(inputs, embedder.work());
                Output out = destination.open(Output.DECLARATION, root)) {
            for (Embedder.Element record : records) {
                if (record.fault() == null) {
                    out.write(record.input().key(), record.markup().getBytes(UTF_8));
                } else {
                    leftOut.accept(record.input().name(), record.fault());
                    failed++;
                }
            }
            return failed + out.finish();
        }
    }
}
