package dev.xshred.database.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small contract and a pipeline that loads it, for the cases of {@link LoaderSuite}. */
public final class Shop implements AutoCloseable {
    /** A line's key holds its order's. A contact's does not, and an address reaches its order only through a contact. */
    public static final String CONTRACT = """
            {"xshred": 1, "root": "/order", "tables": {
              "orders": {"key": ["order_id"], "columns": {
                "order_id": {"from": "@id", "type": "bigint"},
                "note": {"from": "@note", "type": "text(20)"}}},
              "line": {"parent": "orders", "rows": "line", "key": ["order_id", "line_no"], "columns": {
                "line_no": {"from": "@no", "type": "int"},
                "sku": {"from": "@sku", "type": "text(20)"}}},
              "contact": {"parent": "orders", "rows": "contact", "key": ["contact_id"], "columns": {
                "contact_id": {"from": "@id", "type": "int"},
                "name": {"from": "@name", "type": "text(20)"}}},
              "address": {"parent": "contact", "rows": "address", "key": ["contact_id", "kind"], "columns": {
                "kind": {"from": "@kind", "type": "text(10)"},
                "city": {"from": "@city", "type": "text(20)"}}}}}""";

    public static final Partition PARTITION = new Partition("orders", 0);
    static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    private final List<String> retries = new CopyOnWriteArrayList<>();
    final AtomicInteger transactions = new AtomicInteger();

    private final TestDatabase database;
    private final Mapping mapping;
    private final TargetSettings settings;
    private final Loader loader;
    private final Map<Partition, Claim> claims = new HashMap<>();
    private long offset;

    public Shop(TestDatabase database, ConnectionSettings connection, Mapping mapping, TargetSettings settings) {
        this.database = database;
        this.mapping = mapping;
        this.settings = settings;
        this.loader = new Loader(connection, settings, mapping, Duration.ofSeconds(30), new Loader.Listener() {
            @Override
            public void committed(List<Outcome> outcomes, Duration took) {
                transactions.incrementAndGet();
            }

            @Override
            public void retrying(String fault) {
                retries.add(fault);
            }
        });
    }

    public static String order(long id, String note, String... children) {
        return "<order id='" + id + "' note='" + note + "'>" + String.join("", children) + "</order>";
    }

    public static String line(int number, String sku) {
        return "<line no='" + number + "' sku='" + sku + "'/>";
    }

    /** @param addresses each is both the kind and the city */
    public static String contact(int id, String name, String... addresses) {
        return "<contact id='" + id + "' name='" + name + "'>"
                + Stream.of(addresses)
                        .map(kind -> "<address kind='" + kind + "' city='" + kind + "'/>")
                        .collect(Collectors.joining())
                + "</contact>";
    }

    /** The passing faults that it has met. */
    public List<String> retries() {
        return retries;
    }

    public Loader loader() {
        return loader;
    }

    Change.Upsert upsert(@Nullable String key, Xml xml, @Nullable SourceVersion version, Instant readAt) {
        return new Change.Upsert(key, version, readAt, shred(new Document(key, xml)), xml, Map.of());
    }

    RowSet shred(Document document) {
        return mapping.shredder().apply(document);
    }

    /** The next record of {@link #PARTITION}. */
    public Incoming next(@Nullable String key, String xml) {
        return at(offset++, key, xml);
    }

    Incoming next(Change change) {
        return in(PARTITION, offset++, change);
    }

    Incoming nextDelete(String key) {
        return next(new Change.Delete(key, null, START));
    }

    /** Every record has the same time, so only its offset orders it. */
    Incoming at(long at, @Nullable String key, String xml) {
        return in(PARTITION, at, upsert(key, Xml.of(xml), null, START));
    }

    Incoming in(Partition partition, long at, Change change) {
        return new Incoming.FromTopic(
                change, new TopicRecord(partition, claim(partition).epoch(), 0, at, 0, null));
    }

    Incoming.Direct file(String name, String xml, String run) {
        return new Incoming.FromFile(upsert(name, Xml.of(xml), null, START.plusSeconds(offset++)), name, run);
    }

    /** As {@code load} reads a source row now. */
    public Incoming reread(String key, String xml) {
        return new Incoming.FromSource(upsert(key, Xml.of(xml), null, Instant.now()), Incoming.Condition.UNLESS_LOADED);
    }

    Claim claim(Partition partition) {
        return loader.claims()
                .current(claims.computeIfAbsent(
                        partition, wanted -> loader.claim(List.of(wanted)).get(0)));
    }

    /** Writes one batch. */
    public List<Outcome.Result> write(Incoming... batch) {
        return loader.fitAndWrite(List.of(batch)).stream().map(Outcome::result).toList();
    }

    /** Writes one document. */
    public Outcome load(String key, String xml) {
        return loader.fitAndWrite(List.of(next(key, xml))).get(0);
    }

    /** @return how many documents were run again */
    int settle() {
        int reruns = 0;
        for (int more = 1; more > 0; reruns += more) {
            more = loader.rerunWaiting();
            assertThat(reruns).as("reruns must come to an end").isLessThan(200);
        }
        return reruns;
    }

    public List<String> rows(String table) {
        return database.query("SELECT * FROM " + table).stream().sorted().toList();
    }

    /** Each entry's source key and status. */
    public List<String> ledger() {
        return database
                .query("SELECT source_key, status FROM xshred_documents WHERE pipeline = '" + settings.pipeline()
                        + "' AND status <> 'replaced'")
                .stream()
                .sorted()
                .toList();
    }

    <T> T report(Function<StoredLedger, T> question) {
        try (StoredLedger ledger =
                StoredLedger.open(database.settings(), settings.ledgerSchema(), settings.pipeline())) {
            return question.apply(ledger);
        }
    }

    Optional<Document> kept(String key) {
        return report(report -> report.kept(key));
    }

    List<Finding> findings(String key) {
        return report(report -> report.findings(key));
    }

    long outdated() {
        return report(ledger -> ledger.outdated(mapping.fingerprint()));
    }

    List<Reason> reasons() {
        return report(report -> report.reasons(10));
    }

    List<Rejections.Rejection> rejected() {
        return report(ledger -> {
            List<Rejections.Rejection> all = new ArrayList<>();
            new Rejections(ledger).each(new Rejections.Filter(List.of(), null, null), all::add);
            return all;
        });
    }

    Entry entry(String key) {
        return report(report -> report.entries(List.of(key))).get(key);
    }

    @Override
    public void close() {
        loader.close();
    }
}
