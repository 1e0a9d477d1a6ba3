package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ContractException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of contracts: exact numbers, no key twice, and the comments and trailing commas that people type. */
public final class ContractJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private ContractJson() {}

    /** In UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
    public static JsonNode parse(byte[] content) {
        try {
            return MAPPER.readTree(content);
        } catch (JacksonException e) {
            TokenStreamLocation place = e.getLocation();
            throw new ContractException("not valid JSON"
                    + (place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr()) + ": "
                    + e.getOriginalMessage().replaceAll("\\s*\\(.*\\[Source.*", ""));
        }
    }

    /** A streaming parser, for callers that need the position of each token. */
    public static JsonParser tokens(String text) {
        return MAPPER.createParser(text.toCharArray());
    }

    static String compact(Object json) {
        return MAPPER.writeValueAsString(json);
    }
}
