package dev.xshred.database.load;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The source keys and the rows' keys of a batch, as hashes. Two batches without a common one can be written at once. */
final class BatchKeys {

    private final long[] hashes;

    BatchKeys(Stream<Fitted> changes) {
        LongStream.Builder all = LongStream.builder();
        changes.forEach(change -> {
            all.add(hash(-1, change.sourceKey()));
            if (change.nameKey() != null) {
                all.add(hash(-1, change.nameKey()));
            }
            if (change.content() instanceof Content.Rows rows) {
                rows.keys().forEach(key -> all.add(hash(key.table(), key.spelling())));
            }
        });
        this.hashes = all.build().sorted().toArray();
    }

    /** A collation may hold keys equal that differ in letter case or in spaces. */
    private static long hash(int table, String key) {
        long hash = table;
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            hash = c == ' ' ? hash : hash * 0x9E3779B97F4A7C15L + Character.toLowerCase(c);
        }
        return hash;
    }

    boolean meet(BatchKeys other) {
        return Arrays.stream(hashes).anyMatch(hash -> Arrays.binarySearch(other.hashes, hash) >= 0);
    }
}
