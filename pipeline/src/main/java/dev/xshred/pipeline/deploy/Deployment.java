package dev.xshred.pipeline.deploy;

import static dev.xshred.database.source.SourceSpec.VERSION_AFTER;

import dev.xshred.database.source.Mark;
import dev.xshred.database.source.SourceIdentity;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.ConnectorStatus;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.deploy.Rollout.Effect;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** A pipeline's connectors on a Connect cluster. */
public record Deployment(ConnectClient connect, Pipeline pipeline, Duration timeout) {

    private static final Duration RESTART = Duration.ofSeconds(10);
    private static final Duration FIRST_STEPS = Duration.ofSeconds(2);

    /** @param state as Connect has it, such as RUNNING or PAUSED */
    public record Outcome(Effect effect, String state) {}

    /** Has a worker check both connectors, then creates or updates them, or neither. It does not wait for them. */
    public void apply() {
        change(effects -> effects);
    }

    /** As {@link #apply}, and rolls the change back unless every connector starts. */
    public Map<String, Outcome> applyAndAwait() {
        return change(effects -> {
            Map<String, Outcome> outcomes = new LinkedHashMap<>();
            effects.forEach((connector, effect) -> outcomes.put(
                    connector,
                    new Outcome(effect, awaitStarted(connector).connector().state())));
            requireNoEarlyFailure();
            return outcomes;
        });
    }

    /** As {@link #applyAndAwait}, for tables that the former settings no longer fit. Nothing is rolled back. */
    public void applyForGood() {
        new Rollout(connect).put(validated()).keySet().forEach(this::awaitStarted);
    }

    /** Whether the cluster's sink has this pipeline's contract. */
    public boolean hasContract() {
        return connect.config(pipeline.sinkName())
                .map(deployed -> deployed.get(Connectors.FINGERPRINT))
                .equals(Optional.of(pipeline.contract().fingerprint()));
    }

    /** Throws if a worker would refuse the connectors even with tables that fit the contract. It changes nothing. */
    public void requireValidApartFromTables() {
        new ConnectorCheck(connect, pipeline).requireValidApartFromTables(connectors());
    }

    private List<ConnectorConfig> validated() {
        List<ConnectorConfig> connectors = connectors();
        new ConnectorCheck(connect, pipeline).requireValid(connectors);
        return connectors;
    }

    private List<ConnectorConfig> connectors() {
        return Connectors.of(pipeline).stream().map(this::withPendingMark).toList();
    }

    private <T> T change(Function<Map<String, Effect>, T> confirm) {
        List<ConnectorConfig> connectors = validated();
        Rollout rollout = new Rollout(connect);
        try {
            return confirm.apply(rollout.put(connectors));
        } catch (PipelineException e) {
            throw new PipelineException(e.getMessage() + "\n" + String.join("\n", rollout.undo()), e);
        }
    }

    /**
     * Keeps the high-water mark from {@code load} in a redeployed source, which has no offset until it sends a record.
     */
    private ConnectorConfig withPendingMark(ConnectorConfig connector) {
        Map<String, String> deployed = connect.config(connector.name()).orElse(Map.of());
        String mark = deployed.get(VERSION_AFTER);
        return (mark != null
                        && Mark.parse(mark).lineage() != null
                        && !connector.config().containsKey(VERSION_AFTER)
                        && SourceIdentity.of(connector.config()).withFormer().stream()
                                .map(SourceIdentity::inLedger)
                                .anyMatch(SourceIdentity.of(deployed).inLedger()::equals)
                        && connect.offsets(connector.name()).isEmpty())
                ? connector.with(VERSION_AFTER, mark)
                : connector;
    }

    /** The connectors that are deployed for other databases than the pipeline's, a sentence each. */
    public List<String> moves() {
        return Connectors.outlines(pipeline).stream()
                .flatMap(connector -> connect
                        .config(connector.name())
                        .filter(connector::hasClassOf)
                        .flatMap(deployed -> Moves.of(connector, deployed))
                        .stream())
                .toList();
    }

    /** Throws if the connectors' names belong to a pipeline for other databases. */
    public void requireNoMove(String remedy) {
        List<String> moves = moves();
        if (!moves.isEmpty()) {
            throw new PipelineException(String.join("\n", moves) + "\n" + remedy);
        }
    }

    /** @return whether each connector was there */
    public Map<String, Boolean> remove() {
        requireNoMove("Remove it with the file that deployed it.");
        Map<String, Boolean> removed = new LinkedHashMap<>();
        for (ConnectorConfig connector : Connectors.outlines(pipeline)) {
            boolean deployed = connect.config(connector.name())
                    .filter(connector::hasClassOf)
                    .isPresent();
            if (deployed) {
                connect.delete(connector.name());
            }
            removed.put(connector.name(), deployed);
        }
        return removed;
    }

    /** Waits until the connector runs, or is paused or stopped on purpose, and throws if it fails. */
    public ConnectorStatus awaitStarted(String connector) {
        // Tasks that failed under the former settings keep that state until they are started again.
        Await.until(
                RESTART,
                () -> connect.status(connector)
                        .flatMap(ConnectorStatus::failure)
                        .isEmpty());
        ConnectorStatus status = await(
                connector,
                "start",
                now -> now.isRunning() || now.isHeld() || now.failure().isPresent());
        requireNoFailure(connector, status);
        return status;
    }

    /** Watches a little longer: right after an update, the state may still be that of the former tasks. */
    private void requireNoEarlyFailure() {
        Await.until(FIRST_STEPS, () -> {
            requireNoFailure();
            return false;
        });
    }

    public void requireNoFailure() {
        for (ConnectorConfig connector : Connectors.outlines(pipeline)) {
            connect.status(connector.name()).ifPresent(status -> requireNoFailure(connector.name(), status));
        }
    }

    /** Throws unless the cluster's sink has the contract and the topic of this pipeline. */
    public void requireSinkAsDescribed() {
        requireNoMove("Use the file that deployed it.");
        ConnectorConfig described = Connectors.sinkOutline(pipeline);
        Map<String, String> deployed = connect.config(described.name())
                .orElseThrow(
                        () -> new PipelineException(described.name() + " is not deployed. Run xshred deploy first."));
        for (String setting : List.of(Connectors.FINGERPRINT, "topics")) {
            if (!Objects.equals(deployed.get(setting), described.config().get(setting))) {
                throw new PipelineException(described.name() + " is deployed with another "
                        + (setting.equals("topics") ? "topic" : "contract")
                        + " than the pipeline's file gives. Run xshred deploy first.");
            }
        }
    }

    /** Stops the connector, and waits until its tasks are gone. */
    public void stop(String connector) {
        connect.stop(connector);
        await(connector, "stop", ConnectorStatus::isStopped);
    }

    /** Starts a stopped connector, and waits until its tasks run. */
    public void resume(String connector) {
        connect.resume(connector);
        requireNoFailure(
                connector,
                await(
                        connector,
                        "resume",
                        now -> now.isRunning() || now.failure().isPresent()));
    }

    private ConnectorStatus await(String connector, String verb, Predicate<ConnectorStatus> reached) {
        return Await.askUntil(timeout, () -> connect.status(connector).filter(reached), Optional::isPresent)
                .orElseThrow(() -> new PipelineException(connector + " did not " + verb + " within "
                        + timeout.toSeconds() + " seconds. See xshred status, and the worker's log."));
    }

    private static void requireNoFailure(String connector, ConnectorStatus status) {
        status.failure().ifPresent(reason -> {
            throw new PipelineException(connector + " has failed: " + reason);
        });
    }
}
