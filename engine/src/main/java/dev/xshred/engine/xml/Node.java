package dev.xshred.engine.xml;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of the part of a document that a contract can reach. A tree belongs to one thread. */
public final class Node {
    /** Past this many children, finding them by name uses an index, or rows that look at their parent cost n². */
    private static final int WIDE = 32;

    private static final @Nullable Node[] NO_ATTRIBUTES = new Node[1];

    public enum Kind {
        DOCUMENT,
        ELEMENT,
        ATTRIBUTE,
        TEXT
    }

    private final Kind kind;
    private final String localName;
    private final String namespace;
    private final String prefix;
    private final @Nullable Node parent;
    private final int order;

    @Nullable
    Node firstChild;

    @Nullable
    Node firstAttribute;

    @Nullable
    Node next;

    int childCount;

    /** Of an attribute: see {@link #hashInAnyCase}. */
    int nameHash;

    boolean nil;

    /** An attribute's value, or the buffer in which the kept text of the whole document lies. */
    CharSequence characters = "";

    int start;
    int end;

    @Nullable
    RecordedMarkup markup;

    private @Nullable Map<String, List<Node>> childrenByName;
    private @Nullable Node[] attributesByHash = NO_ATTRIBUTES;
    private boolean sharesHash;
    private int numberAmongNamesakes;

    Node(Kind kind, String localName, String namespace, String prefix, @Nullable Node parent, int order) {
        this.kind = kind;
        this.localName = localName;
        this.namespace = namespace;
        this.prefix = prefix;
        this.parent = parent;
        this.order = order;
    }

    public Kind kind() {
        return kind;
    }

    /** Empty for the document and for text. */
    public String localName() {
        return localName;
    }

    /** Empty for none. */
    public String namespace() {
        return namespace;
    }

    /** With the document's own prefix. */
    public String name() {
        return prefix.isEmpty() ? localName : prefix + ":" + localName;
    }

    public @Nullable Node parent() {
        return parent;
    }

    /** Grows in document order. */
    public int order() {
        return order;
    }

    public @Nullable Node firstChild() {
        return firstChild;
    }

    public @Nullable Node firstAttribute() {
        return firstAttribute;
    }

    /** The next child, or the next attribute, of the same parent. */
    public @Nullable Node next() {
        return next;
    }

    /** Whether the element says {@code xsi:nil="true"}. */
    public boolean isNil() {
        return nil;
    }

    /** All the text inside, untrimmed. */
    public String text() {
        return characters instanceof String value ? value : ((StringBuilder) characters).substring(start, end);
    }

    /** The element as XML that stands alone. */
    public String xml() {
        return RecordedMarkup.standalone(this);
    }

    public Node document() {
        Node top = this;
        while (top.parent != null) {
            top = top.parent;
        }
        return top;
    }

    /** The child elements with that local name, in any namespace. The caller must not change the list. */
    public List<Node> children(String name) {
        if (childCount > WIDE) {
            return childrenByName().getOrDefault(name, List.of());
        }
        List<Node> found = List.of();
        for (Node child = firstChild; child != null; child = child.next) {
            if (child.localName.equals(name)) {
                found = plus(found, child);
            }
        }
        return found;
    }

    /** Equal for names that differ only in letter case. */
    public static int hashInAnyCase(String localName) {
        int hash = 0;
        for (int i = 0; i < localName.length(); i++) {
            char c = localName.charAt(i);
            hash = 31 * hash + (c < 0x80 ? c | 0x20 : Character.toLowerCase(Character.toUpperCase(c)));
        }
        return hash ^ (hash >>> 12);
    }

    /** The first attribute whose name has that {@link #hashInAnyCase}. */
    public @Nullable Node attribute(int hash) {
        return attributesByHash[slotOf(hash)];
    }

    /** Whether this attribute has exactly that name, and no other of its element has a name with the same hash. */
    public boolean isSole(String name) {
        return !sharesHash && localName.equals(name);
    }

    /** A wide element is asked for hundreds of attributes, so they go into a table that is never full. */
    void indexAttributes(int count) {
        attributesByHash = new Node[4 * Integer.highestOneBit(count)];
        for (Node attribute = firstAttribute; attribute != null; attribute = attribute.next) {
            int slot = slotOf(attribute.nameHash);
            Node earlier = attributesByHash[slot];
            if (earlier == null) {
                attributesByHash[slot] = attribute;
            } else {
                earlier.sharesHash = true;
            }
        }
    }

    private int slotOf(int hash) {
        for (int i = hash; ; i++) {
            int slot = i & (attributesByHash.length - 1);
            Node attribute = attributesByHash[slot];
            if (attribute == null || attribute.nameHash == hash) {
                return slot;
            }
        }
    }

    /** Appends to a list that began as {@code List.of()}, allocating little for the usual none or one. */
    public static List<Node> plus(List<Node> nodes, Node node) {
        if (nodes.isEmpty()) {
            return List.of(node);
        }
        List<Node> growing = nodes.size() == 1 ? new ArrayList<>(nodes) : nodes;
        growing.add(node);
        return growing;
    }

    /** This node and the elements below it, in document order. */
    public List<Node> selfAndDescendants() {
        List<Node> found = new ArrayList<>();
        found.add(this);
        Node node = firstChild;
        while (node != null) {
            if (node.kind == Kind.ELEMENT) {
                found.add(node);
            }
            node = node.firstChild != null ? node.firstChild : following(node);
        }
        return found;
    }

    private @Nullable Node following(Node descendant) {
        for (Node node = descendant; node != null && node.order > order; node = node.parent) {
            if (node.next != null) {
                return node.next;
            }
        }
        return null;
    }

    public boolean isBelow(Node ancestor) {
        Node node = parent;
        while (node != null && node.order > ancestor.order) {
            node = node.parent;
        }
        return node != null && node.order == ancestor.order;
    }

    /** A path to this node, such as {@code /order/lines/line[2]/@qty}. */
    public String location() {
        Deque<String> steps = new ArrayDeque<>();
        for (Node node = this; node.parent != null; node = node.parent) {
            steps.push(
                    switch (node.kind) {
                        case ATTRIBUTE -> "@" + node.localName;
                        case TEXT -> "text()";
                        default ->
                            node.parent
                                                    .childrenByName()
                                                    .getOrDefault(node.localName, List.of())
                                                    .size()
                                            > 1
                                    ? node.localName + "[" + node.numberAmongNamesakes + "]"
                                    : node.localName;
                    });
        }
        return "/" + String.join("/", steps);
    }

    private Map<String, List<Node>> childrenByName() {
        if (childrenByName == null) {
            childrenByName = new HashMap<>();
            for (Node child = firstChild; child != null; child = child.next) {
                List<Node> namesakes = childrenByName.computeIfAbsent(child.localName, name -> new ArrayList<>());
                namesakes.add(child);
                child.numberAmongNamesakes = namesakes.size();
            }
        }
        return childrenByName;
    }
}
