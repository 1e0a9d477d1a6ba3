package dev.xshred.sink;

import dev.xshred.database.decide.Outcome;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs rejections, and copies their records to Connect's dead letter queue if there is one. The ledger has them all. */
final class DeadLetters {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

    private record Letter(SinkRecord record, String reason) {}

    private final String pipeline;
    private final @Nullable ErrantRecordReporter reporter;
    private final Queue<Letter> letters = new ConcurrentLinkedQueue<>();

    DeadLetters(String pipeline, @Nullable ErrantRecordReporter reporter) {
        this.pipeline = pipeline;
        this.reporter = reporter;
    }

    /** Null if there is no dead letter queue, because the callback would keep the record's bytes in memory. */
    @Nullable
    Consumer<Outcome> copyIfRejected(SinkRecord record) {
        return reporter == null
                ? null
                : outcome -> {
                    if (outcome.result() == Outcome.Result.REJECTED) {
                        letters.add(new Letter(record, reason(outcome)));
                    }
                };
    }

    /** Called on the writer's thread. */
    void log(List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            if (outcome.result() == Outcome.Result.REJECTED && !outcome.isRerun()) {
                LOG.info("{}", reason(outcome));
            }
        }
    }

    private String reason(Outcome outcome) {
        return "Pipeline " + pipeline + " rejected " + outcome.sourceKey() + ": "
                + outcome.findings().get(0);
    }

    /** Called on the task's thread. Connect waits for the reports before it commits. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void send() {
        for (Letter letter = letters.poll(); letter != null && reporter != null; letter = letters.poll()) {
            reporter.report(letter.record(), new DataException(letter.reason()));
        }
    }
}
