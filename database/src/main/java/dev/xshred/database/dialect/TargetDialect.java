package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the loader needs of a database beyond portable SQL. */
public interface TargetDialect {
    /** The alias of the keys in a {@link #lookUp}. Its columns are {@code n}, from 0, and {@code k0}, {@code k1}... */
    String KEYS = "xshred_k";

    /** What a new column is for, where that affects its type. */
    enum Use {
        VALUE,
        /** Part of a key or an index. */
        KEY,
        /** A key of the ledger: texts that differ in any way must not compare as equal. */
        EXACT_KEY
    }

    /** How a named lock is taken. */
    enum Lock {
        SHARED,
        EXCLUSIVE
    }

    enum Join {
        INNER,
        LEFT
    }

    /** Receives each row of a result. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    // Definitions. These need no connection.

    String typeName(ColumnType type, Use use);

    /** What follows the name of a column of ids that the database generates. */
    String generatedId();

    /**
     * @param schema null for the login's default
     * @param column null for a comment on the table
     */
    String comment(@Nullable String schema, String table, @Nullable String column, String text);

    /** @param schema a quoted name */
    default String createSchema(String schema) {
        return "CREATE SCHEMA " + schema;
    }

    /** @param definition a quoted name and a type */
    String addColumn(String table, String definition);

    /** A statement that adds a foreign key, changed to leave the stored rows to {@link #check}, if writers can go on during that. */
    default String withoutCheck(String addForeignKey) {
        return addForeignKey;
    }

    /** @param index the one that is on these columns */
    List<String> dropColumns(String table, List<String> columns, String index);

    /** What follows the column's name in an ALTER COLUMN that changes its type and nothing else. */
    String retyping(String type, StoredColumn real);

    /** What a login needs besides its rights on tables. */
    List<String> baseGrants(Collection<String> schemas, String login);

    /** What it takes to fill these columns of a table, besides SELECT, INSERT, UPDATE and DELETE. */
    default List<String> extraPrivileges(List<StoredColumn> mapped) {
        return List.of();
    }

    /** For changing and replacing tables that are in use. */
    Alterations alterations(TargetConnection database);

    // The catalog.

    String defaultSchema(Connection connection) throws SQLException;

    boolean hasSchema(Connection connection, String schema) throws SQLException;

    /** Whether the login holds the {@link #baseGrants} for a schema, as far as that schema exists. */
    default boolean hasBaseGrants(Connection connection, String schema) throws SQLException {
        return true;
    }

    /** Those that are switched on. */
    List<Trigger> triggers(Connection connection, List<StoredTable> tables) throws SQLException;

    /** The tables and views that have one of these names, in any case of letters. */
    List<StoredTable> tables(Connection connection, String schema, List<String> names) throws SQLException;

    /** Quick to read, and different once a column of one of these tables has changed its type. */
    String typesStamp(Connection connection, List<StoredTable> tables) throws SQLException;

    /** Waits for an advisory lock, and holds it until the transaction ends. */
    void lock(Statement statement, long name, Lock how) throws SQLException;

    // Reading and writing.

    /** The operations on a contract's tables. The portable ones serve any database that gives the SQL below. */
    default TableOperations operations(TargetConnection database, TargetTables tables) {
        return new StagedOperations(database, tables);
    }

    /** Sets up a new connection, which is still in auto-commit mode. */
    void prepare(Connection connection) throws SQLException;

    /**
     * The first statements of each transaction. With {@link #prepare}, they must have each later one see what was
     * committed before it, which the locking protocol relies on.
     */
    default List<String> begin() {
        return List.of();
    }

    /** Whether a connection can be used again, after a rollback, once it has met this error. */
    boolean survives(SQLException error);

    /** Bulk-loads rows in the open transaction, with constraints and triggers on. */
    void copy(Connection connection, String table, List<StoredColumn> columns, List<Row> rows) throws SQLException;

    /**
     * Runs a statement over any number of keys, in one part or several.
     *
     * @param statement gives the SQL, from a table expression that holds the keys under the alias {@link #KEYS}
     */
    void lookUp(
            Connection connection,
            List<StoredColumn> columns,
            List<Row> keys,
            UnaryOperator<String> statement,
            RowReader reader)
            throws SQLException;

    /** A query that locks the rows it reads from {@code table} until the transaction ends. */
    String selectLocked(String columns, String keys, String table, String alias, String condition);

    /**
     * A join that looks rows up for each row before it, whatever the table's statistics say.
     *
     * @param columns all that the rest of the statement reads of the table
     */
    String joinByIndex(Join kind, String table, String alias, String columns, String condition);

    /**
     * For the WHERE of an UPDATE or DELETE on a table of the ledger: its row matches one of the keys of a {@link #lookUp}.
     *
     * @param matches gives the condition, from an alias of the table
     */
    String matchesAnyKey(String table, String keys, UnaryOperator<String> matches);

    /** About how many bytes the driver gets for a value of a text, XML or binary column. Null for a null. */
    String bytesOf(String value, StoredColumn column);

    /** A value in the class that the column's kind names. */
    @Nullable
    Object read(ResultSet row, int index, StoredColumn column) throws SQLException;

    String literal(Object value, StoredColumn column);

    String byteLength(String binary);

    /** A condition that holds if two values differ in any way, whatever the collation. Null equals null. */
    String differs(String left, String right, StoredColumn column);

    /** Inserts what a query gives, keeping the values that it gives for an identity column. */
    List<String> insert(BoundTable table, String query);

    /** What is run for an UPDATE or a DELETE on a contract's table. The statement ends with its condition, which has no bare OR. */
    List<String> change(BoundTable table, String statement);

    /** Validates the stored rows against a foreign key that was added {@link #withoutCheck}. */
    default void check(Connection connection, StoredTable.Name table, StoredTable.ForeignKey key) throws SQLException {}

    /** Advances a sequence past this value, unless it is past it already. Only for one that the catalog has listed. */
    default void moveOn(Connection connection, StoredTable.Sequence sequence, long value) throws SQLException {}

    /** The variable that holds the number of the trial that is running. */
    String trialNumber();

    /** See {@link TableOperations#tryEach}.  */
    Map<Integer, SQLException> tryEach(Connection connection, Trials trials) throws SQLException;

    /** Tags the open transaction, so that {@link #evict} can find it. */
    default void tag(Connection connection, List<Long> tags) throws SQLException {}

    /**
     * Ends the transactions of this login that bear one of these tags, where the database allows that. They are about
     * to be fenced, and one whose process hangs would keep its locks.
     */
    default void evict(Connection connection, List<Long> tags) throws SQLException {}

    // Staging tables, which only their connection sees.

    String stageName(String name);

    /**
     * Every column outside a key is nullable, and text compares as it does in the column's own table.
     *
     * @param keys each is unique, and indexed
     */
    String createStage(String stage, List<StoredColumn> columns, List<List<StoredColumn>> keys);

    boolean commitDropsStages();
}
