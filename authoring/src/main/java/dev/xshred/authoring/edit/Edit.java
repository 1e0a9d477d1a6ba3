package dev.xshred.authoring.edit;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A change to one line of a contract.
 *
 * @param place the keys that lead to an object
 * @param members to set there, or to remove
 * @param caution what it costs or assumes; empty if it keeps every value
 */
public record Edit(List<String> place, ObjectNode members, boolean removes, String caution) {
    public static Edit set(List<String> place, String key, Object value, String caution) {
        return new Edit(place, JsonNodeFactory.instance.objectNode(), false, caution).and(key, value);
    }

    public static Edit remove(List<String> place, String key, String caution) {
        return new Edit(place, JsonNodeFactory.instance.objectNode().putNull(key), true, caution);
    }

    /** @param value a text, a boolean, a list of texts or a node */
    public Edit and(String key, Object value) {
        ObjectNode more = members.deepCopy();
        if (value instanceof List<?> items) {
            ArrayNode array = more.putArray(key);
            items.forEach(item -> array.add(item.toString()));
        } else if (value instanceof JsonNode node) {
            more.set(key, node);
        } else if (value instanceof Boolean truth) {
            more.put(key, truth);
        } else {
            more.put(key, value.toString());
        }
        return new Edit(place, more, removes, caution);
    }

    /** Both changes, which must set members of one object. */
    public Edit and(Edit other) {
        String cautions = Stream.of(caution, other.caution)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; "));
        return new Edit(place, members.deepCopy().setAll(other.members), false, cautions);
    }

    public boolean losesNothing() {
        return caution.isEmpty();
    }

    /** Returns this edit with an additional caution. */
    public Edit warning(String more) {
        return new Edit(place, members, removes, caution.isEmpty() ? more : caution + "; " + more);
    }

    public static JsonNode at(JsonNode contract, List<String> place) {
        JsonNode node = contract;
        for (String key : place) {
            node = node.isArray() ? node.path(Integer.parseInt(key)) : node.path(key);
        }
        return node;
    }

    void applyTo(JsonNode contract) {
        if (at(contract, place) instanceof ObjectNode owner) {
            if (removes) {
                owner.remove(members.propertyNames());
            } else {
                owner.setAll(members);
            }
        }
    }

    @Override
    public String toString() {
        String text = members.propertyStream()
                .map(member -> JsonNodeFactory.instance.stringNode(member.getKey())
                        + (removes ? "" : ": " + member.getValue()))
                .collect(Collectors.joining(", "));
        return (place.isEmpty() ? "at the top" : "in " + String.join(".", place))
                + (removes ? " remove " : " set ")
                + text;
    }
}
