package dev.xshred.pipeline.originals;

import dev.xshred.database.ledger.Sought;
import dev.xshred.database.stored.Spool;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import dev.xshred.pipeline.input.Inputs;
import java.time.Instant;
import java.util.Iterator;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The documents of some ledger entries, as far as the topic has them. Each is named by its entry's key. */
final class SoughtRecords implements Inputs {
    /** The earliest time, so that a record is never taken for a newer version than the ledger's. */
    private static final Instant READ_AT = Instant.EPOCH;

    private final Iterator<String> sought;
    private final long size;
    private final Function<Sought.Place, Optional<Document>> records;
    private final AtomicLong taken = new AtomicLong();

    SoughtRecords(Spool sought, Function<Sought.Place, Optional<Document>> records) {
        this.sought = sought.iterator();
        this.size = sought.size();
        this.records = records;
    }

    @Override
    public @Nullable Input next() {
        while (sought.hasNext()) {
            Sought entry = Sought.parse(sought.next());
            taken.incrementAndGet();
            Optional<Document> found = Optional.ofNullable(entry.record()).flatMap(records);
            if (found.isPresent()) {
                return new Input(entry.sourceKey(), found.get(), null, InputKind.SOURCE_ROW, null, READ_AT);
            }
        }
        return null;
    }

    @Override
    public OptionalDouble progress(long done) {
        return OptionalDouble.of((double) done / size);
    }

    @Override
    public void close() {}
}
