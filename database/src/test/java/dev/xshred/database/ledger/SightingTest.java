package dev.xshred.database.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SightingTest {
    @ParameterizedTest
    @CsvSource({
        "1000, 0, 3, true",
        "500, 500, 3, false",
        "500, 500, 30, true",
        "10, 9990, 1000, false",
        "10, 9990, 100000, true",
        "1, 0, 1000, false"
    })
    void aSilenceIsJudgedByHowOftenTheColumnWasFilled(long filled, long missed, long since, boolean isRare) {
        assertThat(counts(filled, missed, since).isSilenceRarerThan(1e-6)).isEqualTo(isRare);
    }

    @Test
    void aFillEndsTheSilence() {
        assertThat(counts(5, 1, 2).followedBy(counts(0, 0, 4))).isEqualTo(counts(5, 1, 6));
        assertThat(counts(5, 1, 2).followedBy(counts(1, 3, 4))).isEqualTo(counts(6, 6, 4));
    }

    private static Sighting counts(long filled, long missed, long since) {
        return new Sighting(
                Sighting.Subject.filling("t", "c"), filled, missed, since, "", Instant.EPOCH, Instant.EPOCH, null);
    }
}
