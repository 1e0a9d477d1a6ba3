package dev.xshred.authoring.infer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class InferTest {

    private Inferred inferred;

    private JsonNode tables(List<String> documents) {
        inferred = Inferred.from(documents);
        return inferred.json().path("tables");
    }

    private String rows(int document, String table) {
        return inferred.rows()
                .get(document)
                .path(table)
                .valueStream()
                .map(row -> row.valueStream().skip(1).map(JsonNode::toString).collect(Collectors.joining(" ")))
                .collect(Collectors.joining("; "));
    }

    @Test
    void repeatedElementsGetTablesAndSingleOnesAreFlattened() {
        JsonNode tables =
                tables(List.of("<PurchaseOrder><ShipTo zipCode='12'><City>X</City></ShipTo><Item>a</Item><Item>b</Item>"
                        + "<Notes><Note>n</Note></Notes></PurchaseOrder>"));

        assertThat(tables.propertyNames())
                .containsExactly("purchase_order", "purchase_order_item", "purchase_order_note");
        assertThat(tables.at("/purchase_order/columns").propertyNames())
                .containsExactly("source_key", "zip_code", "ship_to_city");
        assertThat(rows(0, "purchase_order_item")).isEqualTo("1 \"a\"; 2 \"b\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v      | 7;-12                                     | bigint
            v      | 7;012                                     | text(100)
            v      | 4111111111111111;1                        | text(100)
            v      | 90210;10001                               | text(100)
            zip    | 1010;80331                                | text(100)
            amount | 7;12                                      | decimal(24,6)
            v      | 7;0.12345                                 | decimal(25,7)
            v      | true;false                                | boolean
            v      | 2024-03-05;                               | date
            v      | 2024-02-30                                | text(100)
            v      | 3/4/2024                                  | text(100)
            v      | 2024-03-05T10:00:00Z                      | timestamptz
            v      | 2024-03-05T10:00:00Z;2024-03-05T10:00:00  | text(100)
            v      | 2024-03-05T10:00:00.1234567               | text(255)
            """)
    void typesAreCautious(String name, String values, String type) {
        List<String> documents = Stream.of(values.split(";", -1))
                .map(value -> "<r " + name + "='" + value + "'/>")
                .toList();

        assertThat(tables(documents).at("/r/columns/" + name + "/type").asString())
                .isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <release>#</release>                             | 3.10;3.1                         | text
            <targetJdk>#</targetJdk>                         | 1.5                              | text
            <scala>#</scala>                                 | 2.11;2.12;2.13;3.3               | text
            <volume>#</volume>                               | 7;112                            | text
            <sectionNo>#</sectionNo>                         | 1.1;2.25;3.1;4.1;5.1             | text
            <versionNumber value='#'/>                       | 1;2                              | text
            <effectiveTime value='#'/>                       | 20130307                         | text
            <effectiveTime><low value='#'/></effectiveTime>  | 2013                             | text
            <v value='#'/>                                   | 20130307;20130307153000.1234     | text
            <v>#</v>                                         | 20130307;201303071530            | text
            <time>#</time>                                   | 930;153000                       | text
            <v>#</v>                                         | 1.25;2.1;3.1;4.1;5.1;5.10        | text
            <v>#</v>                                         | -7;-7.0                          | text
            <rateType>#</rateType>                           | 1;2                              | text
            <taxYear>#</taxYear>                             | 2024                             | bigint
            <pageCount>#</pageCount>                         | 12                               | bigint
            <v>#</v>                                         | 12.50;7.00;3.99;100.10;41.00     | decimal
            <v>#</v>                                         | -1.5;2.0;2.25                    | decimal
            <v>#</v>                                         | 45.768169910;45.791230621        | decimal
            <TaxAmount>#</TaxAmount>                         | 25;25.00;20130307                | decimal
            <pricePerUnit>#</pricePerUnit>                   | 3                                | decimal
            <price><value>#</value></price>                  | 3                                | decimal
            <ele>#</ele>                                     | .5;12.50                         | decimal
            <volume unit='l'>#</volume>                      | 7;112                            | decimal
            <TotalVolume>#</TotalVolume>                     | 7;112                            | decimal
            <v value='#' unit='mg'/>                         | 1.0;1.00                         | decimal
            <case time='#'/>                                 | 0;0.010;120.5                    | decimal
            """)
    void labelsStayTextAndQuantitiesBecomeNumbers(String element, String values, String kind) {
        List<String> documents = Stream.of(values.split(";", -1))
                .map(value -> "<r>" + element.replace("#", value) + "</r>")
                .toList();

        assertThat(tables(documents).at("/r/columns").valueStream())
                .filteredOn(column -> !column.path("from").asString().matches(".key|.*@unit"))
                .singleElement()
                .satisfies(column -> assertThat(column.path("type").asString()).startsWith(kind));
    }

    @Test
    void whatOnlyALevelInsideKeptXmlHasGetsNoColumn() {
        JsonNode tables =
                tables(List.of("<r><c style='a'><c style='b'><c style='c' ID='x'>one <b>two</b></c></c></c></r>"));

        assertThat(tables.findValuesAsString("from")).contains("c/@style").noneMatch(path -> path.contains("@ID"));
        inferred.assertComplete();
    }

    @Test
    void spacesAreKeptUnlessTheyAreLayout() {
        tables(List.of("<r flag=' '><fixed>  12 </fixed><wrapped>\n    x\n  </wrapped></r>"));

        assertThat(rows(0, "r")).isEqualTo("\" \" \"  12 \" \"x\"");
    }

    @Test
    void indirectRecursionKeepsWhoEnclosesWhomAndTakesDeeperDocuments() {
        String inner = "<list kind='b'><item n='x'/><item n='y'/></list>";
        tables(List.of("<r><list kind='a'><item n='p'/><item n='q'>" + inner + "</item></list></r>"));
        inferred = inferred.on(List.of("<r><list kind='a'><item n='p'><list kind='b'><item n='q'>" + inner
                + "</item></list></item></list></r>"));

        assertThat(rows(0, "r_list"))
                .isEqualTo(
                        "1 \"list\" \"a\" null null; 2 \"item\" null \"p\" 1; 3 \"list\" \"b\" null 2; 4 \"item\" null \"q\" 3;"
                                + " 5 \"list\" \"b\" null 4; 6 \"item\" null \"x\" 5; 7 \"item\" null \"y\" 5");
    }

    @Test
    void aNameThatOnlyComesUpAgainIsNoRecursion() {
        assertThat(tables(List.of("<r><Amt><Instd><Amt Ccy='EUR'>1</Amt></Instd></Amt></r>"))
                        .propertyNames())
                .containsExactly("r");
    }

    @Test
    void aRootThatAnotherRootWrapsSharesItsTable() {
        JsonNode tables = tables(List.of("<all><suite name='a'/></all>", "<suite name='b'/>"));

        assertThat(tables.propertyNames()).containsExactly("all_document", "all_suite");
        assertThat(rows(1, "all_suite")).isEqualTo("1 \"b\"");
    }

    @Test
    void mixedContentIsKeptAsXmlAndAsText() {
        tables(List.of("<r><p>H<sub>2</sub>O</p></r>"));

        assertThat(rows(0, "r")).isEqualTo("\"<p>H<sub>2</sub>O</p>\" \"H2O\"");
    }

    @Test
    void strayTextInTheRootDoesNotCostItsColumns() {
        tables(List.of("<r>before<a>x</a>after</r>", "<r>al<!-- -->one</r>"));

        assertThat(rows(0, "r_text")).isEqualTo("1 \"before\"; 2 \"after\"");
        assertThat(inferred.rows().get(0).at("/r/0/a").asString()).isEqualTo("x");
        assertThat(inferred.rows().get(1).at("/r/0/value").asString()).isEqualTo("alone");
    }

    @Test
    void namespacesAreVersionsUnlessTheyStandSideBySide() {
        tables(List.of(
                "<r xmlns='urn:1' xmlns:dc='urn:dc'><n>a</n><t>b</t><dc:t>c</dc:t></r>",
                "<r xmlns='urn:2'><n>d</n></r>"));

        assertThat(inferred.rows().get(0).at("/r/0/dc_t").asString()).isEqualTo("c");
        assertThat(rows(1, "r")).isEqualTo("\"urn:2\" \"d\" null null");
    }

    @ParameterizedTest
    @CsvSource({
        "id, 12, 12, @id",
        "id, 3, 3, $key",
        "id, 12, 11, $key",
        "customer_id, 12, 12, $key",
        "sale-no, 12, 12, @sale-no"
    })
    void theKeyIsNaturalOnlyOnGoodEvidence(String attribute, int documents, int distinct, String source) {
        JsonNode table = tables(IntStream.range(0, documents)
                        .mapToObj(i -> "<sale " + attribute + "='K" + i % distinct + "'/>")
                        .toList())
                .path("sale");

        assertThat(table.path("columns")
                        .path(table.at("/key/0").asString())
                        .path("from")
                        .asString())
                .isEqualTo(source);
    }

    @Test
    void endlessVarietyIsKeptAsXml() {
        List<String> documents = IntStream.range(0, 4)
                .mapToObj(i -> IntStream.range(0, 9_000)
                        .mapToObj(n -> "<u" + i + "_" + n + ">1</u" + i + "_" + n + ">")
                        .collect(Collectors.joining("", "<r><title>t</title><users>", "</users></r>")))
                .toList();

        assertThat(tables(documents).at("/r/columns").propertyNames())
                .containsExactly("source_key", "title", "users_xml");
    }

    private static final String DATES = "<%s><centres><centre>%s</centre><centre>%s</centre></centres></%1$s>";
    private static final String TRADE = "<trade>" + DATES.formatted("signed", "A", "B") + "<leg>"
            + DATES.formatted("start", "C", "D") + "</leg><leg>" + DATES.formatted("start", "E", "F")
            + DATES.formatted("end", "G", "H") + "</leg></trade>";

    @Test
    void oneKindInManyPlacesIsOneTableThatSaysWhereEachStoodAndWhichRowHoldsIt() {
        assertThat(tables(List.of(TRADE)).propertyNames())
                .containsExactlyInAnyOrder("trade", "trade_leg", "trade_centre");
        assertThat(inferred.rows()
                        .get(0)
                        .path("trade_centre")
                        .valueStream()
                        .map(row -> row.path("value").asString() + " " + row.path("leg_seq") + " "
                                + row.path("place").asString()))
                .hasSize(8)
                .contains(
                        "A null /trade/signed/centres",
                        "D 1 /trade/leg/start/centres",
                        "E 2 /trade/leg/start/centres",
                        "H 2 /trade/leg/end/centres");
        inferred.assertComplete();
    }

    @Test
    void aPropertyListKeepsEachValueWithItsKey() {
        tables(
                List.of(
                        "<plist><dict><key>a</key><string>x</string><key>b</key><integer>1</integer><key>c</key><string>y</string></dict></plist>"));
        assertThat(inferred.rows()
                        .get(0)
                        .path("plist_string")
                        .valueStream()
                        .map(row -> row.path("string_key").asString() + "="
                                + row.path("value").asString()))
                .containsExactly("a=x", "c=y");
        inferred.assertComplete();
    }

    @Test
    void namesAreShortAndFurtherSamplesChangeNone() {
        String first =
                "<swap><dates><effectiveDate><unadjustedDate>1</unadjustedDate></effectiveDate><terminationDate><unadjustedDate>2</unadjustedDate></terminationDate><dayCount>3</dayCount></dates></swap>";
        JsonNode before = tables(List.of(first)).at("/swap/columns");
        assertThat(before.propertyNames())
                .containsExactly(
                        "source_key",
                        "effective_date_unadjusted_date",
                        "termination_date_unadjusted_date",
                        "day_count");
        JsonNode after = tables(List.of(first, "<swap><stub><dayCount>4</dayCount></stub></swap>"))
                .at("/swap/columns");
        before.forEachEntry(
                (name, column) -> assertThat(after.path(name).path("from")).isEqualTo(column.path("from")));
        assertThat(after.propertyNames()).contains("stub_day_count");
    }

    @Test
    void proseThatIsAnotherSamplesRootDoesNotCostTheOthersTheirColumns() {
        JsonNode tables =
                tables(List.of("<article><title>T</title><p>one <b>two</b></p></article>", "<p>three <b>four</b></p>"));
        assertThat(tables.findValuesAsString("from")).anyMatch(path -> path.endsWith("title"));
        inferred.assertComplete();
    }

    @Test
    void aTimeThatEndsTheDayStaysText() {
        assertThat(tables(List.of("<r t='09:00:00'/>", "<r t='24:00:00'/>"))
                        .at("/r/columns/t/type")
                        .asString())
                .startsWith("text");
    }

    @Test
    void aVowelSignIsPartOfItsWord() {
        assertThat(tables(List.of("<r><नाम>a</नाम><ชื่อ>b</ชื่อ></r>"))
                        .at("/r/columns")
                        .propertyNames())
                .contains("नाम", "ชื่อ");
    }
}
