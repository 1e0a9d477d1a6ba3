package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Makes a table that has at most one row for each mapping: scores, indicators, history and the like. */
final class ListTables {
    private static final String SCORE = "add_score";
    private static final String INDICATOR = "add_indicator";
    private static final String HISTORY = "add_history";
    private static final String REPORT = "add_report_lookup";
    private static final String EXCEPTION = "policy_exceptions";

    /** The step that makes the rows of each table. */
    static final Map<String, String> STEPS = Map.of(
            "scores", SCORE,
            "indicators", INDICATOR,
            "app_historical_lookup", HISTORY,
            "app_report_results_lookup", REPORT,
            "app_policy_exceptions_rl", EXCEPTION);

    /** Strings that tables with row-creating steps treat as null. */
    static final List<String> MEANINGLESS = List.of("null", "none");

    private static final List<String> TRUE_WORDS = List.of("y", "yes", "true", "t", "1");
    private static final String NAME = "name";
    private static final String VALUE = "value";

    private final Columns columns;
    private final Notes notes;
    private final String step;
    private final List<OldMapping> mappings;
    private final ObjectNode own = Json.object();
    private final ArrayNode templates = JsonNodeFactory.instance.arrayNode();

    ListTables(Columns columns, Notes notes, String step, List<OldMapping> mappings) {
        this.columns = columns;
        this.notes = notes;
        this.step = step;
        this.mappings = mappings;
    }

    /** Empty if no mapping makes a row. */
    Optional<ObjectNode> fill(ObjectNode table) {
        mappings.forEach(mapping -> mapping.steps().stream()
                .filter(other -> !other.name().equals(step))
                .forEach(other -> columns.skip(mapping, other)));
        switch (step) {
            case SCORE -> scores(table);
            case INDICATOR -> indicators(table);
            case HISTORY -> history(table);
            case REPORT -> reports(table);
            default -> exceptions(table);
        }
        table.set("columns", own);
        if (!templates.isEmpty()) {
            table.set("templates", templates);
        }
        return Optional.of(table).filter(made -> made.has("templates") || made.has("pairs"));
    }

    private void scores(ObjectNode table) {
        String name = "score_identifier";
        ColumnType type = Types.ofAll(mappings);
        keyedBy(table, name, this::name);
        valueColumn("score", type);
        List<Value> values = mappings.stream()
                .map(mapping -> SlotTables.roundedAsAlone(columns.start(mapping), mapping, type))
                .toList();
        if (!table.has("on_duplicate")
                && values.stream().allMatch(Value::isBarePath)
                && mappings.stream().allMatch(mapping -> mapping.description().isEmpty())) {
            table.set("columns", own);
            ObjectNode from =
                    table.putObject("pairs").put(NAME, name).put(VALUE, "score").putObject("from");
            for (int i = 0; i < values.size(); i++) {
                from.set(name(mappings.get(i)), values.get(i).source());
            }
            return;
        }
        table.put("keep_if", "score IS NOT NULL");
        for (int i = 0; i < values.size(); i++) {
            template(mappings.get(i))
                    .putObject("columns")
                    .set(name, constant(name(mappings.get(i))))
                    .set("score", SlotTables.brief(values.get(i).column(null)));
        }
    }

    private void indicators(ObjectNode table) {
        keyedBy(table, "indicator", this::name);
        own.set(VALUE, Value.constant(StringNode.valueOf("1")).column(ColumnType.text(0)));
        for (OldMapping mapping : mappings) {
            template(mapping)
                    .put(
                            "keep_if",
                            ExpressionText.isAmong(columns.start(mapping).expression(), TRUE_WORDS))
                    .putObject("columns")
                    .set("indicator", constant(name(mapping)));
        }
    }

    private void history(ObjectNode table) {
        Function<OldMapping, String> name = mapping -> "[" + mapping.attribute() + "]";
        Function<OldMapping, String> source = mapping -> "[" + Elements.lastName(mapping.path()) + "]";
        keyedBy(table, NAME, name);
        typed("source", Types.forNames(mappings.stream().map(source)));
        if (distinct(name) < distinct(mapping -> name.apply(mapping) + source.apply(mapping))) {
            notes.mended(mappings.get(0).table(), "two elements give one name, so source is part of the key");
            table.withArrayProperty("key").add("source");
        }
        meaningfulOnly(table, VALUE, mappings);
        for (OldMapping mapping : mappings) {
            ObjectNode template = template(mapping);
            boolean fallsBack = !mapping.isCalculated() && mapping.selector().equals(Optional.of(Step.PRIMARY));
            if (fallsBack) {
                template.putObject("rows")
                        .put("from", columns.sources().amongPrimaryContacts(mapping))
                        .put("where", ExpressionText.isMeaningful("{.}"))
                        .put("pick", "last");
            }
            template.putObject("columns")
                    .set(NAME, constant(name.apply(mapping)))
                    .set("source", constant(source.apply(mapping)))
                    .set(VALUE, fallsBack ? StringNode.valueOf(".") : read(mapping));
        }
    }

    private void reports(ObjectNode table) {
        String report = "source_report_key";
        keyedBy(table, NAME, OldMapping::attribute);
        meaningfulOnly(table, VALUE, mappings);
        for (OldMapping mapping : mappings) {
            ObjectNode cells = template(mapping)
                    .putObject("columns")
                    .set(NAME, constant(mapping.attribute()))
                    .set(VALUE, read(mapping));
            if (!mapping.parameterOf(step).isEmpty()) {
                typed(report, Types.forNames(mappings.stream().map(other -> other.parameterOf(step))));
                cells.set(report, constant(mapping.parameterOf(step)));
            }
        }
    }

    /** A mapping without a code makes no row. The first such mapping fills the notes column of every row. */
    private void exceptions(ObjectNode table) {
        String type = "policy_exception_type_enum";
        List<OldMapping> coded = mappings.stream()
                .filter(mapping -> !mapping.parameterOf(step).isEmpty())
                .toList();
        List<OldMapping> remarks =
                mappings.stream().filter(mapping -> !coded.contains(mapping)).toList();
        remarks.stream()
                .skip(coded.isEmpty() ? 0 : 1)
                .forEach(mapping -> notes.ignored(mapping.place(), "gives neither an exception nor the notes of one"));
        if (coded.isEmpty()) {
            return;
        }
        table.set("key", Json.texts(List.of(OldTables.APP_ID, type)));
        typed(type, ColumnType.of(Kind.SMALLINT));
        meaningfulOnly(table, "reason_code", coded);
        for (OldMapping mapping : remarks.stream().limit(1).toList()) {
            ObjectNode column = columns.start(mapping).column(textOf(List.of(mapping)));
            own.set("notes", Json.describe(column.set("null_if", Json.texts(MEANINGLESS)), mapping.description()));
        }
        for (OldMapping mapping : coded) {
            template(mapping)
                    .putObject("columns")
                    .set(type, Json.object().put(VALUE, mapping.codeOf(step)))
                    .set("reason_code", read(mapping));
        }
    }

    /** The extractor updated a row whose name came again. */
    private void keyedBy(ObjectNode table, String column, Function<OldMapping, String> name) {
        table.set("key", Json.texts(List.of(OldTables.APP_ID, column)));
        typed(column, Types.forNames(mappings.stream().map(name)));
        if (distinct(name) < mappings.size()) {
            table.put("on_duplicate", "last");
        }
    }

    private long distinct(Function<OldMapping, String> name) {
        return mappings.stream().map(name).distinct().count();
    }

    private void meaningfulOnly(ObjectNode table, String column, List<OldMapping> givers) {
        valueColumn(column, textOf(givers));
        table.put("keep_if", ExpressionText.column(column) + " IS NOT NULL");
    }

    /** These values are stored as text, whatever their data_type. */
    private static ColumnType textOf(List<OldMapping> givers) {
        ColumnType type = Types.ofAll(givers);
        return type.kind() == Kind.TEXT ? type : ColumnType.text(0);
    }

    private void valueColumn(String column, ColumnType type) {
        typed(column, type).set("null_if", Json.texts(MEANINGLESS));
    }

    private ObjectNode typed(String column, ColumnType type) {
        return own.putObject(column).put("type", type.toString());
    }

    private String name(OldMapping mapping) {
        if (mapping.parameterOf(step).isEmpty()) {
            throw mapping.wrong(step + " needs a name in its parentheses");
        }
        return mapping.parameterOf(step);
    }

    private ObjectNode template(OldMapping mapping) {
        return Json.describe(templates.addObject(), mapping.description());
    }

    private JsonNode read(OldMapping mapping) {
        return SlotTables.brief(columns.start(mapping).column(null));
    }

    private static ObjectNode constant(String text) {
        return Json.object().put(VALUE, text);
    }
}
