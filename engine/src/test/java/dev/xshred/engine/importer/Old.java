package dev.xshred.engine.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractPrinter;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Builds a contract in the extractor's format. In all JSON here, a backtick stands for a double quote. */
final class Old {
    private static final String LOAN = "/Provenir/Request/CustData/loan";
    private static final String FRAME = """
            { `source_table`: `inbox`, `source_column`: `body`, `source_application_table`: `loan`,
              `table_insertion_order`: [`app_base`, `app_contact_base`, `processing_log`],
              `element_filtering`: { `filter_rules`: [
                { `element_type`: `contact`, `xml_child_path`: `~/person`, `description`: `Who applies`,
                  `required_attributes`: { `con_id`: true, `role`: [`MAIN`, `CO`] } },
                { `element_type`: `address`, `xml_child_path`: `~/person/home`,
                  `required_attributes`: { `kind`: [`NOW`, `PAST`] } },
                { `element_type`: `employment`, `xml_child_path`: `~/person/job`,
                  `required_attributes`: { `kind`: [`NOW`, `PAST`], `checked`: true } } ] },
              `enum_mappings`: {
                `colour`: { `R`: 1, `G`: 2 }, `with_blank`: { `R`: 1, ``: 9 }, `constant`: { ``: 7 }, `empty`: {},
                `desk`: { `01`: `north` }, `kind`: { `NOW`: 1, `PAST`: 2 } },
              `bit_conversions`: { `char_to_bit`: { `Y`: 1, `N`: 0 }, `boolean_to_bit`: { `true`: 1, `no`: 0, ``: 0 } },
              `mappings`: [] }
            """;

    final ObjectNode json = parse(FRAME.replace("~", LOAN));
    private Importer.BadValues badValues = Importer.BadValues.REJECT;

    static Old withBase() {
        return new Old().map("app_base.app_id", "/Provenir/Request@ID", "int", "`mapping_type`: `identity_insert`");
    }

    private static ObjectNode parse(String json) {
        return (ObjectNode) ContractJson.parse(json.replace('`', '"').getBytes(UTF_8));
    }

    /**
     * @param target {@code table.column}
     * @param source {@code path@attribute}; a relative path starts at the application
     * @param more further members of the mapping, which is nullable unless they say otherwise
     */
    Old map(String target, String source, String type, String... more) {
        String[] to = target.split("\\.", -1);
        String[] from = source.split("@", -1);
        ObjectNode mapping = json.withArrayProperty("mappings")
                .addObject()
                .put("xml_path", from[0].startsWith("/") ? from[0] : from[0].isEmpty() ? LOAN : LOAN + "/" + from[0])
                .put("xml_attribute", from[1])
                .put("target_table", to[0])
                .put("target_column", to[1])
                .put("data_type", type)
                .put("nullable", true);
        Stream.of(more).forEach(members -> mapping.setAll(parse("{" + members + "}")));
        return this;
    }

    static String steps(String steps) {
        return "`mapping_type`: `" + steps + "`";
    }

    static String calculated(String expression) {
        return steps("calculated_field") + ", `expression`: `" + expression + "`";
    }

    Old lenient() {
        badValues = Importer.BadValues.FORGIVE;
        return this;
    }

    Importer.Translation translation() {
        return Importer.translate(json, badValues);
    }

    List<String> notes() {
        return translation().notes().stream().map(Note::toString).toList();
    }

    /** By way of the printed text, as its users get it. */
    Contract contract() {
        return Contracts.load(ContractPrinter.print(translation().contract()));
    }

    static String document(String attributes, String content) {
        return "<Provenir><Request ID='5'><CustData><loan " + attributes + ">" + content
                + "</loan></CustData></Request></Provenir>";
    }

    /** The rows of one table without its name, and then the findings. */
    List<String> rows(String table, String attributes, String content) {
        return Shredding.lines(contract(), document(attributes, content)).stream()
                .filter(line -> Stream.of(table + " ", "finding ", "rejected ").anyMatch(line::startsWith))
                .map(line -> line.replaceFirst("^" + table + " | at /.*", ""))
                .toList();
    }

    /** The first column after the key in {@code app_base}, or {@code !} and the code of the one fault. */
    String value(String attributes, String content) {
        return Shredding.value(Shredding.shred(contract(), Xml.of(document(attributes, content))));
    }
}
