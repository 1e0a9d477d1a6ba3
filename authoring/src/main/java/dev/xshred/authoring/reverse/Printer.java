package dev.xshred.authoring.reverse;

import com.ctc.wstx.api.WstxOutputProperties;
import com.ctc.wstx.stax.WstxOutputFactory;
import dev.xshred.engine.xml.Fragment;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamWriter2;
import org.jspecify.annotations.Nullable;

/** Writes a draft as one element, indented wherever no column reads the white space. */
final class Printer {
    private static final WstxOutputFactory FACTORY = new WstxOutputFactory();
    private static final Pattern NOT_IN_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    static {
        // The root may be written raw, from an xml column.
        FACTORY.setProperty(WstxOutputProperties.P_OUTPUT_VALIDATE_STRUCTURE, false);
    }

    private final ContractNamespaces prefixes;
    private final XMLStreamWriter2 out;
    private final DraftNode root;
    private final Map<String, String> inventedPrefixes = new HashMap<>();

    private Printer(ContractNamespaces prefixes, XMLStreamWriter2 out, DraftNode root) {
        this.prefixes = prefixes;
        this.out = out;
        this.root = root;
    }

    static String print(DraftNode root, ContractNamespaces prefixes) {
        StringWriter text = new StringWriter();
        try {
            Printer printer = new Printer(prefixes, (XMLStreamWriter2) FACTORY.createXMLStreamWriter(text), root);
            Map<String, String> used = new LinkedHashMap<>();
            printer.collect(root, used);
            printer.element(root, Map.of("", "", XMLConstants.XML_NS_PREFIX, XMLConstants.XML_NS_URI), used, "\n");
            printer.out.flush();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("a string cannot fail to be written", e);
        }
        return text.toString();
    }

    /** Collects the prefixes to declare on the root, and adds xsi:nil attributes, which need one too. */
    private void collect(DraftNode node, Map<String, String> used) {
        if (node.markup == null) {
            if (node.nil && !node.isAttribute) {
                DraftNode nil = node.attributes.stream()
                        .filter(other -> other.localName.equals("nil")
                                && other.namespace.equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI))
                        .findFirst()
                        .orElseGet(() -> node.addAttribute("nil"));
                nil.namespace = XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI;
                nil.offer("true", DraftNode.Fidelity.IMPLIED);
            }
            if (!prefix(node).isEmpty()) {
                used.putIfAbsent(prefix(node), node.namespace);
            }
            node.attributes.forEach(attribute -> collect(attribute, used));
            node.elements.forEach(element -> collect(element, used));
        }
    }

    /** @param indent null inside an element whose text is read */
    private void element(DraftNode node, Map<String, String> outer, Map<String, String> wanted, @Nullable String indent)
            throws XMLStreamException {
        if (node.markup != null) {
            out.writeRaw(standingAlone(node.markup, outer));
            return;
        }
        Map<String, String> needed = new LinkedHashMap<>(wanted);
        needed.put(prefix(node), node.namespace);
        node.attributes.stream()
                .filter(attribute -> !attribute.namespace.isEmpty())
                .forEach(attribute -> needed.putIfAbsent(prefix(attribute), attribute.namespace));
        needed.entrySet().removeAll(outer.entrySet());
        out.writeStartElement(prefix(node), node.localName, node.namespace);
        for (Map.Entry<String, String> declaration : needed.entrySet()) {
            out.writeNamespace(declaration.getKey(), legal(declaration.getValue()));
        }
        for (DraftNode attribute : node.attributes) {
            out.writeAttribute(prefix(attribute), attribute.namespace, attribute.localName, legal(attribute.text()));
        }
        Map<String, String> scope = needed.isEmpty() ? outer : new HashMap<>(outer);
        needed.forEach((prefix, uri) -> scope.put(prefix, uri));
        content(node, scope, node.text() == null ? indent : null);
        out.writeEndElement();
    }

    private void content(DraftNode node, Map<String, String> scope, @Nullable String indent) throws XMLStreamException {
        // An element's string value includes its descendants' text, so write only the part around that.
        String text = legal(node.text());
        String inner = text.isEmpty() ? "" : legal(node.innerText());
        int at = inner.isEmpty() ? text.length() : text.indexOf(inner);
        if (at > 0) {
            out.writeCharacters(text.substring(0, at));
        }
        for (DraftNode element : SiblingOrder.of(node.elements)) {
            if (indent != null) {
                out.writeRaw(indent + "  ");
            }
            element(element, scope, Map.of(), indent == null ? null : indent + "  ");
        }
        if (at >= 0 && at + inner.length() < text.length()) {
            out.writeCharacters(text.substring(at + inner.length()));
        } else if (indent != null && !node.elements.isEmpty()) {
            out.writeRaw(indent);
        }
    }

    private String prefix(DraftNode node) {
        String uri = node.namespace;
        if (uri.isEmpty()) {
            return "";
        }
        if (node.prefix != null && !(node.isAttribute && node.prefix.isEmpty())) {
            return node.prefix;
        }
        if (!node.isAttribute && uri.equals(root.namespace) && (root.prefix == null || root.prefix.isEmpty())) {
            return "";
        }
        return prefixes.prefixOf(uri)
                .orElseGet(() -> inventedPrefixes.computeIfAbsent(uri, first -> "ns" + (inventedPrefixes.size() + 1)));
    }

    /** Adds {@code xmlns=""} if the fragment would otherwise inherit the enclosing default namespace. */
    private static String standingAlone(Fragment fragment, Map<String, String> scope) {
        if (fragment.declaresDefaultNamespace() || scope.getOrDefault("", "").isEmpty()) {
            return fragment.markup();
        }
        return new StringBuilder(fragment.markup())
                .insert(1 + fragment.name().length(), " xmlns=\"\"")
                .toString();
    }

    /** Replaces characters that XML cannot hold. The column is then reported as a loss. */
    private static String legal(@Nullable String text) {
        if (text == null) {
            return "";
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) >= Character.MIN_SURROGATE) {
                return NOT_IN_XML.matcher(text).replaceAll("\uFFFD");
            }
        }
        return text;
    }
}
