package dev.xshred.pipeline.merge;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.reading.DecodingReader;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.input.FileNames;
import dev.xshred.pipeline.login.WorkerReferences;
import dev.xshred.pipeline.output.Embedder;
import dev.xshred.pipeline.split.Splitting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What {@code xshred merge} is to do.
 *
 * @param root the name of each document's root element
 */
public record MergeFile(String root, List<MergeInput> inputs) {
    private static final int FORMAT = 1;
    private static final List<String> KEYS = List.of("xshred", "root", "inputs");
    private static final List<String> OF_DOCUMENTS = List.of("key", "split", "carry", "encoding", "entities");
    private static final List<String> OF_FILES = List.of("files", "include");
    private static final List<String> OF_TABLES = List.of(
            "connection.url",
            "connection.user",
            "connection.password",
            SourceSpec.TABLE,
            SourceSpec.QUERY,
            SourceSpec.KEY_COLUMN);

    /** Paths in the file are relative to its folder. */
    public static MergeFile read(Path file, Map<String, String> environment) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new NoSuchFileException(file.toString());
        }
        JsonNode json = parse(file);
        try {
            requireKnown(json, KEYS);
            if (json.path("xshred").asInt(0) != FORMAT) {
                throw new PipelineException("\"xshred\" must be " + FORMAT + ", the format that this release reads.");
            }
            List<MergeInput> inputs = new ArrayList<>();
            json.path("inputs")
                    .properties()
                    .forEach(input ->
                            inputs.add(input(input.getKey(), input.getValue(), file.resolveSibling(""), environment)));
            if (inputs.isEmpty()) {
                throw new PipelineException("\"inputs\" must be an object with a member for each input.");
            }
            return new MergeFile(name(Objects.requireNonNullElse(text(json, "root"), "document")), inputs);
        } catch (PipelineException e) {
            throw new PipelineException(file + ": " + e.getMessage(), e);
        }
    }

    /** A syntax error is reported by its position only, since the parser quotes text that may be a password. */
    private static JsonNode parse(Path file) {
        try {
            return Contracts.parse(file);
        } catch (ContractException e) {
            throw new PipelineException(
                    String.valueOf(e.getMessage())
                            .replaceFirst("(?s)(not valid (?:JSON|YAML)[^:]*): (?!Duplicate).*", "$1."),
                    e);
        }
    }

    private static MergeInput input(String name, JsonNode json, Path folder, Map<String, String> environment) {
        try {
            boolean isFiles = json.has("files");
            boolean isRows = !isFiles && !json.has(SourceSpec.XML_COLUMN);
            requireKnown(
                    json,
                    Stream.of(
                                    isFiles ? OF_FILES : OF_TABLES,
                                    isRows ? List.of("element", "files") : OF_DOCUMENTS,
                                    isFiles ? List.<String>of() : List.of(SourceSpec.XML_COLUMN))
                            .flatMap(List::stream)
                            .toList());
            MergeInput.Origin origin = isFiles ? files(json, folder) : table(json, environment);
            List<String> keyPaths = texts(json, "key");
            if (keyPaths.isEmpty() == texts(json, SourceSpec.KEY_COLUMN).isEmpty()) {
                throw new PipelineException(
                        isFiles
                                ? "give \"key\", the path of the key in each record, such as @id."
                                : isRows
                                        ? "give \"key.column\"."
                                        : "give either \"key.column\" or \"key\", the path of the key in each record.");
            }
            if (!keyPaths.isEmpty()) {
                MergeInput.keyContract(keyPaths);
            }
            return new MergeInput(name(name), origin, keyPaths, splitting(json), DecodingReader.read(json, folder));
        } catch (PipelineException | ContractException e) {
            throw new PipelineException(
                    "inputs." + name + ": "
                            + String.valueOf(e.getMessage())
                                    .replace("tables.record.columns.", "")
                                    .replace(".from:", ":")
                                    .replaceAll("--(split|carry|include)", "\"$1\""),
                    e);
        }
    }

    private static MergeInput.InFiles files(JsonNode json, Path folder) {
        return new MergeInput.InFiles(
                texts(json, "files").stream()
                        .map(path -> path.equals("-") ? Path.of(path) : folder.resolve(path))
                        .toList(),
                new FileNames(texts(json, "include")));
    }

    private static MergeInput.InTable table(JsonNode json, Map<String, String> environment) {
        String url = resolved(json, "connection.url", environment);
        String kind = json.has(SourceSpec.QUERY) ? SourceSpec.QUERY : SourceSpec.TABLE;
        String relation = text(json, kind);
        if (url == null || relation == null || (json.has(SourceSpec.QUERY) && json.has(SourceSpec.TABLE))) {
            throw new PipelineException("give \"files\", or \"connection.url\" with either \"table\" or \"query\".");
        }
        return new MergeInput.InTable(
                new ConnectionSettings(
                        url.strip(),
                        resolved(json, "connection.user", environment),
                        resolved(json, "connection.password", environment)),
                new SourceSpec.Relation(kind, relation),
                texts(json, SourceSpec.KEY_COLUMN).stream()
                        .flatMap(names -> Arrays.stream(names.split(",", -1)))
                        .toList(),
                text(json, SourceSpec.XML_COLUMN),
                name(Objects.requireNonNullElse(text(json, "element"), "row")));
    }

    private static @Nullable Splitting splitting(JsonNode json) {
        String split = text(json, "split");
        if (json.has("carry") && (split == null || !json.get("carry").isObject())) {
            throw new PipelineException("\"carry\" goes with \"split\", and is an object of names and paths.");
        }
        return split == null
                ? null
                : Splitting.parse(
                        split,
                        json.path("carry").propertyNames().stream()
                                .map(name -> name + "=" + text(json.get("carry"), name))
                                .toList());
    }

    private static @Nullable String resolved(JsonNode json, String key, Map<String, String> environment) {
        String value = text(json, key);
        try {
            return value == null ? null : WorkerReferences.resolve("source", key, value, environment);
        } catch (PipelineException e) {
            // Its second line names options that this command does not have.
            throw new PipelineException(
                    String.valueOf(e.getMessage()).lines().findFirst().orElseThrow(), e);
        }
    }

    private static void requireKnown(JsonNode json, List<String> known) {
        for (String key : json.propertyNames()) {
            if (!known.contains(key)) {
                throw new PipelineException("\"" + key + "\" does not belong here" + Nearest.hint(key, known));
            }
        }
    }

    private static String name(String name) {
        if (!Embedder.isName(name)) {
            throw new PipelineException("\"" + name + "\" is not a valid XML element name.");
        }
        return name;
    }

    private static @Nullable String text(JsonNode json, String key) {
        if (json.has(key) && !json.get(key).isString()) {
            throw new PipelineException("\"" + key + "\" must be a string.");
        }
        return json.path(key).asString(null);
    }

    /** Accepts a single string as well as a list. */
    private static List<String> texts(JsonNode json, String key) {
        return json.path(key).isArray() && json.get(key).valueStream().allMatch(JsonNode::isString)
                ? json.get(key).valueStream().map(JsonNode::stringValue).toList()
                : Stream.ofNullable(text(json, key)).toList();
    }
}
