package dev.xshred.engine.xml;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;

/**
 * The value of an {@code xml} column.
 *
 * @param markup the element alone, without a declaration before it
 * @param name with its prefix
 * @param content its tags and texts, in a normal form for comparison
 */
public record Fragment(String markup, String name, boolean declaresDefaultNamespace, List<Object> content) {
    private static final SafeParser PARSER = new SafeParser(new Limits(Integer.MAX_VALUE, 100_000, 1, 1));

    /** Empty unless it is one well-formed element that can stand inside another. */
    public static Optional<Fragment> read(String xml) {
        try {
            XMLStreamReader2 in = PARSER.open(Xml.of(xml));
            try {
                return read(xml, in);
            } finally {
                in.close();
            }
        } catch (XMLStreamException e) {
            return Optional.empty();
        }
    }

    /** Quotes, the order of attributes, prefixes, and white space between elements do not count. */
    public static boolean same(String one, String other) {
        Optional<List<Object>> content = read(one).map(Fragment::content);
        return content.isPresent() && content.equals(read(other).map(Fragment::content));
    }

    private static Optional<Fragment> read(String xml, XMLStreamReader2 in) throws XMLStreamException {
        while (in.next() != XMLStreamConstants.START_ELEMENT) {
            if (in.getEventType() == XMLStreamConstants.DTD) {
                return Optional.empty();
            }
        }
        String markup = xml.substring((int) in.getLocationInfo().getStartingCharOffset());
        String name = in.getPrefixedName();
        boolean declaresDefault = false;
        for (int i = 0; i < in.getNamespaceCount(); i++) {
            declaresDefault |=
                    Objects.requireNonNullElse(in.getNamespacePrefix(i), "").isEmpty();
        }
        return Optional.of(new Fragment(markup, name, declaresDefault, content(in)));
    }

    private static List<Object> content(XMLStreamReader2 in) throws XMLStreamException {
        List<Object> content = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int event = in.getEventType(); event != XMLStreamConstants.END_DOCUMENT; event = in.next()) {
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                text.append(in.getText());
                continue;
            }
            if (!text.toString().isBlank()) {
                content.add(text.toString());
            }
            text.setLength(0);
            switch (event) {
                case XMLStreamConstants.START_ELEMENT -> content.add(List.of(in.getName(), attributes(in)));
                case XMLStreamConstants.END_ELEMENT -> content.add(event);
                case XMLStreamConstants.COMMENT -> content.add(List.of(in.getText()));
                case XMLStreamConstants.PROCESSING_INSTRUCTION ->
                    content.add(List.of(in.getPITarget(), in.getPIData()));
                default -> {}
            }
        }
        return content;
    }

    private static Map<QName, String> attributes(XMLStreamReader2 in) {
        Map<QName, String> attributes = new HashMap<>();
        for (int i = 0; i < in.getAttributeCount(); i++) {
            attributes.put(in.getAttributeName(i), in.getAttributeValue(i));
        }
        return attributes;
    }

    /** Leaves out the content, which may be personal data. */
    @Override
    public String toString() {
        return "Fragment " + name;
    }
}
