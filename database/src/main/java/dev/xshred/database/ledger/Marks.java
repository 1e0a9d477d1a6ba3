package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** High-water marks: the versions up to which whole sources are in the tables, so that a sync can start from there. */
public final class Marks {
    /**
     * @param source identifies the rows that were read and their version column
     * @param version null if the source had no rows
     */
    public record Mark(String source, @Nullable String version) {}

    private final TargetConnection database;
    private final BoundTable table;
    private final String pipeline;

    public Marks(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.MARKS, ledger, database.dialect());
        this.pipeline = pipeline;
    }

    /** Takes the place of the source's earlier mark. The caller commits. */
    public void record(Mark mark) throws SQLException {
        String source = StoredText.asKey(mark.source());
        database.update(
                "DELETE FROM " + table.sql() + " WHERE pipeline = ? AND source = ?",
                StoredText.escape(pipeline),
                StoredText.escape(source));
        database.copy(
                table.sql(),
                table.columns(),
                List.of(StoredText.row(
                        pipeline, source, LedgerTables.FORMAT, mark.version(), OffsetDateTime.now(ZoneOffset.UTC))));
    }

    /** Each source is spelled as {@link StoredText#asKey} does. */
    List<Mark> read() throws SQLException {
        List<Mark> marks = new ArrayList<>();
        database.query(
                "SELECT format, source, mark FROM " + table.sql() + " WHERE pipeline = ? ORDER BY source",
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(1));
                    marks.add(new Mark(StoredText.unescape(row.getString(2)), StoredText.read(row, 3)));
                },
                StoredText.escape(pipeline));
        return marks;
    }
}
