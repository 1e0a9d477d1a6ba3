package dev.xshred.engine.xml;

import java.util.List;
import java.util.regex.Pattern;

/** Maps a Woodstox error to a fixed message. Woodstox's own messages quote the document, so they must not be logged. */
final class ParserFaults {
    static final String EXTERNAL_ENTITY = "it refers to an external entity, and those are never opened";

    private record Kind(Pattern theirs, String ours) {
        Kind(String theirs, String ours) {
            this(Pattern.compile(theirs), ours);
        }
    }

    /** The first match wins. */
    private static final List<Kind> KINDS = List.of(
            new Kind(EXTERNAL_ENTITY, EXTERNAL_ENTITY),
            new Kind(
                    "^Unexpected close tag|^Unbalanced close tag",
                    "an end tag does not match the element that is open"),
            new Kind("^Unexpected end of an entity|^Unexpected end of input block", "some markup is cut off"),
            new Kind("^Unexpected EOF", "the document ends too soon"),
            new Kind(
                    "expected a semi-colon after the reference|\\(missing name\\?\\)",
                    "an & or a < is not escaped; write it as &amp; or &lt;"),
            new Kind(
                    "^Undeclared general entity",
                    "an entity is not declared in the document, and its external DTD is never read; the contract's \"entities\" can be html, or name the DTD"),
            new Kind(
                    "^Illegal processing instruction target",
                    "an XML declaration is not at the start of the document; if several documents follow each other, read them with --split"),
            new Kind("^Undeclared namespace prefix", "a namespace prefix is not declared"),
            new Kind("^Duplicate (attribute|declaration for)", "a tag has an attribute twice"),
            new Kind(
                    "^Illegal to have multiple roots",
                    "a second root element starts; read each as a document with --split"),
            new Kind("in prolog|in epilog", "there is text or invalid markup outside the root element"),
            new Kind("^Illegal character|^Invalid character|^Illegal null", "XML does not allow a character"),
            new Kind("^String '--' not allowed", "a comment holds two hyphens"),
            new Kind("^String ']]>' not allowed", "a text holds ]]>; write the > as &gt;"),
            new Kind(
                    "(?i)encoding",
                    "its encoding is unknown, or is not the one that it declares; the contract's \"encoding\" can name the right one"),
            new Kind("in xml declaration", "the XML declaration is invalid"),
            new Kind("DTD|DOCTYPE", "the DOCTYPE is invalid"),
            new Kind("(?i)namespace|colon", "a namespace or a prefix is misused"),
            new Kind("^Unexpected character", "unexpected character"));

    private ParserFaults() {}

    static String kindOf(String words) {
        return KINDS.stream()
                .filter(kind -> kind.theirs().matcher(words).find())
                .map(Kind::ours)
                .findFirst()
                .orElse("the markup breaks a rule of XML");
    }
}
