package dev.xshred.pipeline.deploy;

import static dev.xshred.database.source.SourceSpec.VERSION_AFTER;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.source.SourceIdentity;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.Pipeline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Hands a source's high-water mark from {@code load} to {@code deploy}. It is valid only for the same source and key
 * range.
 */
public final class FromMark {

    private FromMark() {}

    /** The pipeline, with a source that starts after the mark in its ledger. */
    public static Pipeline apply(Pipeline pipeline, ConnectionSettings target) {
        if (!pipeline.hasSource() || pipeline.source().containsKey(VERSION_AFTER)) {
            throw new PipelineException("--from-mark needs a pipeline with a \"source\" that has no version.after.");
        }
        SourceIdentity wanted = SourceIdentity.of(Connectors.source(pipeline).config());
        List<Marks.Mark> marks = marks(pipeline, target);
        Marks.Mark mark = wanted.withFormer().stream()
                .map(identity -> StoredText.asKey(identity.inLedger()))
                .flatMap(name ->
                        marks.stream().filter(recorded -> recorded.source().equals(name)))
                .findFirst()
                .orElseThrow(
                        () -> new PipelineException("the pipeline " + pipeline.name() + " has no high-water mark for "
                                + wanted.inLedger() + ".\n"
                                + (marks.isEmpty()
                                        ? "Run xshred load to its end, with --mode and --version-column."
                                        : "It has one for " + marks.get(0).source() + ".")));
        Map<String, String> source = new LinkedHashMap<>(pipeline.source());
        if (mark.version() != null) {
            source.put(VERSION_AFTER, mark.version());
        }
        return new Pipeline(
                pipeline.name(),
                pipeline.contract(),
                pipeline.topic(),
                pipeline.maxDocumentBytes(),
                source,
                pipeline.transform(),
                pipeline.target());
    }

    private static List<Marks.Mark> marks(Pipeline pipeline, ConnectionSettings target) {
        try (StoredLedger ledger = pipeline.ledger(target)) {
            return ledger.marks();
        }
    }
}
