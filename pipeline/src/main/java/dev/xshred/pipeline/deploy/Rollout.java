package dev.xshred.pipeline.deploy;

import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One change to a pipeline's connectors, which can be rolled back. Connect has no transaction for that. */
public final class Rollout {
    public enum Effect {
        CREATED,
        UPDATED,
        UNCHANGED
    }

    /** @param former empty if the connector was not there */
    private record Step(ConnectorConfig wanted, Optional<Map<String, String>> former) {
        Effect effect() {
            return former.map(config -> config.equals(wanted.config()) ? Effect.UNCHANGED : Effect.UPDATED)
                    .orElse(Effect.CREATED);
        }
    }

    private final ConnectClient connect;
    private final Deque<Step> begun = new ArrayDeque<>();

    Rollout(ConnectClient connect) {
        this.connect = connect;
    }

    /** @param connectors the source, if there is one, and then the sink */
    Map<String, Effect> put(List<ConnectorConfig> connectors) {
        List<Step> steps = new ArrayList<>();
        Map<String, Effect> effects = new LinkedHashMap<>();
        for (ConnectorConfig connector : connectors) {
            Step step = new Step(connector, connect.config(connector.name()));
            steps.add(step);
            effects.put(connector.name(), step.effect());
        }
        // A new source comes last, so that not even a killed command leaves it without a sink. One that runs comes
        // first, since the sink's new contract may read more of its columns.
        if (steps.get(0).effect() == Effect.CREATED) {
            Collections.reverse(steps);
        }
        for (Step step : steps) {
            if (step.effect() == Effect.UNCHANGED) {
                connect.restartFailed(step.wanted().name());
            } else {
                // Noted first: a request whose answer is lost may have had its effect.
                begun.push(step);
                connect.put(step.wanted());
            }
        }
        return effects;
    }

    /** Undoes the steps in reverse order, and says in a sentence for each what the cluster has now. */
    List<String> undo() {
        if (begun.isEmpty()) {
            return List.of("Nothing was changed.");
        }
        List<String> report = new ArrayList<>();
        boolean stuck = false;
        for (Step step : begun) {
            String name = step.wanted().name();
            // The sink stays with a new source that could not be removed.
            if (stuck && step.effect() == Effect.CREATED) {
                report.add(name + " stays deployed.");
                continue;
            }
            try {
                report.add(name + undo(step));
            } catch (PipelineException e) {
                stuck = true;
                report.add(name + " could not be put back, and may have the new settings: " + e.getMessage());
            }
        }
        if (stuck) {
            report.add("See xshred status, and deploy again.");
        }
        return report;
    }

    private String undo(Step step) {
        String name = step.wanted().name();
        boolean changed = !connect.config(name).equals(step.former());
        if (changed) {
            step.former()
                    .ifPresentOrElse(
                            config -> connect.put(new ConnectorConfig(name, config)), () -> connect.delete(name));
        }
        return step.former().isEmpty() ? " is not deployed." : " has its former settings.";
    }
}
