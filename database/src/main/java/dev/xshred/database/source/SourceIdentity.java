package dev.xshred.database.source;

import static dev.xshred.database.source.SourceSpec.KEY_COLUMN;
import static dev.xshred.database.source.SourceSpec.KEY_FROM;
import static dev.xshred.database.source.SourceSpec.KEY_TO;
import static dev.xshred.database.source.SourceSpec.MODE;
import static dev.xshred.database.source.SourceSpec.QUERY;
import static dev.xshred.database.source.SourceSpec.TABLE;
import static dev.xshred.database.source.SourceSpec.VERSION_COLUMN;
import static dev.xshred.database.source.SourceSpec.VERSION_ZONE;
import static dev.xshred.database.source.SourceSpec.XML_COLUMN;
import static java.util.stream.Collectors.joining;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Mode;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide which rows a source reads. A place among those rows, be it a load's mark or a connector's
 * offset, holds only for a source of the same identity.
 *
 * <p>Both spellings are stored, so neither may change: whatever was stored under the former one would be lost.
 */
public final class SourceIdentity {
    private static final List<String> SETTINGS =
            List.of(TABLE, QUERY, KEY_COLUMN, XML_COLUMN, MODE, VERSION_COLUMN, VERSION_ZONE, KEY_FROM, KEY_TO);

    /** The shorter names that offsets use. They leave out the zone. */
    private static final Map<String, String> IN_OFFSETS = Map.of(
            TABLE,
            "table",
            QUERY,
            "query",
            KEY_COLUMN,
            "key",
            XML_COLUMN,
            "xml",
            MODE,
            "mode",
            VERSION_COLUMN,
            "version",
            KEY_FROM,
            "from",
            KEY_TO,
            "to");

    /** Those that are given, in the order of {@link #SETTINGS}. */
    private final Map<String, String> given = new LinkedHashMap<>();

    private SourceIdentity(Map<String, ? extends @Nullable String> settings) {
        for (String name : SETTINGS) {
            String value = settings.get(name);
            if (value != null) {
                given.put(name, value);
            }
        }
    }

    /** From the source connector's settings. */
    public static SourceIdentity of(Map<String, String> settings) {
        return new SourceIdentity(settings);
    }

    public static SourceIdentity of(SourceSpec spec) {
        Map<String, @Nullable String> settings = new HashMap<>();
        settings.put(spec.relation().setting(), spec.relation().text());
        settings.put(KEY_COLUMN, String.join(",", spec.keyColumns()));
        settings.put(XML_COLUMN, spec.xmlColumn());
        settings.put(MODE, spec.mode().toString());
        settings.put(VERSION_COLUMN, spec.versioning().column());
        settings.put(VERSION_ZONE, Objects.toString(spec.versioning().zone(), null));
        settings.put(KEY_FROM, spec.selection().keyFrom());
        settings.put(KEY_TO, spec.selection().keyTo());
        return new SourceIdentity(settings);
    }

    /**
     * This one, and then any other under which a place among the same rows may be stored. Release 0.1.0 took the key
     * for the version if none was named.
     */
    public List<SourceIdentity> withFormer() {
        if (!tidied(MODE).equals(Mode.INCREMENTING.toString())
                || !tidied(VERSION_COLUMN).equals(tidied(KEY_COLUMN))) {
            return List.of(this);
        }
        Map<String, String> unnamed = new HashMap<>(given);
        unnamed.remove(VERSION_COLUMN);
        return List.of(this, new SourceIdentity(unnamed));
    }

    private String tidied(String name) {
        return tidy(name, given.getOrDefault(name, ""));
    }

    /** What a load records its mark under. Unlike an offset, it names no database. */
    public String inLedger() {
        return given.entrySet().stream()
                .map(setting -> Map.entry(setting.getKey(), tidy(setting.getKey(), setting.getValue())))
                .filter(setting -> !setting.getValue().isEmpty())
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(joining(" "));
    }

    private static String tidy(String name, String value) {
        return switch (name) {
            case MODE -> value.strip().toLowerCase(Locale.ROOT);
            case KEY_COLUMN -> value.strip().replaceAll("\\s*,\\s*", ",");
            default -> value.strip();
        };
    }

    /** What the source connector's partitions start with. */
    public String inOffsets(ConnectionSettings connection) {
        return given.entrySet().stream()
                .filter(setting -> IN_OFFSETS.containsKey(setting.getKey()))
                .map(setting -> " " + IN_OFFSETS.get(setting.getKey()) + "="
                        + (setting.getKey().equals(QUERY) ? digest(setting.getValue()) : setting.getValue()))
                .collect(joining("", "database=" + connection.database(), ""));
    }

    private static String digest(String query) {
        return UUID.nameUUIDFromBytes(query.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
