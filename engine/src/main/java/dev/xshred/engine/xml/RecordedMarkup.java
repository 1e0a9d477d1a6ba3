package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javax.xml.stream.XMLStreamConstants;

/** What an {@code xml} column needs of an element: its namespace declarations, and where its markup was recorded. */
final class RecordedMarkup {
    private static final int BYTES = 224;
    private static final int BYTES_PER_DECLARATION = 56;

    private final Map<String, String> declarations = new LinkedHashMap<>();
    private final Recorder recorder;
    private int start;
    private int end;

    RecordedMarkup(Events element, Recorder recorder, Allowance allowance) {
        this.recorder = recorder;
        allowance.keep(BYTES);
        for (int i = 0; i < element.declarations(); i++) {
            allowance.keep(BYTES_PER_DECLARATION + Footprint.of(element.declaredNamespace(i)));
            declarations.put(element.declaredPrefix(i), element.declaredNamespace(i));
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
        Allowance allowance = element.allowance();
        RecordedMarkup own =
                Objects.requireNonNull(element.tree.markup(element), "the markup of this node was not kept");
        Map<String, String> inherited = new LinkedHashMap<>();
        for (Node above = element.parent(); above != null; above = above.parent()) {
            RecordedMarkup markup = element.tree.markup(above);
            allowance.spend(markup == null ? 1 : 1 + 4L * markup.declarations.size());
            if (markup != null) {
                markup.declarations.forEach(inherited::putIfAbsent);
            }
        }
        inherited.keySet().removeAll(own.declarations.keySet());
        int afterName = own.start + 1 + element.name().length();
        List<String> parts = own.recorder.out.parts(own.start, afterName);
        StringBuilder declared = new StringBuilder();
        inherited.forEach((prefix, uri) -> {
            if (!uri.isEmpty()) {
                // An escape has up to six characters, and a builder holds them up to three times while it grows.
                allowance.expectCharacters(3 * (declared.length() + prefix.length() + 6L * uri.length()));
                declare(declared::append, prefix, uri);
            }
        });
        parts.add(declared.toString());
        parts.addAll(own.recorder.out.parts(afterName, own.end));
        allowance.expectCharacters(2L * declared.length() + own.end - own.start);
        return allowance.made(String.join("", parts));
    }

    private static void declare(Consumer<String> out, String prefix, String uri) {
        attribute(out, prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, uri);
    }

    private static void attribute(Consumer<String> out, String name, String value) {
        out.accept(" " + name + "=\"");
        escape(out, value, true);
        out.accept("\"");
    }

    private static void escape(Consumer<String> out, String text, boolean inAttribute) {
        int plain = 0;
        for (int i = 0; i < text.length(); i++) {
            String escaped = switch (text.charAt(i)) {
                case '&' -> "&amp;";
                case '<' -> "&lt;";
                case '>' -> "&gt;";
                case '\r' -> "&#13;";
                case '"' -> inAttribute ? "&quot;" : null;
                case '\n' -> inAttribute ? "&#10;" : null;
                case '\t' -> inAttribute ? "&#9;" : null;
                default -> null;
            };
            if (escaped != null) {
                out.accept(text.substring(plain, i));
                out.accept(escaped);
                plain = i + 1;
            }
        }
        out.accept(text.substring(plain));
    }

    /** Writes parser events out again into one buffer, so that nested {@code xml} columns share their markup. */
    static final class Recorder {
        private final TextStore out;
        private final Deque<String> openNames = new ArrayDeque<>();
        private int lastStartTag;

        /** Whether the last start tag still lacks its end, which depends on whether the element is empty. */
        private boolean inStartTag;

        Recorder(Allowance allowance) {
            out = new TextStore(allowance);
        }

        void write(int event, Events in) {
            if (event == XMLStreamConstants.END_ELEMENT) {
                String name = openNames.pop();
                out.append(inStartTag ? "/>" : "</" + name + ">");
                inStartTag = false;
                return;
            }
            if (inStartTag && !(event == XMLStreamConstants.CHARACTERS && in.isEmptyText())) {
                out.append(">");
                inStartTag = false;
            }
            switch (event) {
                case XMLStreamConstants.START_ELEMENT -> startTag(in);
                case XMLStreamConstants.COMMENT ->
                    out.append("<!--").append(in.text()).append("-->");
                case XMLStreamConstants.PROCESSING_INSTRUCTION ->
                    out.append("<?" + in.target() + " ").append(in.text()).append("?>");
                default -> escape(out::append, in.text(), false);
            }
        }

        private void startTag(Events in) {
            lastStartTag = out.length();
            openNames.push(qualified(in.prefix(), in.localName()));
            out.append("<").append(openNames.getFirst());
            for (int i = 0; i < in.declarations(); i++) {
                declare(out::append, in.declaredPrefix(i), in.declaredNamespace(i));
            }
            for (int i = 0; i < in.attributes(); i++) {
                attribute(
                        out::append,
                        qualified(in.attributePrefix(i), in.attributeName(i).text()),
                        in.attributeValue(i));
            }
            inStartTag = true;
        }

        private static String qualified(String prefix, String localName) {
            return prefix.isEmpty() ? localName : prefix + ":" + localName;
        }
    }
}
