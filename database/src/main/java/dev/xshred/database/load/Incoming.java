package dev.xshred.database.load;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A change, with where it came from and on what terms it is written. Set the terms before handing it to a loader. */
public final class Incoming {
    private static final int BYTES_PER_CHANGE = 512;
    private static final int BYTES_PER_VALUE = 40;

    private final Change change;
    private final LedgerPosition position;
    private final @Nullable String ownName;
    private @Nullable Origin origin;
    private @Nullable String fixedKey;
    private @Nullable Long expectedRevision;
    private boolean skipIfLoaded;
    private boolean rerun;
    private @Nullable Object attachment;

    private Incoming(Change change, LedgerPosition position, @Nullable String ownName) {
        this.change = change;
        this.position = position;
        this.ownName = ownName;
    }

    /** A record of a topic. Its offset is stored with it. */
    public static Incoming fromTopic(Change change, Origin origin) {
        Incoming incoming = new Incoming(
                change,
                new LedgerPosition(change.readAt(), origin.place(), change.version()),
                change.sourceKey() == null ? origin.name() : null);
        incoming.origin = origin;
        return incoming;
    }

    /**
     * A file, which is booked under its document's key, or under its name if it gives none.
     *
     * @param file has the file's name as its source key
     * @param run the same for all files of one run, and for no other run
     */
    public static Incoming fromFile(Change.Upsert file, String run) {
        return fromFile(file, Objects.requireNonNull(file.sourceKey(), "a file has a name"), run);
    }

    /** @param name tells the file from another of the run that has the same source key */
    public static Incoming fromFile(Change.Upsert file, String name, String run) {
        return new Incoming(file, new LedgerPosition(file.readAt(), LedgerPosition.Place.inRun(run), null), name);
    }

    /** A row read straight from the source. */
    public static Incoming fromSource(Change change) {
        Objects.requireNonNull(change.sourceKey(), "a source row has a key");
        return new Incoming(change, new LedgerPosition(change.readAt(), null, change.version()), null);
    }

    /** A rejected entry's kept document, shredded again. It is written only if the entry is still the same. */
    public static Incoming again(Entry entry, Document kept, RowSet rows) {
        LedgerPosition seen = entry.seen().position();
        String ownName = entry.seen().ownName();
        Change change = new Change.Upsert(kept.key(), seen.version(), seen.readAt(), rows, kept.xml(), kept.source());
        Incoming incoming = new Incoming(change, seen, ownName);
        // What was booked under its name for want of a key may have one now.
        if (ownName == null || !StoredText.asKey(ownName).equals(entry.sourceKey())) {
            incoming.fixedKey = entry.sourceKey();
        }
        return incoming.ifStillAt(entry.revision());
    }

    /** A blocked document that the loader runs again by itself. */
    static Incoming rerun(Entry entry, Document kept, RowSet rows) {
        Incoming incoming = again(entry, kept, rows);
        incoming.fixedKey = entry.sourceKey();
        incoming.rerun = true;
        return incoming;
    }

    /** Writes only if the entry has this revision, which is {@link Entry#ABSENT} if there must be none. */
    public Incoming ifStillAt(long revision) {
        expectedRevision = revision;
        return this;
    }

    /** Leaves the rows alone if the ledger has the same content loaded under the same contract. */
    public Incoming unlessLoaded() {
        skipIfLoaded = true;
        return this;
    }

    /** Anything that the caller wants back with the outcome. */
    public Incoming attach(Object value) {
        attachment = value;
        return this;
    }

    public @Nullable Object attachment() {
        return attachment;
    }

    public Change change() {
        return change;
    }

    LedgerPosition position() {
        return position;
    }

    @Nullable
    Origin origin() {
        return origin;
    }

    @Nullable
    String ownName() {
        return ownName;
    }

    /** The source key of its entry. */
    String ledgerKey() {
        if (fixedKey != null) {
            return fixedKey;
        }
        if (ownName != null && change instanceof Change.Upsert upsert) {
            return StoredText.asKey(Objects.requireNonNullElse(upsert.rows().key(), ownName));
        }
        return StoredText.asKey(Objects.requireNonNull(change.sourceKey()));
    }

    @Nullable
    Long expectedRevision() {
        return expectedRevision;
    }

    boolean skipsIfLoaded() {
        return skipIfLoaded;
    }

    boolean isRerun() {
        return rerun;
    }

    /** False once the claim that it was read under has ended. */
    boolean isWanted() {
        return origin == null || origin.claim().isHeld();
    }

    /** An estimate of the heap that it holds on to. */
    long bytes() {
        long bytes = BYTES_PER_CHANGE;
        if (change instanceof Change.Upsert upsert) {
            bytes += upsert.xml() == null ? 0 : 2L * upsert.xml().length();
            if (upsert.rows() instanceof RowSet.Accepted accepted) {
                bytes += bytesOf(accepted.tables());
            }
        }
        return bytes;
    }

    /** An estimate of the heap that a document's rows take. */
    public static long bytesOf(List<List<Row>> tables) {
        return tables.stream().mapToLong(Incoming::rowBytes).sum();
    }

    private static long rowBytes(List<Row> rows) {
        long bytes = 0;
        for (Row row : rows) {
            bytes += (long) (row.size() + 1) * BYTES_PER_VALUE;
            for (int i = 0; i < row.size(); i++) {
                Object value = row.get(i);
                bytes += value instanceof String text ? text.length() : value instanceof byte[] raw ? raw.length : 0;
            }
        }
        return bytes;
    }
}
