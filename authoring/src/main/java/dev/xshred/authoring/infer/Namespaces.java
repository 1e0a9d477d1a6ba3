package dev.xshred.authoring.infer;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a path needs a prefix. Elements with one local name are taken for versions of one element, unless a
 * document or the schema has them side by side.
 */
final class Namespaces {
    private static final Map<String, String> BUILT_IN =
            Map.of(XMLConstants.XML_NS_URI, "xml", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "xsi");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_.-]*");

    private final Set<String> clashing = new HashSet<>();
    private final Map<String, Set<QName>> spellings = new HashMap<>();
    private final Map<String, String> prefixes = new LinkedHashMap<>();

    /** Call when a document has an element at that place for the first time. */
    void met(Shape parent, Shape child, long document) {
        Set<QName> namesakes = spellings.computeIfAbsent(child.name.getLocalPart(), unused -> new HashSet<>());
        namesakes.add(child.name);
        for (QName namesake : namesakes) {
            Shape sibling = parent.children.get(namesake);
            if (sibling != null && !namesake.equals(child.name) && sibling.lastDocument == document) {
                clashing.add(child.name.getLocalPart());
            }
        }
    }

    void declaredTogether(Set<QName> siblings) {
        Set<String> seen = new HashSet<>();
        siblings.stream()
                .map(QName::getLocalPart)
                .filter(name -> !seen.add(name))
                .forEach(clashing::add);
    }

    /** Merges the versions of each element below. Afterwards, a key has a namespace only if its name clashes. */
    void unify(Shape shape) {
        List<Shape> children = List.copyOf(shape.children.values());
        shape.children.clear();
        for (Shape child : children) {
            unify(child);
            shape.adopt(clashes(child.name) ? child.name : new QName(child.name.getLocalPart()), child);
        }
    }

    /** A name as a path spells it, and as the words of a table's or column's name. */
    record Spelled(String step, String label) {}

    Spelled element(QName name) {
        return clashes(name) ? prefixed(name) : bare(name);
    }

    Spelled attribute(QName name, Set<QName> siblings) {
        boolean hasNamesake = siblings.stream()
                .anyMatch(other -> !other.equals(name) && other.getLocalPart().equals(name.getLocalPart()));
        Spelled spelled = hasNamesake || BUILT_IN.containsKey(name.getNamespaceURI()) ? prefixed(name) : bare(name);
        return new Spelled("@" + spelled.step(), spelled.label());
    }

    /** A condition that holds for an element that {@link #element} selects. */
    String test(QName name) {
        String local = "local-name() = '" + name.getLocalPart() + "'";
        String quote = name.getNamespaceURI().contains("'") ? "\"" : "'";
        return clashes(name) ? local + " and namespace-uri() = " + quote + name.getNamespaceURI() + quote : local;
    }

    /**
     * Registers a prefix of an existing contract. A null URI means that it has several, and only reserves the prefix.
     */
    void declare(String prefix, @Nullable String uri) {
        prefixes.put(uri == null || prefixes.containsKey(uri) ? " " + prefix : uri, prefix);
    }

    /** The URI of each prefix that has been used. */
    Map<String, String> declarations() {
        Map<String, String> uris = new LinkedHashMap<>();
        prefixes.forEach((uri, prefix) -> uris.put(prefix, uri));
        return uris;
    }

    private boolean clashes(QName name) {
        return clashing.contains(name.getLocalPart());
    }

    private static Spelled bare(QName name) {
        String local = name.getLocalPart();
        return new Spelled(PLAIN_NAME.matcher(local).matches() ? local : "*[local-name() = '" + local + "']", local);
    }

    private Spelled prefixed(QName name) {
        String uri = name.getNamespaceURI();
        String prefix =
                BUILT_IN.containsKey(uri) ? BUILT_IN.get(uri) : prefixes.computeIfAbsent(uri, unused -> free(name));
        boolean plain = uri.isEmpty() || (name.getPrefix().isEmpty() && !BUILT_IN.containsKey(uri));
        return new Spelled(prefix + ":" + bare(name).step(), (plain ? "" : prefix + "_") + name.getLocalPart());
    }

    private String free(QName name) {
        String wanted = name.getNamespaceURI().isEmpty()
                ? "none"
                : PLAIN_NAME.matcher(name.getPrefix()).matches() ? name.getPrefix() : "ns";
        String prefix = wanted;
        for (int i = 2; prefixes.containsValue(prefix) || BUILT_IN.containsValue(prefix); i++) {
            prefix = wanted + i;
        }
        return prefix;
    }
}
