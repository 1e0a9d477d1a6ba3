package dev.xshred.engine.xml;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;

/** What an {@code xml} column needs of an element: its namespace declarations, and where its markup was recorded. */
final class RecordedMarkup {
    private final Map<String, String> declarations = new LinkedHashMap<>();
    private final Recorder recorder;
    private int start;
    private int end;

    RecordedMarkup(XMLStreamReader element, Recorder recorder) {
        this.recorder = recorder;
        for (int i = 0; i < element.getNamespaceCount(); i++) {
            declarations.put(orEmpty(element.getNamespacePrefix(i)), orEmpty(element.getNamespaceURI(i)));
        }
    }

    /** Call when the element's start tag has just been recorded. */
    void begin() {
        start = recorder.lastStartTag;
    }

    /** Call when the element's end tag has just been recorded. */
    void finish() {
        end = recorder.out.length();
    }

    /** Adds every declaration in scope, used or not: a prefix may also stand in a value, as in {@code xsi:type}. */
    static String standalone(Node element) {
        RecordedMarkup own = Objects.requireNonNull(element.markup, "the markup of this node was not kept");
        Map<String, String> inherited = new LinkedHashMap<>();
        for (Node above = element.parent(); above != null; above = above.parent()) {
            if (above.markup != null) {
                above.markup.declarations.forEach(inherited::putIfAbsent);
            }
        }
        inherited.keySet().removeAll(own.declarations.keySet());
        int afterName = own.start + 1 + element.name().length();
        StringBuilder xml = new StringBuilder().append(own.recorder.out, own.start, afterName);
        inherited.forEach((prefix, uri) -> {
            if (!uri.isEmpty()) {
                declare(xml, prefix, uri);
            }
        });
        return xml.append(own.recorder.out, afterName, own.end).toString();
    }

    private static void declare(StringBuilder out, String prefix, String uri) {
        attribute(out, prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, uri);
    }

    private static void attribute(StringBuilder out, String name, String value) {
        out.append(' ').append(name).append("=\"");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            switch (c) {
                case '"' -> out.append("&quot;");
                case '\n' -> out.append("&#10;");
                case '\t' -> out.append("&#9;");
                default -> character(out, c);
            }
        }
        out.append('"');
    }

    private static void character(StringBuilder out, char c) {
        switch (c) {
            case '&' -> out.append("&amp;");
            case '<' -> out.append("&lt;");
            case '>' -> out.append("&gt;");
            case '\r' -> out.append("&#13;");
            default -> out.append(c);
        }
    }

    private static String orEmpty(String name) {
        return Objects.requireNonNullElse(name, "");
    }

    /** Writes parser events out again into one buffer, so that nested {@code xml} columns share their markup. */
    static final class Recorder {
        private final StringBuilder out = new StringBuilder();
        private int lastStartTag;
        private int afterLastStartTag;

        void write(XMLStreamReader in) {
            switch (in.getEventType()) {
                case XMLStreamConstants.START_ELEMENT -> startTag(in);
                case XMLStreamConstants.END_ELEMENT -> endTag(in);
                case XMLStreamConstants.COMMENT ->
                    out.append("<!--").append(in.getText()).append("-->");
                case XMLStreamConstants.PROCESSING_INSTRUCTION ->
                    out.append("<?" + in.getPITarget() + " " + in.getPIData() + "?>");
                default -> in.getText().chars().forEach(c -> character(out, (char) c));
            }
        }

        private void startTag(XMLStreamReader in) {
            lastStartTag = out.length();
            out.append('<').append(qualified(in.getPrefix(), in.getLocalName()));
            for (int i = 0; i < in.getNamespaceCount(); i++) {
                declare(out, orEmpty(in.getNamespacePrefix(i)), orEmpty(in.getNamespaceURI(i)));
            }
            for (int i = 0; i < in.getAttributeCount(); i++) {
                attribute(
                        out, qualified(in.getAttributePrefix(i), in.getAttributeLocalName(i)), in.getAttributeValue(i));
            }
            afterLastStartTag = out.append('>').length();
        }

        private void endTag(XMLStreamReader in) {
            if (out.length() == afterLastStartTag) {
                out.insert(out.length() - 1, '/');
            } else {
                out.append("</" + qualified(in.getPrefix(), in.getLocalName()) + ">");
            }
        }

        private static String qualified(String prefix, String localName) {
            return orEmpty(prefix).isEmpty() ? localName : prefix + ":" + localName;
        }
    }
}
