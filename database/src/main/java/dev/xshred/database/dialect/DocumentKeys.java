package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.util.List;
import java.util.Optional;

/** Reads a key back from its spelling by {@link Keys}, which is all that the ledger has of a document's rows. */
public final class DocumentKeys {
    private DocumentKeys() {}

    /** @throws SetupException if the table cannot have this key */
    public static Row parse(String key, TargetTable table) {
        return parseIfPossible(key, table)
                .orElseThrow(() -> new SetupException(
                        "the ledger's document key " + key + " does not fit the root table's key, which must"
                                + " have changed; load into new tables under a new pipeline name"));
    }

    public static Optional<Row> parseIfPossible(String key, TargetTable table) {
        List<StoredColumn> columns = table.naturalKey();
        List<String> parts = Keys.parts(key, columns.size());
        Object[] values = new Object[columns.size()];
        try {
            for (int i = 0; i < values.length; i++) {
                StoredColumn column = columns.get(i);
                values[i] = column.narrowing()
                        .fit(Spelling.parse(parts.get(i), column.knownType().kind()), Leniency.STRICT);
            }
            return parts.size() == values.length ? Optional.of(new Row(values)) : Optional.empty();
        } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidValue e) {
            return Optional.empty();
        }
    }
}
