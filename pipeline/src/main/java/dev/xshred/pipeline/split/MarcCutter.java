package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Marc;
import dev.xshred.engine.xml.UnreadableXml;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Cuts binary MARC as if it were the MARCXML collection that it stands for. */
final class MarcCutter implements Cutter {
    private static final String PROLOG = Utf8Stream.BYTE_ORDER_MARK + "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";
    private static final Piece.Surroundings COLLECTION = new Piece.Surroundings(
            PROLOG, List.of(new Piece.Tag("collection", "<collection xmlns=\"" + Marc.NAMESPACE + "\">", 0)));

    private final Window window;
    private final RecordPath records;
    private final UnaryOperator<Xml> asXml;
    private final Map<String, @Nullable String> carried = new HashMap<>();
    private final Limits limits;

    MarcCutter(InputStream file, Splitting splitting, Decoding decoding, Limits limits) {
        this.window = new Window(file, limits.documentBytes());
        this.records = splitting.records();
        this.asXml = record -> decoding.apply(record, limits);
        this.limits = limits;
        splitting.carriedNames().forEach(name -> carried.put(name, null));
    }

    @Override
    public @Nullable Piece next(long number) throws IOException {
        if (number == 1 && !records.matches(List.of("collection", "record")) && !records.matches(List.of("record"))) {
            return Cutter.noRecords(records, "binary MARC, whose records are at /collection/record");
        }
        while (MarkupSkipper.isSpace(window.peek(0))) {
            window.take();
        }
        return window.peek(0) < 0 ? null : record(number);
    }

    private Piece record(long number) throws IOException {
        window.hold();
        window.seek((char) Marc.END_OF_RECORD);
        window.take();
        if (window.heldBytes() < 0) {
            return Piece.refused(
                    number,
                    FindingCode.LIMIT,
                    "the record that ends at " + place() + " is larger than the limit of " + limits.documentBytes()
                            + " bytes");
        }
        byte[] record = new byte[window.heldBytes()];
        window.copyHeld(0, record, 0, record.length);
        window.release();
        Xml raw = Xml.of(record);
        try {
            return Marc.isRecord(raw) && asXml.apply(raw) instanceof Xml.Text xml
                    ? new Piece(number, Xml.of((PROLOG + xml.text()).getBytes(UTF_8)), null, COLLECTION, carried)
                    : new Piece(
                            number,
                            raw,
                            Finding.of(
                                    FindingCode.MALFORMED,
                                    "the MARC record that ends at " + place() + " has a damaged leader"),
                            null,
                            carried);
        } catch (UnreadableXml e) {
            return new Piece(number, raw, e.finding(), null, carried);
        }
    }

    @Override
    public String place() {
        return "byte " + window.offset();
    }

    @Override
    public String whatIsCutOff() {
        return "it ends inside a MARC record";
    }
}
