package dev.xshred.engine.xslt;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.engine.xml.UnreadableXml;
import java.io.ByteArrayOutputStream;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.transform.Source;
import javax.xml.transform.stax.StAXSource;
import net.sf.saxon.om.NamePool;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XmlProcessingError;
import net.sf.saxon.s9api.XsltCompiler;
import net.sf.saxon.s9api.XsltExecutable;
import net.sf.saxon.s9api.XsltTransformer;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.DateTimeValue;
import org.codehaus.stax2.XMLStreamReader2;
import org.codehaus.stax2.util.StreamReader2Delegate;
import org.jspecify.annotations.Nullable;

/** A compiled stylesheet. Saxon's messages quote values, so they go only into a finding's value. */
final class Transformation {
    /** The current time for Saxon. Stylesheets cannot read it, but its offset is the implicit time zone. */
    private static final OffsetDateTime NOW = OffsetDateTime.of(2000, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC);

    private static final int BYTES_PER_NODE = 64;
    private static final int BYTES_PER_CHARACTER = 4;

    private final String text;
    private volatile XsltExecutable executable;

    Transformation(String text) {
        this.text = text;
        this.executable = compile(text);
    }

    private static XsltExecutable compile(String text) {
        XsltCompiler compiler = new Processor(new Sandbox()).newXsltCompiler();
        compiler.getUnderlyingCompilerInfo().setCodeInjector(new Metering());
        List<XmlProcessingError> errors = new ArrayList<>();
        compiler.setErrorList(errors);
        try {
            return compiler.compile(source(
                    Xml.of(text),
                    new SafeParser(Limits.DEFAULT),
                    new Allowance(Limits.DEFAULT, Limits.DEFAULT.documentBytes())));
        } catch (SaxonApiException | XMLStreamException | PastLimit | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(
                    errors.stream()
                            .filter(error -> !error.isWarning())
                            .findFirst()
                            .map(error ->
                                    line(error.getLocation().getLineNumber()) + ": " + explain(error.getMessage()))
                            .orElse(": " + e.getMessage())
                            .replaceAll("\\s+", " ")
                            .replaceFirst("^", "the stylesheet does not compile"),
                    e);
        }
    }

    private static String explain(String error) {
        boolean withheld = Sandbox.WITHHELD.stream().anyMatch(name -> error.contains("}" + name + "()"));
        return withheld ? error + "; " + Sandbox.RULE : error;
    }

    private static String line(int number) {
        return number > 0 ? " at its line " + number : "";
    }

    private static Source source(Xml xml, SafeParser parser, Allowance allowance) throws XMLStreamException {
        XMLStreamReader2 reader = parser.open(xml, allowance);
        return new StAXSource(new StreamReader2Delegate(reader) {
            @Override
            public int next() throws XMLStreamException {
                int event = reader.next();
                if (event == DTD) {
                    parser.afterDoctype(reader, allowance);
                }
                allowance.keep(bytesInTree(reader));
                // Saxon knows no CDATA event, and would drop the space that a DOCTYPE calls ignorable.
                return event == CDATA || event == SPACE ? CHARACTERS : event;
            }

            /** Saxon would take every entity for an unparsed one. */
            @Override
            public @Nullable Object getProperty(String name) {
                return name.equals("javax.xml.stream.entities") ? null : super.getProperty(name);
            }
        });
    }

    /** What Saxon's tree takes for an event. Its arrays double as they fill, so each counts about three times. */
    private static long bytesInTree(XMLStreamReader2 event) {
        if (event.isStartElement()) {
            long bytes = BYTES_PER_NODE * (1L + event.getNamespaceCount());
            for (int i = 0; i < event.getAttributeCount(); i++) {
                bytes += BYTES_PER_NODE + Footprint.of(event.getAttributeValue(i));
            }
            return bytes;
        }
        if (event.getEventType() == XMLStreamConstants.PROCESSING_INSTRUCTION) {
            return BYTES_PER_NODE
                    + BYTES_PER_CHARACTER * (long) event.getPIData().length();
        }
        return event.hasText() && event.getEventType() != XMLStreamConstants.DTD
                ? BYTES_PER_NODE / 2 + BYTES_PER_CHARACTER * (long) event.getTextLength()
                : 0;
    }

    /** The longest result that a document of that length may give. */
    static int mostResultBytes(Limits limits, int length) {
        return (int) Math.min(limits.documentBytes(), limits.memoryBytes(length) / 4);
    }

    Xml apply(Xml xml, SafeParser parser, Limits limits) {
        try {
            return transform(executable, xml, parser, limits);
        } catch (NamePool.NamePoolLimitException full) {
            // Saxon's name pool holds a million names across documents. Retry with an empty pool, so that the outcome
            // does not depend on earlier documents.
            executable = compile(text);
            try {
                return transform(compile(text), xml, parser, limits);
            } catch (NamePool.NamePoolLimitException e) {
                throw pastLimit("meets more than a million different names");
            }
        }
    }

    private static Xml transform(XsltExecutable executable, Xml xml, SafeParser parser, Limits limits) {
        Allowance allowance = new Allowance(limits, xml.length());
        Result result = new Result(mostResultBytes(limits, xml.length()), allowance);
        XsltTransformer transformer = executable.load();
        StringBuilder lastMessage = new StringBuilder();
        try (Budget unused = Budget.open(xml.length())) {
            Sandbox.beginDocument();
            transformer.getUnderlyingController().setCurrentDateTime(DateTimeValue.fromOffsetDateTime(NOW));
            transformer.setErrorReporter(error -> {});
            transformer.setMessageHandler(message -> lastMessage.replace(
                    0, lastMessage.length(), message.isTerminate() ? message.getStringValue() : ""));
            transformer.setSource(source(xml, parser, allowance));
            transformer.setDestination(serializer(executable.getProcessor(), result));
            transformer.transform();
            return Xml.of(result.toByteArray());
        } catch (NamePool.NamePoolLimitException e) {
            throw e;
        } catch (SaxonApiException | XPathException | XMLStreamException | RuntimeException e) {
            throw failure(e, lastMessage.isEmpty() ? e.getMessage() : lastMessage.toString());
        } catch (StackOverflowError e) {
            throw tooDeep();
        } catch (OutOfMemoryError e) {
            // What the stylesheet built is garbage by now.
            throw pastLimit("needs more memory than there is");
        }
    }

    /** Overrides {@code xsl:output}, because the mapping needs plain XML without added indentation. */
    private static Serializer serializer(Processor processor, Result result) {
        Serializer serializer = processor.newSerializer(result);
        serializer.setOutputProperty(Serializer.Property.METHOD, "xml");
        serializer.setOutputProperty(Serializer.Property.ENCODING, "UTF-8");
        serializer.setOutputProperty(Serializer.Property.INDENT, "no");
        return serializer;
    }

    private static UnreadableXml failure(Exception error, @Nullable String detail) {
        String what = "";
        // Saxon wraps a foreign exception once for each template on the stack, so search all the causes.
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnreadableXml verdict) {
                return verdict;
            }
            if (cause instanceof PastLimit past) {
                return new UnreadableXml(past.at("the stylesheet").finding());
            }
            if (cause instanceof NamePool.NamePoolLimitException full) {
                throw full;
            }
            if (cause instanceof XPathException.StackOverflow || cause instanceof StackOverflowError) {
                return tooDeep();
            }
            if (cause instanceof XPathException fault && what.isEmpty()) {
                what = code(fault)
                        + line(
                                fault.getLocator() == null
                                        ? 0
                                        : fault.getLocator().getLineNumber());
            }
        }
        return new UnreadableXml(
                new Finding(FindingCode.XSLT, null, null, null, "the stylesheet failed" + what, detail));
    }

    /** Reports only standard error codes, because a stylesheet could build a custom code from a document's value. */
    private static String code(XPathException fault) {
        String code = fault.getErrorCodeQName() == null
                ? ""
                : fault.getErrorCodeQName().getLocalPart();
        return code.matches("(FO|XP|XT|SE|SX)[A-Z]{2}\\d{4}") ? " with " + code : "";
    }

    private static UnreadableXml tooDeep() {
        return pastLimit("recurses too deeply, perhaps without end");
    }

    static UnreadableXml pastLimit(String what) {
        return new UnreadableXml(Finding.of(FindingCode.LIMIT, "the stylesheet " + what));
    }

    private static final class Result extends ByteArrayOutputStream {
        private final int limit;
        private final Allowance allowance;

        Result(int limit, Allowance allowance) {
            this.allowance = allowance;
            this.limit = limit;
        }

        @Override
        public synchronized void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int from, int length) {
            if (length > limit - count) {
                throw pastLimit("gives a result larger than the limit of " + limit + " bytes");
            }
            // The buffer doubles as it fills, and is copied at the end.
            allowance.keep(3L * length);
            super.write(bytes, from, length);
        }
    }
}
