package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.PastLimit;
import java.util.ArrayList;
import java.util.List;

/**
 * A growing text stored in chunks, so that it is never copied whole. A character outside Latin-1 doubles the size of
 * its own chunk only.
 */
final class TextStore {
    private static final int PIECE = 16 * 1024;

    private final Allowance allowance;
    private final List<String> pieces = new ArrayList<>();
    private final StringBuilder tail = new StringBuilder();

    TextStore(Allowance allowance) {
        this.allowance = allowance;
    }

    int length() {
        return pieces.size() * PIECE + tail.length();
    }

    TextStore append(String text) {
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(text.length(), from + PIECE - tail.length());
            tail.append(text.substring(from, to));
            sealIfFull();
            from = to;
        }
        return this;
    }

    void append(char[] characters, int start, int length) {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, PIECE - tail.length());
            tail.append(characters, start + done, count);
            sealIfFull();
            done += count;
        }
    }

    String substring(int start, int end) {
        int sealed = pieces.size() * PIECE;
        if (start >= sealed) {
            return tail.substring(start - sealed, end - sealed);
        }
        if (end - start <= PIECE - start % PIECE) {
            return pieces.get(start / PIECE).substring(start % PIECE, start % PIECE + (end - start));
        }
        return String.join("", parts(start, end));
    }

    /** Joined, they are the substring. */
    List<String> parts(int start, int end) {
        List<String> parts = new ArrayList<>();
        for (int from = start; from < end; ) {
            int to = Math.min(end, (from / PIECE + 1) * PIECE);
            parts.add(substring(from, to));
            from = to;
        }
        return parts;
    }

    private void sealIfFull() {
        if (tail.length() == PIECE) {
            if (length() > Integer.MAX_VALUE - 2 * PIECE) {
                throw new PastLimit("the document has more text than Java can index");
            }
            String piece = tail.toString();
            allowance.keep(Footprint.of(piece));
            pieces.add(piece);
            tail.setLength(0);
        }
    }
}
