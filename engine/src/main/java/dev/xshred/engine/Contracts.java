package dev.xshred.engine;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.importer.Importer;
import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractReader;
import dev.xshred.engine.reading.ContractYaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Loads contracts, native or in the Python extractor's format. Every method throws {@link ContractException} for one that cannot be read or is wrong. */
public final class Contracts {
    private static final Pattern STARTS_AS_JSON = Pattern.compile("\uFEFF?\\s*(\\{|\\[\\s*[{\"]|/\\*|//\\s)");
    private static final Pattern YAML_NAME = Pattern.compile("(?i)\\.ya?ml$");

    private Contracts() {}

    /** @param pathOrJson the file path or the JSON of a single contract */
    public static Contract load(String pathOrJson) {
        return single(loadAll(pathOrJson));
    }

    /** @param setting a file's path, several with commas between, a contract's JSON, or a JSON list of paths and contracts */
    public static ContractSet loadAll(String setting) {
        if (isJson(setting)) {
            return readAll(ContractJson.parse(setting.getBytes(StandardCharsets.UTF_8)), Path.of(""));
        }
        Path file = resolve(Path.of(""), setting);
        return !setting.contains(",") || Files.exists(file) ? loadAll(file) : loadAll(List.of(setting.split(",", -1)));
    }

    /** @param settings each in a form that {@link #loadAll(String)} accepts */
    public static ContractSet loadAll(List<String> settings) {
        return ContractSet.of(settings.stream()
                .flatMap(setting -> loadAll(setting).members().stream())
                .toList());
    }

    /** A file is JSON, or YAML if its name ends in {@code .yaml} or {@code .yml}. It may hold a list. */
    public static ContractSet loadAll(Path file) {
        return fromFile(file, json -> readAll(json, file.resolveSibling("")));
    }

    private static ContractSet readAll(JsonNode json, Path folder) {
        if (!json.isArray() || json.isEmpty()) {
            return read(json, folder);
        }
        return ContractSet.of(json.valueStream()
                .map(item -> {
                    Path file = item.isString() ? resolve(folder, item.stringValue()) : null;
                    return file == null
                            ? read(item, folder)
                            : fromFile(file, content -> read(content, file.resolveSibling("")));
                })
                .toList());
    }

    private static Path resolve(Path folder, String name) {
        try {
            return folder.resolve(name.strip());
        } catch (InvalidPathException e) {
            throw new ContractException("the contract is neither a file's path nor JSON");
        }
    }

    private static Contract single(ContractSet loaded) {
        if (loaded instanceof Contract one) {
            return one;
        }
        throw new ContractException("this takes one contract, and not a list");
    }

    /** Whether a {@code contract} setting holds the contract itself, and not a file's path. */
    public static boolean isJson(String pathOrJson) {
        return STARTS_AS_JSON.matcher(pathOrJson).lookingAt();
    }

    /** The file's content, before it is checked or translated. */
    public static JsonNode parse(Path file) {
        return fromFile(file, Function.identity());
    }

    public static Contract load(Path file) {
        return single(loadAll(file));
    }

    /** Translates a contract of the Python extractor, and checks the result as {@link #load} would. */
    public static Importer.Translation translate(Path file, Importer.BadValues badValues) {
        return fromFile(file, json -> {
            refusePipeline(json, file.resolveSibling(""));
            Importer.Translation translation = Importer.translate(json, badValues);
            read(translation.contract(), file.resolveSibling(""));
            return translation;
        });
    }

    private static <T> T fromFile(Path file, Function<JsonNode, T> reader) {
        try {
            byte[] content = Files.readAllBytes(file);
            boolean isYaml = YAML_NAME.matcher(file.toString()).find();
            return reader.apply(isYaml ? ContractYaml.parse(content) : ContractJson.parse(content));
        } catch (NoSuchFileException e) {
            throw new ContractException("there is no contract file " + file);
        } catch (IOException e) {
            throw new ContractException("cannot read the contract file " + file + ": " + e.getMessage());
        } catch (ContractException e) {
            throw new ContractException(
                    e.problems().stream().map(problem -> file + ": " + problem).toList());
        }
    }

    private static Contract read(JsonNode json, Path folder) {
        refusePipeline(json, folder);
        return ContractReader.read(
                Importer.recognises(json)
                        ? Importer.translate(json, Importer.BadValues.REJECT).contract()
                        : json,
                folder);
    }

    /** A pipeline file also starts with "xshred": 1, so users easily pass one where a contract is expected. */
    private static void refusePipeline(JsonNode json, Path folder) {
        if (json.has("tables") || !json.has("contract") || !(json.has("xshred") || json.has("target"))) {
            return;
        }
        String named = json.path("contract").asString("");
        String message = "this is a pipeline's file, not a contract";
        try {
            throw new ContractException(
                    named.isBlank() || isJson(named)
                            ? message
                            : message + ". Its contract is " + folder.resolve(named));
        } catch (InvalidPathException e) {
            throw new ContractException(message);
        }
    }
}
