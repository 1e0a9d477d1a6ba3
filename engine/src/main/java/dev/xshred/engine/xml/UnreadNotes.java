package dev.xshred.engine.xml;

import dev.xshred.engine.finding.UnreadPath;
import java.util.Arrays;
import java.util.List;

/** The unread paths of one document, each once, in the order in which it has them. */
final class UnreadNotes {
    private DocumentPath.Counted[] noted = new DocumentPath.Counted[32];
    private int size;
    private long[] isNoted = new long[8];

    void note(DocumentPath path) {
        DocumentPath.Counted counted = path.counted;
        if (counted == null) {
            return;
        }
        int word = counted.id() / Long.SIZE;
        if (word >= isNoted.length) {
            isNoted = Arrays.copyOf(isNoted, 2 * word);
        }
        if ((isNoted[word] & (1L << counted.id())) == 0) {
            isNoted[word] |= 1L << counted.id();
            noted = size < noted.length ? noted : Arrays.copyOf(noted, 4 * size);
            noted[size++] = counted;
        }
    }

    int size() {
        return size;
    }

    /** Forgets what was noted since it had this size. */
    void backTo(int former) {
        while (size > former) {
            int id = noted[--size].id();
            isNoted[id / Long.SIZE] &= ~(1L << id);
        }
    }

    List<UnreadPath> paths() {
        UnreadPath[] paths = new UnreadPath[size];
        Arrays.setAll(paths, i -> noted[i].path());
        return Arrays.asList(paths);
    }
}
