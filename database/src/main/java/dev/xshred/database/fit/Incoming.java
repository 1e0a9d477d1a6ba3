package dev.xshred.database.fit;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change, by where it came from. */
public sealed interface Incoming {
    Change change();

    LedgerPosition position();

    /**
     * The name of a file or keyless record. The ledger records it under its document's key or, without one, under this
     * name.
     */
    default @Nullable String ownName() {
        return null;
    }

    default Condition condition() {
        return Condition.ALWAYS;
    }

    /** The source key of its ledger entry. */
    default String ledgerKey() {
        String name = ownName();
        return StoredText.asKey(
                name != null && change() instanceof Change.Upsert upsert
                        ? Objects.requireNonNullElse(upsert.rows().key(), name)
                        : Objects.requireNonNull(change().sourceKey()));
    }

    /** What must hold for a change to be written, besides that it is not older than what the ledger has. */
    sealed interface Condition {
        Condition ALWAYS = new Always();
        Condition UNLESS_LOADED = new UnlessLoaded();

        record Always() implements Condition {}

        /** The rows are left alone if the ledger has the same content loaded under the same contract. */
        record UnlessLoaded() implements Condition {}

        /** @param revision {@link Entry#ABSENT} if there must be no such entry */
        record IfStillAt(String sourceKey, long revision) implements Condition {}
    }

    /** A record of a topic. Its offset is stored with it. */
    record FromTopic(Change change, TopicRecord record) implements Incoming {
        @Override
        public LedgerPosition position() {
            return LedgerPosition.of(change.readAt(), record.place(), change.version());
        }

        @Override
        public @Nullable String ownName() {
            return change.sourceKey() == null ? record.name() : null;
        }
    }

    /** What a command has read by itself. */
    sealed interface Direct extends Incoming {
        Direct on(Condition condition);
    }

    /**
     * @param ownName tells the file from the others of its run
     * @param run the same for all files of one run, and for no other run
     */
    record FromFile(Change.Upsert change, String ownName, String run, Condition condition) implements Direct {
        public FromFile(Change.Upsert change, String ownName, String run) {
            this(change, ownName, run, Condition.ALWAYS);
        }

        @Override
        public LedgerPosition position() {
            return LedgerPosition.of(change.readAt(), LedgerPosition.Place.inRun(run), null);
        }

        /** The same file as a rejection, which the ledger records under the file's name. */
        public FromFile rejected(Finding reason) {
            return new FromFile(
                    new Change.Upsert(
                            change.sourceKey(),
                            change.version(),
                            change.readAt(),
                            new RowSet.Rejected(null, List.of(reason)),
                            change.xml(),
                            change.source()),
                    ownName,
                    run,
                    condition);
        }

        @Override
        public FromFile on(Condition wanted) {
            return new FromFile(change, ownName, run, wanted);
        }
    }

    /** A row read straight from the source, or found missing there. */
    record FromSource(Change change, Condition condition) implements Direct {
        public FromSource(Change change) {
            this(change, Condition.ALWAYS);
        }

        @Override
        public LedgerPosition position() {
            // A version that is only the time of reading is dropped. The position has that time, and can then inherit a
            // real version from the ledger.
            SourceVersion version = change.version();
            return LedgerPosition.of(
                    change.readAt(),
                    null,
                    version == null || version.scheme().equals(SourceVersion.READING) ? null : version);
        }

        @Override
        public FromSource on(Condition wanted) {
            return new FromSource(change, wanted);
        }
    }

    /**
     * A ledger entry's newest version, shredded again. It is written only if the entry has not changed since.
     *
     * @param knownBlockers what it waited for, if the loader runs it by itself; null if a person asked
     */
    record Rerun(
            Change.Upsert change, Entry entry, @Nullable Set<String> knownBlockers) implements Incoming {
        public static Rerun of(Entry entry, Document kept, RowSet rows, @Nullable Set<String> knownBlockers) {
            LedgerPosition seen = entry.seen().position();
            return new Rerun(
                    new Change.Upsert(kept.key(), seen.version(), seen.readAt(), rows, kept.xml(), kept.source()),
                    entry,
                    knownBlockers);
        }

        @Override
        public LedgerPosition position() {
            return entry.seen().position();
        }

        @Override
        public @Nullable String ownName() {
            return entry.seen().ownName();
        }

        @Override
        public Condition condition() {
            return new Condition.IfStillAt(entry.sourceKey(), entry.revision());
        }

        /** A document that was recorded under its name because it had no key may have one now. */
        @Override
        public String ledgerKey() {
            String name = ownName();
            return name != null && StoredText.asKey(name).equals(entry.sourceKey())
                    ? Incoming.super.ledgerKey()
                    : entry.sourceKey();
        }
    }

    /**
     * A copy of a live ledger entry's document, for the side tables. The side entry takes the live one's revision,
     * which shows that the two agree.
     */
    record Mirror(Change change, LedgerPosition position, Entry entry) implements Incoming {
        @Override
        public @Nullable String ownName() {
            return entry.seen().ownName();
        }

        /** A file is recorded under the key that the new contract gives it. */
        @Override
        public String ledgerKey() {
            return ownName() == null ? entry.sourceKey() : Incoming.super.ledgerKey();
        }
    }
}
