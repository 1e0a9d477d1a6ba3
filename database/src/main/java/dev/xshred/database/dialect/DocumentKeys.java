package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting.Excess;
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

    /** Empty if the key's columns cannot hold it exactly. */
    public static Optional<Row> parseIfPossible(String key, TargetTable table) {
        List<StoredColumn> columns = table.naturalKey();
        List<String> parts = Keys.parts(key, columns.size());
        Object[] values = new Object[columns.size()];
        try {
            for (int i = 0; i < values.length; i++) {
                StoredColumn column = columns.get(i);
                Object value = Spelling.parse(parts.get(i), column.knownType().kind());
                // A lookup casts the key to the column's type, which would truncate or round it into another row's key.
                values[i] = column.narrowing()
                        .fit(Coercion.convert(value, column.knownType(), Excess.REJECT), Leniency.STRICT);
            }
            return parts.size() == values.length ? Optional.of(new Row(values)) : Optional.empty();
        } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidValue e) {
            return Optional.empty();
        }
    }
}
