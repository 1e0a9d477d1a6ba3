package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates between rows as the engine makes them, which have a row's key wherever they refer to it, and rows as the
 * tables hold them, which have its id. It asks once for each table and set of rows, and remembers the answers, so it
 * serves one operation.
 */
final class Ids {
    private final TargetConnection database;
    private final TargetTables tables;

    /** By table, and by the spelling of the key. */
    private final Map<String, Map<String, Object>> ids = new HashMap<>();

    /** By table, and by the spelling of the id. */
    private final Map<String, Map<String, String>> keys = new HashMap<>();

    Ids(TargetConnection database, TargetTables tables) {
        this.database = database;
        this.tables = tables;
    }

    /**
     * @param which the tables whose ids are filled in
     * @throws SetupException if a row that is referred to is not there
     */
    List<Row> stored(TargetTable table, List<Row> rows, Predicate<Table> which) throws SQLException {
        if (table.layout().columns().stream().allMatch(column -> column.refers() == null)) {
            return rows;
        }
        List<@Nullable Row> stored =
                stored(table.layout().columns(), table.bound().columns(), rows, which);
        List<Row> whole = new ArrayList<>(rows.size());
        for (Row row : stored) {
            if (row == null) {
                throw new SetupException(
                        "a row of " + table.name() + " refers to a row of "
                                + table.layout().columns().stream()
                                        .map(Column::refers)
                                        .filter(Objects::nonNull)
                                        .distinct()
                                        .collect(Collectors.joining(" or "))
                                + " that was just written or read, and is not there; if a trigger changes that table's keys, have the contract clean them in the same way, or else let the login see all its rows");
            }
            whole.add(row);
        }
        return whole;
    }

    /** Null for a key that refers to a row which is not there, and so cannot exist itself. */
    List<@Nullable Row> storedKeys(TargetTable table, List<Row> naturalKeys) throws SQLException {
        return stored(table.keyColumns(), table.bound().key(), naturalKeys, any -> true);
    }

    /** Runs a statement over those of a table's keys that can exist. The reader gets the place of each row's key. */
    void lookUp(TargetTable table, List<Row> naturalKeys, UnaryOperator<String> statement, Reader reader)
            throws SQLException {
        List<@Nullable Row> stored = storedKeys(table, naturalKeys);
        int[] places = IntStream.range(0, stored.size())
                .filter(place -> stored.get(place) != null)
                .toArray();
        database.lookUp(
                table.bound().key(),
                stored.stream().filter(Objects::nonNull).toList(),
                statement,
                row -> reader.read(places[row.getInt(1)], row));
    }

    interface Reader {
        void read(int place, ResultSet row) throws SQLException;
    }

    private List<@Nullable Row> stored(
            List<Column> columns, List<StoredColumn> real, List<Row> rows, Predicate<Table> which) throws SQLException {
        List<@Nullable Row> stored = new ArrayList<>(rows);
        for (int place = 0; place < columns.size(); place++) {
            String refers = columns.get(place).refers();
            if (refers == null || !which.test(tables.named(refers).layout())) {
                continue;
            }
            Map<String, Object> known = idsOf(tables.named(refers), rows, place);
            for (int i = 0; i < rows.size(); i++) {
                Row row = stored.get(i);
                if (row != null && row.get(place) instanceof String key) {
                    Object id = known.get(key);
                    stored.set(i, id == null ? null : row.with(place, fitted(id, real.get(place), refers)));
                }
            }
        }
        return stored;
    }

    private Map<String, Object> idsOf(TargetTable table, List<Row> referring, int place) throws SQLException {
        Map<String, Object> known = ids.computeIfAbsent(table.name(), name -> new HashMap<>());
        List<String> unknown = referring.stream()
                .map(row -> row.get(place))
                .filter(key -> key instanceof String && !known.containsKey(key))
                .map(String.class::cast)
                .distinct()
                .toList();
        read(table, unknown, table.bound().identity().subList(0, 1), (key, row) -> {
            Object value = row.get(0);
            if (value == null || known.put(key, value) != null) {
                throw new SetupException("the table " + table.bound().stored().name()
                        + " has a row without an id, or several rows with one key; add a unique index on "
                        + table.layout().key());
            }
        });
        return known;
    }

    /** Gives each of these keys that exists, with its row's values in the columns. */
    void read(TargetTable table, List<String> spelledKeys, List<StoredColumn> columns, BiConsumer<String, Row> found)
            throws SQLException {
        List<String> asked = new ArrayList<>();
        List<Row> parsed = new ArrayList<>();
        for (String key : spelledKeys) {
            DocumentKeys.parseIfPossible(key, table).ifPresent(parts -> {
                asked.add(key);
                parsed.add(parts);
            });
        }
        BoundTable bound = table.bound();
        lookUp(
                table,
                parsed,
                given -> select(bound, bound.key(), columns, given),
                (index, row) -> found.accept(asked.get(index), database.read(row, 2, columns)));
    }

    private static Object fitted(Object id, StoredColumn column, String table) {
        try {
            return column.narrowing().fit(Coercion.convert(id, column.knownType(), Excess.REJECT), Leniency.STRICT);
        } catch (InvalidValue e) {
            throw new SetupException(
                    "the column " + column.name() + " cannot hold the ids of " + table + "; give it their type");
        }
    }

    /** An id that no row has gives a text that is no key. */
    List<Row> natural(List<Column> columns, List<Row> stored) throws SQLException {
        List<Row> rows = stored;
        for (int place = 0; place < columns.size(); place++) {
            String refers = columns.get(place).refers();
            if (refers != null) {
                Map<String, String> known = keysOf(tables.named(refers), stored, place);
                List<Row> translated = new ArrayList<>(rows.size());
                for (Row row : rows) {
                    Object id = row.get(place);
                    translated.add(id == null ? row : row.with(place, known.get(spelled(id))));
                }
                rows = translated;
            }
        }
        return rows;
    }

    private Map<String, String> keysOf(TargetTable table, List<Row> referring, int place) throws SQLException {
        Map<String, String> known = keys.computeIfAbsent(table.name(), name -> new HashMap<>());
        List<Row> asked = new ArrayList<>();
        for (Row row : referring) {
            Object id = row.get(place);
            if (id != null && !known.containsKey(spelled(id))) {
                known.put(spelled(id), "(" + spelled(id) + ", which is not in " + table.name() + ")");
                asked.add(new Row(new Object[] {id}));
            }
        }
        BoundTable bound = table.bound();
        List<String> found = new ArrayList<>();
        List<Row> storedKeys = new ArrayList<>();
        database.lookUp(bound.identity(), asked, given -> select(bound, bound.identity(), bound.key(), given), row -> {
            found.add(spelled(Objects.requireNonNull(asked.get(row.getInt(1)).get(0))));
            storedKeys.add(database.read(row, 2, bound.key()));
        });
        Iterator<String> each = found.iterator();
        for (Row key : natural(table.keyColumns(), storedKeys)) {
            String id = each.next();
            Optional.ofNullable(Keys.spellIfWhole(key)).ifPresent(whole -> known.put(id, whole));
        }
        return known;
    }

    private String select(BoundTable table, List<StoredColumn> by, List<StoredColumn> wanted, String given) {
        return "SELECT " + TargetDialect.KEYS + ".n, " + database.list("t.", wanted) + " FROM " + given
                + database.join(TargetDialect.Join.INNER, table, by, "t", wanted, database.equalKeys("t", by));
    }

    private static String spelled(Object id) {
        return Keys.spell(List.of(id));
    }
}
