package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says which contacts, addresses or employments count.
 *
 * @param required the values that each attribute may have; none means any that is not blank
 */
record FilterRule(String elementType, String description, String path, Map<String, List<String>> required) {
    static final String CONTACT = "contact";
    static final String ADDRESS = "address";
    static final String EMPLOYMENT = "employment";

    String element() {
        return Elements.lastName(path);
    }

    /** The first attribute that has a list of values. */
    Optional<String> typeAttributeIfAny() {
        return required.keySet().stream()
                .filter(attribute -> !valuesOf(attribute).isEmpty())
                .findFirst();
    }

    String typeAttribute() {
        return typeAttributeIfAny()
                .orElseThrow(() -> new ContractException("element_filtering.filter_rules: the rule for " + elementType
                        + " needs an attribute with a list of types in \"required_attributes\""));
    }

    /** Best first. */
    List<String> types() {
        return valuesOf(typeAttribute());
    }

    /** An expression for the type of the element at hand. */
    String type() {
        return ExpressionText.path(Elements.attribute(typeAttribute()));
    }

    /** @param rank of a type in the list, from 0 */
    String isOfRank(int rank) {
        return ExpressionText.isAmong(type(), types().subList(rank, rank + 1));
    }

    String condition(String attribute) {
        String value = ExpressionText.path(Elements.attribute(attribute));
        return valuesOf(attribute).isEmpty()
                ? value + " IS NOT EMPTY"
                : ExpressionText.isAmong(value, valuesOf(attribute));
    }

    private List<String> valuesOf(String attribute) {
        return required.getOrDefault(attribute, List.of());
    }
}
