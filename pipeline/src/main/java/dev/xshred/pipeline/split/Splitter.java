package dev.xshred.pipeline.split;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Marc;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.engine.xml.UnreadableXml;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file of any size into records. Each keeps its own bytes, and gets the file's DOCTYPE and the namespaces that
 * were in scope. If the file is too damaged to go on, a final piece holds a finding that says where and why.
 */
public final class Splitter {
    private final InputStream file;
    private final Setup setup;
    private @Nullable Cutter cutter;
    private long number;
    private boolean ended;

    /** What the files of one run have in common. */
    public record Setup(Splitting splitting, Decoding decoding, Limits limits, SafeParser parser, LeftOutside left) {
        public Setup(Splitting splitting, Decoding decoding, Limits limits) {
            this(splitting, decoding, limits, new SafeParser(limits), new LeftOutside());
        }

        /** For a text that is already decoded, and is given as UTF-8. */
        public Setup forText() {
            return new Setup(
                    splitting, new Decoding(StandardCharsets.UTF_8, decoding.entities()), limits, parser, left);
        }
    }

    /** The caller closes the file. */
    public Splitter(InputStream file, Setup setup) {
        this.file = file;
        this.setup = setup;
    }

    /** Null after the last. */
    public @Nullable Piece next() {
        if (ended) {
            return null;
        }
        number++;
        try {
            cutter = cutter == null ? open() : cutter;
            Piece piece = cutter.next(number);
            ended = piece == null
                    || (piece.refusal() != null && piece.refusal().code().equals(FindingCode.NO_RECORDS));
            return piece;
        } catch (Broken e) {
            return broken(e.code(), String.valueOf(e.getMessage()));
        } catch (UnreadableXml e) {
            return broken(e.finding().code(), e.finding().message());
        } catch (EOFException e) {
            return broken(FindingCode.MALFORMED, cutter == null ? "it is cut off" : cutter.whatIsCutOff());
        } catch (IOException e) {
            return broken(FindingCode.UNREADABLE, Objects.requireNonNullElse(e.getMessage(), "it cannot be read"));
        }
    }

    private Cutter open() throws IOException, Broken {
        byte[] start = file.readNBytes(Utf8Stream.START_BYTES);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), CloseShieldInputStream.wrap(file));
        Decoding decoding = setup.decoding();
        if (Marc.isRecord(Xml.of(start))) {
            return new MarcCutter(whole, setup.splitting(), decoding, setup.limits());
        }
        Utf8Stream stream = Utf8Stream.of(start, whole, decoding.encoding(), setup.parser());
        Decoding entities = new Decoding(null, decoding.entities());
        Envelope envelope = new Envelope(setup.parser(), stream, xml -> entities.apply(xml, setup.limits()));
        return new XmlCutter(stream, envelope, setup.splitting(), setup.limits(), setup.left());
    }

    private Piece broken(String code, String reason) {
        ended = true;
        String place = cutter == null ? "its start" : cutter.place();
        return Piece.refused(
                number, code, "the file breaks at " + place + ", after " + (number - 1) + " records: " + reason);
    }
}
