package dev.xshred.pipeline.deploy;

import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.ConnectorStatus;
import dev.xshred.pipeline.definition.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xshred status} found, and its JSON.
 *
 * @param documents null if the ledger could not be read
 * @param partitions null if the brokers are not known, or could not be asked
 * @param owed the foreign keys that new tables get once they are filled
 * @param problems why a part is missing
 */
public record PipelineStatus(
        String pipeline,
        List<StateLine> connectors,
        @Nullable DocumentCounts documents,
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
            long loaded, long rejected, long deleted, long kept, long outdated, List<Reason> reasons) {}

    /**
     * When one server is down, what the others say matters most, so each is asked whatever came before.
     *
     * @param login to the target; it may fail as the servers may
     * @param brokers a Kafka client's settings, if they are known
     */
    public static PipelineStatus gather(
            Deployment deployment, Supplier<ConnectionSettings> login, Optional<Properties> brokers) {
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
        List<String> owed = List.of();
        try (StoredLedger ledger = pipeline.ledger(login.get())) {
            documents = documents(ledger, pipeline);
            owed = ledger.owed();
            if (brokers.isPresent()) {
                lag = Lag.of(brokers.get(), pipeline.topic().name(), ledger.offsets(), deployment.timeout());
            }
        } catch (PipelineException | SetupException e) {
            problems.add(describe(e));
        }
        return new PipelineStatus(pipeline.name(), states, documents, lag, owed, problems);
    }

    private static DocumentCounts documents(StoredLedger ledger, Pipeline pipeline) {
        Map<Status, Long> counts = ledger.counts();
        return new DocumentCounts(
                counts.getOrDefault(Status.LOADED, 0L),
                counts.getOrDefault(Status.REJECTED, 0L),
                counts.getOrDefault(Status.DELETED, 0L) + counts.getOrDefault(Status.REPLACED, 0L),
                ledger.deletedWithRows(),
                ledger.outdated(pipeline.contract().fingerprint()),
                ledger.reasons(REASONS_SHOWN));
    }

    private static String describe(Exception error) {
        return Passwords.hide(String.valueOf(error.getMessage()));
    }
}
