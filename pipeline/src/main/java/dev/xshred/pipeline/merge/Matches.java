package dev.xshred.pipeline.merge;

import java.util.ArrayList;
import java.util.List;

/** Counts one input's records, and those whose key no other input has. */
public final class Matches {
    private static final int MOST_EXAMPLES = 3;

    private final String input;
    private final List<String> examples = new ArrayList<>();
    private long records;
    private long unmatched;

    Matches(String input) {
        this.input = input;
    }

    /** @param isMatched whether another input has the key too */
    void add(String key, long count, boolean isMatched) {
        records += count;
        unmatched += isMatched ? 0 : count;
        if (!isMatched && count > 0 && examples.size() < MOST_EXAMPLES) {
            examples.add(key);
        }
    }

    public String input() {
        return input;
    }

    public long records() {
        return records;
    }

    /** The records whose key no other input has. */
    public long unmatched() {
        return unmatched;
    }

    /** The first few of their keys. */
    public List<String> examples() {
        return List.copyOf(examples);
    }

    public boolean hasNoMatch() {
        return unmatched == records;
    }
}
