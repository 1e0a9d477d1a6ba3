package dev.xshred.transform;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Asks a worker how far a source's poller is behind. The worker has credentials and network access to the source, which
 * the caller may lack. Connect's REST API reaches a plugin only to validate settings, so the question travels as one
 * more setting, and the answer as its value.
 *
 * @param offsets as Connect has stored them, which may lag behind the topic
 * @param sent the last record of each of the topic's partitions
 */
public record SourceProbe(List<Offset> offsets, List<Sent> sent) {
    public static final String SETTING = "xshred.probe";

    public record Offset(Map<String, String> partition, Map<String, Object> offset) {}

    public record Sent(String key, String scheme, String position) {}

    /**
     * @param behind how many rows have a later version than any that was sent; null in full mode
     * @param isMore whether the count reached its limit, so that there may be more
     * @param waitingFor the open transaction that holds them up, if one does
     */
    public record Answer(
            @Nullable Long behind, boolean isMore, @Nullable String waitingFor) {}

    /** In Base64, since a worker would resolve whatever in a key looks like a reference. */
    public static String encode(Record message) {
        return Base64.getEncoder().encodeToString(JsonMapper.shared().writeValueAsBytes(message));
    }

    public static <T extends Record> T decode(String text, Class<T> type) {
        return JsonMapper.shared().readValue(Base64.getDecoder().decode(text), type);
    }
}
