package dev.xshred.pipeline.demo;

import dev.xshred.database.ContentHash;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL table of documents, as an application would keep it. Each write gives its row a new version. */
public final class DemoSource implements AutoCloseable {
    public static final String NAME = "documents";

    private static final int BATCH_ROWS = 1_000;
    private static final int BATCH_BYTES = 8 << 20;

    public enum Storage {
        /** Numbered rows of text. */
        TEXT("bigint", "text"),
        /** Named rows of bytes, so that each file's own encoding counts. */
        FILES("text", "bytea");

        private final String keyType;
        private final String xmlType;

        Storage(String keyType, String xmlType) {
            this.keyType = keyType;
            this.xmlType = xmlType;
        }
    }

    private final ConnectionSettings database;
    private final Storage storage;
    private final Connection connection;
    private final PreparedStatement upsert;
    private int pendingRows;
    private long pendingBytes;

    /** Opens the table, which is created if it is missing. */
    public DemoSource(ConnectionSettings database, Storage storage) throws SQLException {
        this.database = database;
        this.storage = storage;
        connection = database.open();
        try (Statement statement = connection.createStatement()) {
            // Versions start at the current time, so that a target kept from an earlier demo sees these rows as newer.
            statement.execute("""
                    CREATE SEQUENCE IF NOT EXISTS documents_version START %d;
                    CREATE TABLE IF NOT EXISTS documents (
                        id %s PRIMARY KEY,
                        xml %s,
                        version bigint NOT NULL DEFAULT nextval('documents_version') UNIQUE)
                    """.formatted(System.currentTimeMillis() * 1_000, storage.keyType, storage.xmlType));
        }
        connection.setAutoCommit(false);
        upsert = connection.prepareStatement("INSERT INTO documents (id, xml) VALUES (?, ?)"
                + " ON CONFLICT (id) DO UPDATE SET xml = excluded.xml, version = DEFAULT");
    }

    /** What the source connector needs to follow this table. */
    public static Map<String, String> connectorSettings(String url) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("connection.url", url);
        settings.put("table", NAME);
        settings.put("key.column", "id");
        settings.put("xml.column", "xml");
        settings.put("mode", "incrementing");
        settings.put("version.column", "version");
        settings.put("poll.interval.ms", "200");
        return settings;
    }

    /** Inserts or replaces a row, at the next {@link #commit}. */
    public void put(String key, @Nullable Xml xml) throws SQLException {
        upsert.setObject(1, key, Types.OTHER);
        if (xml instanceof Xml.Bytes raw) {
            upsert.setBytes(2, raw.bytes());
        } else if (xml instanceof Xml.Text decoded) {
            upsert.setString(2, decoded.text());
        } else {
            upsert.setNull(2, Types.OTHER);
        }
        upsert.addBatch();
        pendingBytes += xml == null ? 0 : xml.length();
        if (++pendingRows >= BATCH_ROWS || pendingBytes >= BATCH_BYTES) {
            send();
        }
    }

    public void commit() throws SQLException {
        send();
        connection.commit();
    }

    /** The keys of the committed rows whose present content the ledger has neither loaded nor rejected. */
    public List<String> unaccounted(StoredLedger ledger) throws SQLException {
        List<String> unaccounted = new ArrayList<>();
        Map<String, Set<String>> hashes = new HashMap<>();
        try (Connection reader = database.open();
                Statement statement = reader.createStatement()) {
            // The driver streams rows only inside a transaction.
            reader.setAutoCommit(false);
            statement.setFetchSize(storage == Storage.FILES ? 4 : 200);
            ResultSet row = statement.executeQuery("SELECT id, xml, version FROM documents");
            while (row.next()) {
                hashes.put(row.getString(1), hashesOf(row));
                if (hashes.size() == BATCH_ROWS) {
                    unaccounted.addAll(notIn(ledger, hashes));
                    hashes.clear();
                }
            }
        }
        unaccounted.addAll(notIn(ledger, hashes));
        return unaccounted;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** The source connector sends the key and the version along, and Debezium's route does not. None for null XML. */
    private static Set<String> hashesOf(ResultSet row) throws SQLException {
        Xml xml = xml(row.getObject(2));
        return Stream.of(
                        ContentHash.of(xml, Map.of("id", row.getString(1), "version", row.getString(3))),
                        ContentHash.of(xml, Map.of()))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private static List<String> notIn(StoredLedger ledger, Map<String, Set<String>> hashes) {
        Map<String, Entry> entries = ledger.entries(hashes.keySet());
        List<String> missing = new ArrayList<>();
        for (var row : hashes.entrySet()) {
            Entry entry = entries.get(row.getKey());
            if (entry == null || entry.seen().status().yieldsKeys() || !isOf(entry, row.getValue(), ledger)) {
                missing.add(row.getKey());
            }
        }
        return missing;
    }

    private static boolean isOf(Entry entry, Set<String> hashes, StoredLedger ledger) {
        String booked = entry.seen().contentHash();
        if (booked != null) {
            return hashes.contains(booked);
        }
        // Of a document too large for the topic, the ledger never saw the content.
        return hashes.isEmpty()
                || ledger.findings(entry.sourceKey()).stream()
                        .map(Finding::code)
                        .anyMatch(Set.of(FindingCode.LIMIT, FindingCode.RECORD_TOO_LARGE)::contains);
    }

    private static @Nullable Xml xml(@Nullable Object column) {
        return column == null ? null : column instanceof byte[] bytes ? Xml.of(bytes) : Xml.of(column.toString());
    }

    private void send() throws SQLException {
        upsert.executeBatch();
        pendingRows = 0;
        pendingBytes = 0;
    }
}
