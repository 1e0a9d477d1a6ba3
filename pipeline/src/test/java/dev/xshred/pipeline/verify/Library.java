package dev.xshred.pipeline.verify;

import dev.xshred.database.Batches;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.Loader;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A source in memory, a pipeline that a test drives by hand, and what a comparison of the two says. */
final class Library {
    /** A loan reaches its shelf only through its book, and marks have a fixed list of names. */
    static final String CONTRACT = """
            {"xshred": 1, "root": "/shelf", "tables": {
              "shelf": {"key": ["id"], "columns": {
                "id": {"from": "@id", "type": "int"},
                "room": {"from": "@room", "type": "text(10)"},
                "width": {"from": "@width", "type": "decimal(9,3)", "round": true}}},
              "book": {"parent": "shelf", "rows": "book", "key": ["book_no"], "columns": {
                "book_no": {"from": "@no", "type": "int"}, "title": {"from": "@title", "type": "text(20)"}}},
              "loan": {"parent": "book", "rows": "loan", "key": ["book_no", "reader"], "columns": {
                "reader": {"from": ".", "type": "text(20)"}}},
              "mark": {"parent": "shelf", "key": ["id", "name"],
                "columns": {"name": {"type": "text(10)"}, "points": {"type": "int"}},
                "pairs": {"name": "name", "value": "points", "from": ["@dust", "@noise"]}}}}""";

    static final Verifier.Options LOOK = new Verifier.Options(false, false, Duration.ZERO, null, true);
    static final Verifier.Options REPAIR = new Verifier.Options(true, false, Duration.ZERO, null, true);

    final Map<String, String> source = new TreeMap<>();
    final List<String> found = new ArrayList<>();
    final Verifier.Target target;

    /** Runs once the source has been read, before it is compared. */
    Runnable afterReading = () -> {};

    Runnable afterRereading = () -> {};
    Runnable whileWaiting = () -> {};

    private Instant clock = Instant.parse("2024-01-01T00:00:00Z");

    Library(TestDatabase database, String contract, TargetSettings settings) {
        this(database, contract, settings, Batches.USUAL_BYTES);
    }

    Library(TestDatabase database, String contract, TargetSettings settings, long batchBytes) {
        target = new Verifier.Target(
                database.settings(), settings, Mapping.of(Contracts.loadAll(contract)), Duration.ZERO, batchBytes);
    }

    static String shelf(int id, String room) {
        return "<shelf id='%d' room='%s' dust='1'><book no='%d0' title='T'><loan>ann</loan></book></shelf>"
                .formatted(id, room, id);
    }

    /** Writes to the source and to the tables. */
    void put(String key, String xml) {
        source.put(key, xml);
        write(List.of(read(key)));
    }

    void fill(int shelves) {
        for (int id = 1; id <= shelves; id++) {
            source.put("s" + id, shelf(id, "a"));
        }
        write(source.keySet().stream().map(this::read).toList());
    }

    void delete(String key) {
        source.remove(key);
        write(List.of(new Incoming.FromSource(new Change.Delete(key, null, tick()))));
    }

    Incoming.Direct read(String key) {
        Xml xml = Xml.of(source.getOrDefault(key, ""));
        return new Incoming.FromSource(new Change.Upsert(
                key, null, tick(), target.mapping().shredder().apply(new Document(key, xml)), xml, Map.of()));
    }

    void write(List<Incoming.Direct> changes) {
        try (Loader loader = loader()) {
            loader.fitAndWrite(changes);
        }
    }

    Loader loader() {
        return new Loader(
                target.connection(), target.settings(), target.mapping(), Duration.ZERO, Loader.Listener.NONE);
    }

    Tally verify(Verifier.Options options) {
        found.clear();
        List<Incoming.Direct> all = source.keySet().stream().map(this::read).toList();
        afterReading.run();
        Verifier.Rereader rereader = (keys, pages) -> {
            List<Incoming.Direct> page =
                    keys.stream().filter(source::containsKey).map(this::read).toList();
            afterRereading.run();
            pages.accept(page.iterator());
        };
        return Verifier.verify(all.iterator(), rereader, target, options, new Verifier.Listener() {
            @Override
            public void found(Difference difference) {
                found.add(describe(difference));
            }

            @Override
            public void waiting(long documents) {
                whileWaiting.run();
            }
        });
    }

    /** What a run says, a line for each document. */
    List<String> report(Verifier.Options options) {
        verify(options);
        return List.copyOf(found);
    }

    private static String describe(Difference difference) {
        return difference.verdict() + " " + difference.key()
                + difference.rows().stream().map(row -> "; " + row).collect(Collectors.joining())
                + (difference.repair() == null
                        ? ""
                        : " -> " + difference.repair().result());
    }

    private Instant tick() {
        clock = clock.plusSeconds(1);
        return clock;
    }
}
