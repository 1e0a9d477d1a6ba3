package dev.xshred.pipeline.input;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the documents in a sequence of files or values, and reports skipped files and unused carries at the end. */
abstract class Unpacked implements Inputs {
    final Contents.Rules rules;

    private final Consumer<String> notes;
    private final Set<String> neverCarried = new LinkedHashSet<>();
    private final AtomicLong documentsRead = new AtomicLong();

    /** Set at the end of the input, when the counts are complete. */
    private final AtomicBoolean owesNotes = new AtomicBoolean();

    private volatile @Nullable Contents open;

    Unpacked(Contents.Rules rules, Consumer<String> notes) {
        this.rules = rules;
        this.notes = notes;
        if (rules.splitting() != null) {
            neverCarried.addAll(rules.splitting().splitting().carriedNames());
        }
    }

    /** Gives the next file's or value's one document, or {@linkplain #enter enters} it. Null after the last. */
    abstract @Nullable Input begin();

    /** Gives its first document or, if it has none, null. */
    final @Nullable Input enter(Contents contents) {
        open = contents;
        return contents.next();
    }

    @Override
    public final @Nullable Input next() {
        Input next;
        do {
            Contents contents = open;
            next = contents == null ? null : contents.next();
            if (next == null) {
                open = null;
                next = begin();
            }
        } while (next == null && open != null);
        if (next == null) {
            owesNotes.set(true);
            return null;
        }
        documentsRead.incrementAndGet();
        Map<String, @Nullable String> source = next.document().source();
        neverCarried.removeIf(name -> source.get(name) != null);
        return next;
    }

    /** Scales the bytes or rows read so far to the share that {@code documents} of the documents read make up. */
    final long share(long read, long documents) {
        return (long) ((double) read * documents / Math.max(1, documentsRead.get()));
    }

    @Override
    public final Map<String, Long> leftOutside() {
        return rules.splitting() == null ? Map.of() : rules.splitting().left().byPath();
    }

    @Override
    public void close() {
        if (owesNotes.getAndSet(false)) {
            if (!rules.passedOver().isEmpty()) {
                notes.accept("Skipped " + rules.passedOver().describe());
            }
            neverCarried.forEach(name -> notes.accept("--carry " + name
                    + " gave no record a value. Its path must lead to an element around the records, or before them."));
        }
        Contents contents = open;
        if (contents != null) {
            contents.close();
        }
    }
}
