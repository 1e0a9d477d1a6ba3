package dev.xshred.engine.xslt;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLStreamException;

/** The XSLT that a contract runs before mapping. No class of Saxon is loaded until one is compiled. Thread-safe. */
public final class Stylesheet {

    private final Transformation transformation;

    /** @throws IllegalArgumentException if it does not compile */
    public Stylesheet(String text) {
        try {
            this.transformation = new Transformation(text);
        } catch (NoClassDefFoundError e) {
            throw new IllegalArgumentException("a stylesheet needs net.sf.saxon:Saxon-HE on the class path", e);
        }
    }

    /**
     * A stylesheet's file as text, the same whatever its encoding and line ends.
     *
     * @throws IllegalArgumentException if it is not in the encoding that it declares
     */
    public static String decode(byte[] file) {
        try {
            return new SafeParser(Limits.DEFAULT)
                    .declaration(file)
                    .charset()
                    .newDecoder()
                    .decode(ByteBuffer.wrap(file))
                    .toString()
                    .replaceFirst("^\uFEFF", "")
                    .replace("\r\n", "\n");
        } catch (XMLStreamException | CharacterCodingException e) {
            throw new IllegalArgumentException("its bytes are not valid in its encoding", e);
        }
    }

    /** What the step adds to {@link Limits#heapBytes(int)}, unless the stylesheet builds far more than it reads. */
    public static long heapBytes(Limits limits, int length) {
        // The step has the same limit on memory as the mapping after it, during which only its result remains.
        return Transformation.mostResultBytes(limits, length);
    }

    /** The step itself, which throws {@link UnreadableXml} for a document that it cannot transform. */
    public UnaryOperator<Xml> within(Limits limits, Decoding decoding) {
        TreeReader ofDocuments = new TreeReader(ReadPlace.document(), limits, null, decoding);
        TreeReader checker = new TreeReader(ReadPlace.document(), limits);
        SafeParser parser = new SafeParser(limits);
        return xml -> {
            // A bad document gets the same verdict as without a stylesheet, and never reaches Saxon.
            Xml parsed = ofDocuments.read(xml).parsed();
            return checked(transformation.apply(parsed, parser, limits), parsed.length(), checker);
        };
    }

    /** A line and a column of the result would be taken for the document's. */
    private static Xml checked(Xml result, int length, TreeReader checker) {
        try {
            checker.read(result, length);
            return result;
        } catch (UnreadableXml e) {
            Finding fault = e.finding();
            throw fault.code().equals(FindingCode.LIMIT)
                    ? Transformation.pastLimit("gives a result in which " + fault.message())
                    : new UnreadableXml(new Finding(
                            FindingCode.XSLT,
                            null,
                            null,
                            null,
                            "the stylesheet's result is not XML with one root element",
                            fault.explanation()));
        }
    }
}
