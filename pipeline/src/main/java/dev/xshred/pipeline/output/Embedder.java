package dev.xshred.pipeline.output;

import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Entities;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import dev.xshred.engine.xslt.Stylesheet;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Work;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Turns documents into elements that mean the same inside another document: without a declaration, with the entities
 * and defaults of their DOCTYPE written out, and with their source columns and carried values as attributes.
 * Thread-safe.
 */
public final class Embedder {
    static final Finding NO_XML = Finding.of(FindingCode.NO_DOCUMENT, "the source's XML is null");

    private static final Pattern START = Pattern.compile("<[^\\s/>]+");

    /** @param markup empty if there is a fault */
    public record Element(
            Input input, String markup, @Nullable Finding fault) {}

    private final Limits limits;
    private final TreeReader ofDocuments;
    private final TreeReader ofResults;
    private final SafeParser parser;
    private final @Nullable UnaryOperator<Xml> stylesheet;

    /** @param stylesheet runs on each element */
    public Embedder(Limits limits, Decoding decoding, @Nullable Stylesheet stylesheet) {
        this.limits = limits;
        this.ofDocuments = reader(limits, decoding);
        this.ofResults = reader(limits, Decoding.STANDARD);
        this.parser = new SafeParser(limits);
        this.stylesheet = stylesheet == null ? null : stylesheet.within(limits, Decoding.STANDARD);
    }

    private static TreeReader reader(Limits limits, Decoding decoding) {
        ReadPlace document = ReadPlace.document();
        document.child(null).readMarkup();
        return new TreeReader(document, limits, null, decoding);
    }

    public static boolean isName(String name) {
        try {
            var element = reader(Limits.DEFAULT, Decoding.STANDARD)
                    .read(Xml.of("<" + name + "/>"))
                    .firstChild();
            return element != null && element.localName().equals(name);
        } catch (UnreadableXml e) {
            return false;
        }
    }

    public <T> Work<T> work(Function<Element, T> then, ToLongFunction<T> resultBytes) {
        return new Work<>(
                input -> then.apply(of(input)),
                size -> limits.heapBytes(size) + (stylesheet == null ? 0 : Stylesheet.heapBytes(limits, size)),
                resultBytes);
    }

    public Work<Element> work() {
        return work(
                Function.identity(),
                element -> (long) Character.BYTES * element.markup().length());
    }

    Element of(Input input) {
        Xml xml = input.document().xml();
        if (xml == null || input.refusal() != null) {
            return new Element(input, "", Objects.requireNonNullElse(input.refusal(), NO_XML));
        }
        try {
            String markup =
                    withAttributes(markup(ofDocuments, xml), input.document().source());
            return new Element(
                    input, stylesheet == null ? markup : markup(ofResults, stylesheet.apply(Xml.of(markup))), null);
        } catch (UnreadableXml e) {
            return new Element(input, "", e.finding());
        } catch (PastLimit e) {
            return new Element(input, "", e.finding());
        } catch (XMLStreamException e) {
            return new Element(input, "", parser.explain(e, null).finding());
        }
    }

    private String markup(TreeReader reader, Xml xml) throws XMLStreamException {
        Node document = reader.read(xml);
        if ("1.1".equals(parser.open(document.parsed()).getVersion())) {
            throw new UnreadableXml(
                    FindingCode.XML_VERSION, "an XML 1.1 document cannot be embedded in an XML 1.0 file");
        }
        return Objects.requireNonNull(document.firstChild()).xml();
    }

    private String withAttributes(String markup, Map<String, @Nullable String> values) {
        StringBuilder attributes = new StringBuilder();
        values.forEach((name, value) ->
                attributes.append(value == null ? "" : " " + name + "=\"" + Entities.escape(value) + "\""));
        if (attributes.isEmpty()) {
            return markup;
        }
        String richer = inserted(attributes.toString(), markup);
        // Parsed only to reject an element that already has an attribute of that name.
        ofResults.read(Xml.of(richer));
        return richer;
    }

    static String inserted(String attributes, String element) {
        return START.matcher(element).replaceFirst("$0" + Matcher.quoteReplacement(attributes));
    }
}
