package dev.xshred.database.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the poller needs to know about a database. */
public interface SourceDialect {
    /** The columns of a SELECT that finds no rows. */
    List<SourceColumn> describe(Connection connection, String select) throws SQLException;

    /** A SELECT of its first rows only. */
    String first(int rows, String columns, String fromWhereOrderBy);

    /** The condition that a row sorts after the given values. */
    Sql after(List<Sql.Value> values, Function<SourceColumn, String> reference);

    /** An integer that depends on the key alone, and is the same in every session. */
    String hash(List<SourceColumn> key, Function<SourceColumn, String> reference);

    /** Binds a value that is not binary. */
    void bind(PreparedStatement statement, int index, String value) throws SQLException;

    /**
     * @param content the document as text or bytes
     * @param size its size in the database, as a {@code bigint}
     * @param sizePerByte how much of that size one byte of UTF-8 can account for
     */
    record DocumentSql(String content, String size, int sizePerByte) {}

    DocumentSql document(SourceColumn column, String reference);

    Instant now(Connection connection) throws SQLException;

    /** The step between two values of a timestamp column. */
    default Duration tick(SourceColumn column) {
        return Duration.ofSeconds(1).dividedBy((long) Math.pow(10, column.scale()));
    }

    /** All but the caller's, whether or not they have written yet. */
    List<OpenTransaction> openTransactions(Connection connection) throws SQLException;

    default RowVersions rowVersions(Connection connection) throws SQLException {
        throw new InvalidSource(Mode.SETTING, "this database has no rowversion; use incrementing or timestamp");
    }

    /**
     * @param leastActive the lowest that an open transaction holds, or else the next to be issued
     * @param lastIssued to any transaction, committed or not
     */
    record RowVersions(long leastActive, long lastIssued) {}

    /** @throws InvalidSource if this login on this server cannot tell which rows may still commit */
    void requireSightOfWriters(Connection connection, Mode mode) throws SQLException;

    VersionIssuer versionIssuer(Connection connection, SourceColumn.Base column) throws SQLException;

    /** @param column one of the source's table; null if the database cannot tell which that is */
    Lineage lineage(Connection connection, SourceColumn.@Nullable Base column) throws SQLException;
}
