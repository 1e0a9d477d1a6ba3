package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.UnreadPath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of the part of a document that a contract can reach. A tree belongs to one thread. */
public final class Node {
    /** The heap size of one node. A large document has millions of nodes, so avoid adding fields. */
    static final int BYTES = 72;

    private static final Kind[] KINDS = Kind.values();
    public static final Comparator<Node> IN_DOCUMENT_ORDER = Comparator.comparingInt(Node::order);
    /** So few attributes are found faster one by one than by a hash table. */
    private static final int FEW_ATTRIBUTES = 4;

    public enum Kind {
        DOCUMENT,
        ELEMENT,
        ATTRIBUTE,
        TEXT
    }

    final Tree tree;
    private final byte kind;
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

    boolean wide;

    /** Of an attribute: see {@link #hashInAnyCase}. */
    int nameHash;

    boolean nil;

    /** Its text as a {@code String}, or the {@link TextStore} or {@link Source} in which that lies. */
    Object characters = "";

    int start;
    int end;

    private @Nullable Node @Nullable [] attributesByHash;
    private boolean sharesHash;

    @SuppressWarnings("EnumOrdinal") // A byte is smaller than a reference, and it never leaves this class.
    Node(Tree tree, Kind kind, String localName, String namespace, String prefix, @Nullable Node parent, int order) {
        this.tree = tree;
        this.kind = (byte) kind.ordinal();
        this.localName = localName;
        this.namespace = namespace;
        this.prefix = prefix;
        this.parent = parent;
        this.order = order;
    }

    public Kind kind() {
        return KINDS[kind];
    }

    /** The work and memory budget of its document. */
    public Allowance allowance() {
        return tree.allowance;
    }

    /** Starts the document's count of steps anew, for a tool that evaluates paths again after the rows are made. */
    public void renewAllowance() {
        tree.allowance.start(tree.size);
    }

    /** The paths in its document that were not read. Empty unless the reader was asked to track them. */
    public List<UnreadPath> unread() {
        return tree.unread;
    }

    /** Its document as the parser took it, after {@link Decoding}. */
    public Xml parsed() {
        return tree.parsed;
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
        if (characters instanceof String text) {
            return text;
        }
        return end - start < Footprint.LONG_TEXT
                ? copyOfText()
                : tree.allowance.memo().recall(TextStore.class, this, this::chargedCopyOfText);
    }

    private String copyOfText() {
        return characters instanceof Source source
                ? source.decode(start, end, kind() == Kind.ATTRIBUTE ? Source.Form.ATTRIBUTE : Source.Form.TEXT)
                : ((TextStore) characters).substring(start, end);
    }

    private String chargedCopyOfText() {
        tree.allowance.expectCharacters(end - start);
        return tree.allowance.made(copyOfText());
    }

    /** The element as XML that stands alone. */
    public String xml() {
        return RecordedMarkup.standalone(this);
    }

    public Node document() {
        return tree.document;
    }

    /** Whether it has more than {@link SharedNodes#FEW} children. */
    public boolean isWide() {
        return wide;
    }

    /** The child elements with that local name, in any namespace. The caller must not change the list. */
    public List<Node> children(String name) {
        if (wide) {
            return tree.childrenByName(this).getOrDefault(name, List.of());
        }
        List<Node> found = List.of();
        int passed = 0;
        for (Node child = firstChild; child != null; child = child.next) {
            passed++;
            if (child.localName.equals(name)) {
                found = plus(found, child);
            }
        }
        tree.allowance.spend(passed / 4);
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
        if (attributesByHash != null) {
            return attributesByHash[slotOf(hash, attributesByHash)];
        }
        Node attribute = firstAttribute;
        while (attribute != null && attribute.nameHash != hash) {
            attribute = attribute.next;
        }
        return attribute;
    }

    /** Whether this attribute has exactly that name, and no other of its element has a name with the same hash. */
    public boolean isSole(String name) {
        return !sharesHash && localName.equals(name);
    }

    /** Builds a hash table of the attributes, because a contract may look up hundreds of them on one element. */
    void indexAttributes(int count) {
        @Nullable Node[] table = count <= FEW_ATTRIBUTES ? null : new Node[4 * Integer.highestOneBit(count)];
        tree.allowance.keep(table == null ? 0 : 16 + (long) Footprint.REFERENCE * table.length);
        for (Node attribute = firstAttribute; attribute != null; attribute = attribute.next) {
            Node first = table == null ? attribute(attribute.nameHash) : enter(attribute, table);
            if (first != null && first.order != attribute.order) {
                first.sharesHash = true;
            }
        }
        attributesByHash = table;
    }

    /** Returns the earlier attribute with the same hash, if there is one. */
    private @Nullable Node enter(Node attribute, @Nullable Node[] table) {
        int slot = slotOf(attribute.nameHash, table);
        Node earlier = table[slot];
        if (earlier == null) {
            table[slot] = attribute;
        }
        return earlier;
    }

    private int slotOf(int hash, @Nullable Node[] table) {
        for (int i = hash; ; i++) {
            int slot = i & (table.length - 1);
            Node attribute = table[slot];
            if (attribute == null || attribute.nameHash == hash) {
                return slot;
            }
            tree.allowance.spend(1);
        }
    }

    /** Appends to a list that began as {@code List.of()}, allocating little for the usual none or one. */
    public static List<Node> plus(List<Node> nodes, Node node) {
        if (nodes.isEmpty()) {
            return List.of(node);
        }
        List<Node> growing = nodes;
        if (nodes.size() == 1) {
            // A copy would have room for one node only, and be copied again for each of the next few.
            growing = new ArrayList<>();
            growing.add(nodes.get(0));
        }
        growing.add(node);
        return growing;
    }

    /** This node and the elements below it, in document order. */
    public List<Node> selfAndDescendants() {
        List<Node> found = new ArrayList<>();
        found.add(this);
        Node node = firstChild;
        while (node != null) {
            if (node.kind() == Kind.ELEMENT) {
                found.add(node);
            }
            tree.allowance.spend(1);
            node = node.firstChild != null ? node.firstChild : following(node);
        }
        tree.allowance.listed(found.size());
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
            tree.allowance.spend(1);
            node = node.parent;
        }
        return node != null && node.order == ancestor.order;
    }

    /** A path to this node, such as {@code /order/lines/line[2]/@qty}. */
    public String location() {
        Deque<String> steps = new ArrayDeque<>();
        long length = 0;
        for (Node node = this; node.parent != null; node = node.parent) {
            steps.push(node.stepFrom(node.parent));
            length += steps.getFirst().length() + 1;
            tree.allowance.spend(8);
            tree.allowance.expectCharacters(2 * length);
        }
        return tree.allowance.made("/" + String.join("/", steps));
    }

    /** As {@link #location}, without positions. */
    public String namePath() {
        Deque<String> steps = new ArrayDeque<>();
        for (Node node = this; node.parent != null; node = node.parent) {
            steps.push(node.kind() == Kind.ELEMENT ? node.localName : node.stepFrom(node.parent));
            tree.allowance.spendOn(node.localName);
        }
        return tree.allowance.made("/" + String.join("/", steps));
    }

    private String stepFrom(Node above) {
        if (kind() != Kind.ELEMENT) {
            return kind() == Kind.TEXT ? "text()" : "@" + localName;
        }
        List<Node> namesakes = above.children(localName);
        return namesakes.size() > 1
                ? localName + "[" + (Collections.binarySearch(namesakes, this, IN_DOCUMENT_ORDER) + 1) + "]"
                : localName;
    }

    /** Sorts a list that the caller owns, and leaves each node in it once. */
    public static List<Node> inDocumentOrder(List<Node> nodes) {
        int count = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            int lastOrder = count == 0 ? -1 : nodes.get(count - 1).order;
            if (node.order < lastOrder) {
                node.tree.allowance.listed(4 * nodes.size());
                nodes.sort(IN_DOCUMENT_ORDER);
                return inDocumentOrder(nodes);
            }
            if (node.order > lastOrder) {
                nodes.set(count++, node);
            }
        }
        return count == nodes.size() ? nodes : new ArrayList<>(nodes.subList(0, count));
    }
}
