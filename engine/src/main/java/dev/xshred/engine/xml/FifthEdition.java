package dev.xshred.engine.xml;

import com.ctc.wstx.util.XmlChars;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/**
 * The fifth edition of XML 1.0 allows the name characters of XML 1.1, but Woodstox implements the fourth. A document
 * with such a name is therefore parsed again as version 1.1, unless 1.1 would read anything else in it differently.
 */
final class FifthEdition {
    private static final Pattern REFUSED_CHARACTER = Pattern.compile("\\(code (\\d{1,7})");
    private static final Pattern DECLARATION = Pattern.compile("\uFEFF?(<\\?xml\\s+version\\s*=\\s*['\"]1\\.(\\d))?");

    /** What XML 1.1 treats differently: its extra line ends, control characters, and undeclaring a namespace prefix. */
    private static final Pattern DIFFERS_IN_1_1 = Pattern.compile(
            "[\\x7F-\\x9F\\u2028]|&#(0*([1-8]|1[124-9]|2\\d|3[01])|x0*([1-8bBcCeEfF]|1\\p{XDigit}));|xmlns:[^\\s=]{1,200}\\s*=\\s*(\"\"|'')");

    private FifthEdition() {}

    /** The document to parse again, or empty if the error cannot have been caused by such a name. */
    static Optional<Xml> retry(Xml xml, XMLStreamException fault, Limits limits) {
        Matcher refused = REFUSED_CHARACTER.matcher(String.valueOf(fault.getMessage()));
        if (!refused.find() || !mayBeNewInNames(Integer.parseInt(refused.group(1)))) {
            return Optional.empty();
        }
        Optional<String> text = xml instanceof Xml.Bytes raw
                ? Decoding.text(raw.bytes(), null, limits)
                : Optional.of(((Xml.Text) xml).text());
        return text.filter(all -> !DIFFERS_IN_1_1.matcher(all).find()).flatMap(FifthEdition::asVersion11);
    }

    /** A retry may insert an XML declaration, which shifts the columns of line 1, so other errors must not cause one. */
    private static boolean mayBeNewInNames(int code) {
        return code >= Character.MIN_SURROGATE || (code > 0xFF && XmlChars.is11NameChar((char) code));
    }

    private static Optional<Xml> asVersion11(String text) {
        Matcher start = DECLARATION.matcher(text);
        if (!start.lookingAt() || "1".equals(start.group(2))) {
            return Optional.empty();
        }
        String rest = text.substring(start.end());
        return Optional.of(Xml.of(
                start.group(1) == null
                        ? "<?xml version=\"1.1\"?>" + rest
                        : text.substring(0, start.start(2)) + "1" + rest));
    }
}
