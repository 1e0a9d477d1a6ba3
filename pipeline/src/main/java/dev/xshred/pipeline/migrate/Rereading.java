package dev.xshred.pipeline.migrate;

import dev.xshred.database.Batches;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.InputKind;
import dev.xshred.pipeline.input.Work;
import dev.xshred.pipeline.originals.Originals;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads loaded documents again, shreds them under the new contract, and finds the ledger entry of each. */
final class Rereading {
    private static final int PAGE = 2_000;

    /**
     * A document as the new contract has it.
     *
     * @param formerRows as the former contract has it; null unless they were needed
     * @param newer the document as a change, if the source has changed it since the version that the entry has
     */
    record Found(
            Entry entry,
            Document document,
            RowSet rows,
            @Nullable RowSet formerRows,
            Incoming.@Nullable Direct newer) {}

    /** Takes the documents, a page at a time. */
    interface Reader {
        /**
         * @param isWhole whether the page may hold documents that were not sought
         * @return whether it wants more
         */
        boolean read(List<Found> page, boolean isWhole) throws InterruptedException;
    }

    private record Shredded(
            Input input, RowSet rows, @Nullable RowSet formerRows, Set<String> hashes) {
        long bytes() {
            return rows.heapBytes() + (formerRows == null ? 0 : formerRows.heapBytes()) + 2L * input.size();
        }

        /** The ledger records a file under the key that the former contract gave it, or else under its name. */
        Stream<String> keys() {
            String key = input.kind() == InputKind.FILE
                    ? Objects.requireNonNullElse(formerRows, rows).key()
                    : null;
            return Stream.concat(Stream.ofNullable(key), Stream.of(input.name()))
                    .map(StoredText::asKey);
        }
    }

    private final Undertaking work;
    private final Mapping mapping;
    private final Mapping former;
    private final boolean needsFormerRows;
    private final boolean keepsKeys;
    private final String run = UUID.randomUUID().toString();

    /** @param needsFormerRows whether every document is to be shredded under the former contract too */
    Rereading(Undertaking work, boolean needsFormerRows) {
        this.work = work;
        this.mapping = work.mapping();
        this.former = work.formerMapping();
        this.needsFormerRows = needsFormerRows;
        this.keepsKeys = work.names().keepsDocumentKeys();
    }

    /** @return how many it has found */
    long read(Originals.Reading reading, Capacity capacity, Reader reader) throws InterruptedException {
        AtomicLong found = new AtomicLong();
        Limits limits = work.target().limits();
        Work<Shredded> shredding = new Work<>(
                this::shred,
                size -> work.names().to().heapBytes(limits, size)
                        + (needsFormerRows || !keepsKeys ? work.names().from().heapBytes(limits, size) : 0),
                Shredded::bytes);
        try (InOrder<Shredded> shredded = capacity.inOrder(reading.inputs(), shredding);
                Migration.Progress unused = work.listener().follow(reading.inputs(), found::get)) {
            boolean wanted = true;
            for (Iterator<Shredded> rest = shredded.iterator(); wanted && rest.hasNext(); ) {
                List<Shredded> page = Batches.take(rest, PAGE, capacity.batchBytes(), Shredded::bytes);
                Map<String, Entry> entries = work.ledger()
                        .entries(page.stream().flatMap(Shredded::keys).toList());
                List<Found> matched = page.stream()
                        .flatMap(document -> match(document, entries).stream())
                        .toList();
                found.addAndGet(matched.size());
                wanted = reader.read(matched, reading.isWhole());
            }
        }
        return found.get();
    }

    /** Shreds a document that the caller has already read. */
    Found of(Entry entry, Document document) {
        return new Found(
                entry,
                document,
                mapping.shredder().apply(document),
                needsFormerRows ? former.shredder().apply(document) : null,
                null);
    }

    /** Whether this is the document whose rows an entry has. The ledger keeps no hash of a version that is not the newest. */
    boolean gaveRows(Entry entry, Document document) {
        String key = former.shredder().apply(document).key();
        String owned = entry.applied().documentKey();
        return key != null && owned != null && (key.equals(owned) || key.endsWith(":" + owned));
    }

    private Shredded shred(Input input) {
        RowSet rows = input.shred(mapping.shredder());
        boolean lacksKey = input.kind() == InputKind.FILE && (!keepsKeys || rows.key() == null);
        Document document = input.document();
        // The entry's contract may be an even earlier one, which read no other columns, or all that a record has.
        Set<String> hashes = Stream.of(
                        mapping.sourceColumns(),
                        former.sourceColumns(),
                        Set.<String>of(),
                        mapping.readsSource() || former.readsSource()
                                ? document.source().keySet()
                                : Set.<String>of())
                .distinct()
                .flatMap(columns -> Stream.ofNullable(Mapping.contentHash(document.xml(), document.source(), columns)))
                .collect(Collectors.toSet());
        return new Shredded(input, rows, needsFormerRows || lacksKey ? input.shred(former.shredder()) : null, hashes);
    }

    private Optional<Found> match(Shredded shredded, Map<String, Entry> entries) {
        Input input = shredded.input();
        Entry entry = shredded.keys()
                .map(entries::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (entry == null || entry.seen().status() != Status.LOADED || input.refusal() != null) {
            return Optional.empty();
        }
        if (shredded.hashes().contains(entry.seen().contentHash())) {
            return Optional.of(new Found(entry, input.document(), shredded.rows(), shredded.formerRows(), null));
        }
        if (input.document().key() == null
                || (input.kind() == InputKind.FILE
                        && !input.name().equals(entry.seen().ownName()))) {
            return Optional.empty();
        }
        Incoming.Direct read = input.incoming(shredded.rows(), run);
        LedgerPosition seen = entry.seen().position();
        return seen.isOlderThan(read.position().placedAgainst(seen))
                ? Optional.of(new Found(entry, input.document(), shredded.rows(), shredded.formerRows(), read))
                : Optional.empty();
    }
}
