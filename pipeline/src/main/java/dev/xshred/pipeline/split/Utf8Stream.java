package dev.xshred.pipeline.split;

import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Encodings;
import dev.xshred.engine.xml.SafeParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An XML file of any encoding as UTF-8, in which markup can be found byte by byte.
 *
 * @param isDeclared whether the declaration has chosen the encoding, and no byte order mark or contract has
 * @param marksRecords whether records start with a byte order mark, which keeps a contract's encoding from applying again
 */
record Utf8Stream(InputStream bytes, String version, Charset charset, boolean isDeclared, boolean marksRecords) {
    static final int START_BYTES = 512;
    static final String BYTE_ORDER_MARK = "\uFEFF";

    /** Replaces an undecodable byte. XML forbids this character, so only the record that contains it is rejected. */
    static final String BAD_BYTE = "\uFFFF";

    private static final Pattern ENCODING = Pattern.compile("\\sencoding\\s*=\\s*[\"']([^\"']*)");

    /** @param encoding the encoding that a contract names, if any */
    static Utf8Stream of(byte[] start, InputStream whole, @Nullable Charset encoding, SafeParser parser)
            throws IOException, Broken {
        Charset known = Optional.ofNullable(Encodings.marked(start))
                .orElse(encoding == null ? null : Decoding.ordered(encoding, start));
        SafeParser.Declaration declared;
        try {
            declared = parser.declaration(
                    known == null
                            ? start
                            : (BYTE_ORDER_MARK + new String(start, known)).getBytes(StandardCharsets.UTF_8));
        } catch (XMLStreamException e) {
            throw new Broken(parser.explain(e, null).finding().message());
        }
        Charset charset = known == null ? declared.charset() : known;
        boolean isUtf8 = charset.equals(StandardCharsets.UTF_8);
        InputStream bytes = isUtf8
                ? whole
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(whole, decoder(charset)))
                        .setCharset(StandardCharsets.UTF_8)
                        .get();
        return new Utf8Stream(bytes, declared.version(), charset, known == null, !isUtf8 || encoding != null);
    }

    /** What each record starts with. */
    String prolog(String xmlVersion) {
        return (marksRecords ? BYTE_ORDER_MARK : "") + "<?xml version=\"" + xmlVersion + "\" encoding=\"UTF-8\"?>";
    }

    /** The whole file is decoded in one way, so a later document in another encoding would get wrong characters. */
    void requireAgreement(String declaration) throws Broken {
        Matcher named = ENCODING.matcher(declaration);
        String name = named.find() ? named.group(1).toUpperCase(Locale.ROOT) : "UTF-8";
        boolean agrees;
        try {
            agrees = !isDeclared
                    || charset.name().matches("UTF-(16|32).*")
                    || name.equals("US-ASCII")
                    || Encodings.named(name).equals(charset);
        } catch (IllegalArgumentException unknown) {
            agrees = false;
        }
        if (!agrees) {
            throw new Broken("a document declares another encoding than the file's first, which is " + charset);
        }
    }

    /** How many lines lie before the record's first bad byte; negative if none. In UTF-8 the parser finds it. */
    long linesBeforeBadByte(byte[] record, int from) {
        if (charset.equals(StandardCharsets.UTF_8)) {
            return -1;
        }
        String text = new String(record, from, record.length - from, StandardCharsets.UTF_8);
        int bad = text.indexOf(BAD_BYTE);
        return bad < 0 ? -1 : text.chars().limit(bad).filter(c -> c == '\n').count();
    }

    String badByte() {
        return "a byte that is not valid in the file's encoding, which is " + charset
                + "; the XML declaration or the contract's \"encoding\" can name another";
    }

    static String decode(byte[] utf8) {
        try {
            return decoder(StandardCharsets.UTF_8).decode(ByteBuffer.wrap(utf8)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalStateException("a decoder that replaces reports nothing", e);
        }
    }

    private static CharsetDecoder decoder(Charset charset) {
        return charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(BAD_BYTE);
    }
}
