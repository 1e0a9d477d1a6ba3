package dev.xshred.database.dialect;

import dev.xshred.database.Side;
import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.View;
import dev.xshred.engine.layout.ColumnType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a migration needs of a database: the objects that depend on its tables, and the statements that change or
 * replace them.
 */
public interface Alterations {
    // The catalog.

    Attachments attachments(StoredTable table) throws SQLException;

    /** Each after those that it reads. */
    List<View> views(List<StoredTable.Name> tables) throws SQLException;

    /** Whether a view goes on reading a column that is renamed. */
    boolean viewsFollowRenames();

    /** Whether a column can be widened so without its table being written again. */
    boolean widensAtOnce(ColumnType from, ColumnType to);

    /** Whether that also holds for a column of a key or a link. */
    boolean widensKeys();

    // Statements.

    /** For a transaction that reads all the rows of its tables. */
    List<String> forWholeTables();

    /** For a transaction that may be idle for long while others work. */
    List<String> forIdling();

    /**
     * Drops the views and locks the tables exclusively. It fails with a transient error if either exceeds the timeout.
     *
     * @param views each before those that it reads
     */
    List<String> seize(List<StoredTable.Name> views, List<StoredTable.Name> tables, Duration patience);

    /** Resets the session settings that {@link #seize} has changed. */
    List<String> release();

    /** A statement that takes the lock of {@link TargetDialect#lock} exclusively. */
    String lock(long name);

    /** A statement that fails with this message if the query finds a row. */
    String failIf(String query, String words);

    String renameTable(StoredTable.Name table, String name);

    String renameColumn(StoredTable.Name table, String column, String name);

    /** For a table that has changed sides: gives its indexes the names of the new one, if they share the schema's names. */
    List<String> renameParts(StoredTable.Name table, Side from, Side to);

    String allowNull(StoredTable.Name table, StoredColumn column);

    String add(Attachments.Part part, StoredTable.Name table, Side side);

    String drop(Attachments.Part part, StoredTable.Name table);

    /** @param column null for the view itself */
    String commentOnView(StoredTable.Name view, @Nullable String column, String text);

    /** For a table or a view that is about to be created: takes back the grants that it gets by default. */
    List<String> revokeDefaults(StoredTable.Name table);

    /** As {@link #revokeDefaults}, and those that it has now. */
    List<String> revokeAll(StoredTable.Name table) throws SQLException;

    /** A view that {@link #views} knows as an alias. */
    List<String> createAlias(StoredTable.Name view, String select);

    /** Brings the planner's statistics up to date, if the database does not do that when they are first needed. */
    List<String> analyze(StoredTable.Name table);

    /** Has a table go on with the ids that another would have generated next. */
    List<String> continueIds(StoredTable former, StoredColumn formerId, StoredTable.Name table, String id);

    /** Values that an identity column will not generate itself. No other writer may insert into its table meanwhile. */
    List<Long> reserveIds(StoredTable.Name table, String id, int count) throws SQLException;
}
