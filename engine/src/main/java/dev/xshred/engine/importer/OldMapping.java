package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One entry of the extractor's {@code mappings}. A text that it does not give is empty.
 *
 * @param number its index in the list
 * @param length of a text, or the scale of a decimal
 */
record OldMapping(
        int number,
        String path,
        String attribute,
        String table,
        String column,
        String dataType,
        @Nullable Integer length,
        List<Step> steps,
        boolean nullable,
        JsonNode defaultValue,
        String expression,
        String enumName,
        String description) {

    /** One name of {@code mapping_type}, with what stands in its parentheses. */
    record Step(String name, String parameter) {
        static final String PRIMARY = "last_valid_pr_contact";
        static final String SECONDARY = "last_valid_sec_contact";
        static final String AUTHORISED_USER = "authu_contact";
        static final String CURRENT_ADDRESS = "curr_address_only";
        static final String CALCULATED = "calculated_field";
        static final String ENUM = "enum";
        static final String CHAR_TO_BIT = "char_to_bit";
        static final String BOOLEAN_TO_BIT = "boolean_to_bit";
        static final String NUMBERS_ONLY = "numbers_only";
        static final String EXTRACT_NUMERIC = "extract_numeric";
        static final String CURRENT_TIME = "default_getutcdate_if_null";

        boolean isSelector() {
            return List.of(PRIMARY, SECONDARY, AUTHORISED_USER, CURRENT_ADDRESS).contains(name);
        }

        boolean isBit() {
            return name.equals(CHAR_TO_BIT) || name.equals(BOOLEAN_TO_BIT);
        }

        boolean takesNumber() {
            return name.equals(NUMBERS_ONLY) || name.equals(EXTRACT_NUMERIC);
        }
    }

    /** How notes name it. */
    String place() {
        return table + (column.isEmpty() ? " @" + attribute : "." + column);
    }

    ContractException wrong(String problem) {
        return new ContractException("mappings[" + number + "] (" + place() + "): " + problem);
    }

    boolean has(String step) {
        return step(step).isPresent();
    }

    Optional<Step> step(String name) {
        return steps.stream().filter(step -> step.name().equals(name)).findFirst();
    }

    String parameterOf(String step) {
        return step(step).orElseThrow().parameter();
    }

    /** The parameter, where it is the code of an enum column. */
    int codeOf(String step) {
        try {
            return Integer.parseInt(parameterOf(step));
        } catch (NumberFormatException e) {
            throw wrong(step + " needs a whole number in its parentheses");
        }
    }

    /** Each selector replaces what was read before it. */
    Optional<String> selector() {
        return steps.stream().filter(Step::isSelector).map(Step::name).reduce((earlier, later) -> later);
    }

    boolean isCalculated() {
        return !expression.isEmpty();
    }

    boolean hasDefault() {
        return defaultValue.isValueNode()
                && !defaultValue.isNull()
                && !defaultValue.asString().isBlank();
    }

    /** To the extractor, the number 0 is no default, unless the column cannot be null. */
    boolean defaultIsSet() {
        return hasDefault()
                && !(defaultValue.isNumber() && defaultValue.asDecimal().signum() == 0);
    }
}
