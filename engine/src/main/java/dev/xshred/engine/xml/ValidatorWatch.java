package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import java.nio.CharBuffer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.codehaus.stax2.util.StreamReader2Delegate;

/**
 * Charges for what the XSD validator may hold of the events that it reads: several copies of one value at a time, an
 * object for each item of a list, and every identifier to the document's end.
 */
final class ValidatorWatch extends StreamReader2Delegate {
    static final Pattern LISTS = Pattern.compile("[<:]list\\s|[\"':](NMTOKENS|IDREFS|ENTITIES)[\"'\\s]");
    static final Pattern IDENTIFIERS =
            Pattern.compile("[<:](key|keyref|unique)\\s|(type|base|Type)\\s*=\\s*[\"'](\\w+:)?ID(REFS?)?[\"']");

    private static final int COPIES = 5;
    private static final int BYTES_PER_ITEM = 64;
    private static final int BYTES_PER_IDENTIFIER = 96;

    private final Allowance allowance;
    private final boolean hasLists;
    private final boolean hasIdentifiers;
    private long characters;
    private long items;
    private boolean wide;
    private long mostBytesOfAValue;

    ValidatorWatch(XMLStreamReader2 reader, Allowance allowance, boolean hasLists, boolean hasIdentifiers) {
        super(reader);
        this.allowance = allowance;
        this.hasLists = hasLists;
        this.hasIdentifiers = hasIdentifiers;
    }

    @Override
    public int next() throws XMLStreamException {
        int event = super.next();
        if (ParsedEvents.isText(event)) {
            extendValue(CharBuffer.wrap(getTextCharacters(), getTextStart(), getTextLength()));
        } else if (event == START_ELEMENT) {
            chargeStartTag();
        } else if (event == END_ELEMENT) {
            endValue();
        }
        return event;
    }

    void chargeStartTag() {
        allowance.borrow(hasIdentifiers ? BYTES_PER_IDENTIFIER : 0);
        endValue();
        for (int i = 0; i < getAttributeCount(); i++) {
            extendValue(getAttributeValue(i));
            endValue();
        }
    }

    private void extendValue(CharSequence text) {
        characters += text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            wide |= c > 0xFF;
            items += hasLists && c > ' ' && (i == 0 || text.charAt(i - 1) <= ' ') ? 1 : 0;
        }
        long bytes = COPIES * characters * (wide ? 2 : 1) + BYTES_PER_ITEM * items;
        allowance.borrow(Math.max(0, bytes - mostBytesOfAValue));
        mostBytesOfAValue = Math.max(mostBytesOfAValue, bytes);
    }

    private void endValue() {
        characters = 0;
        items = 0;
        wide = false;
    }
}
