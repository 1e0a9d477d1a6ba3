package dev.xshred.engine.xml;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.SPACE;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** A document as the library parser reads it. */
final class ParsedEvents implements Events {

    private final XMLStreamReader2 in;
    private final SafeParser parser;
    private final Limits limits;
    private final Allowance allowance;
    private boolean hasDoctype;
    private long defaultedCharacters;

    ParsedEvents(XMLStreamReader2 in, SafeParser parser, Limits limits, Allowance allowance) {
        this.in = in;
        this.parser = parser;
        this.limits = limits;
        this.allowance = allowance;
    }

    @Override
    public int next(boolean onlyTags) throws XMLStreamException {
        int event = advance();
        if (event == DTD) {
            hasDoctype = true;
            parser.afterDoctype(in, allowance);
            return next(onlyTags);
        }
        if (event == START_ELEMENT && hasDoctype) {
            countDefaults();
        }
        return isText(event) ? CHARACTERS : event;
    }

    private int advance() throws XMLStreamException {
        try {
            return in.next();
        } catch (IndexOutOfBoundsException e) {
            // Woodstox reads past the end of an entity that stops in the middle of some markup, such as after "<?".
            throw new XMLStreamException("Unexpected end of an entity's text", e);
        }
    }

    static boolean isText(int event) {
        return event == CHARACTERS || event == CDATA || event == SPACE;
    }

    /** A long default on many elements inflates a document just as entities do. */
    private void countDefaults() {
        // Declarations of namespaces can be defaults too, and the parser compares each with all the others.
        allowance.spend((long) in.getNamespaceCount() * in.getNamespaceCount() / 8);
        for (int i = 0; i < in.getAttributeCount(); i++) {
            if (!in.isAttributeSpecified(i)) {
                allowance.spend(4);
                defaultedCharacters += in.getAttributeValue(i).length() + 1L;
            }
            if (defaultedCharacters > limits.documentBytes()) {
                throw new PastLimit(parser.expansionLimit());
            }
        }
    }

    @Override
    public void skipElement() throws XMLStreamException {
        int depth = 1;
        while (depth > 0) {
            int event = next(true);
            depth += event == START_ELEMENT ? 1 : event == END_ELEMENT ? -1 : 0;
        }
    }

    @Override
    public String localName() {
        return in.getLocalName();
    }

    @Override
    public String prefix() {
        return orEmpty(in.getPrefix());
    }

    @Override
    public String namespace() {
        return orEmpty(in.getNamespaceURI());
    }

    @Override
    public int declarations() {
        return in.getNamespaceCount();
    }

    @Override
    public String declaredPrefix(int index) {
        return orEmpty(in.getNamespacePrefix(index));
    }

    @Override
    public String declaredNamespace(int index) {
        return orEmpty(in.getNamespaceURI(index));
    }

    @Override
    public boolean mayHaveQualifiedAttribute() {
        return true;
    }

    @Override
    public int attributes() {
        return in.getAttributeCount();
    }

    @Override
    public Name attributeName(int index) {
        return Name.of(in.getAttributeLocalName(index));
    }

    @Override
    public String attributePrefix(int index) {
        return orEmpty(in.getAttributePrefix(index));
    }

    @Override
    public String attributeNamespace(int index) {
        return orEmpty(in.getAttributeNamespace(index));
    }

    @Override
    public String attributeValue(int index) {
        return in.getAttributeValue(index);
    }

    @Override
    public boolean isEmptyText() {
        return in.getTextLength() == 0;
    }

    @Override
    public String text() {
        return in.getEventType() == PROCESSING_INSTRUCTION ? in.getPIData() : in.getText();
    }

    @Override
    public String target() {
        return in.getPITarget();
    }

    @Override
    public void appendText(TextStore store) {
        store.append(in.getTextCharacters(), in.getTextStart(), in.getTextLength());
    }

    private static String orEmpty(@Nullable String name) {
        return name == null ? "" : name;
    }
}
