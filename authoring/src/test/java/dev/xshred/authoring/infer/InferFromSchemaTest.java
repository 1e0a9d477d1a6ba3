package dev.xshred.authoring.infer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class InferFromSchemaTest {
    private static final String SCHEMA = """
            <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
              <xs:import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="http://www.w3.org/2001/xml.xsd"/>
              <xs:element name="deal"><xs:complexType>
                <xs:sequence>
                  <xs:element name="price"><xs:simpleType><xs:restriction base="xs:decimal">
                    <xs:totalDigits value="18"/><xs:fractionDigits value="5"/></xs:restriction></xs:simpleType></xs:element>
                  <xs:element name="party" type="party" minOccurs="0"/>
                  <xs:choice minOccurs="0" maxOccurs="2"><xs:element name="day" type="xs:date"/><xs:element ref="leg"/></xs:choice>
                  <xs:element name="part" type="part" minOccurs="0"/>
                  <xs:any namespace="##other" minOccurs="0" processContents="lax"/>
                </xs:sequence>
                <xs:attribute name="lots" type="xs:int"/><xs:attribute ref="xml:lang"/>
              </xs:complexType></xs:element>
              <xs:element name="leg" abstract="true" type="xs:string"/>
              <xs:element name="fixedLeg" substitutionGroup="leg" type="xs:string"/>
              <xs:complexType name="party"><xs:attribute name="name" type="xs:string"/></xs:complexType>
              <xs:complexType name="bank"><xs:complexContent><xs:extension base="party">
                <xs:attribute name="seal" type="xs:hexBinary"/></xs:extension></xs:complexContent></xs:complexType>
              <xs:complexType name="part"><xs:sequence><xs:element name="part" type="part" minOccurs="0"/></xs:sequence>
                <xs:attribute name="n" type="xs:short"/></xs:complexType>
            </xs:schema>""";

    private List<Path> schema;

    @BeforeEach
    void writeSchema(@TempDir Path folder) throws IOException {
        schema = List.of(Files.writeString(folder.resolve("deal.xsd"), SCHEMA));
    }

    private Inferred infer(List<String> samples) {
        return Inferred.from(new XsdChoice(schema, List.of(), false), samples);
    }

    @Test
    void theSchemaAloneGivesAContractThatKeepsAllItAllows() {
        Inferred inferred = infer(List.of()).on(List.of("""
                <deal lots="007" xml:lang="en" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                  <price>123456789012345678</price><party xsi:type="bank" name="B" seal="CAFE"/>
                  <day>2024-03-05</day><fixedLeg>f</fixedLeg><part n="1"><part n="2"><part n="3"/></part></part>
                  <x:more xmlns:x="urn:x">m</x:more>
                </deal>""", "<deal><price>0.12345</price></deal>"));

        JsonNode tables = inferred.json().path("tables");

        assertThat(tables.propertyNames())
                .containsExactly("deal", "deal_day", "deal_fixed_leg", "deal_part", "deal_other");
        assertThat(tables.at("/deal/columns/price/type").asString()).isEqualTo("decimal(23,5)");
        assertThat(inferred.rows().get(0).at("/deal/0/lots").toString()).isEqualTo("7");
        assertThat(inferred.rows().get(0).path("deal_part")).hasSize(3);
        inferred.assertComplete();
    }

    @Test
    void validSamplesDoNotChangeTheContract() {
        List<String> samples = List.of("<deal><price>1</price><part><part><part n='1'/></part></part></deal>");

        assertThat(infer(samples).json().toString())
                .isEqualTo(infer(List.of()).json().toString());
        assertThat(Inferred.from(new XsdChoice(schema, List.of(), true), samples)
                        .json()
                        .path("tables")
                        .propertyNames())
                .doesNotContain("deal_day");
    }

    @Test
    void samplesThatBreakTheSchemaAreStillKept() {
        Inferred inferred = infer(List.of("<deal lots='many' extra='e'><price>0.1234567</price></deal>"));

        assertThat(inferred.summary()).contains("1 document: 1 accepted, 0 rejected.", "Nothing is left behind.");
    }

    /** .NET and SQL Server write these two lengths for a column without a limit. */
    @ParameterizedTest
    @CsvSource({"999999999, text(999999999)", "1073741823, text", "2147483647, text"})
    void aLengthTooLargeForAContractMeansNoLimit(int length, String type, @TempDir Path folder) throws IOException {
        schema = List.of(Files.writeString(folder.resolve("note.xsd"), """
                <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
                  <xs:element name="note"><xs:complexType><xs:sequence>
                    <xs:element name="body"><xs:simpleType><xs:restriction base="xs:string">
                      <xs:maxLength value="%d"/></xs:restriction></xs:simpleType></xs:element>
                  </xs:sequence></xs:complexType></xs:element>
                </xs:schema>""".formatted(length)));

        Inferred inferred = infer(List.of("<note><body>b</body></note>"));

        inferred.assertComplete();
        assertThat(inferred.json().at("/tables/note/columns/body/type").asString())
                .isEqualTo(type);
    }
}
