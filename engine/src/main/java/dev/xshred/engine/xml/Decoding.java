package dev.xshred.engine.xml;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a stored document for the parser. It unpacks gzip, converts binary MARC, applies the contract's encoding and
 * entities, and accepts white space before the XML declaration.
 *
 * @param encoding overrides the declared encoding, unless the bytes start with a byte order mark
 * @param entities entities that documents use without declaring them
 */
public record Decoding(@Nullable Charset encoding, @Nullable Entities entities) {
    public static final Decoding STANDARD = new Decoding(null, null);

    private static final Pattern LATE_DECLARATION = Pattern.compile("\uFEFF?([ \t\r\n]++)(<\\?xml\\s[^>]{0,200}>)");

    /** Gives the same object if there is nothing to do. Throws {@link UnreadableXml}. */
    public Xml apply(Xml given, Limits limits) {
        if (encoding == null && entities == null && startsWithMarkup(given)) {
            return given;
        }
        Xml xml = given instanceof Xml.Bytes raw && raw.isGzip() ? Xml.of(unpacked(raw.bytes(), limits)) : given;
        if (Marc.isRecord(xml)) {
            return Marc.asXml(xml, encoding);
        }
        if (xml instanceof Xml.Bytes raw) {
            Charset charset = Optional.ofNullable(Encodings.marked(raw.bytes())).orElse(encoding);
            if (entities == null && (startsWithMarkup(xml) ? charset == null : isMarkedUtf8Markup(raw.bytes()))) {
                return xml;
            }
            return text(raw.bytes(), charset, limits)
                    .map(text -> prepared(text, limits))
                    .orElse(xml);
        }
        return prepared(((Xml.Text) xml).text(), limits);
    }

    private static boolean startsWithMarkup(Xml xml) {
        return xml.length() > 0
                && (xml instanceof Xml.Text text ? text.text().charAt(0) : ((Xml.Bytes) xml).bytes()[0]) == '<';
    }

    private static boolean isMarkedUtf8Markup(byte[] bytes) {
        return bytes.length > 3 && bytes[3] == '<' && StandardCharsets.UTF_8.equals(Encodings.marked(bytes));
    }

    private static byte[] unpacked(byte[] packed, Limits limits) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            byte[] bytes = in.readNBytes(limits.documentBytes());
            if (in.read() >= 0) {
                throw new UnreadableXml(
                        FindingCode.LIMIT,
                        "the document unpacks to more than the limit of " + limits.documentBytes() + " bytes");
            }
            return bytes;
        } catch (IOException e) {
            throw new UnreadableXml(FindingCode.MALFORMED, "the document is gzip data that is damaged or cut off");
        }
    }

    /** Returns empty if the XML declaration is invalid, so that the parser reports that with its position. */
    static Optional<String> text(byte[] bytes, @Nullable Charset known, Limits limits) {
        Charset charset;
        try {
            charset = known != null
                    ? ordered(known, bytes)
                    : new SafeParser(limits).declaration(bytes).charset();
        } catch (XMLStreamException inTheDeclaration) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            throw BadBytes.first(bytes, new SafeParser.Declaration(charset, "1.0"))
                    .orElseThrow()
                    .fault();
        }
    }

    /**
     * Picks the byte order of UTF-16 without a byte order mark. Java assumes big-endian, but Windows writes
     * little-endian. XML starts with an ASCII character, so the position of its zero byte shows which it is.
     */
    public static Charset ordered(Charset charset, byte[] start) {
        return charset.equals(StandardCharsets.UTF_16) && start.length > 1 && start[1] == 0
                ? StandardCharsets.UTF_16LE
                : charset;
    }

    private Xml prepared(String text, Limits limits) {
        // Move leading white space behind the declaration instead of dropping it, so that line numbers stay right.
        Matcher late = LATE_DECLARATION.matcher(text);
        String declared = late.lookingAt() ? late.group(2) + late.group(1) + text.substring(late.end()) : text;
        return Xml.of(entities == null ? declared : entities.replacedIn(declared, limits));
    }
}
