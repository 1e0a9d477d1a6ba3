package dev.xshred.pipeline.migrate;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.fit.AuditColumns;
import dev.xshred.database.migrate.Counterparts;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Fitting.Excess;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the values that are not in the XML, generated ids and audit timestamps, from the live rows to the rebuilt
 * ones. For the loader of the new tables these are columns like any other.
 */
final class CarriedValues {
    /** Reserves ids, so that the live table will not generate them too. */
    interface Ids {
        List<Long> reserve(StoredTable.Name table, String id, int count);
    }

    /**
     * @param columns the live table's columns to copy
     * @param places the index of each in the new row
     */
    private record Carrying(
            int index,
            Table table,
            TargetTable former,
            Counterparts.Pairing pairing,
            List<StoredColumn> columns,
            List<Integer> places) {}

    private final StoredDocuments live;
    private final Ids ids;
    private final List<Carrying> carrying = new ArrayList<>();
    private final Layout layout;

    /** @param live under the former contract */
    CarriedValues(Counterparts names, StoredDocuments live, Ids ids) {
        this.live = live;
        this.ids = ids;
        List<Table> tables = new ArrayList<>();
        for (Table table : names.to().layout().tables()) {
            tables.add(names.carried(table).isEmpty() ? table : carry(tables.size(), table, names));
        }
        this.layout = new Layout(tables);
    }

    private Table carry(int index, Table table, Counterparts names) {
        TargetTable former =
                live.policy().tables().named(names.former(table).orElseThrow().name());
        List<Column> columns = new ArrayList<>(table.columns());
        List<StoredColumn> read = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (String name : names.carried(table)) {
            StoredColumn real = former.bound()
                    .stored()
                    .column(names.former(table, name).orElseThrow())
                    .orElseThrow();
            Column plain = new Column(name, real.knownType(), false, Leniency.ROUNDING);
            read.add(real);
            places.add(name.equals(table.id()) ? columns.size() : table.indexOf(name));
            if (name.equals(table.id())) {
                columns.add(plain);
            } else {
                columns.set(table.indexOf(name), plain);
            }
        }
        Table wider = table.with(columns);
        carrying.add(new Carrying(index, wider, former, names.pairing(table), read, places));
        return wider;
    }

    /** The layout of the rows that {@link #addTo} returns. */
    Layout layout() {
        return layout;
    }

    boolean needsFormerRows() {
        return carrying.stream().anyMatch(table -> table.pairing() == Counterparts.Pairing.BY_PLACE);
    }

    /** Each document's rows, in order. */
    List<RowSet> addTo(List<Rereading.Found> documents) {
        if (carrying.isEmpty()) {
            return documents.stream().map(Rereading.Found::rows).toList();
        }
        List<List<List<Row>>> rows = documents.stream()
                .<List<List<Row>>>map(found -> found.rows() instanceof RowSet.Accepted accepted
                        ? new ArrayList<>(accepted.tables())
                        : List.of())
                .toList();
        carrying.forEach(table -> addTo(table, documents, rows));
        return IntStream.range(0, documents.size())
                .mapToObj(i -> documents.get(i).rows() instanceof RowSet.Accepted accepted
                        ? new RowSet.Accepted(
                                accepted.key(), rows.get(i), accepted.findings(), accepted.skipped(), accepted.unread())
                        : documents.get(i).rows())
                .toList();
    }

    /** @param rows by document and table, empty for one that is rejected. This table's are replaced */
    private void addTo(Carrying table, List<Rereading.Found> documents, List<List<List<Row>>> rows) {
        List<List<Optional<String>>> keys =
                documents.stream().map(found -> formerKeys(table, found)).toList();
        List<Optional<String>> all = keys.stream().flatMap(List::stream).toList();
        Map<String, Row> stored = live.valuesOf(
                table.former(),
                all.stream().flatMap(Optional::stream).distinct().toList(),
                table.columns());
        Iterator<Row> fresh = fresh(table, (int)
                all.stream().filter(key -> key.map(stored::get).isEmpty()).count());
        for (int document = 0; document < rows.size(); document++) {
            List<Row> wider = new ArrayList<>();
            for (Optional<String> key : keys.get(document)) {
                Row row = rows.get(document).get(table.index()).get(wider.size());
                Row values = key.map(stored::get).orElseGet(fresh::next);
                @Nullable Object[] cells = new Object[table.table().columns().size()];
                Arrays.setAll(
                        cells,
                        place -> table.places().contains(place)
                                ? values.get(table.places().indexOf(place))
                                : row.get(place));
                wider.add(new Row(cells));
            }
            if (!wider.isEmpty()) {
                rows.get(document).set(table.index(), wider);
            }
        }
    }

    /** For each of the document's rows: the key of the corresponding live row. */
    private static List<Optional<String>> formerKeys(Carrying table, Rereading.Found found) {
        List<Row> rows = found.rows() instanceof RowSet.Accepted accepted
                ? accepted.tables().get(table.index())
                : List.of();
        // A document without live rows must not be matched by key, since that key may belong to another document.
        boolean hasRows = found.entry().document() != null;
        if (hasRows && table.pairing() == Counterparts.Pairing.BY_KEY) {
            int[] key = table.table().key().stream()
                    .mapToInt(table.table()::indexOf)
                    .toArray();
            return rows.stream()
                    .map(row -> Optional.ofNullable(Keys.spellIfWhole(
                            new Row(Arrays.stream(key).mapToObj(row::get).toArray()))))
                    .toList();
        }
        List<Row> former = hasRows && found.formerRows() instanceof RowSet.Accepted accepted
                ? accepted.tables().get(table.former().index())
                : List.of();
        return former.size() == rows.size()
                ? former.stream()
                        .map(row -> Optional.of(table.former().spellKey(row)))
                        .toList()
                : Collections.nCopies(rows.size(), Optional.empty());
    }

    /** For rows that are new. An id that is no identity stays null, which its default fills. */
    private Iterator<Row> fresh(Carrying table, int count) {
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
        List<IntFunction<@Nullable Object>> columns = new ArrayList<>();
        for (StoredColumn column : table.columns()) {
            if (!column.name().equalsIgnoreCase(table.former().layout().id())) {
                columns.add(row -> AuditColumns.clock(column, now));
            } else if (column.generation() == StoredColumn.Generation.IDENTITY && count > 0) {
                List<Long> reserved =
                        ids.reserve(table.former().bound().stored().name(), column.name(), count);
                columns.add(row -> Coercion.convert(reserved.get(row), column.knownType(), Excess.REJECT));
            } else {
                columns.add(row -> null);
            }
        }
        return IntStream.range(0, count)
                .mapToObj(row -> new Row(
                        columns.stream().map(column -> column.apply(row)).toArray()))
                .iterator();
    }
}
