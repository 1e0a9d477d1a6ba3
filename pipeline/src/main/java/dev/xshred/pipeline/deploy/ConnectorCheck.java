package dev.xshred.pipeline.deploy;

import dev.xshred.engine.syntax.Nearest;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.connect.Validation;
import dev.xshred.pipeline.definition.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Has a worker check a pipeline's connectors, and words its objections in the terms of the pipeline's file. */
record ConnectorCheck(ConnectClient connect, Pipeline pipeline) {
    /** Connect hands these on to clients, converters and other transforms, and lists no definition for them. */
    private static final Pattern HANDED_ON = Pattern.compile(
            "((producer|consumer|admin)\\.override|(key|value|header)\\.converter|topic\\.creation|predicates)\\..*"
                    + "|transforms\\.(?!shred\\.).*");

    void requireValid(List<ConnectorConfig> connectors) {
        requireNone(problems(connectors));
    }

    /** The sink reports tables that do not fit under its contract. */
    void requireValidApartFromTables(List<ConnectorConfig> connectors) {
        requireNone(problems(connectors).stream()
                .filter(problem -> !problem.startsWith("target.contract: "))
                .toList());
    }

    private List<String> problems(List<ConnectorConfig> connectors) {
        return connectors.stream()
                .flatMap(connector -> problems(connector).stream())
                .toList();
    }

    private List<String> problems(ConnectorConfig connector) {
        if (!connect.hasPlugin(connector.connectorClass())) {
            throw new PipelineException("the worker has no " + connector.connectorClass()
                    + ". Unpack xshred's plugin archive into every worker's plugin.path, and restart them.");
        }
        List<String> problems = new ArrayList<>();
        connect.config(connector.name())
                .filter(deployed -> !connector.hasClassOf(deployed))
                .map(deployed -> deployed.get("connector.class"))
                .ifPresent(other -> problems.add("the connector " + connector.name() + " exists and is a " + other
                        + ". Give the pipeline another \"name\"."));
        Validation verdict = connect.validate(connector);
        String section = connector.name().equals(pipeline.sinkName()) ? "target" : "source";
        for (String setting : connector.config().keySet()) {
            if (!verdict.known().contains(setting)
                    && !HANDED_ON.matcher(setting).matches()) {
                String guess = Nearest.to(setting, verdict.known())
                        .map(known -> " Did you mean " + place(section, known) + "?")
                        .orElse("");
                problems.add(place(section, setting) + ": no such setting." + guess);
            }
        }
        verdict.problems()
                .forEach(problem -> problems.add(place(section, problem.setting()) + ": "
                        + problem.message().replaceFirst("^" + Pattern.quote(problem.setting() + ": "), "")));
        return problems;
    }

    private static void requireNone(List<String> problems) {
        if (problems.isEmpty()) {
            return;
        }
        List<String> lines = new ArrayList<>(problems);
        if (problems.stream().anyMatch(problem -> problem.contains(".override.") && problem.contains(" policy "))) {
            lines.add(
                    "These workers must then set their clients up themselves. Say that they do with target.worker.isolation.level and source.worker.max.request.size; docs/deployment.md lists their settings.");
        }
        throw new PipelineException("nothing was deployed.\n" + String.join("\n", lines));
    }

    /** Where the pipeline's file has this setting. */
    private static String place(String section, String setting) {
        return setting.startsWith(Connectors.TRANSFORM)
                ? "transform." + setting.substring(Connectors.TRANSFORM.length())
                : section + "." + setting;
    }
}
