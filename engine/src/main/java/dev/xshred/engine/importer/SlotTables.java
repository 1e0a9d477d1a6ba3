package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a table in which the mappings with one parameter form one row: warranties and collateral. */
final class SlotTables {
    private static final String WARRANTY = "warranty_field";
    private static final String COLLATERAL = "add_collateral";

    /** The step that makes the rows of each table. */
    static final Map<String, String> STEPS = Map.of("app_warranties_rl", WARRANTY, "app_collateral_rl", COLLATERAL);

    private static final String LIENHOLDER = "merrick_lienholder_flag";
    private static final String COLLATERAL_TYPE = "collateral_type_enum";
    private static final String WHOLESALE_VALUE = "wholesale_value";

    private final Columns columns;
    private final Notes notes;
    private final String step;
    private final boolean isCollateral;
    private final String slotColumn;
    private final Map<String, List<OldMapping>> byColumn;

    SlotTables(Columns columns, Notes notes, String step, List<OldMapping> mappings) {
        this.columns = columns;
        this.notes = notes;
        this.step = step;
        this.isCollateral = step.equals(COLLATERAL);
        this.slotColumn = isCollateral ? "sort_order" : "warranty_type_enum";
        this.byColumn = columns.byColumn(mappings);
        byColumn.keySet().removeAll(List.of(OldTables.APP_ID, slotColumn));
    }

    /** A template's column that is only a path may be written as that path. */
    static JsonNode brief(ObjectNode column) {
        return column.size() == 1 && column.has("from") ? column.path("from") : column;
    }

    /** Rounds to the mapping's own scale, because a column shared with mappings of a larger scale would not. */
    static Value roundedAsAlone(Value value, OldMapping mapping, ColumnType shared) {
        ColumnType own = Types.of(mapping);
        return Types.isExactNumber(own) && (shared.kind() == Kind.DOUBLE || own.scale() < shared.scale())
                ? Value.computed("CASE WHEN " + ExpressionText.isMeaningful(value.expression()) + " THEN ROUND("
                        + value.expression() + ", " + own.scale() + ") END")
                : value;
    }

    ObjectNode fill(ObjectNode table) {
        Map<Integer, List<OldMapping>> slots = byColumn.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(OldMapping::number))
                .collect(Collectors.groupingBy(
                        mapping -> mapping.codeOf(step), LinkedHashMap::new, Collectors.toList()));
        boolean keyedByType = isCollateral
                && slots.values().stream()
                        .allMatch(slot -> slot.stream()
                                .anyMatch(mapping -> mapping.column().equals(COLLATERAL_TYPE)));
        List<String> key = keyedByType
                ? List.of(OldTables.APP_ID, COLLATERAL_TYPE, slotColumn)
                : List.of(OldTables.APP_ID, slotColumn);
        table.set("key", Json.texts(key)).set("columns", tableColumns(key));
        ArrayNode templates = table.putArray("templates");
        slots.forEach((slot, mappings) -> templates.add(template(slot, mappings)));
        return table;
    }

    private ObjectNode tableColumns(List<String> key) {
        ObjectNode own = Json.object();
        own.putObject(slotColumn).put("type", "smallint");
        byColumn.forEach((name, mappings) -> {
            ColumnType type = Types.ofAll(mappings);
            ObjectNode column =
                    own.putObject(name).put("type", (key.contains(name) ? Types.forKey(type) : type).toString());
            if (mappings.stream().anyMatch(SlotTables::readsText)) {
                column.set("null_if", Json.texts(ListTables.MEANINGLESS));
            }
        });
        if (!isCollateral) {
            own.putIfAbsent(LIENHOLDER, Json.object().put("type", "boolean"));
            own.withObjectProperty(LIENHOLDER).put("value", 0);
        }
        return own;
    }

    private static boolean readsText(OldMapping mapping) {
        return !mapping.isCalculated() && !mapping.has(Step.CHAR_TO_BIT);
    }

    private ObjectNode template(int slot, List<OldMapping> mappings) {
        ObjectNode cells = Json.object().set(slotColumn, Json.object().put("value", slot));
        List<String> telling = new ArrayList<>();
        List<String> tests = new ArrayList<>();
        columns.byColumn(mappings).forEach((name, rivals) -> {
            List<Value> values = new ArrayList<>();
            rivals.forEach(mapping -> values.add(0, value(mapping)));
            OldMapping last = rivals.get(rivals.size() - 1);
            Value value = Value.firstOf(values);
            ObjectNode cell = value.column(null);
            if (isCollateral && last.defaultIsSet() && !last.has(Step.CHAR_TO_BIT)) {
                Types.defaultOf(last, notes).ifPresent(otherwise -> cell.set("default", otherwise));
            }
            cells.set(name, brief(Json.describe(cell, last.description())));
            if (isCollateral ? readsText(last) : !last.has(Step.CHAR_TO_BIT)) {
                test(last, value, cell).ifPresentOrElse(tests::add, () -> telling.add(ExpressionText.column(name)));
            }
        });
        if (!telling.isEmpty()) {
            tests.add(0, ExpressionText.firstOf(telling) + " IS NOT NULL");
        }
        if (tests.isEmpty()) {
            notes.suspicious(step + "(" + slot + ")", "never gives a row: bits and expressions alone make none");
        }
        return Json.object()
                .put("keep_if", tests.isEmpty() ? "FALSE" : String.join(" OR ", tests))
                .set("columns", cells);
    }

    /** What makes the row exist, where that is not simply a value in the column. */
    private Optional<String> test(OldMapping mapping, Value value, ObjectNode cell) {
        boolean isWholesale = isCollateral && mapping.column().equals(WHOLESALE_VALUE) && !cell.has("clean");
        if (!cell.has("default")) {
            return isWholesale ? Optional.of(WHOLESALE_VALUE + " > 0") : Optional.empty();
        }
        String read = value.expression();
        if (isWholesale) {
            // A value that is no number keeps the row, so that the column reports it.
            return Optional.of(
                    "COALESCE(TRY_CAST(" + read + " AS double) > 0, " + ExpressionText.isMeaningful(read) + ")");
        }
        return Optional.of(
                cell.has("clean")
                        ? "DIGITS(" + columns.start(mapping).expression() + ") IS NOT EMPTY"
                        : ExpressionText.isMeaningful(read));
    }

    private Value value(OldMapping mapping) {
        Value value = columns.start(mapping);
        for (Step other : mapping.steps()) {
            if (other.name().equals(Step.CHAR_TO_BIT)) {
                value = columns.bit(value, other);
            } else if (other.takesNumber() && isCollateral) {
                value = Columns.number(value, mapping, other);
            } else if (!other.name().equals(step)) {
                columns.skip(mapping, other);
            }
        }
        return roundedAsAlone(value, mapping, Types.ofAll(Objects.requireNonNull(byColumn.get(mapping.column()))));
    }
}
