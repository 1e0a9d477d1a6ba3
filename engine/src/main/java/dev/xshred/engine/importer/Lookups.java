package dev.xshred.engine.importer;

import dev.xshred.engine.syntax.Nearest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the enum and bit tables that mappings use into native lookups. */
final class Lookups {
    private final OldContract old;
    private final Notes notes;
    private final ObjectNode used = Json.object();
    private final Set<String> constants = new HashSet<>();

    Lookups(OldContract old, Notes notes) {
        this.old = old;
        this.notes = notes;
    }

    Value throughEnum(Value code, OldMapping mapping) {
        String name = enumName(mapping);
        JsonNode table = old.enums().path(name);
        if (!table.isObject()) {
            throw mapping.wrong("enum_mappings has no table " + name
                    + Nearest.hint(name, old.enums().propertyNames()));
        }
        if (table.size() == 1 && table.has("")) {
            constants.add(name);
            return Value.constant(table.path(""));
        }
        if (table.isEmpty()) {
            notes.suspicious(mapping.place(), "the enum " + name + " is empty, so any value here is an unknown code");
        } else if (table.has("")) {
            notes.mended(
                    mapping.place(), "the enum's \"\" serves blanks only; the extractor gave it to unknown codes too");
        }
        used.set(name, table);
        return code.lookedUp(name);
    }

    /** What the mapping's enum gives for a blank; a missing node if nothing. */
    JsonNode forBlank(OldMapping mapping) {
        return old.enums().path(enumName(mapping)).path("");
    }

    private static String enumName(OldMapping mapping) {
        return mapping.enumName().isEmpty() ? mapping.column() : mapping.enumName();
    }

    /** A blank is 0 unless the table says otherwise. */
    Value throughBits(Value code, String name) {
        ObjectNode table = Json.object();
        old.bits().path(name).forEachEntry((text, bit) -> table.putIfAbsent(text.strip(), bit));
        if (table.isEmpty()) {
            notes.mended(name, "bit_conversions lacks this table, so all was 0; now the usual words for yes are 1");
            List.of("Y", "yes", "true", "1").forEach(word -> table.put(word, 1));
            List.of("N", "no", "false", "0").forEach(word -> table.put(word, 0));
        }
        table.putIfAbsent("", IntNode.valueOf(0));
        used.set(name, table);
        return code.lookedUp(name);
    }

    ObjectNode finish() {
        old.enums().propertyNames().stream()
                .filter(name -> !used.has(name) && !constants.contains(name))
                .forEach(name -> notes.ignored(name, "no mapping uses this enum"));
        return used;
    }
}
