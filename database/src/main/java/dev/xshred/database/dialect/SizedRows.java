package dev.xshred.database.dialect;

import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowFootprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up the sizes of documents as their rows arrive, and keeps the rows for as long as they are whole and fit. */
final class SizedRows {
    private final long[] bytes;
    private long room;
    private @Nullable List<List<List<Row>>> documents;

    SizedRows(int documentCount, int tableCount, long mostBytes) {
        this.bytes = new long[documentCount];
        this.room = mostBytes;
        this.documents = Stream.generate(() -> Stream.<List<Row>>generate(ArrayList::new)
                        .limit(tableCount)
                        .toList())
                .limit(documentCount)
                .toList();
    }

    /** @param withheldBytes of the values that the row came without */
    void add(int document, int table, Row row, long withheldBytes) {
        // Rows that are read share no values, and a new footprint for each row keeps no reference to them.
        long size = new RowFootprint().add(row, null) + withheldBytes;
        bytes[document] += size;
        room -= size;
        if (room < 0 || withheldBytes > 0) {
            documents = null;
        }
        if (documents != null) {
            documents.get(document).get(table).add(row);
        }
    }

    TableOperations.Glance result() {
        return new TableOperations.Glance(
                Optional.ofNullable(documents), Arrays.stream(bytes).boxed().toList());
    }
}
