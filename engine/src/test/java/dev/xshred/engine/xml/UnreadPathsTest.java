package dev.xshred.engine.xml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Shredder;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.UnreadPath;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnreadPathsTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a/@x        ; <a x='1' y='2'><b><c/></b></a><a y='3'/><d e=''/> ; /r/a/@y /r/a/b /r/d
            @amount     ; ;
            a/@amount   ; <a Amount='1'/>                       ; /r/a/@Amount
            a           ; <a k='1'>x<b/></a>                    ; /r/a/@k
            count(a)    ; <a><b/></a>                           ; /r/a/b
            a/text()    ; <a>x<b/></a>                          ; /r/a/b
            //c         ; <a k='1'><b><d/></b><c/></a><e f='1'><g/></e> ; /r/a/@k /r/a/b /r/e
            //@id       ; <a><b id='1'/><c>5</c></a><d><e/></d> ; /r/a/c /r/d
            */@x        ; <p:a xmlns:p='u' p:y='1'/>            ; /r/a/@y
            a           ; <a xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='true' i:type='t' i:schemaLocation='l'/> ; /r/a/@type
            """)
    void theTopmostAreNotedOnceByBothParsers(String path, String content, String unread) {
        Contract contract = Shredding.withColumn("`from`:`" + path + "`,`type`:`text`");
        for (String prolog : List.of("", "<!DOCTYPE r>")) {
            List<String> noted =
                    paths(Shredding.shred(contract, Xml.of(prolog + "<r>" + Objects.toString(content, "") + "</r>")));
            assertThat(String.join(" ", noted)).isEqualTo(Objects.toString(unread, ""));
        }
    }

    @Test
    void markupThatIsStoredAndAnotherKindOfDocumentHaveNone() {
        Contract contract = Shredding.withColumn("`from`:`a`,`type`:`xml`");
        assertThat(paths(Shredding.shred(contract, Xml.of("<r><a x='1'><b y='2'/></a></r>"))))
                .isEmpty();
        assertThat(paths(Shredding.shred(contract, Xml.of("<other x='1'><b/></other>"))))
                .isEmpty();
    }

    @Test
    void namesThatAreDataAreBoundedAndCrowdNothingOut() {
        Shredder shredder = new Shredder(with("`ignore`:`/r/tags/*`"), Limits.DEFAULT);
        String names = IntStream.range(0, 3_000).mapToObj(i -> "<n" + i + "/>").collect(Collectors.joining());
        RowSet rows = shredder.shred(
                new Document("k", Xml.of("<r><tags>" + names + "</tags><a>" + names + "</a><late/></r>")));

        assertThat(rows.unread().stream().filter(path -> !path.isIgnored()).map(UnreadPath::path))
                .hasSize(502)
                .contains("/r/a/n0", "/r/a/*", "/r/late")
                .noneMatch(path -> path.startsWith("/r/tags"));
    }

    @Test
    void underRejectOnlyWhatIsIgnoredMayBeUnread() {
        Contract contract = with("`on_unread`:`reject`,`ignore`:[`/p:r/note`,`//@id`]");
        assertThat(Shredding.lines(contract, "<r id='1'><note/><a id='2'/></r>"))
                .containsExactly("t 1 | null | null");
        assertThat(Shredding.lines(contract, "<r><a k='2'/><notes/></r>"))
                .containsExactly("rejected unread at /r/a/@k", "rejected unread at /r/notes");
    }

    @Test
    void ignoringChangesNoFingerprint() {
        assertThat(with("`ignore`:[`/r/b`],`on_unread`:`report`").fingerprint())
                .isEqualTo(with("`ignore`:[]").fingerprint())
                .isNotEqualTo(with("`on_unread`:`reject`").fingerprint());
    }

    @ParameterizedTest
    @ValueSource(strings = {"note", "/r/a[1]", "/r/@a/b", "/r/", "/r/..", "/r/a | /r/b", "/r/text()"})
    void onlyPlainPathsCanBeIgnored(String path) {
        assertThatThrownBy(() -> with("`ignore`:[`" + path + "`]"))
                .hasMessageContaining("ignore[0]: must be a path from the top");
    }

    private static Contract with(String keys) {
        return Shredding.contract(
                "{`xshred`:1,`root`:`/r`," + keys + ",`tables`:{`t`:{`key`:`k`,`columns`:{`k`:{`value`:1,`type`:`int`},"
                        + "`x`:{`from`:`a/@x`,`type`:`text`},`y`:{`from`:`tags/@y`,`type`:`text`}}}}}");
    }

    private static List<String> paths(RowSet rows) {
        return rows.unread().stream().map(UnreadPath::path).toList();
    }
}
