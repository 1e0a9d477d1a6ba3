package dev.xshred.authoring.reverse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.authoring.reverse.Assembler.Assembled;
import dev.xshred.authoring.reverse.Assembler.Loss;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AssemblerTest {
    private static final String POSITION = "'n': {'from': 'position()', 'type': 'int'}";

    /** Single quotes stand for double ones, and backticks for single ones. */
    private static Contract contract(String top, String columns, String... tables) {
        String json = "{'xshred': 1, " + (top.contains("'root'") ? "" : "'root': '/d', ") + top
                + " 'tables': {'d': {'key': ['id'], 'columns': {'id': {'from': '$key', 'type': 'text'}, " + columns
                + "}}, " + String.join(", ", tables) + "}}";
        return Contracts.load(json.replace('\'', '"').replace('`', '\''));
    }

    private static String texts(String... paths) {
        StringBuilder columns = new StringBuilder();
        for (int i = 0; i < paths.length; i++) {
            columns.append("'c" + i + "': {'from': '" + paths[i] + "', 'type': 'text'},");
        }
        return columns.toString();
    }

    private static String child(String name, String rows, String... paths) {
        return "'" + name + "': {'parent': 'd', 'rows': '" + rows + "', 'key': ['id', 'n'], 'columns': {" + POSITION
                + ", " + texts(paths) + "}}";
    }

    private static List<List<Row>> rows(Contract contract, String xml) {
        RowSet rows = new Shredder(contract, Limits.DEFAULT).shred(new Document("k", Xml.of(xml)));
        assertThat(rows).as("%s", rows.findings()).isInstanceOf(RowSet.Accepted.class);
        return ((RowSet.Accepted) rows).tables();
    }

    /** A database gives rows in any order. */
    private static Assembled assemble(Contract contract, List<List<Row>> tables) {
        List<List<Row>> reversed = new ArrayList<>();
        for (List<Row> table : tables) {
            reversed.add(new ArrayList<>(table));
            Collections.reverse(reversed.get(reversed.size() - 1));
        }
        return new Assembler(contract, Limits.DEFAULT).assemble(reversed, "other");
    }

    private static String roundTrip(Contract contract, String xml) {
        List<List<Row>> before = rows(contract, xml);
        Assembled assembled = assemble(contract, before);
        List<List<Row>> after = rows(contract, assembled.xml());
        for (int i = 0; i < before.size(); i++) {
            assertThat(after.get(i)).as(assembled.xml()).containsExactlyInAnyOrderElementsOf(before.get(i));
        }
        assertThat(assembled.comesBack()).isTrue();
        return assembled.xml().replaceAll("\n *", "").replace('"', '\'');
    }

    static Stream<Arguments> documentsThatComeBackAsTheyWere() {
        return Stream.of(
                Arguments.of(
                        contract(
                                "'choices': {'z': {'from': 'p/q', 'pick': 'last'}},",
                                texts("$z/@b", "(p/q)[last()]/@c"),
                                child("q", "p/q", "@a", "../@p")),
                        "<d><p p='1'><q a='1'/></p><p p='2'><q a='2' b='3' c='4'/></p></d>"),
                Arguments.of(
                        contract("", "'flag': {'from': '@f', 'type': 'text', 'default': 'N'}, " + texts("@f")), "<d/>"),
                Arguments.of(
                        contract(
                                "",
                                texts(
                                        "p[@code=`a`]/x",
                                        "p[@code=`a`]/@y",
                                        "p[@code=`b` and k=2]/x",
                                        "q[2]",
                                        "q[1]/@z")),
                        "<d><p code='a' y='2'><x>1</x></p><p code='b'><x>3</x><k>2</k></p><q z='5'/><q>4</q></d>"),
                Arguments.of(
                        contract("", texts("p[@r=`b`]/@n", "p[last()]/@n"), child("p", "p[not(@r=`x`)]", "@r", "@n")),
                        "<d><p r='a' n='1'/><p r='b' n='2'/><p r='c' n='3'/></d>"),
                Arguments.of(
                        contract("", "", child("i", "g/h/i", ".", "../@h", "../../@g")),
                        "<d><g g='1'><h h='1'><i>a</i><i>b</i></h><h><i>c</i></h></g><g g='2'><h><i>d</i></h></g></d>"),
                Arguments.of(
                        contract("", "", child("s", ".//s", "@id", "../@id")),
                        "<d id='0'><s id='1'><s id='2'><s id='3'/></s><s id='4'/></s><s id='5'/></d>"),
                Arguments.of(
                        contract(
                                "",
                                "",
                                child("a", "p", "@a"),
                                child("b", "p[@k=`x`]", "@a", "@b"),
                                child("c", "p", "c")),
                        "<d><p a='1'><c>1</c></p><p a='2' b='3' k='x'><c>2</c></p></d>"),
                Arguments.of(
                        contract(
                                "'root': '/d | /e',",
                                texts("local-name()"),
                                child("f", "f/*", "name()", "."),
                                child("a", "f/@*", "name()", ".")),
                        "<e><f u='1' v='2'><z>1</z><y>2</y><z>3</z></f></e>"),
                Arguments.of(
                        contract(
                                "'namespaces': {'a': ['urn:z', 'urn:a'], 'b': 'urn:b', 'no': ''}, 'root': '/a:d',",
                                texts("x", "b:y/z", "no:w/a:v", "@b:t", "@xml:lang")),
                        "<d xmlns:b='urn:b' xmlns='urn:z' b:t='4' xml:lang='en'><x>1</x><b:y><b:z>2</b:z></b:y>"
                                + "<w xmlns=''><v xmlns='urn:z'>3</v></w></d>"),
                Arguments.of(
                        contract("", texts("a", "a/@u", "b", "b/i", "@q")),
                        "<d xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' q='a&#xa;&#x9;&lt;b'>"
                                + "<a u='1' xsi:nil='true'/><b>x &amp;&#xd;<i>y</i> z</b></d>"),
                Arguments.of(
                        contract(
                                "'locale': 'de-DE', 'formats': 'yyyy-dd-MM', 'lookups': {'l': {'A': 1, 'B': 2}},",
                                "'n': {'from': '@n', 'type': 'decimal(9,3)'}, 't': {'from': '@t', 'type': 'date'},"
                                        + " 'l': {'from': '@l', 'type': 'int', 'lookup': 'l'},"
                                        + " 'h': {'from': '@h', 'type': 'binary', 'encoding': 'hex'},"
                                        + " 'y': {'expr': 'COALESCE({@m}, 0) * 12 + 1', 'type': 'int'},"
                                        + " 'p': {'from': '@p', 'type': 'int'}, 'raw': {'from': '@p', 'type': 'text'}"),
                        "<d n='1,250' t='2024-03-04' l='B' h='00ff' m='5' p='007'/>"),
                Arguments.of(
                        contract(
                                "'choices': {'all': {'from': 'p', 'where': '{@k} IN (`x`, `y`)'}, 'one': {'from': '$all', 'pick': 'last'}},",
                                texts("$one/@a"),
                                child("p", "$all", "@b")),
                        "<d><p b='1' k='x'/><p b='2' k='x' a='3'/></d>"));
    }

    @ParameterizedTest
    @MethodSource
    void documentsThatComeBackAsTheyWere(Contract contract, String xml) {
        assertThat(roundTrip(contract, xml)).isEqualTo(xml);
    }

    /** Pairs, templates, recursion and choices are among them. */
    @Test
    void everyExampleOfTheManualGivesItsRowsAgain() throws IOException {
        String[] blocks = Files.readString(Path.of("../docs/contracts.md")).split("```", -1);
        List<String> lost = new ArrayList<>();
        int tried = 0;
        for (int i = 1; i + 4 < blocks.length; i += 2) {
            if (blocks[i].startsWith("json")
                    && blocks[i + 2].startsWith("xml")
                    && !blocks[i + 4].contains("rejected")) {
                Contract contract = Contracts.load(blocks[i].substring("json".length()));
                Assembled assembled = assemble(contract, rows(contract, blocks[i + 2].substring("xml\n".length())));
                assertThat(assembled.rejection()).isNull();
                assembled.losses().forEach(loss -> lost.add(loss.table() + "." + loss.column()));
                tried++;
            }
        }

        assertThat(tried).isGreaterThan(6);
        assertThat(lost)
                .containsExactly("sale_item.amount", "card.tier", "bill.net", "bill.size", "bill.due", "bill.goods");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ubl-invoice/invoice.xml", "camt053/statement.xml", "credit-application/application.xml"})
    void theExampleContractsGiveTheirRowsAgain(String document) throws IOException {
        Path file = Path.of("../contracts", document);
        Contract contract = Contracts.load(Path.of(file.getParent() + ".json"));

        assertThat(roundTrip(contract, Files.readString(file))).isNotEmpty();
    }

    @Test
    void anXmlColumnKeepsItsOwnNamespaces() {
        Contract contract = contract(
                "'namespaces': {'a': 'urn:a'}, 'root': '/a:d',", "'x': {'from': 'x', 'type': 'xml'}, " + texts("x/y"));
        Row row = new Row(new Object[] {"k", "<?xml version='1.0'?><x><y>1</y><!-- c --></x>", "1"});

        Assembled assembled = assemble(contract, List.of(List.of(row)));

        assertThat(assembled.xml()).isEqualTo("<d xmlns=\"urn:a\">\n  <x xmlns=\"\"><y>1</y><!-- c --></x>\n</d>");
        assertThat(assembled.comesBack()).isTrue();
    }

    @Test
    void whatNoXmlCanHoldIsNamedAndTheRestIsWellFormed() {
        Contract contract = contract("", "'x': {'from': 'x', 'type': 'xml'}, " + texts("t", "name(f/*)"));
        Row row = new Row(new Object[] {"k", "<x></y>", "a\u0001", "<no name"});

        Assembled assembled = assemble(contract, List.of(List.of(row)));

        assertThat(assembled.rejection()).isNull();
        assertThat(assembled.losses()).containsExactly(new Loss("d", "x"), new Loss("d", "c0"), new Loss("d", "c1"));
    }

    @Test
    void namesTheColumnsThatHaveNoPlaceInTheXml() {
        Contract contract = contract(
                "", "'sum': {'expr': '{@a} + {@b}', 'type': 'int'}, " + texts("$source.owner", "count(x)", "@a"));

        assertThat(new Assembler(contract, Limits.DEFAULT).irreversible())
                .extracting(Assembler.Irreversible::column)
                .containsExactly("id", "sum", "c0", "c1");
    }
}
