package dev.xshred.pipeline.output;

import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import dev.xshred.pipeline.input.Input;
import java.util.Objects;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Turns documents into elements that mean the same inside another document: without a declaration, and with the
 * entities and defaults of their DOCTYPE written out. Thread-safe.
 */
final class Embedder {
    /** @param markup empty if there is a fault */
    record Element(String name, String markup, @Nullable Finding fault) {}

    private final TreeReader reader;
    private final SafeParser parser;

    Embedder(Limits limits) {
        this.reader = reader(limits);
        this.parser = new SafeParser(limits);
    }

    private static TreeReader reader(Limits limits) {
        ReadPlace document = ReadPlace.document();
        document.child(null).readMarkup();
        return new TreeReader(document, limits);
    }

    static boolean isName(String name) {
        try {
            var element = reader(Limits.DEFAULT).read(Xml.of("<" + name + "/>")).firstChild();
            return element != null && element.localName().equals(name);
        } catch (UnreadableXml e) {
            return false;
        }
    }

    Element of(Input input) {
        Xml xml = input.document().xml();
        if (xml == null || input.refusal() != null) {
            return new Element(input.name(), "", input.refusal());
        }
        try {
            String markup =
                    Objects.requireNonNull(reader.read(xml).firstChild()).xml();
            return "1.1".equals(parser.open(xml).getVersion())
                    ? new Element(
                            input.name(),
                            "",
                            Finding.of(FindingCode.XML_VERSION, "XML 1.1 cannot stand in a file of XML 1.0"))
                    : new Element(input.name(), markup, null);
        } catch (UnreadableXml e) {
            return new Element(input.name(), "", e.finding());
        } catch (PastLimit e) {
            return new Element(input.name(), "", e.finding());
        } catch (XMLStreamException e) {
            return new Element(input.name(), "", parser.explain(e, null).finding());
        }
    }
}
