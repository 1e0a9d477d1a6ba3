package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.transform.stax.StAXSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import javax.xml.validation.Validator;
import org.codehaus.stax2.XMLStreamReader2;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Validates documents against the XSD files that a contract names. Thread-safe. */
public final class SchemaGate {

    private static final String MESSAGE_LOCALE = "http://apache.org/xml/properties/locale";
    private static final Pattern RULE = Pattern.compile("(cvc-[\\w.-]+):");
    private static final List<String> RULES_OF_STRUCTURE =
            List.of("cvc-complex-type.2", "cvc-complex-type.3.2", "cvc-complex-type.4", "cvc-elt.1");

    private final Schema schema;
    private final List<String> contents;
    private final boolean hasLists;
    private final boolean hasIdentifiers;

    /** The files may import other local files, and nothing from the network. */
    public SchemaGate(SchemaFiles files) throws SAXException {
        SchemaFactory factory = SchemaFactory.newDefaultInstance();
        // The JDK opens nothing itself, so the files that it was handed are all that the schema needs.
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(MESSAGE_LOCALE, Locale.ROOT);
        SchemaSources sources = new SchemaSources(files);
        factory.setResourceResolver(sources);
        schema = factory.newSchema(sources.start());
        contents = sources.digests();
        hasLists = sources.mention(ValidatorWatch.LISTS);
        hasIdentifiers = sources.mention(ValidatorWatch.IDENTIFIERS);
    }

    /** A digest of each file that the schema is made of, independent of its location. */
    public List<String> contents() {
        return contents;
    }

    /** What validation adds to {@link Limits#heapBytes(int)}: a margin, since what it holds is counted only roughly. */
    public static long heapBytes(Limits limits, int length) {
        return limits.memoryBytes(length) / 8;
    }

    /** For a document that {@link TreeReader} has read, so that it is well-formed and within the limits. */
    public void validate(Xml xml, SafeParser parser, Allowance allowance, Consumer<Finding> faults) {
        try {
            Validator validator = schema.newValidator();
            validator.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
            validator.setProperty(MESSAGE_LOCALE, Locale.ROOT);
            validator.setErrorHandler(new DefaultHandler() {
                @Override
                public void error(SAXParseException fault) {
                    faults.accept(finding(fault));
                }
            });
            XMLStreamReader2 reader = parser.open(xml, allowance);
            while (!reader.isStartElement()) {
                if (reader.next() == XMLStreamReader2.DTD) {
                    parser.afterDoctype(reader, allowance);
                }
            }
            ValidatorWatch watched = new ValidatorWatch(reader, allowance, hasLists, hasIdentifiers);
            watched.chargeStartTag();
            validator.validate(new StAXSource(watched));
        } catch (SAXException | XMLStreamException fault) {
            for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
                if (cause instanceof PastLimit past) {
                    throw past;
                }
            }
            faults.accept(new Finding(
                    FindingCode.SCHEMA, null, null, null, "the XSD could not be applied", fault.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The validator quotes the document's names and values, so only the name of its rule goes into the message. */
    private static Finding finding(SAXParseException fault) {
        String words = String.valueOf(fault.getMessage());
        Matcher name = RULE.matcher(words);
        String rule = name.lookingAt() ? name.group(1) : "";
        String what = RULES_OF_STRUCTURE.stream().anyMatch(rule::startsWith)
                ? Finding.INVALID_STRUCTURE
                : "a value is invalid";
        String place = " against the XSD at line " + fault.getLineNumber() + ", column " + fault.getColumnNumber();
        return new Finding(
                FindingCode.SCHEMA, null, null, null, what + place + (rule.isEmpty() ? "" : ": " + rule), words);
    }
}
