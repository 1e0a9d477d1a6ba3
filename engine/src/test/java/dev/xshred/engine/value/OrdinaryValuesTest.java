package dev.xshred.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.Shredding;
import dev.xshred.engine.document.Xml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values as feeds really write them. */
class OrdinaryValuesTest {
    private static String value(String column, String text) {
        return Shredding.value(column, "<r><v>" + text.replace("<", "&lt;") + "</v></r>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$1.2M",
                "2.5k",
                "3 bn",
                "EUR 4 Mio.",
                "5 million",
                "1,2 Mrd",
                "7 k€",
                "5 M€",
                "5K$",
                "5 B$",
                "T€ 5",
                "5 Mds €",
                "TEUR 8",
                "3万",
                "2 lakh",
                "$5MM",
                "<0.5",
                ">= 10",
                "≤5",
                "50+",
                "less than 5",
                "over $10",
                "5 or more",
                "~5",
                "100.00 CR",
                "100.00DR",
                "Cr 5",
                "minus 5",
                "1½",
                "10²",
                "Total: ($5.00)",
                "(5%)",
                "½"
            })
    void whatChangesANumberMakesItInvalid(String text) {
        assertThat(value("`from`:`v`,`type`:`decimal(12,2)`,`clean`:`number`", text))
                .isEqualTo("!invalid");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "12 months",
                "12 km",
                "12 m²",
                "12 mm",
                "12 kg",
                "12 MB",
                "CRC 12",
                "$12",
                "HK$12",
                "12 NT$",
                "B$12",
                "Fee - $12",
                "Tier-$12",
                "12%",
                "12 miles",
                "Up to $12",
                "12 m/s",
                "Grand total 12",
                "credit limit: 12"
            })
    void aUnitDoesNot(String text) {
        assertThat(value("`from`:`v`,`type`:`int`,`clean`:`number`", text)).isEqualTo("12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Balance: -$ 12", "Balance: -EUR 12", "Balance:-R$12", "Net: –12", "Saldo 12- EUR"})
    void aLabelBeforeAnAmountKeepsItsSign(String text) {
        assertThat(value("`from`:`v`,`type`:`int`,`clean`:`number`", text)).isEqualTo("-12");
    }

    /** Only the longer list is indexed. */
    @ParameterizedTest
    @ValueSource(ints = {20, 40})
    void positionInComparesAsANumberInAListOfAnyLength(int count) {
        String items = IntStream.rangeClosed(1, count)
                .mapToObj(n -> "<i n='" + n + "'/>")
                .collect(Collectors.joining());
        String matches = "SUM({i}, COUNT({../i[position-in(../i) = current()/@n]}))";

        assertThat(Shredding.value("`expr`:`" + matches + "`,`type`:`int`", "<r>" + items + "</r>"))
                .isEqualTo(Integer.toString(count));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            `formats`:`epoch_seconds`;                    1709632800;                          2024-03-05T10:00:00
            `formats`:`epoch_seconds`;                    -1.25;                               1969-12-31T23:59:58.75
            `formats`:`epoch_seconds`;                    1709632800923;                       !out_of_range
            `formats`:`epoch_millis`;                     1709632800923;                       2024-03-05T10:00:00.923
            `formats`:`yyyy-MM`;                          2024-03;                             2024-03-01T00:00:00
            `formats`:[`MM/yy`,`yyyy-MM-dd`];             03/27;                               2027-03-01T00:00:00
            `formats`:`dd.MM.yy`,`pivot_year`:1950;       05.03.50;                            1950-03-05T00:00:00
            `formats`:`dd.MM.yy`,`pivot_year`:1950;       05.03.49;                            2049-03-05T00:00:00
            `pivot_year`:1950;                            05-Mar-80;                           1980-03-05T00:00:00
            `pivot_year`:1950,`locale`:`en-US`;           3/5/80;                              1980-03-05T00:00:00
            `pivot_year`:1950;                            25/03/24;                            !ambiguous
            `trim`:true;                                  Tue Mar 05 10:00:00 UTC 2024;        2024-03-05T10:00:00
            `trim`:true;                                  Tue Mar  5 10:00:00 2024;            2024-03-05T10:00:00
            `trim`:true;                                  Tue Mar 05 10:00:00 +0200 2024;      2024-03-05T08:00:00
            `trim`:true;                                  Tue Mar  5 10:00:00 AM EST 2024;     2024-03-05T15:00:00
            `trim`:true;                                  Tue Mar 05 10:00:00 IST 2024;        !ambiguous
            `zone`:`Asia/Kolkata`;                        Tue Mar 05 10:00:00 IST 2024;        2024-03-05T04:30:00
            `trim`:true;                                  Mar  5 10:00:00;                     !invalid
            """)
    void times(String keys, String text, String expected) {
        assertThat(value("`from`:`v`,`type`:`timestamp`," + keys, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            DATEADD(day, {v}, DATE '1899-12-30');             45356.75;  2024-03-05T18:00:00
            DATEADD(hour, {v}, TIMESTAMP '2024-01-01 00:00'); -1.5;      2023-12-31T22:30:00
            DATEADD(week, {v}, DATE '2024-01-01');            0.5;       2024-01-04T12:00:00
            DATEADD(month, {v}, DATE '2024-01-01');           2.0;       2024-03-01
            DATEADD(year, {v}, DATE '2024-01-01');            0.5;       !invalid
            LEFT(SHA256({v}), 8);                             abc;       ba7816bf
            REGEXP_REPLACE({v}, '[^0-9]', '');                a1-b2;     12
            REGEXP_REPLACE({v}, '(a)|(B)', '\\\\2\\\\$1', 'i');   ab;        $1b$1
            REGEXP_LIKE({v}, '^(a+)+$');                      aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab; false
            """)
    void functions(String expression, String text, String expected) {
        assertThat(value("`expr`:`" + expression + "`,`type`:`text`", text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            `from`:`../@id`;                              leads out of a document
            `from`:`/feed/@batch`;                        --carry
            `from`:`v[@a = ../../../x]`;                  leads out of a document
            `expr`:`COALESCE({/feed/v}, {v})`;            leads out of a document
            `from`:`ancestor::a`;                         "xslt"
            `from`:`v/comment()`;                         "xslt"
            `expr`:`REGEXP_LIKE({v}, 'a(?=b)')`;          look-around
            `expr`:`REGEXP_REPLACE({v}, '(a)', '$1')`;    write a group as
            """)
    void whatCanNeverWorkIsRefusedWhenTheContractLoads(String source, String advice) {
        assertThatThrownBy(() -> Shredding.withColumn(source + ",`type`:`text`"))
                .hasMessageContaining(advice);
    }

    @Test
    void oneAlternativeInsideTheDocumentIsEnough() {
        assertThat(value("`from`:`/feed/v | ../r/v`,`type`:`text`", "a")).isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({
        "1e3,text,1e3",
        "1e3,int,1000",
        "007,text,007",
        "1.10,text,1.10",
        "+5,text,+5",
        "0x1F,text,0x1F",
        "True,text,True",
        "True,boolean,true",
        "no,text,no"
    })
    void yamlKeepsAValueAsItIsWritten(String written, String type, String expected, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("c.yaml"),
                "{xshred: 1, root: /r, trim: True, tables: {t: {key: k, columns: {k: {value: 1, type: int}, v: {value: %s, type: %s, required: yes}}}}}"
                        .formatted(written, type));

        assertThat(Shredding.value(Shredding.shred(Contracts.load(file), Xml.of("<r/>"))))
                .isEqualTo(expected);
    }
}
