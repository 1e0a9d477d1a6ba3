package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.ls.LSInput;
import org.w3c.dom.ls.LSResourceResolver;

/** Notes the files that XSD files include, import or take entities from, and leaves opening them to the JDK. */
final class SchemaSources implements LSResourceResolver {
    private static final Pattern LOCAL_FILE = Pattern.compile("(jar:)?file:(?!//(?!/|localhost/)).*");
    private static final Pattern EDITORS_MARKS = Pattern.compile("^\u00EF\u00BB\u00BF|\r(?=\n)");

    private final Set<String> addresses = new LinkedHashSet<>();

    SchemaSources(List<Path> named) {
        named.forEach(file -> addresses.add(file.toFile().toURI().toASCIIString()));
    }

    @Override
    public @Nullable LSInput resolveResource(
            String type,
            @Nullable String namespace,
            @Nullable String publicId,
            @Nullable String location,
            @Nullable String base) {
        if (location != null && base != null) {
            try {
                // Unlike a URI, a URL takes the spaces that people write in a file's name.
                addresses.add(new URL(new URL(base), location.replace('\\', '/')).toString());
            } catch (MalformedURLException e) {
                // The JDK cannot open it either, and says so if it matters.
            }
        }
        return null;
    }

    /** The same whatever the files' line ends, and with or without a UTF-8 mark. */
    List<String> digests() {
        // A schema may import a file that is not there, so long as it uses nothing of it.
        return texts().map(text -> text.map(SchemaSources::digest).orElse("missing"))
                .distinct()
                .toList();
    }

    /** Whether any of the files has that in it. */
    boolean mention(Pattern words) {
        // Without its NULs, UTF-16 reads like any other encoding.
        return texts().flatMap(Optional::stream)
                .anyMatch(text -> words.matcher(text.replace("\0", "")).find());
    }

    private Stream<Optional<String>> texts() {
        return addresses.stream().filter(LOCAL_FILE.asMatchPredicate()).map(SchemaSources::read);
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(ISO_8859_1)).toString();
    }

    private static Optional<String> read(String address) {
        try (InputStream file = new URL(address).openStream()) {
            return Optional.of(EDITORS_MARKS
                    .matcher(new String(file.readAllBytes(), ISO_8859_1))
                    .replaceAll(""));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
