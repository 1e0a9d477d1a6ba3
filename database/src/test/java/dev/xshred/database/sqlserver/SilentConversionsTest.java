package dev.xshred.database.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.sqlserver.SqlServerTypes.Declared;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import microsoft.sql.DateTimeOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way in which the driver or the server would change a value ends in a rejection or in the exact value. */
class SilentConversionsTest {
    private static final Leniency ROUND = Leniency.ROUNDING;

    private final TimeZone zone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(zone);
    }

    @Test
    void bulkCopyChecksConstraintsFiresTriggersKeepsIdentitiesAndNamesItsSize() throws SQLException {
        SQLServerBulkCopyOptions options = BulkCopy.options(700);

        assertThat(options.isCheckConstraints()).isTrue();
        assertThat(options.isFireTriggers()).isTrue();
        assertThat(options.getBatchSize()).isEqualTo(700);
        assertThat(options.isKeepIdentity()).isTrue();
        assertThat(options.isUseInternalTransaction()).isFalse();

        assertThat(options.getBulkCopyTimeout()).isZero();
    }

    @Test
    void textTravelsAsUnicodeAndTimesInBinary() {
        assertThat(new SqlServerDialect().driverProperties())
                .containsEntry("sendStringParametersAsUnicode", "true")
                .containsEntry("sendTemporalDataTypesAsStringForBulkCopy", "false");
        assertThat(sending(column(new Declared("varchar", -1, 0, 0), 1251), "Ж").getColumnType(1))
                .isEqualTo(Types.NVARCHAR);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            tinyint,    3,  0, 255,                    255,                   255
            tinyint,    3,  0, 300,                    out_of_range,          out_of_range
            tinyint,    3,  0, -1,                     out_of_range,          out_of_range
            smallint,   5,  0, 70000,                  out_of_range,          out_of_range
            bit,        1,  0, 2,                      out_of_range,          out_of_range
            decimal,    4,  0, 1.55,                   too_precise,           2
            decimal,    4,  2, 1.5,                    1.50,                  1.50
            money,      19, 4, 1.00005,                too_precise,           1.0001
            money,      19, 4, -922337203685477.5808,  -922337203685477.5808, -922337203685477.5808
            money,      19, 4, 922337203685477.5808,   out_of_range,          out_of_range
            smallmoney, 10, 4, 214748.3648,            out_of_range,          out_of_range
            real,       24, 0, 0.123456789,            too_precise,           0.12345679
            real,       24, 0, 1e-40,                  out_of_range,          out_of_range
            """)
    void aNumberIsNeverWrappedAndIsRoundedOnlyOnRequest(
            String base, int precision, int scale, BigDecimal number, String strict, String rounded) {
        StoredColumn column = column(new Declared(base, 0, precision, scale), 0);

        assertThat(fit(number, column, Leniency.STRICT)).isEqualTo(strict);
        assertThat(fit(number, column, ROUND)).isEqualTo(rounded);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE})
    void aFloatHoldsOnlyNormalNumbers(double number) {
        assertThat(fit(number, column(new Declared("float", 8, 53, 0), 0), ROUND))
                .isEqualTo("out_of_range");
    }

    @Test
    void aDecimalIsDeclaredWithItsColumnsPrecisionAndScale() {
        BulkRows rows = sending(column(new Declared("decimal", 5, 9, 2), 0), new BigDecimal("1.55"));

        assertThat(List.of(rows.getColumnType(1), rows.getPrecision(1), rows.getScale(1)))
                .containsExactly(Types.DECIMAL, 9, 2);
        assertThat(rows.getRowData()).containsExactly(new BigDecimal("1.55"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            varchar,  9,  1252,  é€?,    é€?
            varchar,  9,  1252,  Ж,      not_in_code_page
            varchar,  9,  1251,  Ж,      Ж
            varchar,  9,  850,   €,      not_in_code_page
            varchar,  -1, 1252,  𝄞,      not_in_code_page
            text,     16, 1252,  Ж,      not_in_code_page
            varchar,  -1, 65001, 𝄞,      𝄞
            varchar,  3,  65001, éé,     too_long
            varchar,  4,  932,   日本,   日本
            varchar,  4,  932,   日本語, too_long
            varchar,  4,  932,   ¥,      not_in_code_page
            varchar,  2,  1252,  'ab ',  too_long
            char,     3,  1252,  'a ',   a
            nvarchar, 4,  1252,  𝄞,      𝄞
            nvarchar, 4,  1252,  𝄞x,     too_long
            """)
    void aTextIsHeldToItsCodePageAndCountedAsItsColumnCounts(
            String base, int bytes, int codePage, String text, String expected) {
        assertThat(fit(text, column(new Declared(base, bytes, 0, 0), codePage), Leniency.STRICT))
                .isEqualTo(expected);
    }

    @Test
    void bytesAreNotPadded() {
        assertThat(fit(new byte[1], column(new Declared("binary", 2, 0, 0), 0), ROUND))
                .isEqualTo("out_of_range");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            datetime,      3, 2024-03-05T10:00:00.997,  2024-03-05T10:00:00.997, 2024-03-05T10:00:00.997
            datetime,      3, 2024-03-05T10:00:00.002,  too_precise,             2024-03-05T10:00:00.003
            datetime,      3, 2024-03-05T10:00:00.005,  too_precise,             2024-03-05T10:00:00.007
            datetime,      3, 2024-03-05T23:59:59.999,  too_precise,             2024-03-06T00:00:00
            datetime,      3, 9999-12-31T23:59:59.999,  too_precise,             out_of_range
            datetime,      3, 1752-12-31T00:00,         out_of_range,            out_of_range
            smalldatetime, 0, 2024-03-05T10:00:30,      too_precise,             2024-03-05T10:01:00
            smalldatetime, 0, 2079-06-07T00:00,         out_of_range,            out_of_range
            datetime2,     2, 2024-03-05T10:00:00.005,  too_precise,             2024-03-05T10:00:00.01
            datetime2,     7, 0000-12-31T23:00,         out_of_range,            out_of_range
            """)
    void aTimeIsRoundedOnlyOnRequestAndBeforeItIsSent(
            String base, int scale, LocalDateTime moment, String strict, String rounded) {
        StoredColumn column = column(new Declared(base, 8, 0, scale), 0);

        assertThat(fit(moment, column, Leniency.STRICT)).isEqualTo(strict);
        assertThat(fit(moment, column, ROUND)).isEqualTo(rounded);
    }

    @Test
    void aTimeThatTheJvmsCalendarLacksIsNotGivenToTheDriver() {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));

        assertThat(BulkRows.travelsIntact(LocalDateTime.parse("2024-03-31T02:30")))
                .isFalse();
        assertThat(BulkRows.travelsIntact(LocalDate.parse("1582-10-10"))).isFalse();
        assertThat(BulkRows.travelsIntact(OffsetDateTime.parse("1000-01-01T00:00Z")))
                .isFalse();
        assertThat(BulkRows.travelsIntact(LocalDateTime.parse("2024-10-27T02:30")))
                .isTrue();
        assertThat(BulkRows.travelsIntact(LocalDateTime.parse("0001-01-01T00:00")))
                .isTrue();
    }

    @Test
    void aTimeOfDayIsIntactInEveryZone() {
        StoredColumn column = column(new Declared("time", 5, 16, 7), 0);
        for (String id : TimeZone.getAvailableIDs()) {
            TimeZone.setDefault(TimeZone.getTimeZone(id));
            for (int hour = 0; hour < 24; hour++) {
                LocalTime time = LocalTime.of(hour, 10, 0, 100);
                assertThat(((Timestamp) sending(column, time).getRowData()[0])
                                .toLocalDateTime()
                                .toLocalTime())
                        .isEqualTo(time);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Asia/Tokyo", "America/Chicago"})
    void anOffsetAndASmallFractionAreKept(String jvmZone) {
        TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
        OffsetDateTime moment = OffsetDateTime.parse("2024-03-05T10:00:00.05+02:00");

        BulkRows rows = sending(column(new Declared("datetimeoffset", 10, 34, 7), 0), moment);

        assertThat(rows.getColumnType(1)).isEqualTo(microsoft.sql.Types.DATETIMEOFFSET);
        assertThat(((DateTimeOffset) rows.getRowData()[0]).getOffsetDateTime())
                .isEqualTo(moment)
                .hasToString(moment.toString());
    }

    @Test
    void anOffsetPastTheTypesRangeKeepsItsInstant() {
        StoredColumn column = column(new Declared("datetimeoffset", 10, 34, 7), 0);

        assertThat(fit(OffsetDateTime.parse("1890-01-01T10:00+00:19:32"), column, Leniency.STRICT))
                .isEqualTo("1890-01-01T09:40:28Z");
        assertThat(fit(OffsetDateTime.parse("0001-01-01T00:00+02:00"), column, Leniency.STRICT))
                .isEqualTo("out_of_range");
    }

    @Test
    void aBooleanAGuidAndXmlAreDeclaredAsTheDriverTakesThem() {
        UUID guid = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");
        BulkRows guids = sending(column(new Declared("uniqueidentifier", 16, 0, 0), 0), guid);

        assertThat(List.of(guids.getColumnType(1), guids.getPrecision(1))).containsExactly(Types.CHAR, 36);
        assertThat(guids.getRowData()).containsExactly(guid.toString());
        assertThat(sending(column(new Declared("bit", 1, 1, 0), 0), true).getColumnType(1))
                .isEqualTo(Types.BIT);
        assertThat(sending(column(new Declared("xml", -1, 0, 0), 0), "<a/>").getColumnType(1))
                .isEqualTo(Types.NVARCHAR);
    }

    @Test
    void blanksBetweenElementsAreProtectedAndNothingElseIsTouched() {
        assertThat(BulkRows.forXmlColumn("<?xml version='1.0'?>\n<a>\r\n <b>$1 </b>\r\n<![CDATA[> <]]><!--> <--></a>"))
                .isEqualTo("<a>\n&#32;<b>$1 </b>&#10;<![CDATA[> <]]><!--> <--></a>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ((0))                       | varchar          | CAST(((0)) AS nvarchar(8))                  | true
            (N'next value for it''s')   | char             | CAST((N'next value for it''s') AS nchar(8)) | true
            (getdate())                 | datetime         | CAST((getdate()) AS datetime)               | false
            (newsequentialid())         | uniqueidentifier | CAST(NEWID() AS uniqueidentifier)           | false
            (NEXT VALUE FOR [dbo].[s])  | int              | CAST(NULL AS int)                           | false
            """)
    void aDefaultCannotConvertTheValuesThatItStandsBeside(
            String definition, String base, String sql, boolean constant) {
        assertThat(SqlServerCatalog.fallback(definition, new Declared(base, 8, 0, 0)))
                .isEqualTo(new StoredColumn.Default(sql, constant));
    }

    @Test
    void aLiteralKeepsQuotesAndABackslashAtTheEndOfALine() {
        assertThat(SqlServerTarget.text("it's\\\nx\\y")).isEqualTo("N'it''s\\' + N'\nx\\y'");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 32})
    void aLookUpStaysBelowTheLimitOnParameters(int columns) {
        StoredColumn column = column(new Declared("int", 4, 10, 0), 0);

        assertThat(columns * new ValueList(Collections.nCopies(columns, column)).slotsFor(100_000))
                .isBetween(500, 2_000);
    }

    private static StoredColumn column(Declared type, int codePage) {
        return new StoredColumn(
                "x",
                type.sql(),
                type.nearest(),
                null,
                true,
                null,
                StoredColumn.Generation.NONE,
                Narrowings.of(type, codePage));
    }

    /** The value that the column would get, or the code of its rejection. */
    private static String fit(Object value, StoredColumn column, Leniency leniency) {
        try {
            Object converted =
                    Coercion.convert(value, column.knownType(), leniency.round() ? Excess.ROUND : Excess.REJECT);
            return Spelling.of(column.narrowing().fit(converted, leniency));
        } catch (InvalidValue misfit) {
            return misfit.code();
        }
    }

    private static BulkRows sending(StoredColumn column, Object value) {
        BulkRows rows = new BulkRows(List.of(column), List.of(new Row(new Object[] {value})));
        rows.next();
        return rows;
    }
}
