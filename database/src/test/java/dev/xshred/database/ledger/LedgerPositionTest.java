package dev.xshred.database.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.SourceVersion;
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

    /** The record in the other partition has version 5, and is as above. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            a newer version,                  column:v, 6, 60,   , false
            sent late by a replaced task,     column:v, 4, 45,   , true
            a source restored from a backup,  column:v, 4, 60,   , false
            a log that is read again,         lsn,      4, 60, 30, true
            the same without times of commit, lsn,      4, 60,   , true
            the log of a new server,          lsn,      4, 60, 55, false
            """)
    void acrossPartitionsALowerVersionIsOlderUnlessTheSourceHasGoneBack(
            String story, String scheme, String version, int readAt, Integer committedAt, boolean older) {
        LedgerPosition before = at(0, 1, new SourceVersion(scheme, "5"), 50, committedAt == null ? null : 40);
        LedgerPosition later = at(1, 1, new SourceVersion(scheme, version), readAt, committedAt);

        assertThat(later.isOlderThan(before)).as(story).isEqualTo(older);
        assertThat(before.isOlderThan(later)).as(story).isEqualTo(!older);
    }

    private static LedgerPosition at(long offset, String position, int readAt, Integer committedAt) {
        return at(0, offset, new SourceVersion("counter", position), readAt, committedAt);
    }

    private static LedgerPosition at(
            int partition, long offset, SourceVersion version, int readAt, Integer committedAt) {
        return new LedgerPosition(
                Instant.ofEpochSecond(readAt),
                new LedgerPosition.Place("orders", partition, 0, offset),
                committedAt == null ? version : version.committedAt(Instant.ofEpochSecond(committedAt)));
    }
}
