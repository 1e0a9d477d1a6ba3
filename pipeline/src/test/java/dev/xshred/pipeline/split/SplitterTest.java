package dev.xshred.pipeline.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
    private static final TreeReader WHOLE = new TreeReader(ReadPlace.everything(), Limits.DEFAULT);

    private static List<Piece> pieces(InputStream file, String path, Limits limits) {
        Splitter splitter =
                new Splitter(file, new Splitter.Setup(Splitting.parse(path, List.of()), Decoding.STANDARD, limits));
        List<Piece> pieces = new ArrayList<>();
        for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
            assertThat(piece.number()).isEqualTo(pieces.size() + 1);
            pieces.add(piece);
        }
        return pieces;
    }

    private static List<String> split(String file, String path) {
        return split(file.getBytes(UTF_8), path);
    }

    private static List<String> split(byte[] file, String path) {
        return meanings(pieces(new ByteArrayInputStream(file), path, Limits.DEFAULT));
    }

    private static List<String> meanings(List<Piece> pieces) {
        return pieces.stream().map(SplitterTest::meaning).toList();
    }

    private static String meaning(Piece piece) {
        try {
            return piece.refusal() != null
                    ? "!" + piece.refusal()
                    : meaning(WHOLE.read(piece.xml()).firstChild());
        } catch (UnreadableXml e) {
            return "!" + e.finding().code();
        }
    }

    /** All that a path can see of a node. */
    private static String meaning(Node node) {
        String name = (node.namespace().isEmpty() ? "" : "{" + node.namespace() + "}") + node.localName();
        if (node.kind() != Node.Kind.ELEMENT) {
            return node.kind() == Node.Kind.ATTRIBUTE ? "@" + name + "=" + node.text() : node.text();
        }
        List<String> parts = new ArrayList<>();
        for (Node attribute = node.firstAttribute(); attribute != null; attribute = attribute.next()) {
            parts.add(meaning(attribute));
        }
        for (Node child = node.firstChild(); child != null; child = child.next()) {
            parts.add(meaning(child));
        }
        return name + parts.stream().collect(Collectors.joining(",", "(", ")"));
    }

    @Test
    void eachRecordMeansWhatItDidInTheFile() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String file = "<?xml version='1.0'?><!-- <r> --><!DOCTYPE f [<!-- ']> --><?p ]>\"?>"
                    + "<!ENTITY e \"]>'é\"><!ENTITY u 'urn:u'><!ATTLIST r d CDATA 'x'>"
                    + (seed % 2 == 0 ? "<!ATTLIST g xmlns CDATA 'urn:g'>" : "<!ATTLIST r xmlns CDATA 'urn:r'>")
                    + "]>\n<f xmlns:p='urn:p'>" + content(random, 4) + "<r/></f><!-- end -->\n";
            List<String> expected = new ArrayList<>();
            collectRecords(WHOLE.read(Xml.of(file)).firstChild(), expected);

            assertThat(meanings(pieces(trickle(file.getBytes(UTF_8), random), "r", Limits.DEFAULT)))
                    .as(file)
                    .isEqualTo(expected);
        }
    }

    private static String content(Random random, int depth) {
        StringBuilder content = new StringBuilder();
        for (int i = random.nextInt(5); i > 0; i--) {
            if (depth == 0 || random.nextBoolean()) {
                content.append(pick(
                        random,
                        "a > b",
                        "&e;",
                        "&#13;&lt;",
                        "\r\n",
                        "<![CDATA[</r>]]]>",
                        "<!--<r>-->",
                        "<?p </r>?>",
                        "😀"));
                continue;
            }
            String name = pick(random, "r", "r", "p:r", "rr", "g", "p:g");
            content.append("<" + name
                    + pick(random, "", "", " xmlns='urn:a'", " xmlns=''", "\nxmlns:p = \"&u;&amp;&#9;&quot;\"")
                    + pick(random, "", " a='/>'", " p:b=\"'>\"", " c=' xmlns:p=\"no\"'"));
            content.append(
                    random.nextInt(4) == 0
                            ? pick(random, "/>", " />")
                            : ">" + content(random, depth - 1) + "</" + name + pick(random, ">", "\n>"));
        }
        return content.toString();
    }

    private static String pick(Random random, String... options) {
        return options[random.nextInt(options.length)];
    }

    private static void collectRecords(Node element, List<String> records) {
        for (Node child = element.firstChild(); child != null; child = child.next()) {
            if (child.kind() == Node.Kind.ELEMENT && child.localName().equals("r")) {
                records.add(meaning(child));
            } else {
                collectRecords(child, records);
            }
        }
    }

    /** Gives a few bytes at a time, as a pipe may. */
    private static InputStream trickle(byte[] file, Random random) {
        return new ByteArrayInputStream(file) {
            @Override
            public synchronized int read(byte[] target, int from, int length) {
                return super.read(target, from, Math.min(length, 1 + random.nextInt(20)));
            }
        };
    }

    @Test
    void aPrefixThatOnlyAValueUsesStaysInScope() {
        List<Piece> pieces = pieces(
                new ByteArrayInputStream("<f xmlns:t='urn:t'><r type='t:big'/></f>".getBytes(UTF_8)),
                "/f/r",
                Limits.DEFAULT);

        assertThat(new String(((Xml.Bytes) pieces.get(0).xml()).bytes(), UTF_8))
                .endsWith("<r xmlns:t=\"urn:t\" type='t:big'/>");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, UTF-8, true, é😀",
        "UTF-16, UTF-16LE, true, é😀㰼",
        "UTF-16, UTF-16BE, true, é😀㰼",
        "UTF-16LE, UTF-16LE, false, é",
        "UTF-32, UTF-32BE, true, é😀",
        "ISO-8859-1, ISO-8859-1, false, é",
        "windows-1252, windows-1252, false, €",
        "Shift_JIS, Shift_JIS, false, ゾ表",
        "ISO-2022-JP, ISO-2022-JP, false, 七次",
        "IBM037, IBM037, false, é"
    })
    void everyEncodingGivesTheSameRecords(String declared, String actual, boolean marked, String text) {
        String file = (marked ? "\uFEFF" : "") + "<?xml version=\"1.0\" encoding=\"" + declared + "\"?><f>"
                + ("<r><![CDATA[" + text + "]]></r>").repeat(3000) + "</f>";

        assertThat(split(file.getBytes(Charset.forName(actual)), "/f/r"))
                .hasSize(3000)
                .containsOnly("r(" + text + ")");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252"})
    void aBadByteRejectsItsRecordAlone(String encoding) {
        String file = "<?xml version='1.0' encoding='" + encoding + "'?><f><r>1</r><r>\n\u0081</r><r>3</r></f>";

        List<Piece> pieces = pieces(new ByteArrayInputStream(file.getBytes(ISO_8859_1)), "/f/r", Limits.DEFAULT);

        assertThat(meanings(pieces)).hasSize(3).startsWith("r(1)").endsWith("r(3)");
        Piece bad = pieces.get(1);
        String message = bad.refusal() != null
                ? bad.refusal().message()
                : catchThrowable(() -> WHOLE.read(bad.xml())).getMessage();
        assertThat(message).contains("line 2", "not valid in", "encoding, which is " + encoding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UTF-8        | <f a='?'><r/></f>
            windows-1252 | <f a='?'><r/></f>
            UTF-8        | <!DOCTYPE r [<!ENTITY e '?'>]><r>&e;</r>
            windows-1252 | <f><r a='?'/></f>
            windows-1252 | <f><r xmlns='?'/></f>
            """)
    void aBadByteInATagOrTheDoctypeIsCalledThat(String encoding, String content) {
        String file = "<?xml version='1.0' encoding='" + encoding + "'?>" + content.replace('?', '\u0081');

        assertThat(split(file.getBytes(ISO_8859_1), "r"))
                .singleElement()
                .asString()
                .contains("a byte that is not valid in the file's encoding, which is " + encoding);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<r><a></r>",
                "<r></a></r>",
                "<r>a & b < c</r>",
                "<r a='1></r>",
                "<r><a b=\"></r>",
                "<r x:y='1'/>"
            })
    void aBrokenRecordIsRejectedAlone(String record) {
        assertThat(split("<f><r>1</r>" + record + "<r a='2'>3</r></f>", "/f/r"))
                .containsExactly("r(1)", "!malformed", "r(@a=2,3)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<!DOCTYPE f [<!ENTITY % p '<?'>%p;]><f><r/></f>",
                "<!DOCTYPE f [<!ENTITY e '<?'>]><f>&e;</f>",
                "<?xml version='1.0' encoding='UTF-32s'?><f><r/></f>",
                "<?xml version='1.0' encoding='UTF-32 s'?><f><r/></f>"
            })
    void whatTripsTheParserIsRefusedLikeAnyOtherFault(String file) {
        assertThat(split(file, "r").get(0)).startsWith("!malformed: ");
    }

    @Test
    void aLineEndOfXml11IsASpaceInAnInheritedNamespaceToo() {
        assertThat(split("<?xml version='1.1'?><f xmlns='a\u0085b'><r/></f>", "r"))
                .containsExactly("{a b}r()");
    }

    @Test
    void aFileCutOffAnywhereGivesTheRecordsBeforeTheCut() {
        String file =
                "<?xml version='1.0'?>\n<!DOCTYPE f [<!ENTITY e 'é'>]>\n<f>\n<r>1</r>&e;<!-- c -->\n<r a='b'/><g><r>&e;</r></g></f>";
        byte[] bytes = file.getBytes(UTF_8);
        List<String> whole = split(bytes, "r");
        for (int length = 0; length < bytes.length; length++) {
            String kept = new String(bytes, 0, length, UTF_8);
            int records = kept.split("</r>|/>", -1).length - 1;
            List<String> pieces = meanings(pieces(new ByteArrayInputStream(bytes, 0, length), "r", Limits.DEFAULT));

            assertThat(pieces).as(kept).hasSize(records + 1);
            assertThat(pieces.subList(0, records)).isEqualTo(whole.subList(0, records));
            assertThat(pieces.get(records)).as(kept).startsWith("!malformed: the file breaks at ");
        }
    }

    @Test
    void theBreakIsNamedByLineAndByte() {
        String file = "<f>\n" + "<r>1</r>\n".repeat(100_000) + "<r>\n<a";

        assertThat(split(file, "/f/r").get(100_000))
                .isEqualTo("!malformed: the file breaks at line 100003, byte " + file.length()
                        + ", after 100000 records: it ends inside the record that starts at line 100002");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<r>%s</r>", "<r a='%s'/>", "<r><!--%s--></r>", "<r><r><![CDATA[%s]]></r></r>"})
    void aRecordPastTheLimitIsRejectedAlone(String shape) {
        String file = "<f><r>1</r>\n" + String.format(shape, "x".repeat(1_000_000)) + "<skip>" + "y".repeat(1_000_000)
                + "</skip><r>3</r></f>";

        assertThat(meanings(pieces(new ByteArrayInputStream(file.getBytes(UTF_8)), "r", new Limits(1000, 9, 9, 9))))
                .containsExactly("r(1)", "!limit: the record at line 2 is larger than the limit of 1000 bytes", "r(3)");
    }

    @Test
    void nothingBetweenTheRecordsIsLostWithoutAWord() {
        assertThat(split("<!DOCTYPE f [<!ENTITY e '<r>2</r>'>]><f><r>1</r>&e;<r>3</r></f>", "/f/r"))
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo("r(1)"),
                        hidden -> assertThat(hidden).contains("outside the records and may hide some"),
                        last -> assertThat(last).isEqualTo("r(3)"));

        assertThat(split("<f><r>1</r><g><r>2</r></f>", "/f/r").get(1)).contains("an end tag does not match /f/g");
        assertThat(split("<x:f><r/><r/></x:f>", "r")).singleElement().asString().contains("start tag of /x:f");
        assertThat(split("<f><rec/></f>", "/f/r"))
                .containsExactly("!no_records: no element is at /f/r; the file has /f, /f/rec");
        assertThat(split("<f/>", "/f/r")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"/f/r, 1", "r, 123", "//g/r, 23", "g/p:r, 3", "/f/*/r | /f/r, 123", "/f//g//r, 23", "/r|/f/g/p:r, 3"})
    void pathsChooseTheRecords(String path, String expected) {
        assertThat(String.join("", split("<f xmlns:p='u'><r>1</r><g><r>2</r><p:r>3</p:r></g></f>", path))
                        .replaceAll("\\D", ""))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "/f/", "/f/r[1]", "/f/@a", "../r", "f r", "child::r", "f|"})
    void otherPathsAreRefused(String path) {
        assertThatThrownBy(() -> RecordPath.parse(path)).hasMessageContaining("--split takes");
    }

    @Test
    void severalRootsAndDocumentsInARowEachKeepTheirOwnDoctype() {
        assertThat(split("<r>1</r>\n<r>2</r>", "/*")).containsExactly("r(1)", "r(2)");
        assertThat(split("<f><r>1</r></f><f><r>2</r></f>", "/f/r")).containsExactly("r(1)", "r(2)");
        String document = "\uFEFF<?xml version='1.0'?>\n<!DOCTYPE r [<!ENTITY e '%s'>]><r>&e;</r><!-- end -->\n";
        assertThat(split(document.formatted("a") + document.formatted("b") + "<?xml version='1.0'?><r>&e;</r>", "/r"))
                .containsExactly("r(a)", "r(b)", "!malformed");
        assertThat(split("<r>1</r><?xml version='1.0'?>", "/r").get(1)).contains("ends before its root element");
    }

    @Test
    void aLaterDocumentInAnotherEncodingIsRefusedAndNotMisread() {
        byte[] file =
                "<?xml version='1.0' encoding='ISO-8859-1'?><r>a</r><?xml version='1.0' encoding='UTF-8'?><r>é</r>"
                        .getBytes(UTF_8);
        assertThat(split(file, "r")).hasSize(2).last().asString().contains("declares another encoding");
    }

    @Test
    void spaceMayStandBeforeTheDeclaration() {
        assertThat(split(
                        "\r\n  <?xml version='1.0' encoding='ISO-8859-1'?><f><r>\u0080é</r></f>".getBytes(ISO_8859_1),
                        "r"))
                .containsExactly("r(€é)");
    }

    /** Each record's value of the carry, and then the paths that were left outside. */
    private static String carried(String file, String records, String path) {
        var setup =
                new Splitter.Setup(Splitting.parse(records, List.of("v=" + path)), Decoding.STANDARD, Limits.DEFAULT);
        Splitter splitter = new Splitter(new ByteArrayInputStream(file.getBytes(UTF_8)), setup);
        return Stream.generate(splitter::next)
                        .takeWhile(Objects::nonNull)
                        .map(piece -> piece.refusal() != null
                                ? "!" + piece.refusal().code()
                                : piece.carried().get("v"))
                        .toList()
                + " " + setup.left().byPath();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        /f/@b | <f b='a&amp;b'><r/><r/></f> | [a&b, a&b] {}
        /f/h/id | <f><h><id>A<![CDATA[<]]><i>B</i></id><x>1</x></h><r/></f> | [A<B] {/f/h/x=1}
        h | <f><r/><h>A</h><r/><h>B</h><h>C</h><r/></f> | [null, A, C] {/f/h=1}
        /f/d/@n | <f><d n='1'><r/></d><d><r/></d><d n='3'><r/></d></f> | [1, null, 3] {}
        /f/d/@n | <f><d n='1'><r/></d><r/></f> | [1, null] {}
        /f/d/n | <f><d><n>1</n><r/></d><e><r/></e></f> | [1, null] {}
        /f/h/id | <f><h><id>A</id></h><r/><h/><r/></f> | [A, null] {}
        /f/h/@p:id | <f xmlns:p='u'><h p:id='A' id='B'/><r/></f> | [A] {/f/h/@id=1}
        h | <f><h>A</h><r/></f><g><r/></g> | [A, null] {}
        h | <!DOCTYPE f [<!ENTITY e 'é'>]><f><h>&e;</h><r/></f> | [é] {}
        /f/t/n | <f><r/><t><n>1</n></t></f> | [null, !missing_source_column] {/f/t/n=1}
        /f/d/n | <f><d><r/></d><d><n>1</n></d></f> | [null] {/f/d/n=1}
        /f | <f><r/></f> | [!malformed] {}
        """)
    void aCarriedValueReachesJustTheRecordsThatItIsFor(String path, String file, String expected) {
        assertThat(carried(file, "r", path)).isEqualTo(expected);
    }

    @Test
    void aCarryMayGoUpFromTheRecords() {
        assertThat(carried("<f b='1'><d><r/></d></f>", "/f/d/r", "../../@b")).isEqualTo("[1] {}");
        assertThatThrownBy(() -> carried("", "r", "../@b")).hasMessageContaining("from the top");
        assertThatThrownBy(() -> carried("", "r", "h[1]")).hasMessageContaining("--carry takes a path");
    }
}
