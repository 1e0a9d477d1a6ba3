package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ContractException;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The YAML of contracts: exact numbers, no key twice, and aliases expanded. */
public final class ContractYaml {
    private static final YAMLMapper MAPPER = YAMLMapper.builder(new YAMLAnchorReplayingFactory())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private static final Pattern AS_IN_JSON = Pattern.compile("true|false|(-(?!0[.0]*$))?(0|[1-9]\\d*)(\\.\\d+)?");

    private ContractYaml() {}

    /** In UTF-8, or as its byte order mark says. */
    public static JsonNode parse(byte[] content) {
        try (JsonParser yaml = MAPPER.createParser(new YamlUnicodeReader(new ByteArrayInputStream(content)))) {
            JsonNode json = yaml.nextToken() == null ? MAPPER.missingNode() : value(yaml);
            if (yaml.nextToken() != null) {
                throw new ContractException("the file holds a second YAML document; give several contracts as a list");
            }
            return json;
        } catch (JacksonException e) {
            TokenStreamLocation place = e.getLocation();
            throw new ContractException("not valid YAML" + (place == null ? "" : " near line " + place.getLineNr())
                    + ": " + e.getOriginalMessage().strip());
        }
    }

    private static JsonNode value(JsonParser yaml) {
        JsonNodeFactory nodes = MAPPER.getNodeFactory();
        return switch (yaml.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = nodes.objectNode();
                while (yaml.nextToken() != JsonToken.END_OBJECT) {
                    String name = yaml.currentName();
                    yaml.nextToken();
                    object.set(name, value(yaml));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = nodes.arrayNode();
                while (yaml.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(yaml));
                }
                yield array;
            }
            case VALUE_NULL -> nodes.nullNode();
            case VALUE_STRING -> nodes.stringNode(yaml.getString());
            // Anything else, such as 1e3 or 007, stays as it is written until a column's type says what it is.
            default ->
                AS_IN_JSON.matcher(yaml.getString()).matches()
                        ? ContractJson.parse(yaml.getString().getBytes(StandardCharsets.UTF_8))
                        : nodes.stringNode(yaml.getString());
        };
    }
}
