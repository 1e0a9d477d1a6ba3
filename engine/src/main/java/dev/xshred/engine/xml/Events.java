package dev.xshred.engine.xml;

import javax.xml.stream.XMLStreamException;

/** A document as {@link TreeBuilder} reads it: from the library parser, or from the scanner. */
interface Events {

    /**
     * One of {@link javax.xml.stream.XMLStreamConstants}: the start or end of an element, CHARACTERS for any text, a
     * comment, a processing instruction, or the end of the document.
     *
     * @param onlyTags whether all but tags may be left out
     */
    int next(boolean onlyTags) throws XMLStreamException;

    /** From a start tag to after its end tag. */
    void skipElement() throws XMLStreamException;

    /** As {@link #skipElement}, if it is quick to see that no element inside has one of these {@linkplain Lexer#nameHash names}. */
    default boolean skipUnlessItHolds(long[] names) {
        return false;
    }

    /** As {@link #skipElement}, if the element holds one text of moderate length and nothing else. The node then has that text. */
    default boolean takePlainText(Node element) {
        return false;
    }

    /** As {@link #skipElement}, if it is quick to see that the element is empty. */
    default boolean skipIfEmpty() {
        return false;
    }

    // Of a start tag. A prefix or a namespace is empty where there is none.

    String localName();

    String prefix();

    String namespace();

    /** How many namespaces it declares. */
    int declarations();

    String declaredPrefix(int index);

    String declaredNamespace(int index);

    /** Whether an attribute may be in a namespace. */
    boolean mayHaveQualifiedAttribute();

    int attributes();

    Name attributeName(int index);

    String attributePrefix(int index);

    String attributeNamespace(int index);

    String attributeValue(int index);

    /** Points the node at the raw value, to be decoded only if it is read. Returns false if that is not possible. */
    default boolean lendAttributeValue(int index, Node attribute) {
        return false;
    }

    // Of a text, a comment or a processing instruction.

    boolean isEmptyText();

    String text();

    default void appendText(TextStore store) {
        store.append(text());
    }

    /** Of a processing instruction. */
    String target();
}
