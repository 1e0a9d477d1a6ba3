package dev.xshred.pipeline.connect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * A worker's verdict on a configuration.
 *
 * @param known every setting that Connect, the connector or its transforms define
 */
public record Validation(List<Problem> problems, Set<String> known, Map<String, String> values) {
    public record Problem(String setting, String message) {}

    static Validation of(JsonNode json) {
        List<Problem> problems = new ArrayList<>();
        Set<String> known = new HashSet<>();
        Map<String, String> values = new HashMap<>();
        for (JsonNode config : json.path("configs")) {
            if (config.hasNonNull("definition")) {
                known.add(config.path("definition").path("name").asString());
            }
            JsonNode value = config.path("value");
            if (value.hasNonNull("value")) {
                values.put(value.path("name").asString(), value.path("value").asString());
            }
            for (JsonNode error : value.path("errors")) {
                problems.add(new Problem(value.path("name").asString(), error.asString()));
            }
        }
        return new Validation(problems, known, values);
    }
}
