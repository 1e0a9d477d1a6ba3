package dev.xshred.engine.value;

import static dev.xshred.engine.Shredding.shred;
import static dev.xshred.engine.Shredding.value;
import static dev.xshred.engine.Shredding.withColumn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Shredding;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each line is a type, further keys of the column, the document's text, and the value or the fault. */
class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            decimal(22,2) | | 12345678901234567890.12 | 12345678901234567890.12
            decimal(9,3)  | | 1.250       | 1.250
            decimal(9,3)  | | +.5         | 0.500
            decimal(9,3)  | | 5.          | 5.000
            decimal(9,3)  | | 1.5E3       | 1500.000
            decimal(9,3)  | | 1,250.5     | 1250.500
            decimal(9,3)  | | 1.250,5     | 1250.500
            decimal(9,3)  | | 1 250,5     | 1250.500
            decimal(9,3)  | | 1\u00A0250  | 1250.000
            decimal(9,3)  | | 1'250.5     | 1250.500
            decimal(9,3)  | | 0,250       | 0.250
            decimal(9,3)  | | 12,5        | 12.500
            decimal(9,3)  | | 1234,567    | 1234.567
            decimal(9,3)  | | \u22125     | -5.000
            decimal(9,3)  | | 5-          | -5.000
            decimal(9,3)  | | (5)         | -5.000
            decimal(9,3)  | | 1,250       | !ambiguous
            decimal(9,3)  | | -1,000      | !ambiguous
            decimal(9,3)  | | 1,25,0      | !invalid
            decimal(9,3)  | | 1.2.3       | !invalid
            decimal(9,3)  | | $5          | !invalid
            decimal(9,3)  | | --5         | !invalid
            decimal(9,3)  | | .           | !invalid
            decimal(9,3)  | | 1e999999999 | !out_of_range
            decimal(9,3)  | | 1000000     | !out_of_range
            decimal(9,3)  | | 0.00050     | !too_precise
            decimal(2,2)  | | 0           | 0.00
            decimal(9,3)  | `round`:true  | -0.0005 | -0.001
            decimal(3,2)  | `round`:true  | 9.995   | !out_of_range
            decimal(9,3)  | `locale`:`en-US` | 1,250   | 1250.000
            decimal(9,3)  | `locale`:`en-US` | 1,25    | !invalid
            decimal(9,3)  | `locale`:`de_DE` | 1,250   | 1.250
            decimal(9,3)  | `locale`:`de-DE` | 1.250   | 1250.000
            decimal(9,3)  | `locale`:`de-DE` | 1.25    | 1.250
            decimal(9,3)  | `locale`:`de-DE` | 1,250.5 | !invalid
            int      | | 1,250,000  | 1250000
            int      | | 1.250.000  | 1250000
            int      | | 12,34,567  | 1234567
            int      | | 007        | 7
            int      | | 7.00       | 7
            int      | | 7.5        | !too_precise
            int      | | 2147483648 | !out_of_range
            smallint | | -32768     | -32768
            smallint | | 32768      | !out_of_range
            bigint   | | -9223372036854775808 | -9223372036854775808
            bigint   | | 9223372036854775808  | !out_of_range
            bigint   | | 18446744073709551617 | !out_of_range
            double   | | 0.1    | 0.1
            double   | | -INF   | -INF
            double   | | NaN    | NaN
            double   | | 1e400  | !out_of_range
            double   | | 1e-400 | !out_of_range
            double   | | 1d     | !invalid
            """)
    void numbers(String type, String keys, String text, String expected) {
        check(type, keys, text, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date | | 2024-03-05              | 2024-03-05
            date | | 2024-03-05+14:00        | 2024-03-05
            date | | 2024-03-05Z             | 2024-03-05
            date | | 2024/3/5                | 2024-03-05
            date | | 20240305                | 2024-03-05
            date | | 05-MAR-2024             | 2024-03-05
            date | | 05MAR2024               | 2024-03-05
            date | | March 5th, 2024         | 2024-03-05
            date | | Tue, 5 Mar 2024         | 2024-03-05
            date | | Wed, 5 Mar 2024         | !invalid
            date | | 25.3.2024               | 2024-03-25
            date | | 3/25/2024               | 2024-03-25
            date | | 4/4/2024                | 2024-04-04
            date | | 3/4/2024                | !ambiguous
            date | | 5 Mar 24                | !ambiguous
            date | | 05032024                | !invalid
            date | | 2023-02-29              | !invalid
            date | | 0000-01-01              | !out_of_range
            date | | 2024-03                 | !invalid
            date | | 10:00                   | !invalid
            date | | 2024-03-05 00:00:00.000 | 2024-03-05
            date | | 2024-03-05T23:00:00     | !too_precise
            date | `round`:true         | 2024-03-05T23:00:00-05:00 | 2024-03-05
            date | `locale`:`en-US`     | 3/4/2024     | 2024-03-04
            date | `locale`:`en-US`     | 13/4/2024    | !invalid
            date | `locale`:`en-GB`     | 3/4/2024     | 2024-04-03
            date | `locale`:`de-DE`     | 5. März 2024 | 2024-03-05
            date | `locale`:`sv-SE`     | 3/4/2024     | !ambiguous
            date | `formats`:`d/M/yy`   | 3/4/24       | 2024-04-03
            date | `formats`:`d/M/yyyy` | 4/13/2024    | !invalid
            date | `formats`:`d/M/yyyy` | 31/4/2024    | !invalid
            date | `formats`:`d/M/yyyy` | 2024-03-05   | 2024-03-05
            date | `formats`:`yyyy-dd-MM` | 2024-03-05 | 2024-05-03
            time | | 4:05 pm        | 16:05:00
            time | | 12:00:00 AM    | 00:00:00
            time | | 13:00 AM       | !invalid
            time | | 24:00:00       | 00:00:00
            time | | 01:00:00+02:00 | 23:00:00
            time | | 2024-03-05T10:00:00 | !invalid
            time(0) | `round`:true | 23:59:59.5 | !out_of_range
            timestamp | | 2024-03-05                    | 2024-03-05T00:00:00
            timestamp | | 2024-3-5 4:05:06 PM           | 2024-03-05T16:05:06
            timestamp | | 20240305T160506Z              | 2024-03-05T16:05:06
            timestamp | | 2024-03-05T24:00:00           | 2024-03-06T00:00:00
            timestamp | | 2024-03-05T00:30:00-0130      | 2024-03-05T02:00:00
            timestamp | | Tue, 05 Mar 2024 10:00:00 GMT | 2024-03-05T10:00:00
            timestamp | | 2024-03-05 10:00:00 EST       | 2024-03-05T15:00:00
            timestamp | | 2024-03-05 10:00:88           | !invalid
            timestamp | | 2024-03-05T10:00:00.1234560   | 2024-03-05T10:00:00.123456
            timestamp | | 2024-03-05T10:00:00.1234567   | !too_precise
            timestamp | | 2024-03-05T10:00:00.00000000001 | !too_precise
            timestamp(7) | | 2024-03-05T10:00:00.1234567 | 2024-03-05T10:00:00.1234567
            timestamp(3) | `round`:true | 2024-12-31T23:59:59.9995 | 2025-01-01T00:00:00
            timestamp | `formats`:`d.M.yyyy H:mm XXX` | 3.4.2024 9:00 +02:00 | 2024-04-03T07:00:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 EST | 2019-08-01T16:15:00-05:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 6 Feb 2020 16:15 PDT | 2020-02-06T16:15:00-07:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 3 Nov 2019 01:30 EST | 2019-11-03T01:30:00-05:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 CET | 2019-08-01T16:15:00+01:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 GMT | 2019-08-01T16:15:00Z
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 Z   | 2019-08-01T16:15:00Z
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 GMT+02:00 | 2019-08-01T16:15:00+02:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 BST | !ambiguous
            timestamptz | `formats`:`d MMM yyyy HH:mm z` | 1 Aug 2019 16:15 IST | !ambiguous
            timestamptz | `formats`:`d MMM yyyy HH:mm zzzz` | 1 Aug 2019 16:15 Eastern Standard Time | !ambiguous
            timestamptz | `formats`:`d MMM yyyy HH:mm VV` | 1 Aug 2019 16:15 Europe/Oslo | 2019-08-01T16:15:00+02:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z`,`zone`:`Europe/London` | 1 Aug 2019 16:15 BST | 2019-08-01T16:15:00+01:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z`,`zone`:`Europe/London` | 1 Jan 2019 16:15 BST | !invalid
            timestamptz | `formats`:`d MMM yyyy HH:mm z`,`zone`:`America/Chicago` | 1 Aug 2019 16:15 CST | 2019-08-01T16:15:00-06:00
            timestamptz | `formats`:`d MMM yyyy HH:mm z`,`zone`:`Asia/Kolkata` | 1 Aug 2019 16:15 IST | 2019-08-01T16:15:00+05:30
            timestamptz | `formats`:`d MMM yyyy HH:mm z`,`zone`:`+03:00` | 1 Aug 2019 16:15 GMT | 2019-08-01T16:15:00Z
            time        | `formats`:`HH:mm z`  | 16:15 EST         | 21:15:00
            time        | `formats`:`HH:mm VV` | 16:15 Europe/Oslo | !ambiguous
            timestamptz | | 2024-03-05T10:00:00+02:00 | 2024-03-05T10:00:00+02:00
            timestamptz | | 2024-03-05T10:00:00       | !ambiguous
            timestamptz | `zone`:`Europe/Berlin` | 2024-07-05T10:00:00 | 2024-07-05T10:00:00+02:00
            timestamptz | `zone`:`Europe/Berlin` | 2024-03-31T02:30:00 | !invalid
            timestamptz | `zone`:`Europe/Berlin` | 2024-10-27T02:30:00 | !ambiguous
            """)
    void datesAndTimes(String type, String keys, String text, String expected) {
        check(type, keys, text, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean | | Yes   | true
            boolean | | F     | false
            boolean | | 2     | !invalid
            uuid    | | {0000000A-000B-000C-000D-00000000000E} | 0000000a-000b-000c-000d-00000000000e
            uuid    | | 1-2-3-4-5 | !invalid
            binary  | | aGk=   | aGk=
            binary  | | 686921 | aGkh
            binary  | | CAFE   | !ambiguous
            binary  | `encoding`:`hex`    | CAFE | yv4=
            binary  | `encoding`:`base64` | CAFE | CAFE
            binary  | | a*k=   | !invalid
            text    | | '\u00A0 a  b\t' | a  b
            text    | `trim`:false | ' a ' | ' a '
            text    | | ' ' | ''
            text    | `empty`:`null` | ' ' | null
            text    | `null_if`:[`n/a`] | N/A | null
            text(2) | | \uD83D\uDE00\uD83D\uDE00 | \uD83D\uDE00\uD83D\uDE00
            text(2) | | abc | !too_long
            text(2) | `on_invalid`:`null` | abc | !too_long
            text(2) | `on_too_long`:`truncate` | a\uD83D\uDE00c | a\uD83D\uDE00
            text    | `clean`:[`spaces`,`upper`] | a   b | A B
            text    | `clean`:`digits` | 000-12 | 00012
            int     | `clean`:`digits`,`default`:5 | none | null
            int     | `default`:5 | ''  | 5
            int     | `default`:5 | x   | !invalid
            int     | `default`:5,`on_invalid`:`null` | x | null
            int     | `required`:true | '' | !required
            int     | `required`:true,`on_invalid`:`null` | x | !invalid
            int     | `lookup`:`codes` | a     | 1
            int     | `lookup`:`codes` | MIXED | 4
            int     | `lookup`:`codes` | mixed | !unknown_code
            int     | `lookup`:`codes` | ''    | null
            int     | `lookup`:`codes`,`default`:9 | z | !unknown_code
            int     | `lookup`:`codes`,`fallback`:9 | z | 9
            int     | `lookup`:`codes`,`fallback`:null | z | null
            decimal(9,2) | `clean`:`number` | about $1,250.50 a year | 1250.50
            decimal(9,2) | `clean`:`number` | -$.50    | -0.50
            decimal(9,2) | `clean`:`number` | ($5)     | -5.00
            decimal(9,2) | `clean`:`number` | -€ 5,00 | -5.00
            decimal(9,2) | `clean`:`number` | - $5 | -5.00
            decimal(9,2) | `clean`:`number` | -USD 5 | -5.00
            decimal(9,2) | `clean`:`number` | R$ - 5 | -5.00
            decimal(9,2) | `clean`:`number` | –5 kg | -5.00
            decimal(9,2) | `clean`:`number` | $ (5) | -5.00
            decimal(9,2) | `clean`:`number` | (5.00 EUR) | -5.00
            decimal(9,2) | `clean`:`number` | 5.00- EUR | -5.00
            decimal(9,2) | `clean`:`number` | 5.00 €- | -5.00
            decimal(9,2) | `clean`:`number` | € 5,- | 5.00
            decimal(9,2) | `clean`:`number` | Fee - $5 | 5.00
            decimal(9,2) | `clean`:`number` | ABC-5 | 5.00
            decimal(9,2) | `clean`:`number` | (5 years) | 5.00
            decimal(9,2) | `clean`:`number` | AGE - 5 | 5.00
            decimal(9,2) | `clean`:`number` | (5 YRS) | 5.00
            decimal(9,2) | `clean`:`number` | No.5     | 5.00
            decimal(9,2) | `clean`:`number` | A-5-year | 5.00
            decimal(9,2) | `clean`:`number` | 2019/20  | !invalid
            decimal(9,2) | `clean`:`number` | 12 34    | !invalid
            """)
    void otherTypesAndSteps(String type, String keys, String text, String expected) {
        check(type, keys, text, expected);
    }

    @Test
    void nilIsNullUnlessThatWouldLoseContent() {
        String start = "<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='true'>";

        assertThat(value("`from`:`.`,`type`:`text`", start + "</r>")).isEqualTo("null");
        assertThat(value("`from`:`.`,`type`:`text`", start + "x</r>")).isEqualTo("!invalid");
    }

    @Test
    void aLenientColumnRecordsTheOriginalApartFromTheMessage() {
        Finding finding = shred(withColumn("`from`:`@a`,`type`:`int`,`on_invalid`:`null`"), Xml.of("<r a='secret'/>"))
                .findings()
                .get(0);

        assertThat(finding)
                .isEqualTo(new Finding("invalid", "t", "v", "/r/@a", "not a number; stored as null", "secret"));
        assertThat(finding.toString()).doesNotContain("secret");
    }

    private static void check(String type, String keys, String text, String expected) {
        assertThat(value("`from`:`.`,`type`:`" + type + "`" + (keys == null ? "" : "," + keys), "<r>" + text + "</r>"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"yyyyMMddHHmmssXXX,20240305101010+41:00", "HH:mm z,01:30 GMT+30:10"})
    void anImpossibleOffsetInAFormatIsInvalid(String format, String text) {
        assertThat(Shredding.value("`from`:`.`,`type`:`timestamp`,`formats`:`" + format + "`", "<r>" + text + "</r>"))
                .isEqualTo("!invalid");
    }

    @Test
    void aTimeFromBeforeStandardTimeHasASpellingThatReadsBack() {
        assertThat(Shredding.value(
                        "`from`:`.`,`type`:`timestamptz`,`zone`:`America/New_York`", "<r>1850-01-01 00:00</r>"))
                .isEqualTo("1850-01-01T04:56:02Z");
    }
}
