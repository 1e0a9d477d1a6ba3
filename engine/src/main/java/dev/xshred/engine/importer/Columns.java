package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.Cleaning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Translates a mapping's chain of steps into the source, steps and default of a native column. */
final class Columns {
    /** Steps that ask for nothing but the conversion, which every column gets. */
    private static final Set<String> CONVERTING = Set.of("identity_insert", "extract_date");

    private final Sources sources;
    private final Lookups lookups;
    private final Notes notes;
    private final boolean forgives;

    Columns(OldContract old, Elements elements, Lookups lookups, Notes notes, Importer.BadValues badValues) {
        this.forgives = badValues == Importer.BadValues.FORGIVE;
        this.sources = new Sources(old, elements, notes);
        this.lookups = lookups;
        this.notes = notes;
    }

    Sources sources() {
        return sources;
    }

    /** The columns of a table that is not made by a row-creating step. The keys replace any mapping to them. */
    ObjectNode of(List<OldMapping> mappings, List<String> keys) {
        ObjectNode columns = Json.object();
        byColumn(mappings).forEach((name, rivals) -> {
            if (!keys.contains(name)) {
                columns.set(name, column(rivals));
            }
        });
        return columns;
    }

    Map<String, List<OldMapping>> byColumn(List<OldMapping> mappings) {
        Map<String, List<OldMapping>> byColumn = new LinkedHashMap<>();
        for (OldMapping mapping : mappings) {
            if (mapping.column().isEmpty()) {
                notes.ignored(mapping.place(), "has no target_column, and no step that makes rows of this table");
            } else {
                byColumn.computeIfAbsent(mapping.column(), unused -> new ArrayList<>())
                        .add(mapping);
            }
        }
        return byColumn;
    }

    /** Of several mappings to one column, the last that gives a value wins. */
    private ObjectNode column(List<OldMapping> rivals) {
        List<OldMapping> plain = rivals.stream()
                .filter(mapping -> !mapping.has(Step.PRIMARY) && !mapping.has(Step.SECONDARY))
                .toList();
        if (plain.size() > 1) {
            throw plain.get(1).wrong("mappings[" + plain.get(0).number() + "] fills this column already");
        }
        List<Value> values = new ArrayList<>();
        Optional<JsonNode> otherwise = Optional.empty();
        for (OldMapping mapping : rivals) {
            Optional<JsonNode> itsDefault = takesDefault(mapping) ? Types.defaultOf(mapping, notes) : Optional.empty();
            if (itsDefault.isPresent()) {
                values.clear();
                otherwise = itsDefault;
            }
            values.add(0, chain(mapping));
        }
        ObjectNode column = Value.firstOf(values).column(Types.ofAll(rivals));
        otherwise.ifPresent(value -> column.set("default", value));
        OldMapping last = rivals.get(rivals.size() - 1);
        if (forgives) {
            forgive(column, last);
        }
        return Json.describe(column, last.description());
    }

    /** Handles the cases in which the extractor stored one value for bad input and another for blank input. */
    private void forgive(ObjectNode column, OldMapping mapping) {
        JsonNode forUnknownCode = mapping.has(Step.ENUM) ? lookups.forBlank(mapping) : MissingNode.getInstance();
        if (column.has("expr") && forUnknownCode.isValueNode()) {
            // Only a bad value reaches this default, since the lookup in the expression serves blanks.
            column.set("default", forUnknownCode);
        } else if (column.has("default")
                && !column.has("lookup")
                && (mapping.nullable() || (mapping.dataType().equals("decimal") && mapping.length() != null))) {
            column.put("on_invalid", "null");
        }
    }

    /** Whether even a document without any of its attributes gives a value that is not a default. */
    boolean alwaysHasData(OldMapping mapping) {
        if (mapping.has(Step.ENUM) && !lookups.forBlank(mapping).isMissingNode()) {
            return !mapping.defaultIsSet()
                    || !lookups.forBlank(mapping)
                            .asString("")
                            .equals(mapping.defaultValue().asString());
        }
        if (mapping.isCalculated()) {
            return Types.of(mapping).kind() == Kind.TEXT
                    && FormulaParser.parse(mapping) instanceof Formula.Case choice
                    && choice.otherwise() instanceof Formula.Text;
        }
        return isAlwaysABit(mapping) || mapping.has(Step.CURRENT_TIME);
    }

    private static boolean isAlwaysABit(OldMapping mapping) {
        return !mapping.isCalculated()
                && !mapping.steps().isEmpty()
                && mapping.steps().get(0).isBit();
    }

    /** A column that may be null takes its default only if the first step is one that applies it. */
    private static boolean takesDefault(OldMapping mapping) {
        if (isAlwaysABit(mapping)) {
            return false;
        }
        if (!mapping.nullable()) {
            return mapping.hasDefault();
        }
        return mapping.defaultIsSet()
                && !mapping.isCalculated()
                && mapping.selector().isEmpty()
                && mapping.steps().stream()
                        .limit(1)
                        .noneMatch(step -> List.of(Step.ENUM, Step.CURRENT_TIME).contains(step.name()));
    }

    private Value chain(OldMapping mapping) {
        Value value = start(mapping);
        boolean first = !mapping.isCalculated();
        for (Step step : mapping.steps()) {
            if (step.isBit()) {
                // A null from an earlier step ends the chain, so it does not become 0.
                value = first ? bit(value, step) : bit(value, step).onlyIfThereIs(value);
            } else if (step.takesNumber()) {
                value = number(value, mapping, step);
            } else if (step.name().equals(Step.ENUM)) {
                value = mapping.isCalculated()
                        ? Value.firstOf(List.of(value, lookups.throughEnum(sources.read(mapping), mapping)))
                        : lookups.throughEnum(value, mapping);
            } else {
                skip(mapping, step);
            }
            first = false;
        }
        return value;
    }

    /** The mapping's expression if it has one, else its attribute. */
    Value start(OldMapping mapping) {
        Types.review(mapping, notes);
        if (!mapping.isCalculated()) {
            return sources.read(mapping);
        }
        Formula formula = FormulaParser.parse(mapping);
        FormulaReview.of(formula, mapping, notes);
        FormulaWriter writer = new FormulaWriter(name -> sources.name(mapping, name));
        return Value.computed(writer.write(Shortcuts.of(formula)));
    }

    Value bit(Value value, Step step) {
        return lookups.throughBits(value, step.name());
    }

    static Value number(Value value, OldMapping mapping, Step step) {
        boolean allDigits = step.name().equals(Step.NUMBERS_ONLY) && !Types.isNumber(Types.of(mapping));
        return value.cleaned(allDigits ? Cleaning.DIGITS : Cleaning.NUMBER);
    }

    /** Skips a step that adds nothing to what {@link #start} gave, with a note where the user should know. */
    void skip(OldMapping mapping, Step step) {
        if (step.name().equals(Step.CURRENT_TIME)) {
            notes.mended(
                    mapping.place(),
                    "a blank is null and not the current time, so that a replay gives the same rows; to get the time,"
                            + " make the table's column NOT NULL with a default");
        } else if (!step.isSelector() && !step.name().equals(Step.CALCULATED) && !CONVERTING.contains(step.name())) {
            notes.ignored(mapping.place(), "the step " + step.name() + " had no effect here in the extractor either");
        }
    }
}
