package dev.xshred.engine.reading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XsdReaderTest {
    private static final String CONTRACT = """
            {"xshred":1,"root":"/r","xsd":%s,"tables":{"t":{"key":"v","columns":{"v":{"from":"v","type":"text"}}}}}""";
    private static final String SCHEMA = "<x:schema xmlns:x='http://www.w3.org/2001/XMLSchema'>\r\n%s</x:schema>";

    @TempDir
    Path temporary;

    /** With two files of one name, a circle, three encodings, a DTD, a missing import and a file reached two ways. */
    private Path contractWithSchema() throws IOException {
        write("my schemas/r.xsd", UTF_8, "\uFEFF" + SCHEMA.formatted("""
                <x:include schemaLocation='more parts/types.xsd'/><x:include schemaLocation='..\\types.xsd'/>
                <x:import namespace='u' schemaLocation='gone.xsd'/>
                <x:element name='r'><x:complexType><x:sequence><x:element name='v' type='code'/></x:sequence>
                </x:complexType></x:element>"""));
        write("my schemas/more parts/types.xsd", UTF_16, SCHEMA.formatted("""
                <x:include schemaLocation='../../my%20schemas/r.xsd'/><x:include schemaLocation='../../types.xsd'/>
                <x:simpleType name='code'><x:restriction base='word'/></x:simpleType>"""));
        write(
                "types.xsd",
                ISO_8859_1,
                "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE x:schema SYSTEM 'a+b.dtd'>"
                        + SCHEMA.formatted("""
                <x:simpleType name='word'><x:restriction base='x:string'><x:enumeration value='é&end;'/>
                </x:restriction></x:simpleType>"""));
        write("a+b.dtd", UTF_8, "<!ENTITY end 'té'>");
        return write("c.json", UTF_8, CONTRACT.formatted("[\"my schemas/r.xsd\",\"types.xsd\"]"));
    }

    @Test
    void aSelfContainedContractValidatesAlikeOnceItsFilesAreGone() throws IOException {
        Contract original = Contracts.load(contractWithSchema());
        Files.move(temporary.resolve("user"), temporary.resolve("elsewhere"));

        Contract travelled = Contracts.load(original.selfContainedJson());

        assertThat(original.selfContainedJson())
                .doesNotContain(temporary.getFileName().toString());
        assertThat(travelled.fingerprint()).isEqualTo(original.fingerprint());
        assertThat(travelled.selfContainedJson()).isEqualTo(original.selfContainedJson());
        assertThat(findings(travelled, "<r><v>été</v></r>")).isEmpty();
        assertThat(findings(travelled, "<r><v>hiver</v></r>")).isNotEmpty().containsOnly("schema");
    }

    @Test
    void theFingerprintIsTheOneThatLedgersOfTheFirstReleaseHold() throws IOException {
        assertThat(Contracts.load(contractWithSchema()).fingerprint())
                .isEqualTo("09c0f5cc-ab74-3a47-a8a9-47cd3f00745b");
    }

    @Test
    void anEmbeddedSchemaReadsNoFile() throws IOException {
        Path file = write("other.xsd", UTF_8, SCHEMA.formatted("<x:element name='r'/>"));
        String text = SCHEMA.formatted("<x:include schemaLocation='" + file.toUri() + "'/>");
        String xsd = "{\"start\":\"a\",\"files\":{\"a\":{\"text\":" + ContractJson.compact(text) + "}}}";

        assertThatThrownBy(() -> Contracts.load(CONTRACT.formatted(xsd)))
                .hasMessageContainingAll("not a usable XSD", "other.xsd", "not allowed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"files":{"a":{"text":""}}}                            | xsd.start: must name
            {"start":"b","files":{"a":{"text":""}}}                | xsd.start: b is not among the files
            {"start":"a","files":{"a":{"links":{"x":"b"}}}}        | xsd.files.a.links.x: b is not among the files
            {"start":"a","files":{"a":{"base64":"?"}}}             | xsd.files.a.base64
            {"start":"a","files":{"a":{"txet":""}}}                | unknown key "txet"
            {"start":"a","files":{"a":{}}}                         | not a usable XSD
            """)
    void aMistakeInAnEmbeddedSchemaIsNamed(String xsd, String message) {
        assertThatThrownBy(() -> Contracts.load(CONTRACT.formatted(xsd))).hasMessageContaining(message);
    }

    private Path write(String name, Charset charset, String text) throws IOException {
        Path file = temporary.resolve("user").resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text, charset);
    }

    private static List<String> findings(Contract contract, String xml) {
        return new Shredder(contract, Limits.DEFAULT)
                .shred(new Document("k", Xml.of(xml))).findings().stream()
                        .map(Finding::code)
                        .toList();
    }
}
