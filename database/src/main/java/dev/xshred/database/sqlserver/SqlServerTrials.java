package dev.xshred.database.sqlserver;

import dev.xshred.database.dialect.Trials;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs trials as one batch, in which each has a savepoint. A trigger's error dooms the transaction, and ends them. */
final class SqlServerTrials {
    static final String NUMBER = "@xshred_trial";

    private static final String ALONE = "EXEC (";

    private SqlServerTrials() {}

    static Map<Integer, SQLException> run(Connection connection, Trials trials) throws SQLException {
        String batch = """
                SET XACT_ABORT OFF; SET NOCOUNT ON;
                DECLARE %1$s int = 0, @xshred_text nvarchar(10);
                WHILE %1$s < %2$s BEGIN
                    SAVE TRANSACTION xshred_trial;
                    BEGIN TRY
                        IF %3$s BEGIN %4$s END ELSE BEGIN %5$s END
                    END TRY BEGIN CATCH
                        SELECT %1$s AS xshred_refused, ERROR_NUMBER(), ERROR_MESSAGE(), ERROR_PROCEDURE();
                        IF XACT_STATE() <> 1 BREAK;
                        ROLLBACK TRANSACTION xshred_trial;
                    END CATCH;
                    SET %1$s = %1$s + 1;
                END""".formatted(
                        NUMBER,
                        trials.count(),
                        trials.merge().isEmpty() ? "1 = 0" : "EXISTS (" + trials.isKnown() + ")",
                        body(trials.merge()),
                        body(trials.insert()));
        Map<Integer, SQLException> errors = new HashMap<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            // In a batch of its own, so that the session keeps its settings.
            for (boolean hasRows = statement.execute(SqlServerTarget.alone(batch));
                    hasRows || statement.getUpdateCount() != -1;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    read(statement.getResultSet(), errors);
                }
            }
        }
        return errors;
    }

    /** A trigger may send results of its own. */
    private static void read(ResultSet result, Map<Integer, SQLException> errors) throws SQLException {
        try (result) {
            if (result.getMetaData().getColumnLabel(1).equals("xshred_refused") && result.next()) {
                errors.put(
                        result.getInt(1),
                        new SqlServerErrors.TrialError(result.getString(3), result.getInt(2), result.getString(4)));
            }
        }
    }

    /** A statement that has a batch of its own is handed the number.  */
    private static String body(List<String> statements) {
        return statements.stream()
                .map(sql -> sql.startsWith(ALONE)
                        ? ALONE + "N'DECLARE " + NUMBER + " int = ' + @xshred_text + N'; ' + "
                                + sql.substring(ALONE.length())
                        : sql)
                .collect(Collectors.joining("; ", "SET @xshred_text = " + NUMBER + "; ", ";"));
    }
}
