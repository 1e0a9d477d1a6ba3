package dev.xshred.database.stored;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A check constraint, or a foreign key to a table outside the contract, as a query that writes nothing.
 *
 * @param places those of its columns in a row
 * @param violated gives a query of the numbers of the violating rows, from those of a {@link TargetDialect#lookUp}
 * @param referred null for a check constraint
 */
public record Constraint(
        BoundTable table,
        List<Integer> places,
        String description,
        StoredTable.@Nullable Name referred,
        UnaryOperator<String> violated) {
    /** The constraints that depend only on the document's own values. */
    public static List<Constraint> allOf(BoundTable table, StoredSchema schema, TargetConnection database)
            throws SQLException {
        List<Constraint> all = new ArrayList<>();
        for (StoredTable.ForeignKey key : table.stored().references()) {
            if (schema.tables().stream().noneMatch(own -> own.name().equals(key.table()))) {
                placesOf(key.columns(), table)
                        .ifPresent(places -> all.add(foreignKey(table, places, key, database.dialect())));
            }
        }
        for (Attachments.Part part : database.target()
                .alterations(database)
                .attachments(table.stored())
                .parts()) {
            if (part.kind() == Attachments.Part.Kind.CHECK) {
                placesOf(part.columns(table.stored()), table)
                        .ifPresent(places -> all.add(check(table, places, part, database.dialect())));
            }
        }
        return all;
    }

    private static Optional<List<Integer>> placesOf(List<String> names, BoundTable table) {
        List<String> real = table.columns().stream().map(StoredColumn::name).toList();
        List<Integer> places = names.stream().map(real::indexOf).toList();
        return Optional.of(places)
                .filter(any -> !places.isEmpty()
                        && places.stream()
                                .allMatch(place -> place >= 0
                                        && isOwn(table.table().columns().get(place))));
    }

    private static boolean isOwn(Column column) {
        return column.refers() == null && column.audit() == null;
    }

    private static Constraint foreignKey(
            BoundTable table, List<Integer> places, StoredTable.ForeignKey key, Dialect dialect) {
        String other = dialect.qualify(key.table().schema(), key.table().table());
        String given = joined(places, i -> "k" + i + " IS NOT NULL", " AND ");
        String equal = joined(
                places,
                i -> "r." + dialect.quote(key.referred().get(i)) + " = " + TargetDialect.KEYS + ".k" + i,
                " AND ");
        return new Constraint(
                table,
                places,
                "the foreign key to " + key.table(),
                key.table(),
                rows -> "SELECT n FROM " + rows + " WHERE " + given + " AND NOT EXISTS (SELECT 1 FROM " + other
                        + " r WHERE " + equal + ")");
    }

    private static Constraint check(BoundTable table, List<Integer> places, Attachments.Part part, Dialect dialect) {
        String condition =
                part.definition().substring("CHECK ".length(), part.definition().lastIndexOf(')') + 1);
        String named = joined(
                places,
                i -> "k" + i + " AS "
                        + dialect.quote(table.columns().get(places.get(i)).name()),
                ", ");
        return new Constraint(
                table,
                places,
                "the check constraint " + part.name(),
                null,
                rows -> "SELECT xshred_n FROM (SELECT n AS xshred_n, " + named + " FROM " + rows + ") t WHERE NOT ("
                        + condition + ")");
    }

    private static String joined(List<Integer> places, IntFunction<String> part, String separator) {
        return IntStream.range(0, places.size()).mapToObj(part).collect(Collectors.joining(separator));
    }

    /** What it sees of a row. Null if a default would stand in for one of the values. */
    public @Nullable Row valuesOf(Row row) {
        return places.stream()
                        .anyMatch(place -> row.get(place) == null
                                && table.columns().get(place).forNull() != null)
                ? null
                : new Row(places.stream().map(row::get).toArray());
    }

    /** Those of the values that it refuses. */
    public Set<Row> refused(TargetConnection database, List<Row> values) throws SQLException {
        Set<Row> refused = new LinkedHashSet<>();
        database.lookUp(
                places.stream().map(table.columns()::get).toList(),
                values,
                violated,
                row -> refused.add(values.get(row.getInt(1))));
        return refused;
    }
}
