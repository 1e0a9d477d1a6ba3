package dev.xshred.pipeline.definition;

import static java.util.stream.Collectors.joining;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** A pipeline as its JSON file describes it, and where the file says the cluster is. */
public record PipelineFile(
        Pipeline pipeline,
        @Nullable String connectUrl,
        @Nullable String bootstrapServers) {

    private static final int DEFAULT_PARTITIONS = 3;
    private static final int LARGEST_DOCUMENT = 1 << 30;
    private static final List<String> KEYS = List.of(
            "xshred",
            "name",
            "contract",
            "source",
            "transform",
            "target",
            "topic",
            "partitions",
            "max.document.bytes",
            "connect.url",
            "bootstrap.servers");

    /** Settings that more than one part must agree on, and the key of the file that sets them for all. */
    private static final Map<String, String> SET_AT_THE_TOP = Map.of(
            "name", "name",
            "pipeline", "name",
            "contract", "contract",
            "topic", "topic",
            "topics", "topic",
            "max.document.bytes", "max.document.bytes");

    /** For a contract too large to embed. The sink checks that it is the same as the file's. */
    private static final String WORKERS_COPY = "transform.contract";

    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");
    private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|keystore\\.key)");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}:]+:[^}]+}");
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    public static PipelineFile read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new PipelineException(file + " is a folder. Name the pipeline's JSON file.");
        }
        try {
            return new Interpreter(file, JSON.readTree(Files.readAllBytes(file))).read();
        } catch (JacksonException e) {
            // Not the parser's own message, which quotes the text: that may be a password.
            String place = e.getLocation() == null
                    ? ""
                    : " at line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            String what = e.getOriginalMessage().startsWith("Duplicate") ? "a key is repeated" : "not valid JSON";
            throw new PipelineException(file + ": " + what + place + ".", e);
        }
    }

    private record Interpreter(Path file, JsonNode json) {
        PipelineFile read() {
            checkShape();
            ContractSet contract = contract();
            String name = Objects.requireNonNullElse(text("name"), contract.name());
            Map<String, String> source = section("source");
            Map<String, String> target = section("target");
            if (!target.containsKey("connection.url")) {
                throw problem("target", "needs \"connection.url\"");
            }
            var topic = new Pipeline.Topic(topic(name), number("partitions", DEFAULT_PARTITIONS, 10_000));
            if (json.has("source") && source.isEmpty()) {
                throw problem("source", "is empty. Leave it out if something else fills the topic");
            }
            int maxBytes = number("max.document.bytes", Limits.DEFAULT.documentBytes(), LARGEST_DOCUMENT);
            return new PipelineFile(
                    new Pipeline(name, contract, topic, maxBytes, source, section("transform"), target),
                    text("connect.url"),
                    text("bootstrap.servers"));
        }

        private void checkShape() {
            if (json.has("tables")) {
                throw new PipelineException(file
                        + " is a contract. A pipeline's file names a \"contract\", a \"source\" and a \"target\".");
            }
            if (!json.path("xshred").isInt() || json.path("xshred").intValue() != 1) {
                throw problem("xshred", "must be 1, the version of this file's format");
            }
            for (String key : json.propertyNames()) {
                if (!KEYS.contains(key)) {
                    throw problem(key, "is unknown" + Nearest.hint(key, KEYS));
                }
            }
        }

        private ContractSet contract() {
            JsonNode given = json.path("contract");
            List<JsonNode> paths = given.isArray() ? given.valueStream().toList() : List.of(given);
            if (given.isMissingNode()) {
                throw problem("contract", "is missing. Give the contract's path, relative to this file");
            }
            if (paths.isEmpty()
                    || !paths.stream()
                            .allMatch(
                                    path -> path.isString() && !path.asString().isBlank())) {
                throw problem("contract", "must be text or a list of texts, and not empty");
            }
            return ContractSet.of(paths.stream()
                    .flatMap(path ->
                            Contracts.loadAll(
                                    file.resolveSibling(path.asString().strip()).toAbsolutePath())
                                    .members()
                                    .stream())
                    .toList());
        }

        private String topic(String name) {
            String topic = text("topic");
            if (topic == null && !json.has("source")) {
                throw problem("topic", "is missing. Without a \"source\", name the topic that holds the documents");
            }
            if (topic == null && !TOPIC.matcher(name + "-xml").matches()) {
                throw problem(
                        "name",
                        "also names the topic, which takes only ASCII letters, digits, '.', '_' and '-', unlike " + name
                                + ". Give another name, or a \"topic\"");
            }
            topic = Objects.requireNonNullElse(topic, name + "-xml");
            if (!TOPIC.matcher(topic).matches()) {
                throw problem("topic", "must be a name of ASCII letters, digits, '.', '_' and '-', unlike " + topic);
            }
            return topic;
        }

        private Map<String, String> section(String name) {
            JsonNode section = json.path(name);
            if (!section.isMissingNode() && !section.isObject()) {
                throw problem(name, "must be an object of settings");
            }
            Map<String, String> settings = new LinkedHashMap<>();
            section.forEachEntry((key, value) -> settings.put(key, setting(name + "." + key, key, value)));
            return settings;
        }

        private String setting(String place, String key, JsonNode value) {
            if (SET_AT_THE_TOP.containsKey(key) && !place.equals(WORKERS_COPY)) {
                throw problem(
                        place, "is set for the whole pipeline: use \"" + SET_AT_THE_TOP.get(key) + "\" at the top");
            }
            List<JsonNode> items = value.isArray() ? value.valueStream().toList() : List.of(value);
            if (!items.stream().allMatch(item -> item.isValueNode() && !item.isNull())) {
                throw problem(place, "must be text, a number, true, false or a list of those");
            }
            String text = items.stream().map(JsonNode::asString).collect(joining(","));
            boolean secret = SECRET.matcher(key).matches()
                    ? !REFERENCE.matcher(text).matches()
                    : !key.equals("query") && Passwords.occurIn(text);
            if (secret) {
                throw problem(
                        place,
                        "holds a password, which Kafka Connect would store and show in clear.\nWrite a reference that"
                                + " the workers resolve, such as ${env:DB_PASSWORD} or ${file:/etc/xshred/db.properties:password}");
            }
            return text;
        }

        private @Nullable String text(String key) {
            JsonNode value = json.get(key);
            if (value != null && (!value.isString() || value.asString().isBlank())) {
                throw problem(key, "must be text, and not empty");
            }
            return value == null ? null : value.asString().strip();
        }

        private int number(String key, int usual, int most) {
            JsonNode value = json.get(key);
            int number = value == null ? usual : value.isString() || value.isInt() ? value.asInt(0) : 0;
            if (number < 1 || number > most) {
                throw problem(key, "must be a whole number from 1 to " + most);
            }
            return number;
        }

        private PipelineException problem(String place, String what) {
            return new PipelineException(file + ": \"" + place + "\" " + what + (what.endsWith("?") ? "" : "."));
        }
    }
}
