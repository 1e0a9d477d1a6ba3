package dev.xshred.engine.xml;

import dev.xshred.engine.document.Limits;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Name} for some bytes of a document without making a string of them. */
final class ScannedNames {

    /** A long document with more names is left to the library parser, which is charged for each. */
    private static final int MOST_NAMES = 2_000;

    private static final int HASH_BITS = 14;

    /** @param first with {@code second}, the name's first sixteen bytes, which spare most names a look at {@code bytes} */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Known(long hash, int length, long first, long second, byte[] bytes, Name name) {}

    /**
     * Threads may overwrite each other's entries, which only costs making one again. Each name can be in one of two
     * slots.
     */
    private static final @Nullable Known[] KNOWN = new Known[1 << HASH_BITS];

    private final Lexer in;

    /** For a long document, the hashes of recently seen names. Used to estimate how many distinct names it has. */
    private final long @Nullable [] seen;

    private int count;

    ScannedNames(Lexer in) {
        this.in = in;
        this.seen = in.length() > Limits.LONGEST_UNWATCHED ? new long[2048] : null;
    }

    /** @param hash see {@link Lexer#nameHash} */
    Name at(int start, int end, long hash) {
        if (seen != null) {
            count(hash, seen);
        }
        int slot = (int) (hash >>> (Long.SIZE - HASH_BITS));
        Known known = KNOWN[slot];
        return known != null && is(known, start, end, hash) ? known.name : seek(slot, start, end, hash);
    }

    private boolean is(Known known, int start, int end, long hash) {
        // The hash is a bijection of the bytes after the last whole eight, so those need no comparison.
        int length = end - start;
        return known.hash == hash
                && known.length == length
                && (length < Long.BYTES
                        || (in.word(start) == known.first
                                && (length < 2 * Long.BYTES
                                        || (in.word(start + Long.BYTES) == known.second
                                                && (length < 3 * Long.BYTES || in.has(known.bytes, start))))));
    }

    private Name seek(int slot, int start, int end, long hash) {
        Known other = KNOWN[slot ^ 1];
        if (other != null && is(other, start, end, hash)) {
            return other.name;
        }
        if (end - start > Name.LONGEST_REMEMBERED) {
            throw Doubt.RAISED;
        }
        String text = in.ascii(start, end).intern();
        Name name = new Name(text, Node.hashInAnyCase(text));
        KNOWN[slot ^ 1] = KNOWN[slot];
        KNOWN[slot] = new Known(
                hash,
                end - start,
                in.word(start),
                in.word(start + Long.BYTES),
                text.getBytes(StandardCharsets.US_ASCII),
                name);
        return name;
    }

    /** A name that was evicted is counted again. Overcounting is safe: it only causes a fallback to Woodstox. */
    private void count(long hash, long[] hashes) {
        int slot = (int) (hash >>> 32) & (hashes.length - 1);
        if (hashes[slot] != hash && hashes[slot ^ 1] != hash) {
            hashes[slot ^ 1] = hashes[slot];
            hashes[slot] = hash;
            if (++count > MOST_NAMES) {
                throw Doubt.RAISED;
            }
        }
    }
}
