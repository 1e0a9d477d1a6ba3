package dev.xshred.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** A task hangs with records on their way, which may then land behind those of a successor. */
class LateRowsTest extends ConnectorFixture {
    private static final Duration HANG = Delivery.PATIENCE.plusMillis(1);

    private List<SourceRecord> read(int rows) {
        insert(1, rows);
        restart(1);
        return poll(rows);
    }

    private void update(int id, String doc) {
        database.execute("UPDATE docs SET doc = '" + doc + "', version = DEFAULT WHERE id = " + id);
    }

    @Test
    void rowsThatHaveChangedAreSentAgainAtOnceAndLeaveTheOffsetAlone() throws InterruptedException {
        List<SourceRecord> late = read(600);
        update(2, "<new/>");
        update(599, "<new/>");
        pass(HANG);
        acknowledge(late);

        List<SourceRecord> again = pollOnce();

        assertThat(keys(again)).containsExactly("2", "599");
        assertThat(again).allSatisfy(record -> {
            assertThat(record.value()).isEqualTo("<new/>");
            assertThat(record.sourceOffset()).isEqualTo(late.get(599).sourceOffset());
        });
        acknowledge(again);
        update(2, "<newer/>");
        pass(HANG);
        assertThat(pollOnce()).isEmpty();
    }

    @Test
    void theyGoBeforeABacklogWhichIsNotSkipped() throws InterruptedException {
        set("mode", "incrementing", "version.column", "version", "batch.max.rows", "2");
        insert(1, 6);
        restart(1);
        assertThat(keys(poll(2))).containsExactly("1", "2");
        update(1, "<new/>");
        pass(HANG);

        List<SourceRecord> again = pollOnce();
        assertThat(keys(again)).containsExactly("1");

        offsets.commit(again);
        restart(1);
        assertThat(keys(poll(5))).containsExactly("3", "4", "5", "6", "1");
    }

    @Test
    void rowsThatArrivedInTimeAreNotReadAgain() throws InterruptedException {
        List<SourceRecord> records = read(2);
        pass(Delivery.PATIENCE);
        acknowledge(records);
        update(1, "<new/>");
        pass(HANG);

        assertThat(pollOnce()).isEmpty();
    }

    @Test
    void whileTheBrokerIsSilentTheyAreReadOnceAndThenWhenItHasAnswered() throws InterruptedException {
        List<SourceRecord> late = read(2);
        acknowledge(late.subList(1, 2));
        pass(HANG);
        assertThat(pollOnce()).isEmpty();

        update(1, "<new/>");
        pass(HANG);
        assertThat(pollOnce()).isEmpty();

        acknowledge(late.subList(0, 1));
        assertThat(keys(pollOnce())).containsExactly("1");
    }

    @Test
    void whatIsSentAgainIsWatchedToo() throws InterruptedException {
        read(1);
        update(1, "<new/>");
        pass(HANG);
        assertThat(pollOnce()).extracting(SourceRecord::value).containsExactly("<new/>");

        update(1, "<newer/>");
        pass(HANG);

        assertThat(pollOnce()).extracting(SourceRecord::value).containsExactly("<newer/>");
    }

    @Test
    void aConnectionThatWasLostMeanwhileStartsNoOtherRun() throws InterruptedException {
        read(2);
        update(2, "<new/>");
        database.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                + " WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'");
        pass(HANG);

        assertThat(keys(poll(1))).containsExactly("2");
        assertThat(pollOnce()).isEmpty();
    }
}
