package dev.xshred.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * Which set of a pipeline's tables is meant: the live tables, or side tables under prefixed names. Side tables are
 * either being filled for a new contract or kept for a former one, and have ledger entries of their own.
 *
 * @param prefix of the names of its tables and their indexes
 */
public record Side(String prefix) {
    public static final Side LIVE = new Side("");

    private static final int PREFIX_DIGITS = 6;

    /** PostgreSQL's limit on a name. */
    private static final int MOST_BYTES = 63;

    private static final int SUFFIX_DIGITS = 8;

    /** @param fingerprint of the contract that its tables are for */
    public static Side aside(String pipeline, String fingerprint) {
        return new Side("xshred_" + hash(pipeline + "\0" + fingerprint, PREFIX_DIGITS) + "_");
    }

    public boolean isLive() {
        return prefix.isEmpty();
    }

    /** What a table or an index of this name is called here. */
    public String name(String live) {
        String name = prefix + live;
        if (name.getBytes(UTF_8).length <= MOST_BYTES) {
            return name;
        }
        String suffix = "_" + hash(live, SUFFIX_DIGITS);
        while ((name + suffix).getBytes(UTF_8).length > MOST_BYTES) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
        }
        return name + suffix;
    }

    private static String hash(String text, int digits) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, digits);
    }
}
