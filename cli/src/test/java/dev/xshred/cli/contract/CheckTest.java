package dev.xshred.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Desk;
import dev.xshred.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    @TempDir
    Path folder;

    /** With single spaces between cells. */
    private String check(String columns, String children, String... documents) {
        Desk desk = desk(columns, children, documents);
        Run run = desk.run("check", desk.documents());
        assertThat(run.err()).isEmpty();
        return run.out().replaceAll(" +", " ");
    }

    private Desk desk(String columns, String children, String... documents) {
        return new Desk(folder)
                .withContract(
                        ("{`xshred`: 1, `root`: `/r`, `lookups`: {`l`: {`A`: 1}}, `tables`: {`t`: {`key`: [`k`], `columns`: {`k`: {`from`: `$key`, `type`: `text`},"
                                        + columns + "}}," + children + "}}")
                                .replace('`', '"'))
                .withDocuments(List.of(documents));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            `rows`: `c[@keep]`
            `rows`: {`from`: `c`, `pick`: `first`}
            `rows`: {`from`: `c`, `where`: `{@keep} IS NOT NULL`}
            `rows`: `c`, `keep_if`: `EXISTS({@keep})`
            `rows`: `c`, `on_duplicate`: `first`
            """)
    void aValueThatIsFilteredOutIsLeftBehind(String filter) {
        String report = check(
                "",
                "`c`: {`parent`: `t`, " + filter + ", `key`: [`k`], `columns`: {`v`: {`from`: `@v`, `type`: `text`}}}",
                "<r><c keep='' v='1'/><c v='2'/><c v='3'/></r>");

        assertThat(report).contains(" 1 2 /r/c/@v 1 more", "Left behind: 2 of 3 values.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            `expr`: `COALESCE({@a}, {b})`, `type`: `text`                           ~ /r/b
            `expr`: `CASE WHEN {@a} = 'x' THEN 'y' ELSE {b} END`, `type`: `text`    ~ /r/b
            `expr`: `COUNT({b}) || {@a}`, `type`: `text`                            ~ /r/b
            `from`: `concat(b, @z)`, `type`: `text`                                 ~ /r/@a
            `from`: `.`, `type`: `text`                                             ~ /r/@a
            `expr`: `STRING_AGG({b}, ',')`, `type`: `text`                          ~ /r/@a
            """)
    void onlyWhatAColumnReallyReadsIsKept(String column, String left) {
        assertThat(check("`v`: {" + column + "}", "", "<r a='x'><b>1</b></r>"))
                .contains(" 1 1 " + left + " all", "Left behind: 1 of 2 values.");
    }

    @Test
    void aValueThatAPolicyOrAFallbackReplacesIsLeftBehind() {
        String report = check(
                "`a`: {`from`: `@a`, `type`: `int`, `on_invalid`: `null`}, `b`: {`from`: `@b`, `type`: `int`, `lookup`: `l`, `fallback`: 0}",
                "",
                "<r a='x' b='Z'/>",
                "<r a='1' b='a'/>");

        assertThat(report)
                .contains("Left behind: 2 of 4 values.", "Changed by a policy", "invalid in t.a", "t.a int 1 50%");
    }

    @Test
    void anUnreadSubtreeIsOneEntryAndAnEmptyFlagCounts() {
        String report = check(
                "`x`: {`from`: `x`, `type`: `xml`}, `l`: {`from`: `list/i`, `type`: `text`}",
                "",
                "<r><x a='1'><y>2</y></x><Reports><a n='1'>t</a><b>u</b></Reports><skipped/><list/></r>",
                "<r><Reports><b>u</b></Reports><list><i>1</i></list></r>");

        assertThat(report)
                .contains(
                        " 2 4 /r/Reports the whole subtree, 3 paths",
                        " 1 1 /r/skipped all",
                        "Left behind: 5 of 8 values.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            buyer/@frist_name ~ buyer/@first_name /r/buyer/@first_name
            byuer/@first_name ~ buyer/@first_name /r/buyer
            buyer/first_name  ~ buyer/@first_name /r/buyer/@first_name
            buyer/city        ~ buyer/address/city /r/buyer/address/city
            buyer[2]/@x       ~ /r/buyer, but not with that predicate
            buyer/@reason2    ~ /r/buyer/@reason1
            buyer/@adress     ~ /r/buyer
            buyer/reason      ~ /r/buyer
            xy                ~ /r
            buyer/elsewhere   ~ /r/buyer
            """)
    void aPathThatNeverMatchesIsShownWithTheNearest(String path, String expected) {
        String report = check(
                "`v`: {`from`: `" + path + "`, `type`: `text`}, `w`: {`from`: `buyer/@reason1`, `type`: `text`}",
                "",
                "<r><buyer first_name='A' reason1='B'><address><city>C</city></address></buyer><br/></r>");

        assertThat(report).contains(" t.v " + path + " " + expected + "\n", "1 mapping never matched.");
    }

    @Test
    void onlyStrictFailsForWhatIsLeftBehind() {
        Desk desk = desk("", "", "<r a='1'/>");

        assertThat(desk.run("check", desk.documents()).status()).isZero();
        assertThat(desk.run("check", "--strict", desk.documents()).status()).isEqualTo(1);
        assertThat(desk.run("check").out()).isEqualToIgnoringNewLines("The contract t is valid: 1 table, 1 column.");
    }

    @Test
    void valuesAppearOnlyOnRequestAndMarkupStaysText() throws IOException {
        String markup = "&lt;script>secret()&lt;/script>";
        Desk desk = desk(
                "`<i>`: {`from`: `@a`, `type`: `int`}, `c`: {`from`: `@c`, `type`: `text(1)`, `on_too_long`: `truncate`}",
                "",
                "<r a='" + markup + "'/>",
                "<r b='" + markup + "' c='" + markup + "'/>");
        Path page = folder.resolve("report.html");

        Run plain = desk.run("check", "--html", page, desk.documents());
        assertThat(plain.out() + Files.readString(page)).doesNotContain("secret");

        Run shown = desk.run("check", "--html", page, "--values", desk.documents());
        assertThat(shown.out()).contains("<script>secret()</script>");
        assertThat(Files.readString(page))
                .contains("&lt;script&gt;secret()", "t.&lt;i&gt;", "<svg")
                .doesNotContain("<script", "<i>", "http:", "https:");
    }

    @Test
    void theSecondOfTwoDocumentsWithOneKeyIsRejected() {
        Desk desk = new Desk(folder)
                .withContract(
                        "{`xshred`: 1, `root`: `/r`, `tables`: {`t`: {`key`: `k`, `columns`: {`k`: {`from`: `@k`, `type`: `int`}}}}}"
                                .replace('`', '"'))
                .withDocuments(List.of("<r k='7'/>", "<r k='8'/>", "<r k='07'/>"));

        Run run = desk.run("check", desk.documents());

        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(run.out())
                .contains("duplicate_key: 1 document", "the same key, 7", "3.xml", "2 accepted, 1 rejected");
    }
}
