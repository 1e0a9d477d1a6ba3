package dev.xshred.pipeline.connect;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What Connect knows of a connector and its tasks. */
public record ConnectorStatus(Instance connector, List<Instance> tasks) {
    /**
     * @param state such as RUNNING, PAUSED, STOPPED or FAILED
     * @param trace the stack trace of a failure, otherwise empty
     */
    public record Instance(String state, String worker, String trace) {
        public boolean hasFailed() {
            return state.equals("FAILED");
        }

        /** The deepest message of the trace: Connect's own wrappers above it only say that the task has ended. */
        public String reason() {
            String deepest = trace.lines()
                    .filter(line -> line.startsWith("Caused by: "))
                    .reduce((outer, inner) -> inner)
                    .orElse(trace.lines().findFirst().orElse(""));
            return deepest.replaceFirst("^(Caused by: )?([\\w.$]+(Exception|Error): )*", "");
        }

        private static Instance of(JsonNode json) {
            return new Instance(
                    json.path("state").asString(),
                    json.path("worker_id").asString(""),
                    json.path("trace").asString(""));
        }
    }

    /** Whether the connector runs, and has tasks that all run. */
    public boolean isRunning() {
        return !tasks.isEmpty() && parts().allMatch(part -> part.state().equals("RUNNING"));
    }

    /** Whether someone has paused or stopped it. */
    public boolean isHeld() {
        return connector.state().equals("PAUSED") || connector.state().equals("STOPPED");
    }

    public boolean isStopped() {
        return connector.state().equals("STOPPED") && tasks.isEmpty();
    }

    /** Why the connector or one of its tasks has failed. */
    public Optional<String> failure() {
        return parts().filter(Instance::hasFailed).map(Instance::reason).findFirst();
    }

    static ConnectorStatus of(JsonNode json) {
        return new ConnectorStatus(
                Instance.of(json.path("connector")),
                json.path("tasks").valueStream().map(Instance::of).toList());
    }

    private Stream<Instance> parts() {
        return Stream.concat(Stream.of(connector), tasks.stream());
    }
}
