package dev.xshred.authoring.infer;

import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Node;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Looks for the document's own key. Being unique in the samples is not enough, since a customer's number may be that
 * too: it must also be named like a key, and be near the root or in a header.
 */
final class KeyEvidence {
    private static final int ENOUGH_DOCUMENTS = 10;
    private static final int MOST_CANDIDATES = 4;
    private static final int DEEPEST = 3;
    private static final Set<String> KEY_WORDS = Set.of("id", "uuid", "guid", "identifier", "no", "nr", "number");
    private static final Set<String> OWNERS = Set.of("document", "doc", "message", "msg");
    private static final Set<String> HEADERS = Set.of("header", "hdr", "head", "meta", "metadata", "document");

    private final List<PossibleKey> candidates = new ArrayList<>();
    private long documents;

    /**
     * A Bloom filter, so that memory is fixed. A false positive can rule out a good key, but never accepts a bad one.
     */
    private static final class PossibleKey {
        private static final int BITS = 1 << 25;
        private static final int PROBES = 12;

        final List<String> steps;
        private final BitSet seen = new BitSet(BITS);

        PossibleKey(List<String> steps) {
            this.steps = steps;
        }

        boolean holdsIn(Node root) {
            Node node = root;
            for (String step : steps) {
                List<Node> found = step.startsWith("@") ? attributes(node, step) : node.children(step);
                if (found.size() != 1) {
                    return false;
                }
                node = found.get(0);
            }
            // SQL Server's usual collations ignore letter case.
            String value = Texts.trim(node.text()).toLowerCase(Locale.ROOT);
            return !value.isEmpty() && !node.isNil() && isNew(value);
        }

        private boolean isNew(String value) {
            SplittableRandom probes =
                    new SplittableRandom(UUID.nameUUIDFromBytes(value.getBytes(StandardCharsets.UTF_8))
                            .getLeastSignificantBits());
            boolean isNew = false;
            for (int i = 0; i < PROBES; i++) {
                int bit = probes.nextInt(BITS);
                isNew |= !seen.get(bit);
                seen.set(bit);
            }
            return isNew;
        }
    }

    void add(Node root) {
        if (documents++ == 0) {
            Set<String> owners = new HashSet<>(OWNERS);
            List<List<String>> paths = new ArrayList<>();
            search(root, List.of(), owners, paths);
            paths.stream().limit(MOST_CANDIDATES).map(PossibleKey::new).forEach(candidates::add);
        }
        candidates.removeIf(candidate -> !candidate.holdsIn(root));
    }

    /** From the root element, best first. */
    List<String> paths() {
        return documents < ENOUGH_DOCUMENTS
                ? List.of()
                : candidates.stream()
                        .map(candidate -> String.join("/", candidate.steps))
                        .toList();
    }

    private static void search(Node element, List<String> path, Set<String> owners, List<List<String>> found) {
        owners.addAll(Words.of(element.localName()));
        List<Node> children = Stream.iterate(element.firstChild(), Objects::nonNull, Node::next)
                .filter(child -> child.kind() == Node.Kind.ELEMENT)
                .toList();
        Stream.concat(Stream.iterate(element.firstAttribute(), Objects::nonNull, Node::next), children.stream())
                .filter(node -> namesKey(Words.of(node.localName()), owners))
                .map(node -> (node.kind() == Node.Kind.ATTRIBUTE ? "@" : "") + node.localName())
                .forEach(step -> found.add(Words.plus(path, step)));
        for (Node child : children) {
            boolean isHeader = Words.of(child.localName()).stream().anyMatch(HEADERS::contains);
            if (path.size() < DEEPEST && (children.size() == 1 || (isHeader && child.equals(children.get(0))))) {
                search(child, Words.plus(path, child.localName()), owners, found);
            }
        }
    }

    private static boolean namesKey(List<String> words, Set<String> owners) {
        return !words.isEmpty()
                && KEY_WORDS.contains(words.get(words.size() - 1))
                && owners.containsAll(words.subList(0, words.size() - 1));
    }

    private static List<Node> attributes(Node element, String step) {
        return Stream.iterate(element.firstAttribute(), Objects::nonNull, Node::next)
                .filter(attribute -> attribute.localName().equals(step.substring(1)))
                .toList();
    }
}
