package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each printed change is made as a user would make it, and must then accept the documents. */
class RemediesTest {
    private static final Pattern CHANGE = Pattern.compile("(?m)^ +Change +(?:at the top|in (\\S+)) (set|remove) (.*)$");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "type": "text(3)"                       | abc;abcdefghijklmnopqrstuvw         | "type": "text(50)"
            "type": "smallint"                      | 1;70000                             | "type": "int"
            "type": "int"                           | 2000000000;1.5                      | "type": "decimal(11,1)"
            "type": "decimal(4,2)"                  | 1.2345;1234                         | "type": "decimal(10,4)"
            "type": "decimal(9,2)"                  | 1,250;1,250.00                      | "locale": "en-US"
            "type": "decimal(9,2)"                  | $5.00;7                             | "clean": "number"
            "type": "int"                           | n/a;7                               | "null_if": ["N/A"]
            "type": "int"                           | A7;7                                | "type": "text"
            "type": "date"                          | 3/4/2024;25/4/2024                  | "locale": "en-GB"
            "type": "date"                          | 5 Mar 24                            | "formats": ["d MMM yy"]
            "type": "date"                          | 2024-03-05T10:00:00                 | "type": "timestamp"
            "type": "timestamp"                     | 2024-03-05T10:00:00.123456789       | "round": true
            "type": "timestamptz"                   | 2024-03-05T10:00:00                 | "zone": "UTC"
            "type": "timestamp"                     | 2024-03-05T10:00:00.1234567         | "type": "timestamp(7)"
            "type": "timestamptz"                   | 2024-03-05T10:00:00.1234567         | "zone": "UTC", "type": "timestamptz(7)"
            "type": "timestamptz"                   | 2024-03-05T10:00:00;2024-03-05T10:00:00.1234567Z | "zone": "UTC", "type": "timestamptz(7)"
            "type": "timestamptz"                   | 2024-03-05T10:00:00.123456789       | "zone": "UTC", "round": true
            "type": "timestamptz"                   | 3/4/2024 10:00;25/4/2024 10:00      | "locale": "en-GB", "zone": "UTC"
            "type": "date"                          | n/a;3/4/2024;25/4/2024              | "locale": "en-GB", "null_if": ["N/A"]
            "type": "smallint"                      | n/a;70000                           | "null_if": ["N/A"], "type": "int"
            "type": "decimal(4,2)"                  | 1.2345 kg                           | "clean": "number", "type": "decimal(6,4)"
            "type": "decimal(4,2)"                  | n/a;$5.00                           | "null_if": ["N/A"], "clean": "number"
            "type": "decimal(4,2)"                  | 1,250;1,250.00                      | "locale": "en-US", "type": "decimal(8,2)"
            "type": "binary"                        | cafe                                | "encoding": "base64"
            "type": "int", "lookup": "l"            | A;Z                                 | "fallback": null
            "type": "int", "required": true         | 1;                                  | "required": false
            """)
    void ofAColumn(String column, String values, String expected) {
        assertMends(
                "{\"xshred\": 1, \"root\": \"/r\", \"lookups\": {\"l\": {\"A\": 1}}, \"tables\": {\"t\": {\"key\": [\"k\"], \"columns\": {"
                        + "\"k\": {\"from\": \"$key\", \"type\": \"text\"}, \"v\": {\"from\": \"@v\", " + column
                        + "}}}}}",
                Stream.of(values.split(";", -1))
                        .map(value -> "<r v='" + value + "'/>")
                        .toList(),
                expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            <r id='1'><a>1</a><a>2</a><must/></r>                   ~ "from": "(a)[1]"
            <r id='1'><b>1</b><b>2</b><must/></r>                   ~ "expr": "{(b)[1]} + 1"
            <r id='1'><c n='1'/><c n='1'/><must/></r>               ~ "on_duplicate": "first"
            <r id='1'><c/><must/></r>                               ~ "keep_if"
            <r ID='1'><must/></r>                                   ~ "from": "@ID"
            <r><must/></r>                                          ~ "from": "$key"
            <r id='1'/>                                             ~ "require": []
            <r id='-1'><must/></r>                                  ~ remove "positive"
            <s id='1'><must/></s>                                   ~ "root": "/r | /s"
            <R id='1'><must/></R>                                   ~ "root": "/R"
            """)
    void ofTheRest(String document, String expected) {
        assertMends("""
                {"xshred": 1, "root": "/r", "require": ["must"], "checks": {"positive": "NOT id LIKE '-%'"}, "tables": {
                  "t": {"key": ["id"], "columns": {"id": {"from": "@id", "type": "int"},
                    "a": {"from": "a", "type": "int"}, "b": {"expr": "{b} + 1", "type": "int"}}},
                  "c": {"parent": "t", "rows": "c", "key": ["n"], "columns": {"n": {"from": "@n", "type": "int"}}}}}""", List.of(document), expected);
    }

    @Test
    void bothMeaningsOfAnAmbiguousDateAreOfferedAndNothingForAnotherKindOfDocument() {
        Desk desk = new Desk(folder).withContract("""
                {"xshred": 1, "root": "/r", "tables": {"t": {"key": ["d"], "columns": {"d": {"from": "@d", "type": "date"}}}}}""").withDocuments(List.of("<r d='3/4/2024'/>", "<other/>", "<r"));

        String report = desk.run("check", desk.documents()).out();

        assertThat(report)
                .contains(
                        "\"locale\": \"en-US\"",
                        "\"locale\": \"en-GB\"",
                        "wrong_root: 1 document",
                        "malformed: 1 document");
        assertThat(CHANGE.matcher(report).results()).hasSize(1);
    }

    private void assertMends(String contract, List<String> documents, String expected) {
        Desk desk = new Desk(folder).withContract(contract).withDocuments(documents);

        Run check = desk.run("check", desk.documents());

        assertThat(check.status()).as(check.err()).isEqualTo(1);
        assertThat(check.out()).contains(expected).doesNotContain("other faults");
        JsonNode json = Desk.JSON.readTree(contract);
        CHANGE.matcher(check.out()).results().forEach(change -> {
            ObjectNode owner = (ObjectNode)
                    json.at(change.group(1) == null ? "" : "/" + change.group(1).replace('.', '/'));
            if (change.group(2).equals("set")) {
                owner.setAll((ObjectNode) Desk.JSON.readTree("{" + change.group(3) + "}"));
            } else {
                owner.remove(Desk.JSON.readTree(change.group(3)).asString());
            }
        });
        assertThat(desk.withContract(json.toString()).rows()).hasSameSizeAs(documents);
    }
}
