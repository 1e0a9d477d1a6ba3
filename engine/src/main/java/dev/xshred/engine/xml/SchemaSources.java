package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.ls.DOMImplementationLS;
import org.w3c.dom.ls.LSInput;
import org.w3c.dom.ls.LSResourceResolver;

/** Hands the JDK each file of a schema that it asks for, and notes the order, on which a fingerprint depends. */
final class SchemaSources implements LSResourceResolver {
    private static final Pattern EDITORS_MARKS = Pattern.compile("^\u00EF\u00BB\u00BF|\r(?=\n)");

    private final SchemaFiles files;
    private final DOMImplementationLS inputs = inputs();
    private final Map<String, String> namesById = new HashMap<>();
    private final Set<String> fingerprinted = new LinkedHashSet<>();

    SchemaSources(SchemaFiles files) {
        this.files = files;
        fingerprinted.addAll(files.start());
    }

    Source[] start() {
        return files.start().stream()
                .map(name -> new StreamSource(open(name), id(name)))
                .toArray(Source[]::new);
    }

    /** Returns null for anything but a local file. The JDK then refuses to open it. */
    @Override
    public @Nullable LSInput resolveResource(
            String type,
            @Nullable String namespace,
            @Nullable String publicId,
            @Nullable String location,
            @Nullable String base) {
        String from = namesById.get(base);
        String name = from == null || location == null ? null : files.follow(from, location);
        if (name == null || location == null) {
            return null;
        }
        // Files referenced by a drive letter stay out of the fingerprint, because existing ledgers hold fingerprints
        // computed without them.
        if (!SchemaFiles.startsWithDrive(location)) {
            fingerprinted.add(name);
        }
        LSInput input = inputs.createLSInput();
        input.setSystemId(id(name));
        input.setByteStream(open(name));
        return input;
    }

    /** The same whatever the files' line ends, and with or without a UTF-8 mark. */
    List<String> digests() {
        // A schema may import a file that is not there, so long as it uses nothing of it.
        return texts(fingerprinted)
                .map(text -> text.map(SchemaSources::digest).orElse("missing"))
                .distinct()
                .toList();
    }

    /** Whether the pattern occurs in any of the files. */
    boolean mention(Pattern words) {
        // Without its NULs, UTF-16 reads like any other encoding.
        return texts(files.all().keySet())
                .flatMap(Optional::stream)
                .anyMatch(text -> words.matcher(text.replace("\0", "")).find());
    }

    private Stream<Optional<String>> texts(Set<String> names) {
        return names.stream()
                .map(name -> files.content(name)
                        .map(bytes -> EDITORS_MARKS
                                .matcher(new String(bytes, ISO_8859_1))
                                .replaceAll("")));
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(ISO_8859_1)).toString();
    }

    private String id(String name) {
        String id = "file:///" + URLEncoder.encode(name, UTF_8);
        namesById.put(id, name);
        return id;
    }

    private InputStream open(String name) {
        return files.content(name).<InputStream>map(ByteArrayInputStream::new).orElseGet(() -> new InputStream() {
            @Override
            public int read() throws IOException {
                throw new FileNotFoundException(name);
            }

            @Override
            public int read(byte[] target, int from, int length) throws IOException {
                return read();
            }
        });
    }

    private static DOMImplementationLS inputs() {
        try {
            return (DOMImplementationLS) DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .getDOMImplementation();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException("the JDK's own parser is not usable", e);
        }
    }
}
