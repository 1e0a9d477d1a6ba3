package dev.xshred.pipeline.input;

import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.split.Piece;
import dev.xshred.pipeline.split.Splitter;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts the XML of each row into records, as if it were a file with the row's key for a name. */
public final class SplitValues extends Unpacked {
    private final Inputs rows;
    private final Contents.Rules forText;
    private final AtomicLong rowsRead = new AtomicLong();

    public SplitValues(Inputs rows, Splitter.Setup splitting, Consumer<String> notes) {
        super(new Contents.Rules(FileNames.USUAL, new PassedOver(), splitting, splitting.limits()), notes);
        this.rows = rows;
        this.forText = new Contents.Rules(rules.names(), rules.passedOver(), splitting.forText(), rules.limits());
    }

    @Override
    @Nullable
    Input begin() {
        Input row = rows.next();
        if (row == null) {
            return null;
        }
        rowsRead.incrementAndGet();
        Xml xml = row.document().xml();
        if (xml == null || row.refusal() != null) {
            return row.record(new Piece(1, null, row.refusal(), null, Map.of()));
        }
        byte[] bytes = xml instanceof Xml.Text text ? text.utf8() : ((Xml.Bytes) xml).bytes();
        var item = new Contents.Item(row, row.key() + "/", null, () -> new ByteArrayInputStream(bytes));
        return enter(new Contents(item, () -> bytes.length, xml instanceof Xml.Text ? forText : rules));
    }

    @Override
    public OptionalDouble progress(long done) {
        return rows.progress(share(rowsRead.get(), done));
    }

    @Override
    public void close() {
        try (rows) {
            super.close();
        }
    }
}
