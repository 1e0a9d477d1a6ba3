package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.xml.SafeParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/**
 * What is around the current place in a record file: the prolog and the open elements. The parser works out which
 * namespaces they put in scope, since a DOCTYPE's entities and default attributes can affect them.
 */
final class Envelope {
    private static final Pattern ATTRIBUTE = Pattern.compile("\\s([^\\s=]++)\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");
    private static final Pattern FOR_THE_PARSER =
            Pattern.compile("xmlns(:.*)?|.*:(schemaLocation|noNamespaceSchemaLocation|nil)");
    private static final Pattern NEEDS_REFERENCE = Pattern.compile("[&<\"\\x00-\\x1F\\x7F-\\x9F\\u2028]");

    /** What a record needs from its surroundings in order to stand alone. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Inheritance(Piece.Surroundings surroundings, byte[] prolog, byte[] declarations) {}

    private final SafeParser parser;
    private final Utf8Stream file;
    private final UnaryOperator<Xml> withEntities;
    private final List<Piece.Tag> open = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private String prolog;
    private String lastProbe = "";
    private @Nullable Inheritance last;

    Envelope(SafeParser parser, Utf8Stream file, UnaryOperator<Xml> withEntities) {
        this.file = file;
        this.parser = parser;
        this.withEntities = withEntities;
        this.prolog = file.prolog(file.version());
    }

    /** Begins the next of several documents in one file. */
    void restart(String version) {
        prolog = file.prolog(version);
        last = null;
    }

    void declare(String doctype) {
        prolog = prolog.substring(0, prolog.indexOf('>') + 1) + doctype;
        last = null;
    }

    List<String> names() {
        return names;
    }

    List<Piece.Tag> tags() {
        return open;
    }

    /** The names of a start tag's attributes, except namespace declarations, schema locations and xsi:nil. */
    static Set<String> valueAttributes(String startTag) {
        Set<String> names = new LinkedHashSet<>();
        for (Matcher attribute = ATTRIBUTE.matcher(startTag); attribute.find(); ) {
            if (!FOR_THE_PARSER.matcher(attribute.group(1)).matches()) {
                names.add(attribute.group(1));
            }
        }
        return names;
    }

    /** The value of an attribute of the innermost open element. The name includes the file's prefix. */
    String attribute(String name) throws Broken {
        Matcher attribute = ATTRIBUTE.matcher(open.get(open.size() - 1).markup());
        String quoted = attribute
                .results()
                .filter(found -> found.group(1).equals(name))
                .findFirst()
                .orElseThrow()
                .group(2);
        return read("<text value=" + quoted + "/>", reader -> reader.getAttributeValue(null, "value"));
    }

    /** Parses raw character data, which resolves its references and CDATA sections. */
    String text(String raw) throws Broken {
        return read("<text>" + raw + "</text>", XMLStreamReader2::getElementText);
    }

    private interface ValueReader {
        String read(XMLStreamReader2 atElement) throws XMLStreamException;
    }

    private String read(String element, ValueReader value) throws Broken {
        if (element.contains(Utf8Stream.BAD_BYTE)) {
            throw new Broken(path() + " has " + file.badByte());
        }
        try {
            XMLStreamReader2 reader = open(element);
            while (!reader.isStartElement()) {
                next(reader);
            }
            return value.read(reader);
        } catch (XMLStreamException e) {
            throw new Broken("the value in " + path() + " is not well-formed: " + reason(e));
        }
    }

    private String reason(XMLStreamException error) {
        return parser.explain(error, null).finding().message().replaceFirst("^not well-formed at[^:]*: ", "");
    }

    int depth() {
        return open.size();
    }

    String path() {
        return "/" + String.join("/", names);
    }

    boolean isRecord(RecordPath records, String name) {
        names.add(name);
        boolean matches = records.matches(names);
        names.remove(names.size() - 1);
        return matches;
    }

    void enter(Piece.Tag tag) {
        open.add(tag);
        names.add(tag.name());
        last = null;
    }

    void requireOpen(String name) throws Broken {
        if (open.isEmpty() || !names.get(names.size() - 1).equals(name)) {
            throw new Broken("an end tag does not match " + (open.isEmpty() ? "any start tag" : path()));
        }
    }

    void leave() {
        open.remove(open.size() - 1);
        names.remove(names.size() - 1);
        last = null;
    }

    /** Whether a reference to this entity, outside the records, stands for text and no element. */
    boolean isPlainText(String entity) {
        try {
            XMLStreamReader2 reader = open("<text>&" + entity + ";</text>");
            int elements = 0;
            while (reader.hasNext()) {
                elements += next(reader) == XMLStreamConstants.START_ELEMENT ? 1 : 0;
            }
            return elements == 1;
        } catch (XMLStreamException e) {
            return false;
        }
    }

    /** Parses bytes, as for the records: in a string the parser does not recognise the extra line ends of XML 1.1. */
    private XMLStreamReader2 open(String elements) throws XMLStreamException {
        return parser.open(withEntities.apply(Xml.of((prolog + elements).getBytes(UTF_8))));
    }

    private int next(XMLStreamReader2 reader) throws XMLStreamException {
        int event;
        try {
            event = reader.next();
        } catch (IndexOutOfBoundsException e) {
            // Woodstox reads past the end of an entity that stops after "<?".
            throw new XMLStreamException("an entity ends inside markup", e);
        }
        if (event == XMLStreamConstants.DTD) {
            parser.afterDoctype(reader);
        }
        return event;
    }

    Inheritance inheritance(String name, String startTag) throws Broken {
        Map<String, String> own = ownDeclarations(startTag);
        String probe = "<" + name + String.join("", own.values()) + "/>";
        if (last == null || !probe.equals(lastProbe)) {
            Map<String, String> inScope = inScope(probe);
            inScope.keySet().removeAll(own.keySet());
            String declarations = inScope.entrySet().stream()
                    .filter(namespace -> !namespace.getValue().isEmpty())
                    .map(namespace -> " " + namespace.getKey() + "=\"" + escape(namespace.getValue()) + "\"")
                    .collect(Collectors.joining());
            last = new Inheritance(
                    new Piece.Surroundings(prolog, List.copyOf(open)),
                    prolog.getBytes(UTF_8),
                    declarations.getBytes(UTF_8));
            lastProbe = probe;
        }
        return last;
    }

    private static Map<String, String> ownDeclarations(String startTag) {
        if (!startTag.contains("xmlns")) {
            return Map.of();
        }
        Map<String, String> own = new LinkedHashMap<>();
        for (Matcher attribute = ATTRIBUTE.matcher(startTag); attribute.find(); ) {
            if (attribute.group(1).equals("xmlns") || attribute.group(1).startsWith("xmlns:")) {
                own.put(attribute.group(1), attribute.group());
            }
        }
        return own;
    }

    /**
     * The namespaces in scope, by declaring attribute. An error in the probe (the record's start tag) is ignored here,
     * and reported when the record is parsed.
     */
    private Map<String, String> inScope(String probe) throws Broken {
        String tags = open.stream().map(Piece.Tag::markup).collect(Collectors.joining());
        if (prolog.contains(Utf8Stream.BAD_BYTE) || tags.contains(Utf8Stream.BAD_BYTE)) {
            throw new Broken("the DOCTYPE or a start tag of " + path() + " has " + file.badByte());
        }
        Map<String, String> inScope = new LinkedHashMap<>();
        int elements = 0;
        try {
            XMLStreamReader2 reader = open(tags + probe.replace(Utf8Stream.BAD_BYTE, "?"));
            while (elements <= open.size()) {
                if (next(reader) == XMLStreamConstants.START_ELEMENT) {
                    elements++;
                    for (int i = 0; i < reader.getNamespaceCount(); i++) {
                        String prefix = Objects.requireNonNullElse(reader.getNamespacePrefix(i), "");
                        inScope.put(
                                prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix,
                                Objects.requireNonNullElse(reader.getNamespaceURI(i), ""));
                    }
                }
            }
            reader.close();
        } catch (XMLStreamException e) {
            if (elements < open.size()) {
                throw new Broken("the DOCTYPE or a start tag of " + path() + " is not well-formed: " + reason(e));
            }
        }
        return inScope;
    }

    private static String escape(String value) {
        return NEEDS_REFERENCE
                .matcher(value)
                .replaceAll(found -> "&#" + (int) found.group().charAt(0) + ";");
    }
}
