package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A database that one measurement has to itself. */
final class Database implements AutoCloseable {
    static final String SCHEMA = "public";
    static final String SOURCE_TABLE = "documents";

    private final ConnectionSettings settings;
    private final Connection connection;

    Database(ConnectionSettings settings) throws SQLException {
        this.settings = settings;
        this.connection = settings.open();
    }

    String url() {
        return settings.url();
    }

    Connection connection() {
        return connection;
    }

    String quote(String name) {
        return settings.dialect().quote(name);
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    long number(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            return result.next() ? result.getLong(1) : 0;
        }
    }

    long rows(Layout layout) throws SQLException {
        long rows = 0;
        for (Table table : layout.tables()) {
            rows += number("SELECT count(*) FROM " + quote(table.name()));
        }
        return rows;
    }

    /** Also checkpoints, so that a measurement does not pay for the previous one's writes. */
    void empty(Layout layout) throws SQLException {
        execute("TRUNCATE "
                + layout.tables().stream().map(table -> quote(table.name())).collect(Collectors.joining(", ")));
        execute("CHECKPOINT");
    }

    void emptyWithLedger(Layout layout) throws SQLException {
        // One statement for all three would deadlock with a paused sink, which still joins them to find due documents.
        for (String table : List.of("xshred_waits", "xshred_findings", "xshred_documents")) {
            execute("TRUNCATE " + table);
        }
        empty(layout);
    }

    /** The tables and the ledger, as {@code xshred ddl} prints them. */
    void create(Layout layout) throws SQLException {
        for (String statement : TargetPlan.offline(layout, TargetSettings.defaults("bench"), settings.dialect())
                .statements()) {
            execute(statement);
        }
    }

    /** Drops every table, and checkpoints. */
    void dropAll() throws SQLException {
        execute("DROP SCHEMA " + SCHEMA + " CASCADE; CREATE SCHEMA " + SCHEMA);
        execute("CHECKPOINT");
    }

    /** @return the statements that add them again */
    List<String> dropForeignKeys() throws SQLException {
        List<String> drops = new ArrayList<>();
        List<String> additions = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet keys = statement.executeQuery(
                        "SELECT CAST(conrelid AS regclass), conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'")) {
            while (keys.next()) {
                drops.add("ALTER TABLE " + keys.getString(1) + " DROP CONSTRAINT " + quote(keys.getString(2)));
                additions.add("ALTER TABLE " + keys.getString(1) + " ADD " + keys.getString(3));
            }
        }
        execute(String.join("; ", drops));
        return additions;
    }

    boolean owesNothing() throws SQLException {
        return number("SELECT count(*) FROM xshred_owed") == 0;
    }

    /** A checksum over all rows, in any order. */
    long checksum(Layout layout) throws SQLException {
        long sum = 0;
        for (Table table : layout.tables()) {
            sum += number("SELECT sum(hashtext(CAST(t AS text))) FROM " + quote(table.name()) + " t");
        }
        return sum;
    }

    boolean hasLedger() throws SQLException {
        return number("SELECT count(to_regclass('xshred_offsets'))") > 0;
    }

    /** How many records the sink has committed. */
    long consumed() throws SQLException {
        return number("SELECT sum(next_offset) FROM xshred_offsets");
    }

    /** A rate counts only if the work was done. */
    void requireLoaded(long documents) throws SQLException {
        long loaded = number("SELECT count(*) FROM xshred_documents WHERE status = 'loaded'");
        if (loaded != documents) {
            throw new CommandException(loaded + " of " + documents
                    + " documents loaded. Each must fit the contract, with keys of its own.");
        }
    }

    /** For the poller to read the {@link #SOURCE_TABLE}. */
    Map<String, String> sourceSettings(String mode) {
        return sourceSettings(url(), mode);
    }

    static Map<String, String> sourceSettings(String url, String mode) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "connection.url", url, "table", SOURCE_TABLE, "key.column", "id", "xml.column", "body", "mode", mode));
        if (!mode.equals("full")) {
            // Rows are never updated, so the key serves as the version.
            settings.put("version.column", "id");
        }
        return settings;
    }

    void createSourceTable() throws SQLException {
        execute("CREATE TABLE " + SOURCE_TABLE + " (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, body text)");
    }

    /** In one transaction. */
    void insert(Documents documents, int from, int to) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + SOURCE_TABLE + " (body) VALUES (?)")) {
            for (int i = from; i < to; i++) {
                insert.setString(1, documents.text(i));
                insert.addBatch();
                if (i % 100 == 99 || i == to - 1) {
                    insert.executeBatch();
                }
            }
        }
        connection.setAutoCommit(true);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
