package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.reading.ContractReader;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Translates a contract of the Python extractor into a native one. */
public final class Importer {
    /** What becomes of a document with a value that does not fit its column. */
    public enum BadValues {
        REJECT,
        /** As in the extractor, the value is cut or replaced, but the original is kept as a finding. */
        FORGIVE
    }

    /** @param notes what was fixed, ignored or found suspicious */
    public record Translation(JsonNode contract, List<Note> notes) {}

    private final OldContract old;
    private final Notes notes = new Notes();
    private final Elements elements;
    private final Lookups lookups;

    private Importer(JsonNode json) {
        this.old = new OldContractReader(notes).read(json);
        this.elements = new Elements(old, notes);
        this.lookups = new Lookups(old, notes);
    }

    public static boolean recognises(JsonNode json) {
        return !json.has("xshred")
                && Stream.of("mappings", "source_table", "table_insertion_order")
                        .anyMatch(json::has);
    }

    /** Whether a native contract looks like one that was translated to reject bad values. */
    public static boolean isStrictTranslation(JsonNode json) {
        return json.path("root").asString("").equals(Elements.ROOT)
                && json.has(ContractReader.AUTO_EVOLVE)
                && !json.has("on_invalid");
    }

    /** Throws {@link ContractException}. */
    public static Translation translate(JsonNode json, BadValues badValues) {
        if (!recognises(json)) {
            throw new ContractException(
                    json.has("xshred")
                            ? "this is a native contract already"
                            : "not a contract of the Python extractor, which has \"source_table\" and \"mappings\"");
        }
        Importer importer = new Importer(json);
        ObjectNode contract = importer.contract(badValues);
        return new Translation(contract, importer.notes.all());
    }

    private ObjectNode contract(BadValues badValues) {
        ObjectNode tables =
                new OldTables(old, elements, new Columns(old, elements, lookups, notes, badValues), notes).all();
        ObjectNode contract = Json.object().put("xshred", ContractReader.FORMAT).put("name", old.sourceTable());
        Json.describe(contract, old.description());
        contract.putObject("source")
                .put("schema", old.schema())
                .put("table", old.sourceTable())
                .put("key_column", OldTables.APP_ID)
                .put("xml_column", old.sourceColumn())
                .put(ContractReader.LISTED_IN, "dbo." + Elements.lastName(old.applicationPath()));
        // The extractor never altered tables, and the ones that it filled are managed by a DBA.
        contract.put("target_schema", old.schema())
                .put(ContractReader.AUTO_EVOLVE, false)
                .put("root", Elements.ROOT)
                .put("require", Elements.fromRoot(old.applicationPath()))
                .put("attribute_case", "any")
                .put("locale", Types.LOCALE.toLanguageTag())
                .put("empty", "null")
                .put("round", true);
        if (badValues == BadValues.FORGIVE) {
            // The second locale parses dates such as 25/03/1980, which are invalid with the month first.
            contract.putArray("locale").add(Types.LOCALE.toLanguageTag()).add(Locale.UK.toLanguageTag());
            contract.put("on_too_long", "truncate").put("on_invalid", "default");
            if (tables.path(ContactTables.CONTACTS) instanceof ObjectNode contacts) {
                contacts.put("on_taken", "skip");
            }
        }
        contract.set("choices", elements.choices());
        contract.putObject("checks").put("the request's ID is above 0", OldTables.APP_ID + " > 0");
        contract.set("tables", tables);
        contract.set("lookups", lookups.finish());
        return contract;
    }
}
