package dev.xshred.pipeline.input;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.split.Splitter;
import dev.xshred.pipeline.split.Splitting;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** An XML column whose values are record files. */
public record SplitColumn(
        ConnectionSettings connection, SourceSpec spec, Duration patience, Splitting splitting, Consumer<String> notes)
        implements FileSource {
    @Override
    public boolean isRepeatable() {
        return true;
    }

    @Override
    public List<String> describe() {
        return List.of(spec.xmlColumn() + " of " + spec.relation().text() + " in " + connection);
    }

    @Override
    public Inputs open(Limits limits, Decoding decoding) {
        return new SplitValues(
                new TableInputs(connection, spec, patience), new Splitter.Setup(splitting, decoding, limits), notes);
    }
}
