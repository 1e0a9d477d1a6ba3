package dev.xshred.pipeline.rejects;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.Rejections.Rejection;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import dev.xshred.pipeline.input.Inputs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The documents that the ledger keeps of rejected entries. Each is named by its source key. */
final class KeptInputs implements Inputs {
    private final Rejections.KeptReader reader;
    private final Map<String, Rejection> handedOut = new ConcurrentHashMap<>();

    KeptInputs(Rejections.KeptReader reader) {
        this.reader = reader;
    }

    /** Its XML is null if the ledger has none. */
    @Override
    public @Nullable Input next() {
        Rejections.Kept kept = reader.next();
        if (kept == null) {
            return null;
        }
        Entry entry = kept.rejection().entry();
        Document document = kept.document();
        // Findings can be large, and those of a document that is shredded again are not needed.
        handedOut.put(entry.sourceKey(), document == null ? kept.rejection() : new Rejection(entry, List.of()));
        return new Input(
                entry.sourceKey(),
                document == null ? new Document(entry.sourceKey(), null) : document,
                null,
                InputKind.SOURCE_ROW,
                null,
                entry.seen().position().readAt());
    }

    /** Any thread may ask, once for each input. */
    Rejection rejectionOf(Input input) {
        return Objects.requireNonNull(handedOut.remove(input.name()));
    }

    @Override
    public OptionalDouble progress(long done) {
        return OptionalDouble.empty();
    }

    @Override
    public void close() {
        reader.close();
    }
}
