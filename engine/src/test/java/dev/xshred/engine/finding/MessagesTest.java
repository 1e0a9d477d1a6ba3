package dev.xshred.engine.finding;

import static dev.xshred.engine.Shredding.shred;
import static dev.xshred.engine.Shredding.withColumn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Xml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A message is logged, so it holds nothing of the document. */
class MessagesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            <r><secret></r>|an end tag does not match
            <r></secret>|an end tag does not match
            <r><secret>|ends too soon
            <r secret='1' secret='2'/>|an attribute twice
            <r><secret:a/></r>|prefix is not declared
            <r>&secret;</r>|an entity is not declared
            <?xml version='1.0' encoding='secret'?><r/>|encoding
            <?xml version='1.0' encoding='UTF-32secret'?><r/>|encoding
            <?xml version='secret'?><r/>|
            <?xml version='1.0' standalone='secret'?><r/>|
            <!DOCTYPE r [<!secret>]><r/>|
            <!DOCTYPE r [<!ENTITY secret '&secret;'>]><r>&secret;</r>|
            <r xmlns:xml='secret'/>|namespace
            <secret/>|another root
            <a xmlns='secret'/>|another root
            """)
    void theWordsThatQuoteTheMarkupAreInTheValue(String xml, String kind) {
        Finding finding = shred(withColumn("`from`:`.`,`type`:`text`"), Xml.of(xml.getBytes(StandardCharsets.UTF_8)))
                .findings()
                .get(0);

        assertThat(finding.message()).doesNotContain("secret").contains(kind == null ? "line 1, column" : kind);
        assertThat(finding.value()).isNotEmpty();
        assertThat(finding.explanation()).contains(finding.message(), finding.value());
    }

    @Test
    void theXsdsWordsAreInTheValue(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("r.xsd"), """
                <schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="r"><complexType>
                  <sequence><element name="v" type="int"/></sequence></complexType></element></schema>""");
        Contract contract = Contracts.load(Files.writeString(folder.resolve("c.json"), """
                {"xshred":1,"root":"/r","xsd":"r.xsd","tables":{"t":{"key":"k","columns":{"k":{"value":1,"type":"int"}}}}}"""));

        assertThat(shred(contract, Xml.of("<r secret='1'><v>secret</v><secret/></r>"))
                        .findings())
                .hasSizeGreaterThan(2)
                .allSatisfy(finding -> {
                    assertThat(finding.message()).doesNotContain("secret").contains("line 1", "cvc-");
                    assertThat(finding.value()).contains("secret");
                });
    }

    @Test
    void aZoneThatTheDocumentNamesIsNotQuoted() {
        Contract contract = withColumn("`from`:`.`,`type`:`timestamptz`,`formats`:`yyyy-MM-dd HH:mm VV`");

        assertThat(shred(contract, Xml.of("<r>2024-03-31 02:30 Europe/Paris</r>"))
                        .findings()
                        .get(0)
                        .message())
                .isEqualTo("that time does not exist in its time zone, because the clocks went forward");
    }
}
