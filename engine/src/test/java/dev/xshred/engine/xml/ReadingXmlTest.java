package dev.xshred.engine.xml;

import static dev.xshred.engine.Shredding.shred;
import static dev.xshred.engine.Shredding.value;
import static dev.xshred.engine.Shredding.withColumn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingXmlTest {
    private static final String TEXT = "`from`:`v`,`type`:`text`";
    private static final Contract CONTRACT = withColumn(TEXT);

    @ParameterizedTest
    @CsvSource({
        "UTF-8,,false",
        "UTF-8,,true",
        "UTF-8,utf8,false",
        "UTF-8,ISO-8859-1,true",
        "UTF-8,windows-1252,true",
        "UTF-16LE,,true",
        "UTF-16BE,UTF-16,true",
        "UTF-16LE,UTF-16,false",
        "UTF-32LE,,true",
        "ISO-8859-1,latin1,false",
        "windows-1252,windows-1252,false",
        "ISO-8859-15,ISO-8859-15,false"
    })
    void bytesAreDecodedAsTheySay(String charset, String declared, boolean mark) {
        String xml =
                (mark ? "\uFEFF" : "") + (declared == null ? "" : "<?xml version='1.0' encoding='" + declared + "'?>")
                        + "<r><v>Zoë\r\nå</v></r>";

        assertThat(value(shred(CONTRACT, Xml.of(xml.getBytes(Charset.forName(charset))))))
                .isEqualTo("Zoë\nå");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "ISO-8859-1", "no-such-encoding"})
    void textIgnoresItsDeclaration(String declared) {
        assertThat(value(TEXT, "\uFEFF<?xml version='1.0' encoding='" + declared + "'?><r><v>Zoë€</v></r>"))
                .isEqualTo("Zoë€");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,ë",
        "windows-1252,\u0081x",
        "US-ASCII,ë",
        "Shift_JIS,\u0081 x",
        "UTF-8,\u00C0\u00BC",
        "UTF-8,\u00E0\u0081\u0081",
        "no-such-encoding,x"
    })
    void bytesThatTheirEncodingLacksAreNeverReplaced(String declared, String bytes) {
        String xml = "<?xml version='1.0' encoding='" + declared + "'?><r><v>" + bytes + "</v></r>";

        assertThat(fault(Xml.of(xml.getBytes(ISO_8859_1)), Limits.DEFAULT).code())
                .isEqualTo("malformed");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,1.0,eb",
        "UTF-8,1.0,80",
        "UTF-8,1.0,c0bc",
        "UTF-8,1.0,eda080",
        "UTF-8,1.0,efbfbe",
        "UTF-8,1.0,f5808080",
        "UTF-8,1.1,c280",
        "US-ASCII,1.0,eb",
        "windows-1252,1.0,81",
        "Shift_JIS,1.0,8120",
        "UTF-16LE,1.0,00dc",
        "UTF-16BE,1.0,d800",
        "UTF-32BE,1.0,00110000"
    })
    void aBadByteIsReportedWhereItStands(String encoding, String version, String hex) {
        Charset charset = Charset.forName(encoding);
        // The longer document is pruned, and is past what the parser decodes at once.
        for (int lines : new int[] {0, 5_000}) {
            var xml = new ByteArrayOutputStream();
            xml.writeBytes(("<?xml version='" + version + "' encoding='" + encoding + "'?>\r\n<r>\r<x>"
                            + "<y/>\n".repeat(lines) + "\n<y>ab")
                    .getBytes(charset));
            xml.writeBytes(HexFormat.of().parseHex(hex));
            xml.writeBytes("</y></x><v>1</v></r>".getBytes(charset));

            assertThat(fault(Xml.of(xml.toByteArray()), Limits.DEFAULT).message())
                    .startsWith("not well-formed at line " + (4 + lines) + ", column 6: ");
        }
    }

    @ParameterizedTest
    @CsvSource({"3c723ec3a9ff3c2f723e,5", "efbbbf3c723eff3c2f723e,4", "3c723e3c2f723ec3,8", "ff3c723e3c2f723e,1"})
    void aBadBytesColumnCountsCharacters(String hex, int column) {
        assertThat(fault(Xml.of(HexFormat.of().parseHex(hex)), Limits.DEFAULT).message())
                .contains("line 1, column " + column + ": its bytes are not valid");
    }

    @Test
    void halfASurrogatePairIsNeverStored() {
        assertThat(value(TEXT, "<r><v>a\uD83Db</v></r>")).startsWith("!");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<x>a & b</x>",
                "<x>]]></x>",
                "<x a='1' a='2'/>",
                "<x><y></x></y>",
                "<p:x/>",
                "<x>&#0;</x>",
                "<x>&nbsp;</x>",
                "<x><!-- a -- b --></x>",
                "<x>\u0001</x>",
                "</r><r>"
            })
    void whatIsNotWellFormedIsRejectedEvenWhereNothingIsRead(String unread) {
        Finding finding = fault(Xml.of("<r><v>1</v>\n" + unread + "</r>"), Limits.DEFAULT);

        assertThat(finding.code()).isEqualTo("malformed");
        assertThat(finding.message()).contains("line 2, column");
    }

    @Test
    void aSecondDocumentIsToldHowToReadIt() {
        assertThat(fault(Xml.of("<r/>\n<?xml version='1.0'?><r/>"), Limits.DEFAULT)
                        .message())
                .contains("--split");
    }

    @Test
    void nullAndBlankDocumentsAreRejected() {
        assertThat(fault(null, Limits.DEFAULT).code()).isEqualTo("no_document");
        assertThat(fault(Xml.of(" \n"), Limits.DEFAULT).code()).isEqualTo("no_document");
        assertThat(fault(Xml.of(new byte[0]), Limits.DEFAULT).code()).isEqualTo("no_document");
    }

    @Test
    void theDoctypesOwnEntitiesAndDefaultsApply() {
        String doctype = "<!DOCTYPE r [<!ENTITY co 'A &amp; B'><!ATTLIST v unit CDATA 'kg'>]>";

        assertThat(value(TEXT, doctype + "<r><v>&co;</v></r>")).isEqualTo("A & B");
        assertThat(value("`from`:`v/@unit`,`type`:`text`", doctype + "<r><v/></r>"))
                .isEqualTo("kg");
    }

    @Test
    void nothingExternalIsOpened(@TempDir Path folder) throws IOException {
        String secret =
                Files.writeString(folder.resolve("secret"), "opened").toUri().toString();
        String dtd = Files.writeString(folder.resolve("a.dtd"), "<!ATTLIST v a CDATA 'opened'>")
                .toUri()
                .toString();
        String attribute = "`from`:`v/@a`,`type`:`text`";

        assertThat(fault(Xml.of("<!DOCTYPE r [<!ENTITY e SYSTEM '" + secret + "'>]><r><v>&e;</v></r>"), Limits.DEFAULT)
                        .message())
                .contains("external entity");
        assertThat(value(attribute, "<!DOCTYPE r SYSTEM '" + dtd + "'><r><v/></r>"))
                .isEqualTo("null");
        assertThat(value(attribute, "<!DOCTYPE r [<!ENTITY % p SYSTEM '" + dtd + "'>%p;]><r><v/></r>"))
                .isEqualTo("null");
    }

    @Test
    void expansionIsBounded() {
        StringBuilder laughs = new StringBuilder("<!DOCTYPE r [<!ENTITY e0 'ha'>");
        for (int i = 1; i <= 12; i++) {
            laughs.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
        }
        String big = "x".repeat(500_000);
        for (String xml : new String[] {
            laughs + "]><r><x>&e12;</x></r>",
            laughs + "<!ATTLIST r a CDATA '&e12;'>]><r/>",
            "<!DOCTYPE r [<!ENTITY e '" + big + "'>]><r><x>" + "&e;".repeat(9_000) + "</x></r>",
            "<!DOCTYPE r [<!ENTITY e '" + big + "'><!ATTLIST r a CDATA '" + "&e;".repeat(9_000) + "'>]><r/>",
            "<!DOCTYPE r [<!ATTLIST x a CDATA '" + big + "'>]><r><y>" + "<x/>".repeat(9_000) + "</y></r>"
        }) {
            Finding finding = fault(Xml.of(xml), Limits.DEFAULT);
            assertThat(finding.code()).as(finding.message()).isEqualTo("limit");
            assertThat(finding.message()).contains("10000 expansions");
        }
    }

    @Test
    void theLimitsOfSizeAndDepthAreExactAndNamed() {
        Limits limits = new Limits(30, 3, 10, 10);
        Shredder shredder = new Shredder(CONTRACT, limits);

        assertThat(shredder.shred(new Document("k", Xml.of("<r><a><b/></a></r>"))))
                .isInstanceOf(RowSet.Accepted.class);
        assertThat(fault(Xml.of("<r><a><b><c/></b></a></r>"), limits).message()).contains("limit of 3 levels");
        assertThat(value(shredder.shred(new Document("k", Xml.of("<r><v>éééééééé</v></r>")))))
                .hasSize(8);
        assertThat(fault(Xml.of("<r><v>ééééééééx</v></r>"), limits).message()).contains("limit of 30 bytes");
    }

    @Test
    void anAttributeMayBeAsLargeAsTheDocument() {
        assertThat(value("`from`:`@a`,`type`:`text`", "<r a='" + "x".repeat(2_000_000) + "'/>"))
                .hasSize(2_000_000);
    }

    @Test
    void anXmlColumnStandsAloneAndLosesNothing() {
        String xml = "<r xmlns='urn:d' xmlns:p='urn:p'><v xmlns:q='urn:q' p:a='1&#10;&quot;'> &lt;&#13;<q:e></q:e>"
                + "<![CDATA[&]]><!--c--><?pi d?></v></r>";

        assertThat(value("`from`:`v`,`type`:`xml`", xml))
                .isEqualTo("<v xmlns=\"urn:d\" xmlns:p=\"urn:p\" xmlns:q=\"urn:q\" p:a=\"1&#10;&quot;\">"
                        + " &lt;&#13;<q:e/>&amp;<!--c--><?pi d?></v>");
        assertThat(value("`from`:`v/e`,`type`:`xml`", "<r><v><e/></v></r>")).isEqualTo("<e/>");
    }

    private static Finding fault(Xml xml, Limits limits) {
        RowSet rows = new Shredder(CONTRACT, limits).shred(new Document("k", xml));
        assertThat(rows).isInstanceOf(RowSet.Rejected.class);
        return rows.findings().get(0);
    }

    @Test
    void aBareAmpersandIsExplainedWithoutTheValueAroundIt() {
        assertThat(fault(Xml.of("<r><v>Smith&Daughters Ltd</v></r>"), Limits.DEFAULT)
                        .message())
                .contains("line 1", "&amp;")
                .doesNotContain("Daughters");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<!DOCTYPE r SYSTEM 'r.dtd'><r><v>a&ndash;b</v></r>",
                "<!DOCTYPE r PUBLIC 'p' 'r.dtd'><r unread='&ndash;'/>",
                "<!DOCTYPE r [<!ENTITY % p SYSTEM 'r.ent'>%p;]><r><unread>&ndash;</unread></r>",
                "<r><v>&ndash;</v></r>"
            })
    void anEntityFromOutsideIsRefusedWithTheReason(String xml) {
        assertThat(fault(Xml.of(xml), Limits.DEFAULT).explanation())
                .contains("an entity is not declared in the document, and its external DTD is never read", "\"ndash\"");
    }

    @Test
    void anEntityThatStopsInsideMarkupIsMalformed() {
        assertThat(fault(Xml.of("<!DOCTYPE r [<!ENTITY e '<a/><?'>]><r>&e;</r>"), Limits.DEFAULT)
                        .message())
                .contains("some markup is cut off");
    }
}
