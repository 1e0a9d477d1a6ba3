package dev.xshred.engine.cost;

import static dev.xshred.engine.cost.Rows.contract;
import static dev.xshred.engine.cost.Rows.repeated;
import static dev.xshred.engine.cost.Rows.shred;
import static dev.xshred.engine.cost.Rows.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
    /** About 2 million characters of values, and 7 MB of memory. */
    private static final Limits SMALL = new Limits(2_000_000, 1_000, 1_000, 10_000);

    private static final String NOTE = "<note> " + "x".repeat(30_000) + " </note>";
    private static final String TEXT = "`from`:`.`,`type`:`text`";

    @Test
    void rowsShareAValueAndTheEstimateCountsItOnce() {
        RowSet rows = shred(contract("`from`:`../note`,`type`:`text`"), "<r>" + NOTE + "<i/>".repeat(1_000) + "</r>");
        Set<Object> copies = Collections.newSetFromMap(new IdentityHashMap<>());
        copies.addAll(values(rows));

        assertThat(values(rows).get(999)).isEqualTo("x".repeat(30_000));
        assertThat(copies.size()).isLessThan(3);
        assertThat(rows.heapBytes()).isBetween(30_000L + 1_000 * 50, 200_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"`text`", "`text(5)`,`on_too_long`:`truncate`", "`int`,`on_invalid`:`null`"})
    void aValueCountsForEachCellOrFindingThatHoldsIt(String type) {
        RowSet rows = shred(contract("`from`:`../note`,`type`:" + type), "<r>" + NOTE + "<i/>".repeat(30_000) + "</r>");

        assertPastLimit(rows, "limit of " + Limits.DEFAULT.valueCharacters() + " characters");
    }

    @Test
    void theLimitOnValuesIsExactAndRisesWithTheOthers() {
        Contract contract = contract("`from`:`../note`,`type`:`text`");
        // The root's key and, in each of two rows, two numbers and the note: 8 + 2 * (16 + 1,300).
        Document document = new Document("k", Xml.of("<r><note>" + "x".repeat(1_300) + "</note><i/><i/></r>"));

        assertThat(new Shredder(contract, new Limits(1_680, 9, 3, 9)).shred(document))
                .isInstanceOf(RowSet.Accepted.class);
        assertPastLimit(new Shredder(contract, new Limits(1_679, 9, 3, 9)).shred(document), "2639 characters");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<i> %s </i>", "<i><![CDATA[%s]]></i>", "<i a='%s'/>"})
    void twentyFiveMegabytesOfTextPass(String element) {
        String text = "x".repeat(25 << 20);

        assertThat(values(shred(
                                contract("`expr`:`COALESCE({@a}, {.})`,`type`:`text`"),
                                "<r>" + element.formatted(text) + "</r>"))
                        .get(0)
                        .equals(text))
                .isTrue();
    }

    @Test
    void aLargeTreeKeepsItsValuesApart() {
        String xml = "<r>" + repeated(60_000, i -> "<i a='" + i + "€'>t" + i + "</i>") + "</r>";

        assertThat(values(shred(contract("`expr`:`{@a} || {.}`,`type`:`text`"), xml)))
                .isEqualTo(
                        IntStream.range(0, 60_000).mapToObj(i -> i + "€t" + i).toList());
    }

    static Stream<Arguments> hungry() {
        String doctype = "<!DOCTYPE r>";
        return Stream.of(
                arguments("elements", TEXT, "<r>" + "<i/>".repeat(400_000) + "</r>"),
                arguments(
                        "attributes",
                        "`from`:`count(@*)`,`type`:`int`",
                        "<r>" + ("<i" + repeated(1_000, i -> " a" + i + "=''") + "/>").repeat(200) + "</r>"),
                arguments("unread names", TEXT, doctype + "<r>" + repeated(150_000, i -> "<a" + i + "/>") + "</r>"),
                arguments("a DOCTYPE", TEXT, "<!DOCTYPE r [<!ELEMENT r (a" + ",a".repeat(500_000) + ")>]><r/>"),
                arguments("one tag", TEXT, doctype + "<r a='" + "x".repeat(1_900_000) + "'/>"),
                arguments(
                        "entities",
                        TEXT,
                        "<!DOCTYPE r [<!ENTITY e '" + "<i/>".repeat(1_000) + "'>]><r>" + "&e;".repeat(40) + "</r>"),
                arguments("escapes", "`from`:`.`,`type`:`xml`", "<r><i>" + ">".repeat(1_900_000) + "</i></r>"),
                arguments("padding", "`expr`:`LENGTH(LPAD('x', {@a}))`,`type`:`int`", "<r><i a='30000000'/></r>"),
                arguments(
                        "replacing",
                        "`expr`:`LENGTH(REPLACE({.}, 'x', {.}))`,`type`:`int`",
                        "<r><i>" + "x".repeat(5_000) + "</i></r>"),
                arguments(
                        "joining",
                        "`expr`:`LENGTH(STRING_AGG({../i}, {../note}))`,`type`:`int`",
                        "<r>" + NOTE + "<i/>".repeat(900) + "</r>"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("hungry")
    void whatWouldFillTheHeapIsRejected(String name, String column, String xml) {
        assertPastLimit(new Shredder(contract(column), SMALL).shred(new Document("k", Xml.of(xml))), "more memory");
    }

    @Test
    void nestedXmlColumnsCountEachTheirOwnMarkup() {
        String xml = "<r>" + "<i>".repeat(900) + "x".repeat(100_000) + "</i>".repeat(900) + "</r>";

        assertPastLimit(
                new Shredder(contract("//i", "`from`:`.`,`type`:`xml`"), SMALL).shred(new Document("k", Xml.of(xml))),
                "more memory");
    }

    @Test
    void theValidatorAndTheStylesheetAreChargedToo(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("r.xsd"),
                "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='r' type='NMTOKENS'/></schema>");
        Files.writeString(
                folder.resolve("r.xsl"), "<r xsl:version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'/>");
        Map<String, String> documents =
                Map.of("\"xsd\":\"r.xsd\"", "a ".repeat(200_000), "\"xslt\":\"r.xsl\"", "<a/>".repeat(200_000));
        for (Map.Entry<String, String> each : documents.entrySet()) {
            Contract contract =
                    Contracts.load(Files.writeString(folder.resolve("c.json"), """
                    {"xshred":1,"root":"/r",%s,"tables":{"t":{"key":"k","columns":{"k":{"value":1,"type":"int"}}}}}""".formatted(each.getKey())));
            Document document = new Document("k", Xml.of("<r>" + each.getValue() + "</r>"));

            assertPastLimit(new Shredder(contract, SMALL).shred(document), "more memory");
            assertThat(new Shredder(contract, Limits.DEFAULT).shred(document)).isInstanceOf(RowSet.Accepted.class);
            assertThat(contract.heapBytes(SMALL, 1_000)).isGreaterThan(SMALL.heapBytes(1_000));
        }
    }

    @Test
    void theDefaultLimitsFitASmallWorker() {
        assertThat(Limits.DEFAULT.heapBytes() >> 20).isEqualTo(200);
        assertThat(Limits.DEFAULT.heapBytes(10_000) >> 20).isEqualTo(19);
    }

    private static void assertPastLimit(RowSet rows, String words) {
        assertThat(rows).isInstanceOf(RowSet.Rejected.class);
        assertThat(rows.findings()).last().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("limit");
            assertThat(finding.message()).contains(words);
        });
    }
}
