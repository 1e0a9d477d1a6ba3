package dev.xshred.engine.importer;

import static dev.xshred.engine.importer.Old.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.SourceHints;
import dev.xshred.engine.layout.Table;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract as a whole: its envelope, its formats, its refusals and its notes. */
class ImporterTest {
    private final Old old = Old.withBase();

    @Test
    void namesThePipelineItsSourceAndItsSchema() {
        assertThat(old.contract().name()).isEqualTo("inbox");
        assertThat(old.contract().source())
                .isEqualTo(new SourceHints("dbo", "inbox", "app_id", "body", "dbo.loan", "dbo"));

        old.json.put("target_schema", "moved");

        assertThat(old.contract().source())
                .isEqualTo(new SourceHints("moved", "inbox", "app_id", "body", "dbo.loan", "moved"));
    }

    @Test
    void theOldFormatLoadsAsThePrintedContractDoes() {
        old.map("app_contact_base.name", "person@first_name", "string", "`description`: `As on the form`");

        assertThat(Contracts.load(old.json.toString()).json())
                .isEqualTo(old.contract().json())
                .contains("As on the form", "Who applies")
                .doesNotContain("//");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <Provenir xmlns='urn:x'><Request ID=' 7 '><CustData><loan/></CustData></Request></Provenir> | app_base 7
            <Provenir><Request ID='0'><CustData><loan/></CustData></Request></Provenir>   | rejected check
            <Provenir><Request ID='1.5'><CustData><loan/></CustData></Request></Provenir> | rejected too_precise
            <Provenir><Request><CustData><loan/></CustData></Request></Provenir>          | rejected required
            <Provenir><Request ID='7'><CustData><card/></CustData></Request></Provenir>   | rejected required
            <Other/>                                                                      | rejected wrong_root
            """)
    void aDocumentNeedsItsEnvelope(String xml, String outcome) {
        assertThat(Shredding.lines(old.lenient().contract(), xml))
                .singleElement()
                .asString()
                .startsWith(outcome);
    }

    @Test
    void withoutTheBaseTableAnotherIsTheRoot() {
        Old other = new Old().map("scores.", "@a", "int", steps("add_score(A)")).map("summary.a", "@a", "int");

        assertThat(Shredding.lines(other.contract(), Old.document("a='1'", "")))
                .containsExactly("summary 5 | 1", "scores 5 | A | 1");
    }

    @Test
    void everyKeyCanBeIndexedAndDatesHaveOneType() {
        old.map("scores.", "@a", "int", steps("add_score(A)"))
                .map("indicators.", "@a", "string", steps("add_indicator(A)"))
                .map("app_historical_lookup.", "@a", "string", steps("add_history"))
                .map("app_report_results_lookup.", "@a", "string", steps("add_report_lookup"))
                .map("app_contact_address.address_type_enum", "person/home@kind", "string")
                .map("app_base.day", "@a", "date")
                .map("app_base.moment", "@a", "datetime");
        List<Table> tables = old.contract().layout().tables();

        assertThat(tables.stream()
                        .flatMap(table -> table.key().stream()
                                .map(key -> table.column(key).type().toString())))
                .containsOnly("int", "text(100)");
        assertThat(tables.get(0).column("day").type())
                .isEqualTo(tables.get(0).column("moment").type());
    }

    @ParameterizedTest
    @CsvSource({"old.yaml, UTF-8", "OLD.YML, UTF-16"})
    void readsYaml(String name, Charset charset, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve(name), """
                source_table: inbox
                source_column: body
                source_application_table: loan
                bit_conversions:
                  char_to_bit: {Y: 1, N: 0}
                mappings:
                - xml_path: &loan /Provenir/Request/CustData/loan
                  xml_attribute: a
                  target_table: app_base
                  target_column: flag
                  data_type: bit
                  mapping_type: [char_to_bit]
                - {xml_path: *loan, xml_attribute: b, target_table: app_base, target_column: b, data_type: int,
                   nullable: yes, default_value: 0}
                - {xml_path: *loan, xml_attribute: c, target_table: app_base, target_column: c, data_type: string,
                   default_value: '00 ø'}
                """, charset);

        assertThat(Shredding.lines(Contracts.load(file), Old.document("a='Y'", "")))
                .containsExactly("app_base 5 | true | null | 00 ø");

        Files.writeString(file, "mappings: [\nsource_table: a: b");

        assertThatThrownBy(() -> Contracts.load(file)).hasMessageContaining(name + ": not valid YAML");
    }

    @Test
    void listsEveryMissingKey() {
        old.map("app_base.v", "@a", "", "`data_length`: `long`", steps("calculated_field"))
                .json
                .remove("source_column");

        assertThatThrownBy(old::translation)
                .hasMessageContainingAll(
                        "source_column: ",
                        "mappings[1].data_type: ",
                        "mappings[1].data_length: ",
                        "mappings[1].expression: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app_base.color             | enum              | no table color; did you mean "colour"?
            app_base.twice             | numbers_only      | mappings[1] fills this column already
            scores.                    | add_score         | add_score needs a name
            app_collateral_rl.make     | add_collateral(a) | add_collateral needs a whole number
            """)
    void refusesAMappingThatCannotRun(String target, String step, String message) {
        old.map("app_base.twice", "@a", "int").map(target, "@a", "int", steps(step));

        assertThatThrownBy(old::translation)
                .isInstanceOf(ContractException.class)
                .hasMessageStartingWith("mappings[2] (")
                .hasMessageContaining(message);
    }

    @Test
    void refusesContactsWithoutARule() {
        old.map("app_contact_base.a", "person@a", "int").json.remove("element_filtering");

        assertThatThrownBy(old::translation).hasMessageContaining("\"element_type\" is contact");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            suspicious | multiplied by 12   | decimal | `expression`: `CASE WHEN b = 'MONTH' THEN a * 12 END`
            suspicious | the sum is null    | int     | `expression`: `a + b * 12`
            suspicious | write Request.ID   | int     | `expression`: `ID`
            suspicious | no type varchar    | varchar | `data_length`: 5
            suspicious | after the point    | decimal | `data_length`: 18
            suspicious | is cut             | string  | `data_length`: 1, `default_value`: `XX`
            suspicious | is left out        | int     | `default_value`: `XX`
            suspicious | is empty           | int     | `mapping_type`: `enum`, `enum_name`: `empty`
            mended     | no limit           | string  | `data_length`: -1
            mended     | field is missing   | int     | `expression`: `a`
            mended     | is a number        | int     | `expression`: `CASE WHEN a > 0 THEN 1 END`
            mended     | regular expression | int     | `expression`: `CASE WHEN a LIKE 'a.c' THEN 1 END`
            mended     | blanks only        | int     | `mapping_type`: `enum`, `enum_name`: `with_blank`
            mended     | current time       | date    | `mapping_type`: `default_getutcdate_if_null`
            ignored    | add_history had no | string  | `mapping_type`: `add_history`
            ignored    | mean data_length?  | string  | `data_lenght`: 5
            """)
    void saysWhatItMendedIgnoredOrDoubts(String kind, String words, String type, String more) {
        assertThat(old.notes()).noneMatch(note -> note.contains(words));

        old.map("app_base.monthly_pay", "@a", type, more);

        assertThat(old.notes())
                .anyMatch(note -> note.startsWith(kind + ": app_base.monthly_pay: ") && note.contains(words));
    }

    @Test
    void makesOneRemarkOnceForManyMappings() {
        IntStream.range(0, 6).forEach(i -> old.map("t.c" + i, "@a", "int", "`required`: true"));

        assertThat(old.notes())
                .containsOnlyOnce(
                        "ignored: t.c0, t.c1, t.c2, t.c3 and 2 more: \"required\" had no effect in the extractor either");
    }
}
