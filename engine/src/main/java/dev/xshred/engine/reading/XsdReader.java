package dev.xshred.engine.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.xml.SchemaFiles;
import dev.xshred.engine.xml.SchemaGate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a contract's {@code xsd}: the names of files, or the files themselves.
 *
 * @param files includes imported files, which were collected when the gate was compiled
 */
record XsdReader(SchemaFiles files, SchemaGate gate) {
    /** Null if the contract has none. */
    static @Nullable XsdReader of(JsonEntry xsd, Path folder, Problems problems) {
        try {
            SchemaFiles files = xsd.json().isObject() ? embedded(xsd, problems) : named(xsd, folder);
            return files.start().isEmpty() ? null : new XsdReader(files, new SchemaGate(files));
        } catch (IOException e) {
            throw xsd.wrong("cannot read it: " + e.getMessage());
        } catch (SAXException e) {
            throw xsd.wrong("not a usable XSD: " + e.getMessage());
        }
    }

    private static SchemaFiles named(JsonEntry xsd, Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (JsonEntry entry : xsd.items()) {
            Path file = entry.parsed(folder::resolve);
            if (!Files.isReadable(file)) {
                throw entry.wrong("cannot read " + file);
            }
            files.add(file);
        }
        return SchemaFiles.onDisk(files);
    }

    private static SchemaFiles embedded(JsonEntry xsd, Problems problems) {
        xsd.withKeys(Vocabulary.XSD, problems);
        Map<String, JsonEntry> entries = xsd.get("files").members();
        Map<String, SchemaFiles.File> files = new LinkedHashMap<>();
        entries.forEach((name, file) -> {
            file.withKeys(Vocabulary.XSD_FILE, problems);
            Map<String, String> links = new LinkedHashMap<>();
            file.get("links").members().forEach((location, to) -> links.put(location, among(entries.keySet(), to)));
            files.put(name, new SchemaFiles.File(content(file), links));
        });
        List<JsonEntry> start = xsd.get("start").items();
        if (start.isEmpty()) {
            throw xsd.get("start").wrong("must name one of the files, or several");
        }
        return SchemaFiles.given(
                start.stream().map(name -> among(entries.keySet(), name)).toList(), files);
    }

    private static String among(Set<String> files, JsonEntry name) {
        if (!files.contains(name.text())) {
            throw name.wrong(name.text() + " is not among the files");
        }
        return name.text();
    }

    private static byte @Nullable [] content(JsonEntry file) {
        if (file.get("base64").isPresent()) {
            return file.get("base64").parsed(Base64.getDecoder()::decode);
        }
        String text = file.get("text").textIfPresent();
        return text == null ? null : text.getBytes(UTF_8);
    }

    /** The value of {@code xsd} that needs no file. Each keeps its exact bytes, so the fingerprint stays. */
    JsonNode selfContained() {
        ObjectNode xsd = JsonNodeFactory.instance.objectNode();
        files.start().forEach(xsd.putArray("start")::add);
        ObjectNode all = xsd.putObject("files");
        files.all().forEach((name, file) -> {
            ObjectNode entry = all.putObject(name);
            file.links()
                    .forEach((location, to) -> entry.withObjectProperty("links").put(location, to));
            byte[] content = file.content();
            if (content != null) {
                String text = new String(content, UTF_8);
                boolean isUtf8 = Arrays.equals(text.getBytes(UTF_8), content);
                entry.put(
                        isUtf8 ? "text" : "base64",
                        isUtf8 ? text : Base64.getEncoder().encodeToString(content));
            }
        });
        return xsd;
    }
}
