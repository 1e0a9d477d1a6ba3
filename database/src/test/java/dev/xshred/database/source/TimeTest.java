package dev.xshred.database.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceColumn.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");
    private static final Instant NOON = Instant.parse("2024-03-05T12:00:00Z");

    private static SourceColumn column(Kind kind) {
        return new SourceColumn("version", kind, "some", 0, false, "?", null);
    }

    @ParameterizedTest
    @CsvSource({
        "2024-10-26T23:50:00Z, 2024-10-27T01:50",
        "2024-10-27T00:50:00Z, 2024-10-27T02:00",
        "2024-10-27T01:10:00Z, 2024-10-27T02:10",
        "2024-03-31T00:50:00Z, 2024-03-31T01:50"
    })
    void aMarkStaysBelowAnHourThatWillRepeat(Instant now, String least) {
        assertThat(Horizon.leastLocalTime(now, OSLO)).hasToString(least);
    }

    @ParameterizedTest
    @CsvSource({
        "TIMESTAMP, 2024-03-05 16:00:00.5, 2024-03-05T16:00:00.5",
        "TIMESTAMP, 2024-03-05, 2024-03-05T00:00:00",
        "TIMESTAMPTZ, 2024-03-05 16:00+02, 2024-03-05T16:00:00+02:00",
        "TIMESTAMPTZ, 2024-03-05 16:00:00.1234567 +05:30, 2024-03-05T16:00:00.1234567+05:30",
        "ROWVERSION, 0x7d1, 0x00000000000007D1",
        "ROWVERSION, 2001, 0x00000000000007D1",
        "EXACT, +007, 7"
    })
    void aMarkIsReadAsDatabaseToolsPrintIt(Kind kind, String typed, String spelled) {
        assertThat(Versions.respell(column(kind), typed)).isEqualTo(spelled);
    }

    @Test
    void aMarkMustHaveAnOffsetExactlyIfItsColumnDoes() {
        assertThatThrownBy(() -> Versions.respell(column(Kind.TIMESTAMPTZ), "2024-03-05 16:00"))
                .hasMessageContaining("with an offset");
        assertThatThrownBy(() -> Versions.respell(column(Kind.TIMESTAMP), "2024-03-05 16:00Z"))
                .hasMessageContaining("without an offset");
    }

    @Test
    void versionsSortAsTextOfOneWidth() {
        for (List<String> ascending : List.of(
                List.of("-" + "9".repeat(38), "-10", "-9", "0", "9", "10", "9".repeat(38)),
                List.of("0001-01-01T00:00:00Z", "2024-03-05T10:00:00+02:00", "2024-03-05T09:00:00.000000001Z"),
                List.of("0x00000000000000FF", "0x8000000000000000"))) {
            assertThat(ascending.stream()
                            .map(version ->
                                    Versions.of(column(Kind.EXACT), version).position())
                            .toList())
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allMatch(position -> position.length() == 40);
        }
    }

    @Test
    void aScheduleWaitsForItsTimeAndMakesUpForMissedRuns() {
        Timetable nightly = Timetable.cron(" 30 2  * * MON-FRI", OSLO);

        assertThat(nightly.next(null, NOON)).isEqualTo("2024-03-06T01:30:00Z");
        assertThat(nightly.next(Instant.parse("2024-02-01T01:30:00Z"), NOON)).isBefore(NOON);
        assertThat(Timetable.cron("*/5 * * * * ?", OSLO).next(NOON.plusMillis(3), NOON))
                .isEqualTo(NOON.plusSeconds(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nightly", "61 * * * *", "0 0 30 2 *"})
    void refusesAScheduleThatNeverRuns(String expression) {
        assertThatIllegalArgumentException().isThrownBy(() -> Timetable.cron(expression, OSLO));
    }
}
