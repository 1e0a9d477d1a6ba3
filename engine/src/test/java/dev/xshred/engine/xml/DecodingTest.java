package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest {
    private static final String VALUE = "`from`:`v`,`type`:`text`";

    @TempDir
    Path folder;

    private static Contract contract(String keys) {
        return Shredding.contract("{`xshred`:1,`root`:`/r`," + keys
                + "`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`},`v`:{" + VALUE + "}}}}}");
    }

    private static String value(String keys, Xml xml) {
        return Shredding.value(Shredding.shred(contract(keys), xml));
    }

    private static Xml bytes(String text, String charset) {
        return Xml.of(text.getBytes(Charset.forName(charset)));
    }

    private static String declared(String encoding) {
        return "<?xml version='1.0' encoding='" + encoding + "'?><r><v>Tromsø – €5</v></r>";
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,utf-16",
        "UTF-8,ANSI",
        "UTF-8,ISO-8859-1",
        "UTF-16LE,utf-8",
        "UTF-16BE,windows-1252",
        "UTF-32LE,utf-8"
    })
    void aMarkWinsOverTheDeclarationAndTheContract(String real, String named) {
        for (String space : List.of("", "\r\n ")) {
            Xml xml = bytes("\uFEFF" + space + declared(named), real);
            assertThat(value("", xml)).isEqualTo("Tromsø – €5");
            assertThat(value("`encoding`:`Shift_JIS`,", xml)).isEqualTo("Tromsø – €5");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,UTF-8,utf-16",
        "windows-1252,cp1252,UTF-8",
        "windows-1252,ISO-8859-1,ANSI",
        "UTF-16LE,UTF-16,utf-8",
        "UTF-16BE,UTF-16,utf-8"
    })
    void theContractWinsOverTheDeclaration(String real, String ofContract, String named) {
        assertThat(value("`encoding`:`" + ofContract + "`,", bytes(declared(named), real)))
                .isEqualTo("Tromsø – €5");
    }

    @Test
    void bytesOfAnotherEncodingAreRefusedWithTheirPlace() {
        assertThat(Shredding.shred(contract("`encoding`:`UTF-8`,"), bytes("<r>\n<v>ø</v></r>", "cp1252"))
                        .findings()
                        .get(0)
                        .message())
                .contains("line 2, column 4", "\"encoding\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "latin1"})
    void latin1IsAsInBrowsers(String name) {
        assertThat(value("", bytes(declared(name), "cp1252"))).isEqualTo("Tromsø – €5");
        assertThat(value("", bytes("\n" + declared(name), "cp1252"))).isEqualTo("Tromsø – €5");
        assertThat(value(
                        "", bytes("<?xml version='1.0' encoding='" + name + "'?><r><v>a\u0081b</v></r>", "ISO-8859-1")))
                .isEqualTo("a\u0081b");
    }

    @Test
    void namesOfTheFifthEditionReadAndNothingElseOfVersion11Does() {
        assertThat(value("", bytes("<?xml version='1.0'?><r ț='1'><住所１/><𠮷/><v>a</v></r>", "UTF-8")))
                .isEqualTo("a");
        assertThat(Shredding.value("`from`:`preț/@😀`,`type`:`text`", "<r><preț 😀='9'/></r>"))
                .isEqualTo("9");
        assertThat(value("", Xml.of("<r><ț/><v>&#1;</v></r>"))).isEqualTo("!malformed");
        assertThat(value("", Xml.of("<r><a×b/></r>"))).isEqualTo("!malformed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "été", "“a”"})
    void anUnquotedAttributeIsReportedAtItsOwnColumn(String written) {
        assertThat(Shredding.shred(contract(""), Xml.of("<r a=" + written + "/>"))
                        .findings()
                        .get(0)
                        .message())
                .contains("line 1, column 6:");
    }

    @Test
    void htmlEntitiesAreReplacedWhereTheyAreReferences() {
        assertThat(
                        value(
                                "`entities`:`html`,",
                                Xml.of(
                                        "<!DOCTYPE r [<!ENTITY copy 'own'>]><r a='&quot;&LT;'><v>&uuml;&copy;&amp;uuml;<![CDATA[&uuml;]]>&NotEqualTilde;</v></r>")))
                .isEqualTo("üown&uuml;&uuml;\u2242\u0338");
        assertThat(value("`entities`:`html`,", Xml.of("<r><v>&nothing;</v></r>")))
                .isEqualTo("!malformed");
    }

    @Test
    void aDtdTravelsWithTheContract() throws IOException {
        Files.writeString(folder.resolve("more.ent"), "<!ENTITY o '&#246;'>");
        Path dtd = Files.writeString(
                folder.resolve("r.dtd"),
                "<!ENTITY % more SYSTEM 'more.ent'> %more; <!ENTITY city 'K&o;ln'> <!ENTITY loop '&loop;'>");
        Contract elsewhere =
                Contracts.load(contract("`entities`:`" + dtd + "`,").selfContainedJson());
        Files.delete(dtd);

        assertThat(Shredding.value(
                        Shredding.shred(elsewhere, bytes("<!DOCTYPE r SYSTEM 'r.dtd'><r><v>&city;</v></r>", "UTF-8"))))
                .isEqualTo("Köln");
        assertThat(Shredding.value(Shredding.shred(elsewhere, Xml.of("<r><v>&loop;</v></r>"))))
                .isEqualTo("!limit");
    }

    private static Xml gzipped(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return Xml.of(packed.toByteArray());
    }

    @Test
    void gzipIsUnpackedWithinTheLimit() throws IOException {
        Xml large = gzipped(("<r><v>a</v>" + "<x/>".repeat(500_000) + "</r>").getBytes(UTF_8));
        assertThat(value("", large)).isEqualTo("a");
        assertThat(large.unpackedLength()).isEqualTo(2_000_015);
        assertThat(value("", gzipped(new byte[Limits.DEFAULT.documentBytes() + 1])))
                .isEqualTo("!limit");
        assertThat(value("", Xml.of(Arrays.copyOf(((Xml.Bytes) large).bytes(), 200))))
                .isEqualTo("!malformed");
    }

    @Test
    void eachOfSeveralContractsDecodesInItsOwnWay() {
        String other = "{`xshred`:1,`root`:`/s`,`tables`:{`s`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`}}}}}";
        Shredder both = new Shredder(
                ContractSet.of(List.of(Shredding.contract(other), contract("`encoding`:`cp1252`,"))), Limits.DEFAULT);

        assertThat(both.shred(new Document("a", bytes("<r><v>ø</v></r>", "cp1252"))))
                .isInstanceOf(RowSet.Accepted.class);
    }

    /** One record with a title, each character of which stands for a byte. */
    private static String marc(char coding, String title) {
        String field = "10\u001Fa" + title + "\u001E";
        return "%05dnam %c2200037   4500245%04d00000\u001E%s\u001D"
                .formatted(38 + field.length(), coding, field.length(), field);
    }

    @Test
    void binaryMarcReadsAsMarcXml() {
        Contract titles = Shredding.contract(
                "{`xshred`:1,`root`:`/*`,`namespaces`:{`m`:`http://www.loc.gov/MARC21/slim`},`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`},`v`:{`expr`:`STRING_AGG({//m:datafield[@tag=245][@ind1=1]/subfield[@code='a']}, '|')`,`type`:`text`}}}}}");
        UnaryOperator<String> read = records -> Shredding.value(Shredding.shred(titles, bytes(records, "ISO-8859-1")));

        assertThat(read.apply(marc('a', "K\u00C3\u00B6ln & <Bonn>"))).isEqualTo("Köln & <Bonn>");
        assertThat(read.apply(marc(' ', "K\u00E8oln") + "\n" + marc('a', "Bonn")))
                .isEqualTo("Ko\u0308ln|Bonn");
        assertThat(read.apply(marc('a', "K\u00F6ln"))).isEqualTo("!malformed");
        assertThat(read.apply(marc('a', "Bonn").substring(0, 40))).isEqualTo("!malformed");
        String twoNumbers = "00056nam a2200049   4500001000300000001000300003\u001EA1\u001EB2\u001E\u001D";
        assertThat(read.apply(twoNumbers)).isEqualTo("!malformed");
        assertThat(read.apply(twoNumbers.replace("001000300003", "003000300003")))
                .doesNotContain("malformed");
    }

    @Test
    void halfASurrogatePairDoesNotBecomeAQuestionMarkOnItsWayAsBytes() {
        TreeReader reader = new TreeReader(ReadPlace.everything(), Limits.DEFAULT);
        assertThat(reader.read(Xml.of(new Xml.Text("<r>\uD83D\uDE00</r>").utf8()))
                        .firstChild()
                        .text())
                .isEqualTo("\uD83D\uDE00");
        for (String half : List.of("\uD83D", "\uDE00")) {
            assertThatThrownBy(() -> reader.read(Xml.of(new Xml.Text("<r>\uD83D\uDE00" + half + "</r>").utf8())))
                    .isInstanceOf(UnreadableXml.class);
        }
    }
}
