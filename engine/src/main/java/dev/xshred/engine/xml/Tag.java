package dev.xshred.engine.xml;

import java.util.Arrays;

/** Where the parts of a start tag lie in a document. The scanner fills one object again for each tag. */
final class Tag {

    /** A name, which has a prefix if its local part starts later than it does, and an attribute's value. */
    static final class Part {
        int start;
        int localStart;
        int end;
        long hash;
        int valueStart;
        int valueEnd;

        boolean hasPrefix() {
            return localStart > start;
        }
    }

    final Part element = new Part();

    /** Without the declarations of namespaces. */
    int attributeCount;

    boolean hasPrefixedAttribute;

    private Part[] attributes = new Part[0];

    Part attribute(int index) {
        return attributes[index];
    }

    void addAttribute(int start, int localStart, int end, long hash, int valueStart, int valueEnd) {
        if (attributeCount == attributes.length) {
            Part[] fewer = attributes;
            attributes = new Part[2 * fewer.length + 8];
            Arrays.setAll(attributes, index -> index < fewer.length ? fewer[index] : new Part());
        }
        Part part = attributes[attributeCount++];
        part.start = start;
        part.localStart = localStart;
        part.end = end;
        part.hash = hash;
        part.valueStart = valueStart;
        part.valueEnd = valueEnd;
        hasPrefixedAttribute |= localStart > start;
    }
}
