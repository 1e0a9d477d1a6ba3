package dev.xshred.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of an XSD, under names that do not depend on their location. For a schema on disk, imported files are
 * collected while it compiles. A schema embedded in a contract never reads the disk.
 */
public final class SchemaFiles {
    private static final Pattern LOCAL_FILE = Pattern.compile("(jar:)?file:(?!//(?!/|localhost/)).*");
    private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:[/\\\\]");

    /**
     * @param content null if the file is missing
     * @param links for each location that it includes, imports or takes entities from, the name of the file there
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record File(byte @Nullable [] content, Map<String, String> links) {}

    private final List<String> start = new ArrayList<>();
    private final Map<String, File> files = new LinkedHashMap<>();
    private final Map<String, URL> addresses = new HashMap<>();
    private final Map<String, String> namesByPlace = new HashMap<>();

    private SchemaFiles() {}

    public static SchemaFiles onDisk(List<Path> start) throws IOException {
        SchemaFiles gathered = new SchemaFiles();
        for (Path file : start) {
            URL address = new URL(file.toAbsolutePath().normalize().toUri().toASCIIString());
            gathered.start.add(gathered.add(address, Files.readAllBytes(file)));
        }
        return gathered;
    }

    public static SchemaFiles given(List<String> start, Map<String, File> files) {
        SchemaFiles given = new SchemaFiles();
        given.start.addAll(start);
        given.files.putAll(files);
        return given;
    }

    /** The names of the files that the contract lists. */
    public List<String> start() {
        return Collections.unmodifiableList(start);
    }

    public Map<String, File> all() {
        return Collections.unmodifiableMap(files);
    }

    Optional<byte[]> content(String name) {
        return Optional.ofNullable(files.get(name)).map(File::content);
    }

    /** Resolves a location used in the file {@code from} to a file name. Returns null if it is not a local file. */
    @Nullable
    String follow(String from, String location) {
        Map<String, String> links = Objects.requireNonNull(files.get(from)).links();
        URL base = addresses.get(from);
        URL address = base == null || links.containsKey(location) ? null : resolve(base, location);
        if (address != null) {
            links.put(location, add(address, read(address)));
        }
        return links.get(location);
    }

    static boolean startsWithDrive(String location) {
        return DRIVE.matcher(location).lookingAt();
    }

    private static @Nullable URL resolve(URL base, String location) {
        try {
            // Unlike a URI, a URL takes the spaces that people write in a file's name.
            URL address = new URL(base, (startsWithDrive(location) ? "file:/" : "") + location.replace('\\', '/'));
            return LOCAL_FILE.matcher(address.toString()).matches() ? address : null;
        } catch (MalformedURLException e) {
            return null;
        }
    }

    private static byte @Nullable [] read(URL address) {
        try (InputStream file = address.openStream()) {
            return file.readAllBytes();
        } catch (IOException | IllegalArgumentException missing) {
            return null;
        }
    }

    /** A file has one name however it is reached, or the JDK would find all that it declares twice. */
    private String add(URL address, byte @Nullable [] content) {
        return namesByPlace.computeIfAbsent(place(address), place -> {
            String own = place.substring(place.lastIndexOf('/') + 1);
            String name = own;
            for (int number = 2; files.containsKey(name); number++) {
                name = number + "/" + own;
            }
            files.put(name, new File(content, new LinkedHashMap<>()));
            addresses.put(name, address);
            return name;
        });
    }

    private static String place(URL address) {
        try {
            return URLDecoder.decode(address.getFile().replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException strayPercentSign) {
            return address.getFile();
        }
    }
}
