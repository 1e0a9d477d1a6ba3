package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.util.List;

/** Reads a key back from its spelling by {@link Keys}, which is all that the ledger has of a document's rows. */
final class DocumentKeys {
    private DocumentKeys() {}

    static Row parse(String key, List<StoredColumn> columns) {
        List<String> parts = Keys.parts(key, columns.size());
        Object[] values = new Object[columns.size()];
        try {
            for (int i = 0; i < values.length; i++) {
                StoredColumn column = columns.get(i);
                values[i] = column.narrowing()
                        .fit(Spelling.parse(parts.get(i), column.knownType().kind()), Leniency.STRICT);
            }
            if (parts.size() == values.length) {
                return new Row(values);
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidValue e) {
            // Reported below, like a key with too many parts.
        }
        throw new SetupException("the ledger's document key " + key + " does not fit the root table's key, which must"
                + " have changed; load into new tables under a new pipeline name");
    }
}
