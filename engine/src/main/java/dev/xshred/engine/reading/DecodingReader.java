package dev.xshred.engine.reading;

import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Encodings;
import dev.xshred.engine.xml.Entities;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a contract's {@code encoding} and {@code entities}. */
public final class DecodingReader {
    private static final String ENTITIES = "entities";

    private DecodingReader() {}

    /** The contract with the entities of a DTD in place of its name, so that it needs no file on a worker. */
    static JsonNode selfContained(JsonNode contract, Path folder) {
        JsonEntry entry = new JsonEntry(contract, "").get(ENTITIES);
        if (!entry.json().isString() || isHtml(entry)) {
            return contract;
        }
        Path dtd = entry.parsed(folder::resolve);
        if (!Files.isRegularFile(dtd)) {
            throw entry.wrong("must be html or a DTD file, and there is no file " + dtd);
        }
        try {
            ObjectNode copy = contract.deepCopy().asObject();
            Entities.declaredIn(dtd.toAbsolutePath()).forEach(copy.putObject(ENTITIES)::put);
            return copy;
        } catch (IOException | SAXException e) {
            throw entry.wrong("cannot read " + dtd + " as a DTD that needs only local files: " + e.getMessage());
        }
    }

    public static Decoding read(JsonNode contract, Path folder) {
        return read(new JsonEntry(selfContained(contract, folder), ""));
    }

    /** @param contract {@linkplain #selfContained self-contained} */
    static Decoding read(JsonEntry contract) {
        return new Decoding(encoding(contract.get("encoding")), entities(contract.get(ENTITIES)));
    }

    private static @Nullable Charset encoding(JsonEntry entry) {
        try {
            return entry.isPresent() ? Encodings.named(entry.text().strip()) : null;
        } catch (IllegalArgumentException e) {
            throw entry.wrong(
                    "unknown encoding " + entry.text() + "; give one such as UTF-8, windows-1252 or Shift_JIS");
        }
    }

    private static @Nullable Entities entities(JsonEntry entry) {
        if (!entry.json().isObject()) {
            return !entry.isPresent() || !isHtml(entry) ? null : Entities.HTML;
        }
        Map<String, String> texts = new HashMap<>();
        entry.members().forEach((name, text) -> texts.put(name, text.text()));
        return Entities.of(texts);
    }

    private static boolean isHtml(JsonEntry entry) {
        return entry.text().strip().equalsIgnoreCase("html");
    }
}
