package dev.xshred.pipeline.deploy;

import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.ConnectorStatus;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.inspect.DriftReview;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xshred status} found, and its JSON.
 *
 * @param source null if Connect could not be asked
 * @param documents null if the ledger could not be read
 * @param partitions null if the brokers are not known, or could not be asked
 * @param owed the pending foreign keys, which new tables get once they are filled
 * @param problems why a part is missing, or what keeps documents from the tables
 */
public record PipelineStatus(
        String pipeline,
        List<StateLine> connectors,
        @Nullable SourceHealth source,
        @Nullable DocumentCounts documents,
        @Nullable DriftCounts drift,
        @Nullable List<Lag> partitions,
        List<String> owed,
        List<String> problems) {
    private static final int REASONS_SHOWN = 10;

    /** @param task null for the connector itself */
    public record StateLine(
            String connector,
            @Nullable Integer task,
            String state,
            @Nullable String worker,
            @Nullable String error) {

        static List<StateLine> of(String connector, Optional<ConnectorStatus> status) {
            if (status.isEmpty()) {
                return List.of(new StateLine(connector, null, "MISSING", null, "not deployed"));
            }
            List<StateLine> parts =
                    new ArrayList<>(List.of(of(connector, null, status.get().connector())));
            for (int task = 0; task < status.get().tasks().size(); task++) {
                parts.add(of(connector, task, status.get().tasks().get(task)));
            }
            return parts;
        }

        private static StateLine of(String connector, @Nullable Integer task, ConnectorStatus.Instance part) {
            return new StateLine(
                    connector,
                    task,
                    part.state(),
                    part.worker(),
                    part.hasFailed() ? Passwords.hide(part.reason()) : null);
        }
    }

    /**
     * @param deleted at the source, or left behind by a source row whose document took another key
     * @param kept those of the deleted whose rows are still there
     * @param outdated those of the loaded whose rows are not yet what the contract gives
     */
    public record DocumentCounts(
            long loaded,
            long rejected,
            long deleted,
            long kept,
            long outdated,
            long withFindings,
            List<Reason> reasons) {}

    public record DriftCounts(int unreadPaths, int stoppedColumns) {}

    /**
     * When one server is down, what the others say matters most, so each is asked even if an earlier one failed.
     *
     * @param login gives the target's login. A failure is reported as one more problem
     * @param brokers a Kafka client's settings, if they are known
     * @param patience how long a lagging partition may make no progress; zero skips this check
     */
    public static PipelineStatus gather(
            Deployment deployment,
            Supplier<ConnectionSettings> login,
            Optional<Properties> brokers,
            Duration patience) {
        Pipeline pipeline = deployment.pipeline();
        List<String> problems = new ArrayList<>();
        List<StateLine> states = new ArrayList<>();
        try {
            for (ConnectorConfig connector : Connectors.outlines(pipeline)) {
                states.addAll(
                        StateLine.of(connector.name(), deployment.connect().status(connector.name())));
            }
            problems.addAll(deployment.moves());
        } catch (PipelineException e) {
            problems.add(describe(e));
        }
        DocumentCounts documents = null;
        List<Lag> lag = null;
        DriftCounts drift = null;
        List<TopicEnd> ends = List.of();
        List<String> owed = List.of();
        try (StoredLedger ledger = pipeline.ledger(login.get())) {
            documents = documents(ledger, pipeline);
            owed = ledger.owed();
            DriftReview review = DriftReview.of(ledger.drift(pipeline.contract()), pipeline.contract());
            drift = new DriftCounts(review.unread().size(), review.stopped().size());
            if (brokers.isPresent()) {
                Map<Partition, PartitionProgress> stored = ledger.offsets();
                ends = TopicEnd.of(brokers.get(), pipeline.topic().name(), deployment.timeout());
                lag = ends.stream()
                        .map(end -> Lag.of(pipeline.topic().name(), end, stored))
                        .toList();
                if (!patience.isZero()
                        && problems.isEmpty()
                        && states.stream().allMatch(state -> state.error() == null)) {
                    boolean isHeld = states.stream()
                            .anyMatch(state -> state.connector().equals(pipeline.sinkName())
                                    && List.of("PAUSED", "STOPPED").contains(state.state()));
                    stall(ledger, pipeline.topic().name(), ends, stored, isHeld ? Duration.ZERO : patience)
                            .ifPresent(problems::add);
                }
            }
        } catch (PipelineException | SetupException e) {
            problems.add(describe(e));
        }
        SourceHealth source = states.isEmpty() ? null : SourceHealth.of(deployment, ends, problems::add);
        return new PipelineStatus(pipeline.name(), states, source, documents, drift, lag, owed, problems);
    }

    /** It returns as soon as each partition that is behind has moved. */
    private static Optional<String> stall(
            StoredLedger ledger,
            String topic,
            List<TopicEnd> ends,
            Map<Partition, PartitionProgress> before,
            Duration patience) {
        // If the last record is unknown, a lag of one may be a transaction's marker.
        List<TopicEnd> behind = new ArrayList<>(ends.stream()
                .filter(end -> Lag.of(topic, end, before).behind() > (end.last() == null ? 1 : 0))
                .toList());
        boolean moves = Await.until(patience, () -> {
            Map<Partition, PartitionProgress> now = ledger.offsets();
            behind.removeIf(end -> Lag.of(topic, end, now).stored()
                    != Lag.of(topic, end, before).stored());
            return behind.isEmpty();
        });
        return moves
                ? Optional.empty()
                : Optional.of("the sink has lag in partition "
                        + behind.stream()
                                .map(end -> Integer.toString(end.partition()))
                                .collect(Collectors.joining(", "))
                        + (patience.isZero()
                                ? ", and is paused or stopped."
                                : ", and has written nothing of it in " + patience.toSeconds()
                                        + " s. See the worker's log, and the target's locks."));
    }

    private static DocumentCounts documents(StoredLedger ledger, Pipeline pipeline) {
        Map<Status, Long> counts = ledger.counts();
        return new DocumentCounts(
                counts.getOrDefault(Status.LOADED, 0L),
                counts.getOrDefault(Status.REJECTED, 0L),
                counts.getOrDefault(Status.DELETED, 0L) + counts.getOrDefault(Status.REPLACED, 0L),
                ledger.deletedWithRows(),
                ledger.outdated(pipeline.contract().fingerprint()),
                ledger.noted().changed(),
                ledger.reasons(REASONS_SHOWN));
    }

    private static String describe(Exception error) {
        return Passwords.hide(String.valueOf(error.getMessage()));
    }
}
