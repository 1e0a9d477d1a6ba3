package dev.xshred.source;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.PacedPoller.Progress;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceIdentity;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.source.Trail;
import dev.xshred.database.source.Versions;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * A poller's progress as Connect's offsets.
 *
 * <p>The partition names every setting that determines which rows are read. If one changes, reading starts from the
 * beginning, since a position in one set of rows could skip rows of another.
 */
final class SourceOffsets {
    static final int MOST_SHARES = 32;

    private static final int FORMAT_VERSION = 1;
    private static final String FORMAT = "format";
    private static final String VERSION = "version";
    private static final String KEY = "key.";
    private static final String COMPLETE = "complete";
    private static final String RUN_STARTED = "run_started";

    private final SourceSpec spec;
    /** The source's current name in offsets, followed by any that earlier releases used. */
    private final List<String> names;

    SourceOffsets(ConnectionSettings connection, SourceSpec spec) {
        this.spec = spec;
        this.names = SourceIdentity.of(spec).withFormer().stream()
                .map(identity -> identity.inOffsets(connection))
                .toList();
    }

    /**
     * Has a single entry, because Connect compares partitions as JSON, where the order of several entries would matter.
     */
    Map<String, String> partition(int share, int shares) {
        return partition(names.get(0), share, shares);
    }

    private static Map<String, String> partition(String rows, int share, int shares) {
        return Map.of("source", rows + " task=" + (share + 1) + "/" + shares);
    }

    private static List<Map<String, String>> partitions(String rows, int shares) {
        return IntStream.range(0, shares)
                .mapToObj(share -> partition(rows, share, shares))
                .toList();
    }

    /** The partitions for every possible number of tasks. */
    List<Map<String, String>> allPartitions() {
        return allPartitions(names.get(0));
    }

    /** Whether the partition belongs to this source, under its current or a former name. */
    boolean knows(Map<String, ?> partition) {
        return names.stream().anyMatch(rows -> allPartitions(rows).contains(partition));
    }

    private static List<Map<String, String>> allPartitions(String rows) {
        return IntStream.rangeClosed(1, MOST_SHARES)
                .mapToObj(shares -> partitions(rows, shares))
                .flatMap(List::stream)
                .toList();
    }

    static Map<String, Object> write(Progress progress) {
        Position position = progress.position();
        Map<String, Object> offset = new HashMap<>();
        offset.put(FORMAT, FORMAT_VERSION);
        offset.put(COMPLETE, position.complete());
        if (position.version() != null) {
            offset.put(VERSION, position.version());
        }
        for (int i = 0; i < position.key().size(); i++) {
            offset.put(KEY + (i + 1), position.key().get(i));
        }
        if (progress.runStarted() != null) {
            offset.put(RUN_STARTED, progress.runStarted().toString());
        }
        TrailEntries.write(progress.trail(), offset);
        return offset;
    }

    /** @throws ConnectException if it is not an offset of this source */
    Progress read(Map<String, ?> offset) {
        if (!(offset.get(FORMAT) instanceof Number format) || format.intValue() != FORMAT_VERSION) {
            throw misfit("\"format\": " + FORMAT_VERSION);
        }
        if (!(offset.get(COMPLETE) instanceof Boolean complete)) {
            throw misfit("\"complete\": true or false");
        }
        List<String> key = new ArrayList<>();
        while (offset.get(KEY + (key.size() + 1)) != null) {
            key.add(String.valueOf(offset.get(KEY + (key.size() + 1))));
        }
        if (!key.isEmpty() && (complete || key.size() != spec.keyColumns().size())) {
            throw misfit("a key.N for each key column or for none, and none if it is complete");
        }
        String version = Objects.toString(offset.get(VERSION), null);
        boolean atStart = key.isEmpty() && !complete;
        if (spec.mode() == Mode.FULL ? version != null : version == null && !atStart) {
            throw misfit("a version in every mode but full");
        }
        if (version != null && !Versions.isVersion(version)) {
            throw misfit("a version that is a whole number, an ISO 8601 time, or 0x and hex digits");
        }
        return new Progress(
                new Position(version, key, complete), TrailEntries.read(offset), runStarted(offset.get(RUN_STARTED)));
    }

    private static @Nullable Instant runStarted(@Nullable Object time) {
        try {
            return time == null ? null : Instant.parse(time.toString());
        } catch (DateTimeException e) {
            throw misfit("a run_started such as 2024-03-05T16:00:00Z, or none");
        }
    }

    static ConnectException misfit(String need) {
        return new ConnectException("An offset of XmlSourceConnector needs " + need + ".");
    }

    /** A task's own offset or, when the number of tasks has changed, a place that all the former tasks had passed. */
    Optional<Progress> stored(OffsetStorageReader reader, int share, int shares) {
        return names.stream()
                .flatMap(rows -> stored(reader, rows, share, shares).stream())
                .findFirst();
    }

    private Optional<Progress> stored(OffsetStorageReader reader, String rows, int share, int shares) {
        Map<Map<String, String>, Map<String, Object>> stored = reader.offsets(allPartitions(rows));
        Map<String, Object> own = stored.get(partition(rows, share, shares));
        if (own != null) {
            return Optional.of(read(own));
        }
        return IntStream.rangeClosed(1, MOST_SHARES)
                .mapToObj(count ->
                        partitions(rows, count).stream().map(stored::get).toList())
                .filter(offsets -> offsets.stream().allMatch(Objects::nonNull))
                .flatMap(offsets -> passedByAll(offsets.stream().map(this::read).toList()).stream())
                .max(order());
    }

    // Only the database can compare keys, so drop the key and read that version again. Drop the last row too, since it
    // may now belong to another task.
    private Optional<Progress> passedByAll(List<Progress> tasks) {
        boolean comparable = tasks.stream()
                .map(Progress::position)
                .allMatch(position -> spec.mode() == Mode.FULL ? position.complete() : position.version() != null);
        return (comparable ? tasks.stream().min(order()) : Optional.<Progress>empty()).map(last -> {
            Position position = last.position();
            return new Progress(
                    new Position(position.version(), List.of(), position.complete()),
                    new Trail(last.trail().lineage(), null, last.trail().tail()),
                    last.runStarted());
        });
    }

    private static Comparator<Progress> order() {
        return Comparator.comparing(
                        (Progress progress) -> progress.position().version(), Comparator.nullsFirst(Versions.ORDER))
                .thenComparing(progress -> progress.position().complete())
                .thenComparing(Progress::runStarted, Comparator.nullsFirst(Comparator.naturalOrder()));
    }
}
