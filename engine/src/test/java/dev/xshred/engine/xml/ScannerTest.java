package dev.xshred.engine.xml;

import static dev.xshred.engine.xml.RandomXml.oneOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathNames;
import dev.xshred.engine.path.PathReads;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scanner and the library parser must give the same verdict and the same tree. */
class ScannerTest {
    private static final Limits LIMITS = new Limits(1 << 20, 5, 1_000, 100);
    private static final List<ReadPlace> PLACES = List.of(
            reading("/r/@x"),
            reading("/r/a/b"),
            reading("/r/text() | /r/a/text()"),
            reading("/r/b//c/@y | /r/*/a/@x"),
            reading("/r/* | /r/*/@*"),
            reading("//c/@x | /r/a//b"),
            ReadPlace.everything(),
            markupOf("a"));
    private static final List<TreeReader> READERS = PLACES.stream()
            .map(place -> new TreeReader(place, LIMITS, IgnoredPaths.NONE, Decoding.STANDARD))
            .toList();
    private static final List<String> PROLOGS = List.of(
            "",
            "",
            "\uFEFF",
            "<?xml version='1.0'?>\n",
            "<?xml version=\"1.0\" encoding=\"utf-8\"?><!-- c -->",
            "<?xml version='1.0' encoding='ISO-8859-1'?>",
            "<?xml version='1.0' encoding='US-ASCII'?>",
            "<?xml version='1.1'?>",
            "<?xml version='1.0' encoding='UTF-16' standalone='yes' ?><?pi?>",
            "<!DOCTYPE r [<!ENTITY e '<a/>'>]>");
    private static final List<String> DAMAGE = List.of(
            "<",
            ">",
            "&",
            "\"",
            "'",
            "/",
            "=",
            " ",
            ":",
            "?",
            "-",
            "--",
            "]]>",
            "!",
            "\0",
            "\u0001",
            "\u000B",
            "\u007F",
            "\u0085",
            "\uFFFE",
            "\uD800",
            "€",
            "é",
            "1",
            ".",
            "_",
            "[",
            "`",
            "{",
            "@",
            "&e;",
            "&#0;",
            "&#xD800;",
            "&#;",
            "&#x110000;",
            "&#X41;",
            "&#99999999999;",
            "&amp",
            " x='1'",
            " q:x='1'",
            " q:z='1'",
            " xmlns:p=''",
            " xmlns:xml='u'",
            " xmlns:xmlns='u'",
            " xmlns:n='http://www.w3.org/XML/1998/namespace'",
            " xmlns='http://www.w3.org/2000/xmlns/'",
            " xmlns='urn:d'",
            " xmlns:p='u'",
            " xml:space='odd'",
            "<q:a/>",
            "<xmlns:a/>",
            "<xml:a/>",
            "<p:a:b/>",
            "<?xml x?>",
            "<?XML?>",
            "<?p:i?>",
            "<€pi €>",
            "<a>",
            "</a>",
            "\r",
            "\r\n",
            "\t",
            "&#13;",
            "&#x1F600;",
            "<![CDATA[&lt;\r\n]]>",
            "<![CDATA[]]>",
            "<!--\r&-->",
            " xmlns=''",
            " xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='1'",
            "<!-->",
            "<!DOCTYPE a>",
            "<a><a><a><a/></a></a></a>");
    private static final List<byte[]> BAD_UTF_8 = List.of(
            bytes(0x80),
            bytes(0xC0, 0xBC),
            bytes(0xC3),
            bytes(0xE0, 0x80, 0x80),
            bytes(0xED, 0xA0, 0x80),
            bytes(0xEF, 0xBF, 0xBF),
            bytes(0xF4, 0x90, 0x80, 0x80),
            bytes(0xF8, 0x88, 0x80, 0x80, 0x80),
            bytes(0xFF));

    @Property(tries = 400, seed = "20")
    void agreesWithTheLibraryParserOnSoundAndDamagedDocuments(@ForAll long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < Integer.getInteger("xshred.fuzz", 40); i++) {
            Xml xml = encoded(damaged(oneOf(random, PROLOGS) + RandomXml.odd(random), random), random);
            int which = random.nextInt(PLACES.size());
            TreeReader reader = READERS.get(which);
            Node scanned = reader.scan(xml, xml.length());
            String expected = outcome(() -> reader.parse(xml, xml.length()));
            if (scanned != null) {
                assertThat(scanned.unread())
                        .isEqualTo(reader.parse(xml, xml.length()).unread());
                assertThat(outcome(() -> scanned))
                        .as(
                                "%s",
                                xml instanceof Xml.Bytes raw
                                        ? new String(raw.bytes(), ISO_8859_1)
                                        : ((Xml.Text) xml).text())
                        .isEqualTo(expected);
            }
            Statistics.collect(scanned != null, expected.startsWith("DOCUMENT"));
        }
        Statistics.coverage(cases -> {
            cases.check(true, true).percentage(share -> share > 15);
            cases.check(false, false).percentage(share -> share > 10);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<b/>",
                "<b x='1' y = \"&lt;é€\uD83D\uDE00\">\r\n\t&#x41;]] > <c/></b >",
                "<p:b xmlns:p='urn:p' p:x='1' xml:lang='en'><p:a_much_longer_name></p:a_much_longer_name></p:b>",
                "<b><!-- - --><![CDATA[<]]]><?pi ??></b> between <c/>"
            })
    void readsWhatIsUsualByItself(String usual) {
        String text = "<r><a>1</a>" + usual + "</r>";
        for (Xml xml : List.of(Xml.of(text), Xml.of(text.getBytes(UTF_8)))) {
            for (ReadPlace place : List.of(reading("/r/a"), ReadPlace.everything())) {
                TreeReader reader = new TreeReader(place, LIMITS);
                assertThat(outcome(() -> reader.scan(xml, xml.length())))
                        .startsWith("DOCUMENT")
                        .isEqualTo(outcome(() -> reader.parse(xml, xml.length())));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"QUJD", "a\r\nb\t", "&lt;&#13;", "é€\uD83D\uDE00"})
    void readsALongValueByItself(String piece) {
        String value = "x".repeat(100_000) + piece.repeat(1_000);
        String text = "<r x='" + value + "'><a>" + value + "</a></r>";
        TreeReader reader = new TreeReader(reading("/r/a | /r/@x"), LIMITS);
        for (Xml xml : List.of(Xml.of(text), Xml.of(text.getBytes(UTF_8)))) {
            assertThat(outcome(() -> reader.scan(xml, xml.length())))
                    .contains("x".repeat(100_000))
                    .isEqualTo(outcome(() -> reader.parse(xml, xml.length())));
        }
    }

    @Test
    void oneTemplatesValueDoesNotKeepTheElementOfAnother() {
        Contract contract = Shredding.contract("""
                {`xshred`:1,`root`:`/r`,`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`}}},
                 `c`:{`parent`:`t`,`key`:`v`,`columns`:{`v`:{`type`:`text`}},
                      `templates`:[{`columns`:{`v`:`@x`}},{`rows`:`a`,`columns`:{`v`:`.`}}]}}}""");

        Node tree = new TreeReader(ContractReads.of(contract.members()).document(), LIMITS)
                .read(Xml.of("<r><a/><b>unread</b></r>"));

        assertThat(tree.firstChild().text()).isEmpty();
    }

    @Test
    void aFaultAfterWhatIsUnreadKeepsItsLine() {
        Xml xml = Xml.of("<r>\n" + "<b>unread</b>\n".repeat(5_000) + "<a></c></r>");

        assertThat(outcome(() -> new TreeReader(reading("/r/a"), LIMITS).read(xml)))
                .contains("line 5002");
    }

    private static String damaged(String xml, Random random) {
        StringBuilder damaged = new StringBuilder(xml);
        for (int i = random.nextInt(3); i > 0; i--) {
            int at = random.nextInt(damaged.length());
            int removed = random.nextInt(4) == 0 ? 1 + random.nextInt(3) : 0;
            damaged.replace(at, at + removed, random.nextInt(6) == 0 ? "" : oneOf(random, DAMAGE));
        }
        return damaged.toString();
    }

    private static Xml encoded(String xml, Random random) {
        if (random.nextBoolean()) {
            return Xml.of(xml);
        }
        StringBuilder bytes = new StringBuilder(new String(xml.getBytes(UTF_8), ISO_8859_1));
        if (random.nextInt(8) == 0) {
            bytes.insert(random.nextInt(bytes.length()), new String(oneOf(random, BAD_UTF_8), ISO_8859_1));
        }
        return Xml.of(bytes.toString().getBytes(ISO_8859_1));
    }

    private static String outcome(Supplier<Node> read) {
        try {
            return describe(read.get(), new StringBuilder()).toString();
        } catch (UnreadableXml fault) {
            return fault.finding().toString();
        }
    }

    private static StringBuilder describe(Node first, StringBuilder out) {
        for (Node node = first; node != null; node = node.next()) {
            out.append(
                    node.kind() + " " + node.namespace() + " " + node.name() + "=" + node.text() + node.isNil() + "(");
            if (node.tree.markup(node) != null && node.localName().equals("a")) {
                out.append(node.xml());
            }
            describe(node.firstAttribute(), out);
            describe(node.firstChild(), out).append(')');
        }
        return out;
    }

    private static ReadPlace reading(String path) {
        PathReads reads = new PathReads();
        reads.read(Path.parse(path, PathNames.NONE), reads.top());
        return reads.document();
    }

    private static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return bytes;
    }

    private static ReadPlace markupOf(String name) {
        ReadPlace document = ReadPlace.document();
        document.selfAndDescendants().child(name).readMarkup();
        return document;
    }
}
