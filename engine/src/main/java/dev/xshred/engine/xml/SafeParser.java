package dev.xshred.engine.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.sr.BasicStreamReader;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLResolver;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.events.EntityDeclaration;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** Woodstox, set up so that it opens nothing external, keeps to the limits, and checks even what is not read. */
public final class SafeParser {
    private static final int MOST_ATTRIBUTES = 10_000;

    /** Woodstox decodes these itself. For the rest it would let the JDK silently replace invalid bytes. */
    private static final Set<String> STRICTLY_DECODED = Set.of("UTF-8", "US-ASCII", "UTF-32BE", "UTF-32LE");

    private static final int LONGEST_DECLARATION = 1_000;

    /** A parser's message may quote a name of any length. */
    private static final int LONGEST_QUOTE = 1_000;

    /** A factory caches element names across documents. It is replaced after this much input has added new names. */
    private static final int MOST_REMEMBERED = 2 * 1024 * 1024;

    private final Limits limits;
    private final AtomicLong remembered = new AtomicLong();
    private volatile WstxInputFactory shared;

    public SafeParser(Limits limits) {
        this.limits = limits;
        this.shared = factory(limits);
    }

    private static WstxInputFactory factory(Limits limits) {
        WstxInputFactory factory = new WstxInputFactory();
        XMLResolver nothing = (publicId, systemId, base, entity) -> new StringReader("");
        factory.setProperty(WstxInputProperties.P_DTD_RESOLVER, nothing);
        factory.setProperty(WstxInputProperties.P_ENTITY_RESOLVER, (XMLResolver) (publicId, systemId, base, entity) -> {
            throw new XMLStreamException(ParserFaults.EXTERNAL_ENTITY);
        });
        // If this were off, an external parameter entity would fail the DOCTYPE. With it on, external entities go to
        // the resolvers above, which open nothing.
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, true);
        factory.setProperty(WstxInputProperties.P_CACHE_DTDS, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        // Woodstox delivers long text in pieces only if coalescing is turned off explicitly.
        factory.setProperty(XMLInputFactory.IS_COALESCING, false);
        factory.setProperty(WstxInputProperties.P_MIN_TEXT_SEGMENT, 4_000);
        // Interned URIs would stay in a cache that outlives the document, however long they are.
        factory.setProperty(XMLInputFactory2.P_INTERN_NS_URIS, false);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, limits.depth());
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, MOST_ATTRIBUTES);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, limits.documentBytes());
        factory.setProperty(WstxInputProperties.P_MAX_ENTITY_COUNT, (long) limits.entityExpansions());
        return factory;
    }

    /** For XML that is known to be small. The caller closes the reader, and calls {@link #afterDoctype} on a DTD event. */
    public XMLStreamReader2 open(Xml xml) throws XMLStreamException {
        return open(xml, xml.length(), shared, null);
    }

    /** For a document. The reader throws {@link PastLimit} when what it holds no longer fits the allowance. */
    public XMLStreamReader2 open(Xml xml, Allowance allowance) throws XMLStreamException {
        // A new factory has no cached names, so the memory count does not depend on earlier documents.
        return xml.length() <= Limits.LONGEST_UNWATCHED
                ? open(xml, allowance.length(), shared, null)
                : open(xml, allowance.length(), factory(limits), new ParserWatch(allowance));
    }

    private XMLStreamReader2 open(Xml xml, int length, WstxInputFactory factory, @Nullable ParserWatch watch)
            throws XMLStreamException {
        XMLStreamReader2 reader = xml instanceof Xml.Text text
                ? open(new StringReader(text.text()), factory, watch)
                : open(((Xml.Bytes) xml).bytes(), factory, watch);
        if (watch != null) {
            watch.watch(reader);
        }
        boundExpansion(reader, xml.length(), length);
        return reader;
    }

    /** Closes the reader, which lets the next document reuse its buffers and name table. */
    void close(XMLStreamReader2 reader, Xml xml) throws XMLStreamException {
        boolean hasNewNames = xml.length() <= Limits.LONGEST_UNWATCHED
                && ((BasicStreamReader) reader).getConfig().getSymbols().isDirty();
        reader.close();
        if (hasNewNames && remembered.addAndGet(xml.length()) > MOST_REMEMBERED) {
            remembered.set(0);
            shared = factory(limits);
        }
    }

    private static XMLStreamReader2 open(Reader in, WstxInputFactory factory, @Nullable ParserWatch watch)
            throws XMLStreamException {
        return (XMLStreamReader2) factory.createXMLStreamReader(watch == null ? in : watch.over(in));
    }

    private static XMLStreamReader2 open(byte[] bytes, WstxInputFactory factory, @Nullable ParserWatch watch)
            throws XMLStreamException {
        // A byte order mark wins, because an editor that saves in another encoding leaves the declaration unchanged.
        Charset charset = Encodings.marked(bytes);
        if (charset == null) {
            InputStream in = new ByteArrayInputStream(bytes);
            XMLStreamReader2 reader =
                    (XMLStreamReader2) factory.createXMLStreamReader(watch == null ? in : watch.over(in));
            if (STRICTLY_DECODED.contains(reader.getEncoding())) {
                return reader;
            }
            charset = charset(reader.getEncoding());
            reader.close();
        }
        return open(new InputStreamReader(new ByteArrayInputStream(bytes), charset.newDecoder()), factory, watch);
    }

    /** Woodstox lets any name through that starts like one of UTF-32's. */
    private static Charset charset(String encoding) throws XMLStreamException {
        try {
            return Encodings.named(encoding);
        } catch (IllegalArgumentException e) {
            throw new XMLStreamException("Unsupported encoding: " + encoding, e);
        }
    }

    /** How a file is encoded, and its version of XML. */
    public record Declaration(Charset charset, String version) {}

    /** @param start the file's first bytes */
    public Declaration declaration(byte[] start) throws XMLStreamException {
        Charset marked = Encodings.marked(start);
        int space = 0;
        while (marked == null
                && space < start.length
                && Lexer.isSpace(start[space])
                && (space + 1 == start.length || start[space + 1] != 0)) {
            space++;
        }
        int length = Math.min(start.length - space, LONGEST_DECLARATION);
        var reader = marked == null
                ? shared.createXMLStreamReader(new ByteArrayInputStream(start, space, length))
                : shared.createXMLStreamReader(new StringReader(new String(start, 0, length, marked)
                        .replace("\uFEFF", "")
                        .stripLeading()));
        return new Declaration(
                marked == null ? charset(reader.getEncoding()) : marked,
                reader.getVersion() == null ? "1.0" : reader.getVersion());
    }

    /** As {@link #afterDoctype(XMLStreamReader2, Allowance)}, for a reader that was opened without an allowance. */
    public void afterDoctype(XMLStreamReader2 reader) {
        afterDoctype(reader, new Allowance(limits, limits.documentBytes()));
    }

    /** Until the DOCTYPE is read, an entity may be as long as the document; now the longest is known. */
    public void afterDoctype(XMLStreamReader2 reader, Allowance allowance) {
        int longest = 1;
        if (reader.getProperty("javax.xml.stream.entities") instanceof List<?> entities) {
            for (Object entity : entities) {
                String replacement = ((EntityDeclaration) entity).getReplacementText();
                longest = Math.max(longest, replacement == null ? 0 : replacement.length());
            }
        }
        long expansions = boundExpansion(reader, longest, allowance.length());
        // In the worst case all expansions are in one tag, which the parser buffers whole.
        allowance.borrow(ParserWatch.BYTES_PER_BUFFERED_CHARACTER * expansions * longest);
    }

    /** Few expansions of a long entity cost as much as many of a short one. */
    private long boundExpansion(XMLStreamReader2 reader, int longestEntity, int length) {
        long characters = limits.memoryBytes(length) / (2 * ParserWatch.BYTES_PER_BUFFERED_CHARACTER);
        long expansions = Math.max(1, Math.min(limits.entityExpansions(), characters / Math.max(1, longestEntity)));
        reader.setProperty(WstxInputProperties.P_MAX_ENTITY_COUNT, expansions);
        return expansions;
    }

    /** As {@link #explain(XMLStreamException, Location)}, and finds the place of bytes that could not be decoded. */
    UnreadableXml explain(XMLStreamException fault, @Nullable Location reached, Xml xml) {
        Optional<UnreadableXml> placed =
                isAboutDecoding(fault) && xml instanceof Xml.Bytes raw ? badBytes(raw.bytes()) : Optional.empty();
        return placed.orElseGet(() -> explain(fault, reached));
    }

    /** @param reached where the reader was, for errors that have no location of their own */
    public UnreadableXml explain(XMLStreamException fault, @Nullable Location reached) {
        String all = String.valueOf(fault.getMessage());
        String words = all.substring(0, Math.min(all.length(), LONGEST_QUOTE))
                .lines()
                .findFirst()
                .orElse("");
        // The text after a bare & is part of a value, and reports print this message even when values are hidden.
        words = words.replaceFirst("(?<=after the reference).*", "");
        String limit = limitNamedBy(words);
        if (limit != null) {
            return new UnreadableXml(FindingCode.LIMIT, limit);
        }
        String kind = isAboutDecoding(fault)
                ? "its bytes are not valid in its encoding (UTF-8, unless the declaration or the contract's \"encoding\" names another)"
                : ParserFaults.kindOf(words);
        Location place = fault.getLocation() != null ? fault.getLocation() : reached;
        return place == null
                ? malformed(1, 1, kind, words)
                : malformed(place.getLineNumber(), place.getColumnNumber(), kind, words);
    }

    private static boolean isAboutDecoding(XMLStreamException fault) {
        return fault.getCause() instanceof CharacterCodingException
                || fault.getCause() instanceof CharConversionException;
    }

    private Optional<UnreadableXml> badBytes(byte[] bytes) {
        try {
            return BadBytes.first(bytes, declaration(bytes)).map(BadBytes.Place::fault);
        } catch (XMLStreamException inTheDeclaration) {
            return Optional.empty();
        }
    }

    static UnreadableXml malformed(int line, int column, String kind, @Nullable String words) {
        String message = "not well-formed at line " + line + ", column " + column + ": " + kind;
        return new UnreadableXml(new Finding(FindingCode.MALFORMED, null, null, null, message, words));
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
                + " expansions, or to more text than max.document.bytes allows a document of its size";
    }
}
