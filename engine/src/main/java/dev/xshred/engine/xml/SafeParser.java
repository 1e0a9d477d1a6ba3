package dev.xshred.engine.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLResolver;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.events.EntityDeclaration;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** Woodstox, set up so that it opens nothing external, keeps to the limits, and checks even what is not read. */
public final class SafeParser {
    private static final int MOST_ATTRIBUTES = 10_000;

    /** Woodstox decodes these itself. For the rest it would let the JDK replace bad bytes without a word. */
    private static final Set<String> STRICTLY_DECODED =
            Set.of("UTF-8", "US-ASCII", "ISO-8859-1", "UTF-32BE", "UTF-32LE");

    private static final byte[] UTF_8_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final WstxInputFactory factory = new WstxInputFactory();
    private final Limits limits;

    public SafeParser(Limits limits) {
        this.limits = limits;
        XMLResolver nothing = (publicId, systemId, base, entity) -> new StringReader("");
        factory.setProperty(WstxInputProperties.P_DTD_RESOLVER, nothing);
        factory.setProperty(WstxInputProperties.P_ENTITY_RESOLVER, (XMLResolver) (publicId, systemId, base, entity) -> {
            throw new XMLStreamException("it refers to an external entity, and those are never opened");
        });
        // Off, an external parameter entity would fail the DOCTYPE. On, both kinds go to the resolvers above.
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, true);
        factory.setProperty(WstxInputProperties.P_CACHE_DTDS, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, limits.depth());
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, MOST_ATTRIBUTES);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, limits.documentBytes());
        factory.setProperty(WstxInputProperties.P_MAX_ENTITY_COUNT, (long) limits.entityExpansions());
    }

    /** The caller closes the reader, and calls {@link #afterDoctype} on a DTD event. */
    public XMLStreamReader2 open(Xml xml) throws XMLStreamException {
        XMLStreamReader2 reader = xml instanceof Xml.Text text
                ? (XMLStreamReader2) factory.createXMLStreamReader(new StringReader(text.text()))
                : open(((Xml.Bytes) xml).bytes());
        boundExpansion(reader, xml.length());
        return reader;
    }

    /** An editor that saves as UTF-8 adds the mark, and leaves the declaration as it was. */
    private static String encoding(byte[] bytes, XMLStreamReader reader) {
        return Arrays.mismatch(bytes, UTF_8_MARK) == UTF_8_MARK.length ? "UTF-8" : reader.getEncoding();
    }

    private XMLStreamReader2 open(byte[] bytes) throws XMLStreamException {
        XMLStreamReader2 reader = (XMLStreamReader2) factory.createXMLStreamReader(new ByteArrayInputStream(bytes));
        String encoding = encoding(bytes, reader);
        if (STRICTLY_DECODED.contains(encoding) && encoding.equals(reader.getEncoding())) {
            return reader;
        }
        reader.close();
        return (XMLStreamReader2) factory.createXMLStreamReader(new InputStreamReader(
                new ByteArrayInputStream(bytes), Charset.forName(encoding).newDecoder()));
    }

    /** How a file is encoded, and its version of XML. */
    public record Declaration(Charset charset, String version) {}

    /** @param start the file's first bytes */
    public Declaration declaration(byte[] start) throws XMLStreamException {
        var reader = factory.createXMLStreamReader(new ByteArrayInputStream(start));
        return new Declaration(
                Charset.forName(encoding(start, reader)), reader.getVersion() == null ? "1.0" : reader.getVersion());
    }

    /** Until the DOCTYPE is read, an entity may be as long as the document; now the longest is known. */
    public void afterDoctype(XMLStreamReader2 reader) {
        int longest = 1;
        if (reader.getProperty("javax.xml.stream.entities") instanceof List<?> entities) {
            for (Object entity : entities) {
                String replacement = ((EntityDeclaration) entity).getReplacementText();
                longest = Math.max(longest, replacement == null ? 0 : replacement.length());
            }
        }
        boundExpansion(reader, longest);
    }

    /** Few expansions of a long entity cost as much as many of a short one. */
    private void boundExpansion(XMLStreamReader2 reader, int longestEntity) {
        long expansions = Math.min(limits.entityExpansions(), limits.documentBytes() / Math.max(1, longestEntity));
        reader.setProperty(WstxInputProperties.P_MAX_ENTITY_COUNT, Math.max(1, expansions));
    }

    /** As {@link #explain(XMLStreamException, Location)}, and finds the place of bytes that could not be decoded. */
    UnreadableXml explain(XMLStreamException fault, @Nullable Location reached, Xml xml) {
        Optional<UnreadableXml> placed =
                isAboutDecoding(fault) && xml instanceof Xml.Bytes raw ? badBytes(raw.bytes()) : Optional.empty();
        return placed.orElseGet(() -> explain(fault, reached));
    }

    /** @param reached where the reader was, for faults that carry no place of their own */
    public UnreadableXml explain(XMLStreamException fault, @Nullable Location reached) {
        String reason = String.valueOf(fault.getMessage()).lines().findFirst().orElse("");
        String limit = limitNamedBy(reason);
        if (limit != null) {
            return new UnreadableXml(FindingCode.LIMIT, limit);
        }
        if (isAboutDecoding(fault)) {
            reason = "its bytes are not valid in its encoding (UTF-8, unless the declaration names another); " + reason;
        } else if (reason.contains("expected a semi-colon after the reference")) {
            // The parser would quote what follows the sign, which is a part of a value.
            reason = "an & starts no entity; write it as &amp;";
        } else if (reason.startsWith("Undeclared general entity")) {
            reason = reason.replace("Undeclared general entity", "the entity")
                    + " is not declared in the document, and an external DTD is never read; declare it inside the"
                    + " DOCTYPE, or write the character itself";
        } else if (reason.startsWith("Illegal processing instruction target")) {
            reason = "the XML declaration must be the very first thing, with no space or line before it";
        }
        Location place = fault.getLocation() != null ? fault.getLocation() : reached;
        return place == null
                ? malformed(1, 1, reason)
                : malformed(place.getLineNumber(), place.getColumnNumber(), reason);
    }

    private static boolean isAboutDecoding(XMLStreamException fault) {
        return fault.getCause() instanceof CharacterCodingException
                || fault.getCause() instanceof CharConversionException;
    }

    private Optional<UnreadableXml> badBytes(byte[] bytes) {
        try {
            return BadBytes.first(bytes, declaration(bytes))
                    .map(bad -> malformed(bad.line(), bad.column(), bad.reason()));
        } catch (XMLStreamException inTheDeclaration) {
            return Optional.empty();
        }
    }

    private static UnreadableXml malformed(int line, int column, String reason) {
        return new UnreadableXml(
                FindingCode.MALFORMED, "not well-formed at line " + line + ", column " + column + ": " + reason);
    }

    private @Nullable String limitNamedBy(String reason) {
        if (reason.startsWith("Maximum Element Depth")) {
            return "elements are nested deeper than the limit of " + limits.depth() + " levels";
        }
        if (reason.startsWith("Maximum entity expansion") || reason.startsWith("Maximum attribute size")) {
            return expansionLimit();
        }
        if (reason.startsWith("Attribute limit")) {
            return "an element has more attributes than the limit of " + MOST_ATTRIBUTES;
        }
        return null;
    }

    String expansionLimit() {
        return "the DOCTYPE's entities and defaults expand past the limit of " + limits.entityExpansions()
                + " expansions or " + limits.documentBytes() + " characters";
    }
}
