package dev.xshred.engine.xml;

import com.ctc.wstx.sr.BasicStreamReader;
import dev.xshred.engine.cost.Allowance;
import java.io.FilterInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import javax.xml.stream.XMLStreamConstants;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/**
 * Charges for what Woodstox holds by itself, each time that it takes more input: its table of names, the namespaces in
 * scope, the DOCTYPE, and the buffer for a tag, comment or CDATA section, which it reads whole.
 */
final class ParserWatch {
    /** A buffer of characters that grows by half, and the string that is made of it. */
    static final int BYTES_PER_BUFFERED_CHARACTER = 6;

    private static final int BYTES_PER_DOCTYPE_CHARACTER = 64;
    private static final int BYTES_PER_NAME = 112;
    private static final int STEPS_PER_NAME = 32;

    /** Woodstox searches all namespaces in scope for each prefix, which is slow only far beyond this many. */
    private static final int USUAL_NAMESPACES = 256;

    private final Allowance allowance;
    private @Nullable BasicStreamReader reader;
    private long eventStart = -1;
    private long eventLength;
    private long longestEvent;

    /** How much input has been read that may contain names not yet in the parser's symbol table. */
    private long uncharged;

    private int lastCount;
    private int names;
    private int mostNamespaces;

    ParserWatch(Allowance allowance) {
        this.allowance = allowance;
    }

    void watch(XMLStreamReader2 opened) {
        reader = (BasicStreamReader) opened;
        names = reader.getConfig().getSymbols().size();
    }

    Reader over(Reader in) {
        return new FilterReader(in) {
            @Override
            public int read(char[] buffer, int start, int length) throws IOException {
                return taken(super.read(buffer, start, length));
            }
        };
    }

    InputStream over(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int start, int length) throws IOException {
                return taken(super.read(buffer, start, length));
            }
        };
    }

    private int taken(int count) {
        if (reader != null && count > 0) {
            chargeNames(reader.getConfig().getSymbols().size());
            chargeNamespaces(reader.getInputElementStack().getTotalNsCount());
            if (reader.getStartingCharOffset() != eventStart) {
                eventStart = reader.getStartingCharOffset();
                eventLength = lastCount;
                uncharged = Math.min(uncharged, lastCount);
            }
            eventLength += count;
            uncharged += count;
            lastCount = count;
            allowance.borrow(BYTES_PER_BUFFERED_CHARACTER * Math.max(0, eventLength - longestEvent));
            longestEvent = Math.max(longestEvent, eventLength);
            if (reader.getEventType() == XMLStreamConstants.DTD) {
                allowance.borrow((long) BYTES_PER_DOCTYPE_CHARACTER * count);
            }
        }
        return count;
    }

    /** Names are charged as kept, not borrowed, because the tree may still refer to them after parsing. */
    private void chargeNames(int now) {
        if (now > names) {
            allowance.spend((long) STEPS_PER_NAME * (now - names));
            allowance.keep((long) BYTES_PER_NAME * (now - names) + 2 * uncharged);
            uncharged = 0;
            names = now;
        }
    }

    private void chargeNamespaces(int now) {
        allowance.spend(16L * Math.max(0, now - USUAL_NAMESPACES));
        if (now > mostNamespaces) {
            allowance.borrow((long) BYTES_PER_NAME * (now - mostNamespaces) + 2 * uncharged);
            mostNamespaces = now;
        }
    }
}
