package dev.xshred.cli.options;

import dev.xshred.engine.reading.DecodingReader;
import dev.xshred.engine.xml.Decoding;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What a contract's {@code encoding} and {@code entities} say, for the commands that have no contract. */
public final class DecodingOptions {
    @Option(names = "--encoding", paramLabel = "NAME", description = "The documents' encoding, whatever they declare.")
    private @Nullable String encoding;

    @Option(
            names = "--entities",
            paramLabel = "html|DTD",
            description = "The entities that the documents use without declaring them.")
    private @Nullable String entities;

    /** As a contract has them. */
    public ObjectNode keys() {
        ObjectNode keys = JsonNodeFactory.instance.objectNode();
        if (encoding != null) {
            keys.put("encoding", encoding);
        }
        if (entities != null) {
            keys.put("entities", entities);
        }
        return keys;
    }

    public Decoding decoding() {
        return DecodingReader.read(keys(), Path.of(""));
    }
}
