package dev.xshred.engine.plan;

import static dev.xshred.engine.Shredding.contract;
import static dev.xshred.engine.Shredding.lines;
import static dev.xshred.engine.Shredding.shred;
import static dev.xshred.engine.Shredding.value;
import static dev.xshred.engine.Shredding.withColumn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.FixedNames;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.rows.RowSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    private static final String POSITION = "`n`:{`from`:`position()`,`type`:`int`}";

    private static Contract withChildren(String top, String children) {
        return contract("{`xshred`:1,`root`:`/r | /s`," + top
                + "`tables`:{`t`:{`key`:`id`,`columns`:{`id`:{`from`:`@id`,`type`:`int`}}}," + children + "}}");
    }

    private static Contract withChild(String keys) {
        return withChildren("", "`c`:{`parent`:`t`,`rows`:`c`," + keys + "}");
    }

    @Test
    void aGrandchildGetsOnlyItsParentsKeyUnderTheNamesGiven() {
        Contract contract = withChildren("", """
                `g`:{`parent`:`c`,`parent_key`:`c_code`,`rows`:`g`,`key`:[`c_code`,`n`],`columns`:{%s}},
                `c`:{`parent`:`t`,`parent_key`:{`id`:`t_id`},`rows`:`c`,`key`:`code`,
                     `columns`:{`code`:{`from`:`@code`,`type`:`text`}}}""".formatted(POSITION));

        assertThat(lines(contract, "<s id='1'><c code='a'><g/><g/></c><c code='b'><g/></c></s>"))
                .containsExactly("t 1", "c 1 | a", "c 1 | b", "g a | 1", "g a | 2", "g b | 1");
        assertThat(contract.layout().table("g").parent()).isEqualTo(new Link("c", List.of("c_code")));
        assertThat(contract.layout().table("g").shiftingKey()).isTrue();
        assertThat(contract.layout().table("c").shiftingKey()).isFalse();
    }

    @Test
    void aRejectionListsEveryFaultOnceAndKeepsTheKey() {
        Contract contract = withChild("""
                `key`:[`id`,`code`],`checks`:{`positive`:`twice > 0`},
                `columns`:{`code`:{`from`:`@code`,`type`:`int`},`v`:{`from`:`@v`,`type`:`int`},
                           `twice`:{`expr`:`v * 2`,`type`:`int`,`required`:true}}""");
        String xml = "<r id='7'><c code='1' v='x'/><c code='01' v='1'/><c v='1'/><c code='2' v='-1'/></r>";

        assertThat(lines(contract, xml))
                .containsExactly(
                        "rejected invalid at /r/c[1]/@v",
                        "rejected duplicate_key at /r/c[2]",
                        "rejected required at /r/c[3]/@code",
                        "rejected check at /r/c[4]");
        assertThat(shred(contract, Xml.of(xml)).key()).isEqualTo("7");
        assertThat(new Shredder(contract, Limits.DEFAULT).keyOf(new Document("a.xml", Xml.of(xml))))
                .contains("7");
    }

    @ParameterizedTest
    @CsvSource({"a, ., rejected duplicate_key at /r", "b, c, rejected duplicate_key at /r/c[2]", "b, ., c 1 | b"})
    void constantKeysOfTemplatesClashIfTheyAreEqualOrRepeated(String second, String rows, String last) {
        Contract contract = contract("""
        {`xshred`:1,`root`:`/r`,`tables`:{`t`:{`key`:`id`,`columns`:{`id`:{`from`:`@id`,`type`:`int`}}},
         `c`:{`parent`:`t`,`key`:[`id`,`name`],`columns`:{`name`:{`type`:`text`}},`templates`:[
           {`columns`:{`name`:{`value`:`a`}}},{`rows`:`%s`,`columns`:{`name`:{`value`:`%s`}}}]}}}""".formatted(rows, second));

        assertThat(lines(contract, "<r id='1'><c/><c/></r>")).last().isEqualTo(last);
    }

    @Test
    void oneInstantInTwoOffsetsIsOneKey() {
        Contract contract = withChild("`key`:[`id`,`at`],`columns`:{`at`:{`from`:`.`,`type`:`timestamptz`}}");

        assertThat(lines(contract, "<r id='1'><c>2024-03-05T10:00:00Z</c><c>2024-03-05T12:00:00+02:00</c></r>"))
                .containsExactly("rejected duplicate_key at /r/c[2]");
    }

    @Test
    void aDroppedRowTakesItsFaultsAlongUnlessTheyDecideItsFate() {
        Contract contract = withChild("`keep_if`:`v > 0`,`key`:[`id`,`n`],`columns`:{" + POSITION
                + ",`v`:{`from`:`@v`,`type`:`int`},`w`:{`from`:`@w`,`type`:`int`,`required`:true}}");
        String xml = "<r id='1'><c v='0' w='bad'/><c/><c v='5' w='6'/></r>";

        assertThat(lines(contract, xml)).containsExactly("t 1", "c 1 | 1 | 5 | 6");
        assertThat(((RowSet.Accepted) shred(contract, Xml.of(xml))).skipped()).isEqualTo(Map.of("c", 2));
        assertThat(lines(contract, "<r id='1'><c v='bad' w='1'/></r>")).containsExactly("rejected invalid at /r/c/@v");
    }

    @Test
    void anEmptyRowIsSkippedButABadValueIsData() {
        Contract contract = withChild("`skip_empty`:true,`key`:[`id`,`n`],`columns`:{" + POSITION
                + ",`v`:{`from`:`@v`,`type`:`int`,`default`:0},`fixed`:{`value`:`x`,`type`:`text`}}");

        assertThat(lines(contract, "<r id='1'><c v=''/><c v='0'/></r>")).containsExactly("t 1", "c 1 | 1 | 0 | x");
        assertThat(lines(contract, "<r id='1'><c v='?'/></r>")).containsExactly("rejected invalid at /r/c/@v");
    }

    @Test
    void duplicatesMayYieldToTheFirstOrTheLast() {
        String keys = "`key`:[`id`,`k`],`columns`:{`k`:{`from`:`@k`,`type`:`int`},`v`:{`from`:`.`,`type`:`text`}}";
        String xml = "<r id='1'><c k='1'>a</c><c k='2'>b</c><c k='1'>c</c></r>";

        assertThat(lines(withChild("`on_duplicate`:`first`," + keys), xml)).endsWith("c 1 | 1 | a", "c 1 | 2 | b");
        assertThat(lines(withChild("`on_duplicate`:`last`," + keys), xml)).endsWith("c 1 | 1 | c", "c 1 | 2 | b");
    }

    @Test
    void pairsGiveAFixedListOfNames() {
        Contract contract = withChildren("", """
                `p`:{`parent`:`t`,`key`:[`id`,`name`],`columns`:{`name`:{`type`:`text`},`v`:{`type`:`int`}},
                     `pairs`:{`name`:`name`,`value`:`v`,`from`:{`One`:`@a`,`Two`:`b`}}}""");

        assertThat(lines(contract, "<r id='1' a=''><b>2</b></r>")).containsExactly("t 1", "p 1 | Two | 2");
        assertThat(lines(contract, "<r id='1' a='x'/>")).containsExactly("rejected invalid at /r/@a");
        assertThat(contract.layout().table("p").fixedNames())
                .isEqualTo(new FixedNames(List.of("name"), List.of(List.of("One"), List.of("Two"))));
    }

    @Test
    void recursionFollowsAnotherPathToAnyDepth() {
        Contract contract =
                withChild("`recursive`:{`rows`:`parts/part | ..`,`link`:{`n`:`up`}},`key`:[`id`,`n`],`columns`:{"
                        + POSITION + "}");
        String xml = "<r id='1'><c>" + "<parts><part>".repeat(490) + "</part></parts>".repeat(490) + "</c></r>";

        assertThat(lines(contract, xml)).hasSize(492).contains("c 1 | 1 | null").endsWith("c 1 | 491 | 490");
        assertThat(contract.layout().table("c").enclosing()).isEqualTo(new Link("c", List.of("id", "up")));
    }

    @Test
    void theLimitsOfRowsAndFaultsStopTheWork() {
        Contract contract = withChild("`key`:[`id`,`n`],`columns`:{" + POSITION + ",`v`:{`from`:`.`,`type`:`int`}}");
        Shredder shredder = new Shredder(contract, new Limits(10_000, 10, 3, 10));

        assertThat(shredder.shred(new Document("k", Xml.of("<r id='1'><c/><c/></r>"))))
                .isInstanceOf(RowSet.Accepted.class);
        assertThat(shredder.shred(new Document("k", Xml.of("<r id='1'><c/><c/><c/></r>")))
                        .findings())
                .containsExactly(Finding.of("limit", "the document gives more rows than the limit of 3"));
        assertThat(lines(contract, "<r id='1'>" + "<c>x</c>".repeat(1_500) + "</r>"))
                .hasSize(1_001)
                .endsWith("rejected invalid at /r/c[1000]", "rejected limit at null");
    }

    @Test
    void theContractsLeniencyNeverMergesKeys() {
        Contract contract = withChildren(
                "`on_too_long`:`truncate`,`round`:true,`on_invalid`:`null`,",
                "`c`:{`parent`:`t`,`rows`:`c`,`key`:`k`,`columns`:{`k`:{`from`:`.`,`type`:`text(1)`}}}");

        assertThat(lines(contract, "<r id='1.5'><c>ab</c></r>"))
                .containsExactly("rejected too_precise at /r/@id", "rejected too_long at /r/c");
    }

    @Test
    void prefixesStandForTheirUrisAndAttributesMayMatchInAnyCase() {
        Contract contract = withChildren(
                "`namespaces`:{`v`:[`urn:1`,`urn:2`]},`attribute_case`:`any`,",
                "`c`:{`parent`:`t`,`rows`:`v:c`,`key`:`k`,`columns`:{`k`:{`from`:`@Code`,`type`:`text`}}}");

        assertThat(lines(
                        contract,
                        "<r ID='1'><c code='no'/><c xmlns='urn:1' CODE='a'/><c xmlns='urn:2' code='x' Code='b'/></r>"))
                .containsExactly("t 1", "c 1 | a", "c 1 | b");
    }

    @Test
    void aSourceColumnIsReadInAnyCaseAndMustExist() {
        Contract contract = withColumn("`from`:`$source.Region`,`type`:`text`");
        Shredder shredder = new Shredder(contract, Limits.DEFAULT);

        assertThat(contract.sourceColumns()).containsExactly("Region");
        assertThat(value(shredder.shred(new Document("k", Xml.of("<r/>"), Map.of("region", "N")))))
                .isEqualTo("N");
        assertThat(value(shredder.shred(new Document("k", Xml.of("<r/>"))))).isEqualTo("!missing_source_column");
    }

    @Test
    void anotherRootIsNamed() {
        assertThat(shred(withColumn("`from`:`.`,`type`:`text`"), Xml.of("<other/>"))
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.message()).endsWith("the document has another root");
                    assertThat(finding.explanation()).endsWith("another root (other)");
                });
    }

    @Test
    void anXsdsFaultsJoinTheOthersAndQuoteNoValue(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("r.xsd"), """
                <schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="r"><complexType>
                  <sequence><element name="v" type="int"/><element name="w" type="QName"/></sequence>
                </complexType></element></schema>""");
        Contract contract = Contracts.load(Files.writeString(folder.resolve("c.json"), """
                {"xshred":1,"root":"/r","xsd":"r.xsd",
                 "tables":{"t":{"key":"v","columns":{"v":{"from":"v","type":"int"}}}}}"""));

        assertThat(lines(contract, "<!DOCTYPE r><r xmlns:p='u'><v>1</v><w>p:a</w></r>"))
                .containsExactly("t 1");
        List<Finding> findings =
                shred(contract, Xml.of("<r>\n<v>secret</v></r>")).findings();
        assertThat(findings).extracting(Finding::code).contains("schema", "invalid");
        assertThat(findings.toString()).contains("line 2").doesNotContain("secret");
        assertThat(findings.stream().map(Finding::explanation).toList().toString())
                .contains("'{w}' is expected")
                .doesNotContain("secret");
    }
}
