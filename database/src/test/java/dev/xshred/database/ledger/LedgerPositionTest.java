package dev.xshred.database.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.SourceVersion;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerPositionTest {
    /** The record before has version 5, was read at second 50 and, if times of commits are known, committed at 40. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            a newer version,                  6, 60,   , false
            the same version again,           5, 60,   , false
            sent late by a replaced task,     4, 45,   , true
            a source restored from a backup,  4, 60,   , false
            a log that is read again,         4, 60, 30, true
            the same transaction read again,  4, 60, 40, true
            the log of a new server,          4, 60, 55, false
            a clock that was set back,        6, 45, 30, false
            """)
    void aLaterOffsetIsOlderOnlyIfItsVersionAndItsTimeBothSaySo(
            String story, String version, int readAt, Integer committedAt, boolean older) {
        LedgerPosition before = at(1, "5", 50, committedAt == null ? null : 40);
        LedgerPosition later = at(2, version, readAt, committedAt);

        assertThat(later.isOlderThan(before)).as(story).isEqualTo(older);
        assertThat(before.isOlderThan(later)).as(story).isEqualTo(!older);
    }

    private static LedgerPosition at(long offset, String position, int readAt, Integer committedAt) {
        var version = new SourceVersion("counter", position);
        return new LedgerPosition(
                Instant.ofEpochSecond(readAt),
                new LedgerPosition.Place("orders", 0, 0, offset),
                committedAt == null ? version : version.committedAt(Instant.ofEpochSecond(committedAt)));
    }
}
