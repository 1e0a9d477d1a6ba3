package dev.xshred.engine.reading;

import dev.xshred.engine.xslt.Stylesheet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads a contract's {@code xslt}: the name of a file, or the stylesheet itself.
 *
 * @param text null if the contract has none
 */
record StylesheetReader(JsonEntry contract, @Nullable String text) {
    private static final String KEY = "xslt";

    static StylesheetReader of(JsonEntry contract, Path folder) {
        JsonEntry entry = contract.get(KEY);
        String given = entry.textIfPresent();
        if (given == null || given.stripLeading().startsWith("<")) {
            return new StylesheetReader(contract, given);
        }
        Path file = entry.parsed(folder::resolve);
        try {
            return new StylesheetReader(contract, Stylesheet.decode(Files.readAllBytes(file)));
        } catch (IOException e) {
            throw entry.wrong("cannot read " + file);
        } catch (IllegalArgumentException e) {
            throw entry.wrong("cannot read " + file + ": " + e.getMessage());
        }
    }

    /** With the text in it, the contract needs no file on a worker, and its fingerprint covers the stylesheet. */
    JsonNode selfContained() {
        return text == null
                ? contract.json()
                : contract.json().deepCopy().asObject().put(KEY, text);
    }

    @Nullable
    Stylesheet compile() {
        try {
            return text == null ? null : new Stylesheet(text);
        } catch (IllegalArgumentException e) {
            throw contract.get(KEY).wrong(String.valueOf(e.getMessage()));
        }
    }
}
