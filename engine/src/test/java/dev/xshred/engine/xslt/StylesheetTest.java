package dev.xshred.engine.xslt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class StylesheetTest {
    private static final String TABLES = """
            "root":"/r","tables":{"t":{"key":"k","columns":{
              "k":{"value":1,"type":"int"},"v":{"from":".","type":"text","trim":false}}}}}""";

    @TempDir
    Path folder;

    private static String stylesheet(String declarations) {
        return "<xsl:stylesheet version='3.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform' xmlns:f='urn:f'"
                + " xmlns:xs='http://www.w3.org/2001/XMLSchema'>" + declarations + "</xsl:stylesheet>";
    }

    private static String json(String xslt) {
        return "{\"xshred\":1,\"xslt\":" + JsonMapper.shared().writeValueAsString(xslt) + "," + TABLES;
    }

    private static Contract contract(String content, String declarations) {
        return Contracts.load(
                json(stylesheet("<xsl:template match='/'><r>" + content + "</r></xsl:template>" + declarations)));
    }

    private static Contract selecting(String expression) {
        return contract("<xsl:value-of select=\"" + expression + "\"/>", "");
    }

    private static String value(Contract contract, String xml) {
        return Shredding.value(Shredding.shred(contract, Xml.of(xml)));
    }

    private static Finding fault(Contract contract, String xml) {
        RowSet rows = Shredding.shred(contract, Xml.of(xml));
        assertThat(rows).isInstanceOf(RowSet.Rejected.class);
        return rows.findings().get(0);
    }

    @Test
    void thePathsReadTheResult() {
        Contract contract = contract(
                "<xsl:for-each-group select='//*:i' group-by='@g'><g><xsl:value-of select='current-group()'/></g>"
                        + "</xsl:for-each-group>",
                "<xsl:output method='html' indent='yes' encoding='UTF-16'/>");
        String xml = "<!DOCTYPE a [<!ENTITY e 'Zoë&#38;#13;'><!ATTLIST i g CDATA '1'>]>"
                + "<a xmlns='urn:a'><i>&e;</i><i g='2'><![CDATA[<]]></i><i>😀</i></a>";

        assertThat(value(contract, xml)).isEqualTo("Zoë\r 😀<");
        assertThat(Shredding.value(Shredding.shred(contract, Xml.of(xml.getBytes(UTF_16)))))
                .isEqualTo("Zoë\r 😀<");
    }

    @Test
    void aFileIsPartOfTheContractAndItsFingerprint() throws IOException {
        Path file = Files.writeString(folder.resolve("c.json"), json("s.xsl"));
        String text = "<?xml version='1.0' encoding='ISO-8859-1'?>\n"
                + stylesheet("<xsl:template match='/'><r>é</r></xsl:template>");
        Files.writeString(folder.resolve("s.xsl"), text, ISO_8859_1);
        Contract first = Contracts.load(file);
        Files.writeString(folder.resolve("s.xsl"), text.replace("\n", "\r\n"), ISO_8859_1);
        assertThat(Contracts.load(file).fingerprint()).isEqualTo(first.fingerprint());
        Files.writeString(folder.resolve("s.xsl"), text.replace('é', 'e'));
        assertThat(Contracts.load(file).fingerprint()).isNotEqualTo(first.fingerprint());
        Files.delete(folder.resolve("s.xsl"));

        Contract onAWorker = Contracts.load(first.json());
        assertThat(onAWorker.fingerprint()).isEqualTo(first.fingerprint());
        assertThat(value(onAWorker, "<a/>")).isEqualTo("é");
        assertThatThrownBy(() -> Contracts.load(file)).hasMessageContaining("xslt: cannot read");
    }

    @Test
    void aMistakeIsFoundWhenTheContractIsRead() {
        assertThatThrownBy(() -> contract("\n\n<xsl:value-of select='1 +'/>", ""))
                .isInstanceOf(ContractException.class)
                .hasMessageContaining("xslt: the stylesheet does not compile at its line 3");
        assertThatThrownBy(() -> Contracts.load(json("<xsl:stylesheet"))).isInstanceOf(ContractException.class);
    }

    @Test
    void aFailureRejectsItsDocumentAndQuotesNoValueInTheMessage() {
        Contract contract = contract(
                "<xsl:if test='a/@stop'><xsl:message terminate='yes' select='string(a/@stop)'/></xsl:if>"
                        + "<xsl:value-of select='xs:integer(a) + 1'/>",
                "");

        Finding cast = fault(contract, "<a>secret</a>");
        assertThat(cast.toString()).startsWith("xslt").contains("FORG0001").doesNotContain("secret");
        assertThat(cast.value()).contains("secret");
        Finding stopped = fault(contract, "<a stop='secret'>1</a>");
        assertThat(stopped.toString()).doesNotContain("secret");
        assertThat(stopped.value()).isEqualTo("secret");
        assertThat(value(contract, "<a>1</a>")).isEqualTo("2");
    }

    @Test
    void aBadDocumentGetsTheVerdictThatItWouldWithoutAStylesheet() {
        Contract contract = selecting("1");
        assertThat(value(contract, "<a><b></a>")).isEqualTo("!malformed");
        assertThat(value(contract, " ")).isEqualTo("!no_document");
        assertThat(value(contract, "<a>".repeat(1001) + "</a>".repeat(1001))).isEqualTo("!limit");
        assertThat(value(contract, "<!DOCTYPE a [<!ENTITY e SYSTEM 'x.txt'>]><a>&e;</a>"))
                .isEqualTo("!malformed");
    }

    @Test
    void aResultThatIsNoDocumentIsBlamedOnTheStylesheet() {
        Contract text = Contracts.load(json(stylesheet("")));
        assertThat(fault(text, "<a>secret</a>").toString())
                .startsWith("xslt: the stylesheet's result")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "doc('FILE')",
                "document('FILE')",
                "doc-available('FILE')",
                "unparsed-text('FILE')",
                "unparsed-text#1('FILE')",
                "json-doc('FILE')",
                "collection('FILE')",
                "Q{http://saxon.sf.net/}doc('FILE', map{})",
                "transform(map{'stylesheet-location':'FILE'})",
                "environment-variable('PATH')",
                "current-dateTime()",
                "random-number-generator()?number"
            })
    void whatReachesOutsideDoesNotCompile(String expression) throws IOException {
        String file = Files.writeString(folder.resolve("x.xml"), "<x/>").toUri().toString();
        assertThatThrownBy(() -> selecting(expression.replace("FILE", file))).isInstanceOf(ContractException.class);
    }

    @Test
    void norIsThereAnotherWayOut() throws IOException {
        String file = Files.writeString(
                        folder.resolve("x.xsl"), stylesheet("<xsl:variable name='v'>secret</xsl:variable>"))
                .toUri()
                .toString();
        String out = folder.resolve("out.xml").toUri().toString();

        assertThatThrownBy(() -> contract("", "<xsl:include href='" + file + "'/>"))
                .hasMessageContaining("can reach no file");
        assertThatThrownBy(() -> contract("<xsl:result-document href='" + out + "'><x/></xsl:result-document>", ""))
                .isInstanceOf(ContractException.class);
        assertThatThrownBy(() -> contract("", "<xsl:variable name='v' static='yes' select='current-date()'/>"))
                .isInstanceOf(ContractException.class);
        assertThat(List.of(
                        contract(
                                "<xsl:source-document href='" + file
                                        + "'><xsl:copy-of select='.'/></xsl:source-document>",
                                ""),
                        contract("<xsl:evaluate xpath='string(a)'/>", ""),
                        selecting("parse-xml(a)")))
                .allSatisfy(contract -> assertThat(value(
                                contract,
                                "<a>&lt;!DOCTYPE x [&lt;!ENTITY e SYSTEM '" + file + "'>]>&lt;x>&amp;e;&lt;/x></a>"))
                        .isEqualTo("!xslt"));
        assertThat(value(
                        selecting("count(function-lookup(QName('http://www.w3.org/2005/xpath-functions', a), 1))"),
                        "<a>unparsed-text</a>"))
                .isEqualTo("0");
        assertThat(value(
                        selecting("system-property('user.home'), implicit-timezone(), parse-xml(a)"),
                        "<a>&lt;b>c&lt;/b></a>"))
                .isEqualTo(" PT0S c");
        assertThat(folder.resolve("out.xml")).doesNotExist();
    }

    @Test
    void generatedIdsAreTheSameEachTime() {
        Shredder shredder = new Shredder(selecting("generate-id(a/b)"), Limits.DEFAULT);
        assertThat(IntStream.range(0, 3)
                        .mapToObj(i -> Shredding.value(shredder.shred(new Document("k", Xml.of("<a><b/></a>")))))
                        .distinct())
                .singleElement()
                .asString()
                .startsWith("d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<xsl:call-template name='tail'/>",
                "<xsl:call-template name='deep'/>",
                "<xsl:apply-templates select='a' mode='again'/>",
                "<xsl:value-of select='f:tail(1)'/>",
                "<xsl:value-of select='let $f := function($f) { $f($f) } return $f($f)'/>",
                "<xsl:for-each select='1 to 2000000000'><xsl:if test='. lt 0'>x</xsl:if></xsl:for-each>"
            })
    void workWithoutEndRejectsTheDocument(String content) {
        Contract contract = contract("<xsl:if test='a/@loop'>" + content + "</xsl:if>ok", """
                <xsl:template name='tail'><xsl:call-template name='tail'/></xsl:template>
                <xsl:template name='deep'><x><xsl:call-template name='deep'/></x></xsl:template>
                <xsl:template match='a' mode='other again'><xsl:apply-templates select='.' mode='again'/></xsl:template>
                <xsl:function name='f:tail' as='xs:integer'><xsl:param name='n'/><xsl:sequence select='f:tail($n)'/></xsl:function>""");

        assertThat(value(contract, "<a loop=''/>")).isEqualTo("!limit");
        assertThat(value(contract, "<a/>")).isEqualTo("ok");
    }

    @Test
    void longTailRecursionStillWorks() {
        Contract contract = contract(
                "<xsl:value-of select='f:count(xs:integer(a))'/><xsl:call-template name='count'>"
                        + "<xsl:with-param name='n' select='xs:integer(a)'/></xsl:call-template>",
                """
                <xsl:template name='count'><xsl:param name='n'/><xsl:choose><xsl:when test='$n = 0'>done</xsl:when>
                  <xsl:otherwise><xsl:call-template name='count'><xsl:with-param name='n' select='$n - 1'/>
                  </xsl:call-template></xsl:otherwise></xsl:choose></xsl:template>
                <xsl:function name='f:count' as='xs:integer'><xsl:param name='n' as='xs:integer'/>
                  <xsl:sequence select='if ($n = 0) then 0 else f:count($n - 1)'/></xsl:function>""");

        assertThat(value(contract, "<a>50000</a>")).isEqualTo("0done");
    }

    @Test
    void aResultPastTheSizeLimitIsRejected() {
        Contract contract = contract("<xsl:for-each select='1 to xs:integer(a)'><x/></xsl:for-each>", "");
        Shredder shredder = new Shredder(contract, new Limits(10_000, 10, 10, 10));

        assertThat(shredder.shred(new Document("k", Xml.of("<a>1000000</a>"))).findings())
                .singleElement()
                .asString()
                .contains("limit: the stylesheet gives a result larger than the limit of 10000 bytes");
        assertThat(shredder.shred(new Document("k", Xml.of("<a>10</a>")))).isInstanceOf(RowSet.Accepted.class);
    }

    @Test
    void aContractWithoutAStylesheetLoadsNothingOfSaxon() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("Saxon-HE")) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
        }
        try (var withoutSaxon =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> withoutSaxon.loadClass("net.sf.saxon.Configuration"))
                    .isInstanceOf(ClassNotFoundException.class);
            Object value = withoutSaxon
                    .loadClass(Shredding.class.getName())
                    .getMethod("value", String.class, String.class)
                    .invoke(null, "`from`:`.`,`type`:`int`", "<r>7</r>");
            assertThat(value).isEqualTo("7");
        }
    }
}
