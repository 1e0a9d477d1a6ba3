package dev.xshred.pipeline.split;

import dev.xshred.engine.xml.SafeParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.input.ReaderInputStream;

/** An XML file of any encoding as UTF-8, in which markup can be found byte by byte. */
record Utf8Stream(InputStream bytes, String version, Charset charset) {
    private static final int DECLARATION_BYTES = 512;

    /** No XML has this character, so it can stand for a bad byte until the record that has it is known. */
    static final String BAD_BYTE = "\uFFFF";

    static Utf8Stream of(InputStream file, SafeParser parser) throws IOException, Broken {
        byte[] start = file.readNBytes(DECLARATION_BYTES);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), file);
        SafeParser.Declaration declared;
        try {
            declared = parser.declaration(start);
        } catch (XMLStreamException e) {
            throw new Broken(parser.explain(e, null).finding().message());
        }
        Charset charset = declared.charset();
        if (charset.equals(StandardCharsets.UTF_8)) {
            return new Utf8Stream(whole, declared.version(), charset);
        }
        return new Utf8Stream(
                ReaderInputStream.builder()
                        .setReader(new InputStreamReader(whole, decoder(charset)))
                        .setCharset(StandardCharsets.UTF_8)
                        .get(),
                declared.version(),
                charset);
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
                + "; the XML declaration can name another";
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
