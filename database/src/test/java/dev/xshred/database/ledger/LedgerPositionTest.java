package dev.xshred.database.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.SourceVersion;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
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

        assertThat(later.placedAgainst(before).isOlderThan(before)).as(story).isEqualTo(older);
        assertThat(before.placedAgainst(later).isOlderThan(later)).as(story).isEqualTo(!older);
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

        assertThat(later.placedAgainst(before).isOlderThan(before)).as(story).isEqualTo(older);
        assertThat(before.placedAgainst(later).isOlderThan(later)).as(story).isEqualTo(!older);
    }

    @Test
    void theOrderIsTotal() {
        Random random = new Random(1);
        List<LedgerPosition> all = Stream.generate(() -> any(random)).limit(150).toList();
        for (LedgerPosition a : all) {
            for (LedgerPosition b : all) {
                assertThat(Integer.signum(a.compareTo(b))).isEqualTo(-Integer.signum(b.compareTo(a)));
                if (a.compareTo(b) <= 0) {
                    assertThat(all.stream().filter(c -> b.compareTo(c) <= 0 && a.compareTo(c) > 0))
                            .as("after %s and %s", a, b)
                            .isEmpty();
                }
            }
        }
    }

    /** From so few values that ties in every part are common. */
    private static LedgerPosition any(Random random) {
        String scheme = List.of("column:v", SourceVersion.POSTGRESQL_LOG, SourceVersion.SQL_SERVER_LOG)
                .get(random.nextInt(3));
        SourceVersion version =
                new SourceVersion(scheme, List.of("", "1", "1+", "2").get(random.nextInt(4)));
        return LedgerPosition.of(
                Instant.ofEpochSecond(random.nextInt(4)),
                random.nextInt(4) == 0
                        ? null
                        : new LedgerPosition.Place("t", random.nextInt(2), random.nextInt(2), random.nextInt(3)),
                random.nextInt(4) == 0
                        ? null
                        : random.nextBoolean() ? version : version.at(Instant.ofEpochSecond(random.nextInt(4))));
    }

    @Test
    void onSqlServerTheOffsetDecidesWithinACommitEvenAgainstAPositionOfFormatOne() {
        SourceVersion delete = new SourceVersion(
                SourceVersion.SQL_SERVER_LOG, "00000027:00000758:0005/00000027:00000758:0004/0000000000000001");
        LedgerPosition before = at(0, 1, delete, 50, 40);
        LedgerPosition insert =
                at(0, 2, new SourceVersion(SourceVersion.SQL_SERVER_LOG, "00000027:00000758:0005"), 50, 40);

        assertThat(insert.placedAgainst(before)).isGreaterThan(before);
    }

    /** The earlier commit's transaction started later, which is all that its event may say. */
    @Test
    void onSqlServerALaterStartIsNoRestore() {
        LedgerPosition before = at(0, 1, new SourceVersion(SourceVersion.SQL_SERVER_LOG, "5"), 50, 10);
        SourceVersion lower = new SourceVersion(SourceVersion.SQL_SERVER_LOG, "4");

        assertThat(at(0, 2, lower, 60, 20).placedAgainst(before)).isLessThan(before);
        assertThat(at(0, 2, lower, 60, 55).placedAgainst(before))
                .as("after the other was read")
                .isGreaterThan(before);
    }

    @Test
    void aChangeThatALoadMayHaveMissedComesAfterIt() {
        LedgerPosition load = LedgerPosition.of(Instant.ofEpochSecond(40, 200_000_000), null, null);

        assertThat(at(0, 1, new SourceVersion(SourceVersion.POSTGRESQL_LOG, "5"), 60, 40)
                        .placedAgainst(load))
                .as("dated before it, and still being flushed")
                .isGreaterThan(load);
        assertThat(at(0, 1, new SourceVersion(SourceVersion.SQL_SERVER_LOG, "5"), 60, 10)
                        .placedAgainst(load))
                .as("started before it")
                .isGreaterThan(load);
    }

    private static LedgerPosition at(long offset, String position, int readAt, Integer committedAt) {
        return at(0, offset, new SourceVersion("counter", position), readAt, committedAt);
    }

    private static LedgerPosition at(
            int partition, long offset, SourceVersion version, int readAt, Integer committedAt) {
        return LedgerPosition.of(
                Instant.ofEpochSecond(readAt),
                new LedgerPosition.Place("orders", partition, 0, offset),
                committedAt == null ? version : version.at(Instant.ofEpochSecond(committedAt)));
    }
}
