package dev.xshred.engine.importer;

import static dev.xshred.engine.importer.Old.calculated;
import static dev.xshred.engine.importer.Old.steps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredding;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From an attribute to a column: types, steps and defaults. */
class ColumnsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            string   |                                        | " a  b "              | a  b
            string   |                                        | " "                   | null
            string   |                                        | a&amp;copy=2          | a&copy=2
            string   | `data_length`: 2                       | abc                   | !too_long
            string   | `data_length`: -1                      | abc                   | abc
            integer  |                                        | 007                   | 007
            int      | `data_length`: 2                       | -1,250.5              | -1251
            int      |                                        | .5                    | 1
            int      |                                        | 12 or so              | !invalid
            tinyint  |                                        | 300                   | 300
            smallint |                                        | 40000                 | !out_of_range
            bigint   |                                        | 9000000000            | 9000000000
            decimal  |                                        | 12345678901234567.885 | 12345678901234567.89
            decimal  | `data_length`: 4                       | 1,250.00005           | 1250.0001
            decimal  | `data_length`: 0                       | 2.5                   | 3
            decimal  | `default_value`: `1`                   | $5                    | !invalid
            float    |                                        | 1e3                   | 1000.0
            bit      |                                        | N                     | false
            boolean  |                                        | maybe                 | !invalid
            date     |                                        | 3/4/2024 10:30        | 2024-03-04T10:30:00
            datetime |                                        | 2024-3-5 4:05:06 PM   | 2024-03-05T16:05:06
            datetime |                                        | 2024-03-05 04:05:06+02:00 | 2024-03-05T02:05:06
            datetime |                                        | 2024-03-05 04:05:88   | !invalid
            datetime |                                        | 13/4/2024             | !invalid
            smalldatetime | `default_value`: `1900-01-01`     | 2024-02-30            | !invalid
            datetime | `mapping_type`: [`extract_date`]       | 2024-03-05 10:00      | 2024-03-05T10:00:00
            string   | `mapping_type`: `numbers_only`         | 000-12-3456           | 000123456
            decimal  | `mapping_type`: `numbers_only`         | -$2.50                | -2.50
            int      | `mapping_type`: `numbers_only`         | 2019/20               | !invalid
            tinyint  | `mapping_type`: `extract_numeric`      | Up to $39.00          | 39
            string   | `mapping_type`: `extract_numeric`      | Up to $39.00          | 39.00
            bit      | `mapping_type`: `char_to_bit`          | y                     | true
            bit      | `mapping_type`: `char_to_bit`          | ""                    | false
            bit      | `mapping_type`: `char_to_bit`          | Yes                   | !unknown_code
            int      | `mapping_type`: `boolean_to_bit`       | TRUE                  | 1
            int      | `mapping_type`: `enum`, `enum_name`: `colour`     | " g "      | 2
            int      | `mapping_type`: `enum`, `enum_name`: `colour`     | ""         | null
            int      | `mapping_type`: `enum`, `enum_name`: `with_blank` | ""         | 9
            int      | `mapping_type`: `enum`, `enum_name`: `with_blank` | Z          | !unknown_code
            int      | `mapping_type`: `enum`, `enum_name`: `constant`   | Z          | 7
            int      | `mapping_type`: `enum`, `enum_name`: `empty`      | Z          | !unknown_code
            string   | `mapping_type`: `numbers_only, enum`, `enum_name`: `desk` | no. 01 | north
            string   | `mapping_type`: `enum, numbers_only`, `enum_name`: `colour` | G | 2
            bit      | `mapping_type`: `extract_date, char_to_bit` | Y                | true
            int      | `mapping_type`: `no_such_step`         | 4                     | 4
            datetime | `mapping_type`: `default_getutcdate_if_null` | 2024-03-05      | 2024-03-05T00:00:00
            datetime | `mapping_type`: `default_getutcdate_if_null` | ""              | null
            """)
    void readsAValue(String type, @Nullable String more, String written, String stored) {
        Old old = Old.withBase().map("app_base.v", "@a", type, Objects.requireNonNullElse(more, ""));

        assertThat(old.value("A='" + written + "'", "")).isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            string   | true  | `X`          |                           | X
            int      | true  | `0`          |                           | 0
            int      | true  | 0            |                           | null
            int      | false | 0            |                           | 0
            int      | false | null         |                           | null
            string   | false | ``           |                           | null
            bit      | true  | `0`          |                           | false
            decimal  | true  | `1,250.005`  |                           | 1250.01
            date     | true  | `1/2/1900`   |                           | 1900-01-02T00:00:00
            date     | true  | `GETDATE()`  |                           | null
            string   | true  | `00000`      | numbers_only              | 00000
            int      | true  | 3            | enum                      | null
            int      | false | 3            | enum                      | 3
            bit      | false | 1            | char_to_bit               | false
            string   | true  | `X`          | last_valid_pr_contact     | null
            string   | false | `X`          | last_valid_pr_contact     | X
            bit      | true  | null         | authu_contact,char_to_bit | null
            bit      | false | 1            | authu_contact,char_to_bit | true
            """)
    void fillsABlank(String type, boolean nullable, String otherwise, @Nullable String chain, String stored) {
        Old old = Old.withBase()
                .map(
                        "app_base.colour",
                        "@a",
                        type,
                        "`nullable`: " + nullable,
                        "`default_value`: " + otherwise,
                        steps(Objects.requireNonNullElse(chain, "")));

        assertThat(old.value("", "")).isEqualTo(stored);
    }

    @Test
    void readsTheLastElementAtAPathAndCountsTheOthers() {
        Old old = Old.withBase().map("app_base.v", "part/bit@a", "string");
        String parts = "<part><bit a='1'/></part><part><bit a='2'/><bit b='3'/></part><part/>";

        assertThat(old.value("", "<part><bit a='1'/><bit a='2'/></part><part/>"))
                .isEqualTo("2");
        assertThat(old.value("", parts)).isEqualTo("null");
        assertThat(((RowSet.Accepted) Shredding.shred(old.contract(), Xml.of(Old.document("", parts)))).skipped())
                .containsEntry("bit", 2);
    }

    @ParameterizedTest
    @CsvSource({
        "note@TEXT, lead",
        "note@tag, note",
        "note@path, /Provenir/Request/CustData/loan/note",
        "absent@tag, null",
        "absent@path, null",
        "note@, null",
        "note[1]@a, null",
        "/Other/note@a, null"
    })
    void readsAnElementsOwnTextNameAndPath(String source, String stored) {
        Old old = Old.withBase().map("app_base.v", source, "string");

        assertThat(old.value("", "<note a='1' text='hidden'> lead <b>bold</b> tail</note>"))
                .isEqualTo(stored);
    }

    @Test
    void keepsApartElementsOfOneName() {
        Old old = Old.withBase().map("app_base.a", "key@a", "int").map("app_base.b", "x-y/key@a", "int");

        assertThat(old.rows("app_base", "", "<key a='1'/><x-y><key a='2'/></x-y>"))
                .containsExactly("5 | 1 | 2");
    }

    @Test
    void skipsARowOfNothingButDefaults() {
        Old old = Old.withBase()
                .map("plain.a", "@a", "string", "`default_value`: `X`")
                .map("plain.b", "@b", "string")
                .map("flagged.a", "@a", "bit", steps("char_to_bit"))
                .map("coded.with_blank", "@a", "int", steps("enum"))
                .map("worked_out.a", "@a", "string", calculated("CASE WHEN a = 'Y' THEN 'yes' ELSE '' END"));

        assertThat(Shredding.lines(old.contract(), Old.document("", "")))
                .containsExactly("app_base 5", "coded 5 | 9", "flagged 5 | false", "worked_out 5 | null");
        assertThat(old.rows("plain", "b='1'", "")).containsExactly("5 | X | 1");
    }

    @Test
    void aLenientContractLoadsTheDocumentAndRecordsWhatItChanged() {
        Old old = Old.withBase()
                .map("app_base.state", "@a", "string", "`data_length`: 2")
                .map("app_base.day", "@b", "date", "`default_value`: `1900-01-01`")
                .map("app_base.colour", "@c", "int", steps("enum"));
        String bad = "a='Texas' b='2024-02-30' c='Z'";

        assertThat(old.rows("app_base", bad, ""))
                .containsExactly("rejected too_long", "rejected invalid", "rejected unknown_code");
        assertThat(old.lenient().rows("app_base", bad, ""))
                .containsExactly("5 | Te | null | null", "finding too_long", "finding invalid", "finding unknown_code");
    }
}
