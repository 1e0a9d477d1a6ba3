package dev.xshred.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void progressGivesTheRateAndTheTimeLeft() {
        assertThat(ProgressLine.line(120_000, OptionalDouble.of(0.25), Duration.ofMinutes(25)))
                .isEqualTo("120,000 documents, 80 a second, 25%, 1:15:00 left");
        assertThat(ProgressLine.line(5, OptionalDouble.empty(), Duration.ofSeconds(1)))
                .isEqualTo("5 documents, 5 a second");
    }
}
