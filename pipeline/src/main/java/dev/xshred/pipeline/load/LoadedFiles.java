package dev.xshred.pipeline.load;

import dev.xshred.database.ContentHash;
import dev.xshred.database.decide.Batch;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.pipeline.input.Input;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Lets a run skip files that are already loaded, without shredding them. The ledger records a file under its document's
 * key, which only shredding finds, so the ledger's names and hashes are read into memory in the background. Any file
 * that is not found there goes to the loader, which skips by the same rule.
 *
 * <p>The loader never sees a skipped file, so this class also enforces that the first of two files with one key wins.
 * Only {@link #keyOf} is thread-safe.
 */
final class LoadedFiles implements AutoCloseable {

    /** For fewer files, it is not worth reading a ledger that may have millions of entries. */
    private static final int FEWEST_FILES = 500;

    /** Memory per file in the two hash tables, at their lowest load factor. */
    private static final int BYTES_PER_FILE = 86;

    private static final long UNTOUCHED = 1;
    private static final long PASSED_OVER = 2;
    private static final long WRITTEN = 3;

    /**
     * @param keys the hash of a source key, by that of a file's name and content
     * @param fates by the hash of a source key: what this run has done with it
     */
    private record Index(HashTable keys, HashTable fates) {}

    private final Policy policy;
    private final Mapping mapping;
    private final StoredLedger ledger;
    private final int mostFiles;
    private final boolean readsKey;
    private final boolean applies;
    private volatile @Nullable Index index;
    private int admitted;

    /** The keys that were written before the index was there. Null afterwards, and if there are too many. */
    private LongStream.@Nullable Builder early = LongStream.builder();

    LoadedFiles(LoadPlan plan, Policy policy, Mapping mapping) {
        this.policy = policy;
        this.mapping = mapping;
        this.ledger = StoredLedger.open(
                plan.target().connection(), TargetPlan.ledgerSchemaOf(policy.settings()), policy.pipeline());
        this.mostFiles = (int) Math.min(1 << 27, Runtime.getRuntime().maxMemory() / 8 / BYTES_PER_FILE);
        this.readsKey = ContractReads.of(plan.contract().members()).readsKey();
        this.applies = plan.from() instanceof LoadPlan.FromFiles && !plan.work().reloads();
    }

    /** The hash of the source key under which this file is loaded with the same content, if that is known. */
    OptionalLong keyOf(Input file) {
        Index known = index;
        // A path can give different values of $key, depending on whether the file or its folder was named.
        if (known == null
                || known.keys.isEmpty()
                || file.refusal() != null
                || (readsKey && (file.name().contains("/") || !file.name().equals(file.key())))) {
            return OptionalLong.empty();
        }
        long key = known.keys.get(hash(
                file.name(),
                mapping.contentHash(file.document().xml(), file.document().source())));
        return key == 0 ? OptionalLong.empty() : OptionalLong.of(key);
    }

    /**
     * Marks a file as skipped. Call in input order. False if an earlier file of this run has rewritten that ledger
     * entry.
     */
    boolean passOver(long key) {
        HashTable fates = fates();
        return fates != null && fates.get(key) != WRITTEN && fates.put(key, PASSED_OVER);
    }

    /** Call for each file that is not skipped, in input order. Returns the change, or its rejection as a duplicate. */
    Fitted admit(Fitted change) {
        if (!applies) {
            return change;
        }
        if (admitted <= mostFiles && ++admitted == FEWEST_FILES) {
            CompletableFuture.runAsync(this::read).exceptionally(fault -> {
                LoggerFactory.getLogger(LoadedFiles.class).info("Cannot read the ledger ahead: {}", fault.getMessage());
                return null;
            });
        }
        long key = hash(change.sourceKey(), "");
        HashTable fates = fates();
        long fate = fates == null ? 0 : fates.get(key);
        if (fate == PASSED_OVER && change.nameKey() != null) {
            return asDuplicate(change);
        }
        if (fates != null && fate != 0) {
            fates.put(key, WRITTEN);
        } else if (early != null && admitted <= mostFiles) {
            early.add(key);
        }
        return change;
    }

    private @Nullable HashTable fates() {
        Index known = index;
        if (known != null && early != null && admitted <= mostFiles) {
            early.build().filter(key -> known.fates.get(key) != 0).forEach(key -> known.fates.put(key, WRITTEN));
            early = null;
        }
        return known == null || early != null ? null : known.fates;
    }

    private Fitted asDuplicate(Fitted change) {
        Entry entry = ledger.entries(List.of(change.sourceKey())).get(change.sourceKey());
        String first = entry == null ? null : entry.seen().ownName();
        return first == null || first.equals(change.name())
                ? change
                : change.fitter()
                        .fit(((Incoming.FromFile) change.incoming())
                                .rejected(Batch.duplicate(first, change.sourceKey())));
    }

    private void read() {
        Index found = new Index(new HashTable(mostFiles), new HashTable(mostFiles));
        index = ledger.ask(found, (entries, search) -> {
            search.loadedFiles(
                    policy.contract(),
                    policy.tables().roots().stream().map(policy::idOf).toList(),
                    mostFiles,
                    file -> {
                        long key = hash(file.sourceKey(), "");
                        found.keys.put(hash(file.name(), file.contentHash()), key);
                        found.fates.put(key, UNTOUCHED);
                    });
            return found;
        });
    }

    /** Never zero. */
    private static long hash(String name, @Nullable String content) {
        return ContentHash.asNumber(name + "\0" + content) | Long.MIN_VALUE;
    }

    @Override
    public void close() {
        ledger.close();
    }
}
