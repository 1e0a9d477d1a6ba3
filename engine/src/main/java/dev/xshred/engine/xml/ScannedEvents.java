package dev.xshred.engine.xml;

import static dev.xshred.engine.xml.Lexer.DOUBT;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.COMMENT;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.xshred.engine.document.Xml;
import java.util.Objects;

/**
 * A document as the scanner reads it. Any method may throw {@link Doubt}, or {@link ArrayIndexOutOfBoundsException}
 * where the document is cut off.
 */
final class ScannedEvents implements Events {

    /** The copies made while one value is decoded must fit in what is set aside for a parser. A longer value is left to the library parser, which gives it in pieces. */
    private static final int LONGEST_VALUE = 1024 * 1024;

    private static final String CDATA = "<![CDATA[";

    private final Lexer in;
    private final Source source;
    private final Prefixes prefixes;
    private final Scanner scanner;
    private final ScannedNames names;
    private final Tag tag = new Tag();
    private int position;
    private boolean hasRoot;
    private int outerDeclarations;

    /** The ancestors of the last element found. They are not searched again, so no input is scanned more than twice. */
    private int[] wayToFound = {};

    private int textStart;
    private int textEnd;
    private Source.Form form = Source.Form.TEXT;

    ScannedEvents(Xml xml, int mostDepth) {
        Opening opening = Opening.of(xml);
        this.in = opening.lexer();
        this.source = opening.source();
        this.position = opening.end();
        this.prefixes = new Prefixes(in, source);
        this.scanner = new Scanner(in, prefixes, mostDepth);
        this.names = new ScannedNames(in);
    }

    @Override
    public int next(boolean onlyTags) {
        if (scanner.isEmpty()) {
            scanner.endEmpty();
            return END_ELEMENT;
        }
        if (scanner.depth() == 0) {
            return outsideRoot();
        }
        int start = position;
        position = sure(onlyTags ? scanner.toTag(start) : in.text(start));
        if (!onlyTags && position > start) {
            return text(CHARACTERS, start, position, Source.Form.TEXT);
        }
        int kind = in.at(position + 1);
        if (kind == '/') {
            position = sure(scanner.endTag(position));
            return END_ELEMENT;
        }
        return kind == '!' || kind == '?' ? other() : startTag();
    }

    private int startTag() {
        outerDeclarations = prefixes.count();
        position = sure(scanner.startTag(position, tag));
        return START_ELEMENT;
    }

    private int other() {
        int start = position;
        position = sure(scanner.other(start));
        if (in.sees(start, CDATA)) {
            return text(CHARACTERS, start + CDATA.length(), position - "]]>".length(), Source.Form.LITERAL);
        }
        return in.at(start + 1) == '?'
                ? PROCESSING_INSTRUCTION
                : text(COMMENT, start + "<!--".length(), position - "-->".length(), Source.Form.LITERAL);
    }

    private int text(int event, int start, int end, Source.Form written) {
        textStart = start;
        textEnd = end;
        form = written;
        return event;
    }

    private int outsideRoot() {
        while (position < in.length()) {
            if (Lexer.isSpace(in.at(position))) {
                position++;
            } else if (in.sees(position, "<!--") || in.sees(position, "<?")) {
                position = sure(scanner.other(position));
            } else if (in.at(position) == '<' && !hasRoot) {
                hasRoot = true;
                return startTag();
            } else {
                throw Doubt.RAISED;
            }
        }
        return sure(hasRoot ? END_DOCUMENT : DOUBT);
    }

    private static int sure(int answer) {
        if (answer == DOUBT) {
            throw Doubt.RAISED;
        }
        return answer;
    }

    @Override
    public void skipElement() {
        if (!skipIfEmpty()) {
            position = sure(scanner.toDepth(position, scanner.depth() - 1, null));
        }
    }

    @Override
    public boolean skipUnlessItHolds(long[] sought) {
        int depth = scanner.depth();
        if (scanner.isEmpty() || (depth <= wayToFound.length && wayToFound[depth - 1] == tag.element.start)) {
            return false;
        }
        int end = sure(scanner.toDepth(position, depth - 1, sought));
        if (end == Scanner.FOUND) {
            wayToFound = scanner.backTo(depth);
            return false;
        }
        position = end;
        return true;
    }

    @Override
    public boolean skipIfEmpty() {
        boolean isEmpty = scanner.isEmpty();
        if (isEmpty) {
            scanner.endEmpty();
        }
        return isEmpty;
    }

    @Override
    public boolean takePlainText(Node element) {
        if (skipIfEmpty()) {
            return true;
        }
        int end = sure(in.text(position));
        if (!scanner.isEndTag(end) || !lend(position, end, element)) {
            return false;
        }
        position = sure(scanner.endTag(end));
        return true;
    }

    private boolean lend(int start, int end, Node node) {
        if (end - start > LONGEST_VALUE) {
            return false;
        }
        node.characters = source;
        node.start = start;
        node.end = end;
        return true;
    }

    @Override
    public String localName() {
        return nameOf(tag.element).text();
    }

    @Override
    public String prefix() {
        return prefixOf(tag.element);
    }

    @Override
    public String namespace() {
        return namespaceOf(tag.element);
    }

    @Override
    public int declarations() {
        return prefixes.count() - outerDeclarations;
    }

    @Override
    public String declaredPrefix(int index) {
        Prefixes.Declaration declaration = prefixes.get(outerDeclarations + index);
        return declaration.length() == 0 ? "" : prefixAt(declaration.start());
    }

    @Override
    public String declaredNamespace(int index) {
        return prefixes.get(outerDeclarations + index).namespace();
    }

    @Override
    public boolean mayHaveQualifiedAttribute() {
        return tag.hasPrefixedAttribute;
    }

    @Override
    public int attributes() {
        return tag.attributeCount;
    }

    @Override
    public Name attributeName(int index) {
        return nameOf(tag.attribute(index));
    }

    @Override
    public String attributePrefix(int index) {
        return prefixOf(tag.attribute(index));
    }

    @Override
    public String attributeNamespace(int index) {
        return tag.attribute(index).hasPrefix() ? namespaceOf(tag.attribute(index)) : "";
    }

    @Override
    public String attributeValue(int index) {
        return decode(tag.attribute(index).valueStart, tag.attribute(index).valueEnd, Source.Form.ATTRIBUTE);
    }

    @Override
    public boolean lendAttributeValue(int index, Node attribute) {
        return lend(tag.attribute(index).valueStart, tag.attribute(index).valueEnd, attribute);
    }

    @Override
    public boolean isEmptyText() {
        return textEnd == textStart;
    }

    @Override
    public String text() {
        return decode(textStart, textEnd, form);
    }

    /** Falls back to Woodstox: a processing instruction inside an {@code xml} column is too rare to handle here. */
    @Override
    public String target() {
        throw Doubt.RAISED;
    }

    private String decode(int start, int end, Source.Form written) {
        if (end - start > LONGEST_VALUE) {
            throw Doubt.RAISED;
        }
        return source.decode(start, end, written);
    }

    private Name nameOf(Tag.Part part) {
        return names.at(part.localStart, part.end, part.hash);
    }

    private String prefixOf(Tag.Part part) {
        return part.hasPrefix() ? prefixAt(part.start) : "";
    }

    private String prefixAt(int start) {
        int end = in.name(start);
        return names.at(start, end, in.nameHash).text();
    }

    private String namespaceOf(Tag.Part part) {
        return Objects.requireNonNull(
                prefixes.namespaceOf(part.start, part.hasPrefix() ? part.localStart - part.start - 1 : 0));
    }
}
