package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class InferCommandTest {
    @TempDir
    Path folder;

    @Test
    void whatItPrintsIsAContractThatPassesAStrictCheck() {
        Desk desk = new Desk(folder).withDocuments(List.of("<r a='x'><i>1</i><i>2</i></r>"));

        assertThat(desk.infer("--name", "shop", desk.documents()).path("tables").propertyNames())
                .containsExactly("shop", "shop_i");
        assertThat(desk.rows().get(0).path("shop_i")).hasSize(2);
        assertThat(desk.run("check", "--strict", desk.documents()).status()).isZero();
    }

    @Test
    void onlySeenAndRootChooseFromTheSchema() {
        Desk desk = new Desk(folder).withDocuments(List.of("<r a='x'/>"));
        Path schema = desk.write("r.xsd", """
                <schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="s" type="string"/>
                  <element name="r"><complexType><attribute name="a"/><attribute name="b"/></complexType></element>
                </schema>""");

        assertThat(desk.infer("--xsd", schema, "--root", "r").findValuesAsString("from"))
                .contains("@a", "@b");
        assertThat(desk.infer("--xsd", schema, "--only-seen", desk.documents()).findValuesAsString("from"))
                .contains("@a")
                .doesNotContain("@b");
    }

    @Test
    void aBrokenFileIsNamedAndTheRestAreUsed() {
        Desk desk = new Desk(folder).withDocuments(List.of("<r><a>", "<r b='x'/>"));

        Run run = Run.xshred("infer", desk.documents());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("skipped 1.xml");
        assertThat(run.out()).contains("\"@b\"");
    }

    @Test
    void aSchemaOfMillionsOfPathsIsCutOff() {
        String types = IntStream.range(0, 30)
                .mapToObj(i ->
                        "<complexType name='t%d'><all><element name='l%1$d' type='s:t%d'/><element name='r%1$d' type='s:t%2$d'/></all></complexType>"
                                .formatted(i, i + 1))
                .collect(Collectors.joining());
        Path schema = new Desk(folder)
                .write(
                        "big.xsd",
                        "<schema xmlns='http://www.w3.org/2001/XMLSchema' xmlns:s='urn:s' targetNamespace='urn:s'>"
                                + "<element name='top' type='s:t0'/>" + types + "<complexType name='t30'/></schema>");

        Run run = Run.xshred("infer", "--xsd", schema);

        assertThat(run.err()).contains("are kept as xml");
        assertThat(run.out()).contains("\"type\": \"xml\"");
    }

    @Test
    void aMissingOrRemoteImportIsNamed() {
        for (String location : List.of("absent.xsd", "http://127.0.0.1:1/remote.xsd")) {
            Path schema = new Desk(folder)
                    .write(
                            "a.xsd",
                            "<schema xmlns='http://www.w3.org/2001/XMLSchema'><import namespace='urn:b' schemaLocation='"
                                    + location + "'/><element name='a'/></schema>");

            Run run = Run.xshred("infer", "--xsd", schema);

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains(location, location.startsWith("http") ? "is not fetched" : "Failed to read");
        }
    }

    @Test
    void extendAddsWhatIsNewAndLeavesEveryOtherCharacter(@TempDir Path place) {
        String edited = """
        { "xshred": 1, "root": "/order", "ignore": "/order/secret",
          "tables": {
            // Named by the analysts.
            "sales": { "key": "no", "columns": {
              "no": { "from": "@id", "type": "int" }
            } }
          }
        }
        """;
        Desk author = new Desk(place)
                .withContract(edited)
                .withDocuments(List.of("<order id='1' shipTo='x'><secret>s</secret><tag>a</tag><tag>b</tag></order>"));
        Run run = Run.xshred("infer", "--extend", author.contract(), author.documents());
        assertThat(run.out())
                .containsSubsequence(edited.lines().map(line -> line.strip()).toList())
                .contains("\"ship_to\"", "\"sales_tag\"")
                .containsOnlyOnce("secret");
        author.withContract(run.out());
        assertThat(author.run("check", "--strict", author.documents()).status()).isZero();
        assertThat(Run.xshred("infer", "--extend", author.contract(), author.documents())
                        .out())
                .isEqualTo(run.out());
    }

    @Test
    void aSchemasDefaultsApplyAndItsTimesKeepTheSamplesOffsets(@TempDir Path place) {
        Desk author = new Desk(place).withDocuments(List.of("<r><at>2024-03-05T10:00:00+01:00</at><n/></r>"));
        Path xsd = author.write("r.xsd", """
        <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="r"><xs:complexType>
          <xs:sequence><xs:element name="at" type="xs:dateTime"/><xs:element name="n" type="xs:int" default="5"/>
            <xs:element name="m" type="xs:int" default="6" minOccurs="0"/></xs:sequence>
          <xs:attribute name="unit" type="xs:string" default="kg"/>
        </xs:complexType></xs:element></xs:schema>""");
        assertThat(author.infer("--xsd", xsd, author.documents())
                        .at("/tables/r/columns/at/type")
                        .asString())
                .startsWith("timestamptz");
        JsonNode row = author.rows().get(0).at("/r/0");
        assertThat(Stream.of("unit", "n", "m").map(column -> row.path(column).toString()))
                .containsExactly("\"kg\"", "5", "null");
    }
}
