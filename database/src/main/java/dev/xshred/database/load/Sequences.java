package dev.xshred.database.load;

import dev.xshred.database.ContentHash;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Keeps a sequence ahead of the values that documents give its column, or the next INSERT of another program would fail. */
final class Sequences {
    /** Looking at a sequence and setting it are two steps, between which no other writer may set it higher. */
    private static final long LOCK = ContentHash.asNumber("sequences");

    private record Filled(StoredTable.Sequence sequence, int table, int column) {}

    private final TargetConnection database;
    private final List<Filled> filled = new ArrayList<>();

    Sequences(TargetConnection database, TargetTables tables) {
        this.database = database;
        for (TargetTable table : tables.all()) {
            List<String> mapped =
                    table.bound().columns().stream().map(StoredColumn::name).toList();
            for (StoredTable.Sequence sequence : table.bound().stored().traits().sequences()) {
                if (sequence.maySet() && mapped.contains(sequence.column())) {
                    filled.add(new Filled(sequence, table.index(), mapped.indexOf(sequence.column())));
                }
            }
        }
    }

    /** @param written each by table */
    void moveOn(Supplier<Stream<List<List<Row>>>> written) throws SQLException {
        for (Filled column : filled) {
            OptionalLong greatest = written.get()
                    .flatMap(rows -> rows.get(column.table()).stream())
                    .flatMapToLong(row -> row.get(column.column()) instanceof Number value
                            ? LongStream.of(value.longValue())
                            : LongStream.empty())
                    .max();
            if (greatest.isPresent()) {
                database.lock(LOCK, TargetDialect.Lock.EXCLUSIVE);
                database.target().moveOn(database.jdbc(), column.sequence(), greatest.getAsLong());
            }
        }
    }
}
