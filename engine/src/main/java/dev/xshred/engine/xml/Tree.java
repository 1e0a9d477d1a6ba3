package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.UnreadPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** State shared by the nodes of one document, and side tables for data that too few nodes have to justify a field. */
final class Tree {
    private static final int BYTES_PER_NAME = 160;

    final Allowance allowance;
    final Node document;
    int size = 1;
    Xml parsed = Xml.of("");
    List<UnreadPath> unread = List.of();
    private final Map<Node, RecordedMarkup> markup = new HashMap<>();
    private final Map<Node, Map<String, List<Node>>> childrenByName = new HashMap<>();

    Tree(Allowance allowance) {
        this.allowance = allowance;
        this.document = new Node(this, Node.Kind.DOCUMENT, "", "", "", null, 0);
    }

    void setMarkup(Node element, RecordedMarkup recorded) {
        markup.put(element, recorded);
    }

    @Nullable
    RecordedMarkup markup(Node element) {
        return markup.get(element);
    }

    Map<String, List<Node>> childrenByName(Node parent) {
        return childrenByName.computeIfAbsent(parent, this::index);
    }

    private Map<String, List<Node>> index(Node parent) {
        Map<String, List<Node>> byName = new HashMap<>();
        for (Node child = parent.firstChild; child != null; child = child.next) {
            List<Node> namesakes = byName.computeIfAbsent(child.localName(), name -> new ArrayList<>());
            allowance.spend(1);
            allowance.keep(namesakes.isEmpty() ? BYTES_PER_NAME : 6);
            namesakes.add(child);
        }
        byName.replaceAll((name, namesakes) -> SharedNodes.of(namesakes));
        return byName;
    }
}
