package dev.xshred.database.postgres;

import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.dialect.Statements;
import dev.xshred.database.dialect.Trials;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Runs trials as one anonymous block, in which each has a subtransaction and all share their plans. */
final class PostgresTrials {
    static final String NUMBER = "xshred_trial";

    private static final String ERRORS = "pg_temp.xshred_trial_errors";

    /** The statement and the block's line, with no function between them and the error. */
    private static final Pattern OWN_CONTEXT =
            Pattern.compile("(while [^\n]*\n)?([^\n]*\n)?[^\n]*inline_code_block[^\n]*");

    private PostgresTrials() {}

    /** @param literal spells a text in SQL */
    static Map<Integer, SQLException> run(Connection connection, Trials trials, UnaryOperator<String> literal)
            throws SQLException {
        // Deferred constraints are checked after each document.
        String block = """
                DECLARE xshred_table text; xshred_column text; xshred_constraint text;
                        xshred_message text; xshred_context text;
                BEGIN FOR %s IN 0..%s LOOP BEGIN
                    SET CONSTRAINTS ALL DEFERRED;
                    IF %s THEN %s ELSE %s END IF;
                    SET CONSTRAINTS ALL IMMEDIATE;
                EXCEPTION WHEN transaction_rollback OR lock_not_available THEN
                      RAISE;
                    WHEN OTHERS OR assert_failure THEN
                    GET STACKED DIAGNOSTICS xshred_table = TABLE_NAME, xshred_column = COLUMN_NAME, xshred_constraint = CONSTRAINT_NAME, xshred_message = MESSAGE_TEXT,
                                xshred_context = PG_EXCEPTION_CONTEXT;
                    INSERT INTO %s VALUES (%s, SQLSTATE, xshred_table, xshred_column, xshred_constraint,
                            xshred_message, xshred_context);
                END; END LOOP; END""".formatted(
                        NUMBER,
                        trials.count() - 1,
                        trials.merge().isEmpty() ? "false" : "EXISTS (" + trials.isKnown() + ")",
                        body(trials.merge()),
                        body(trials.insert()),
                        ERRORS,
                        NUMBER);
        Statements.execute(
                connection,
                List.of(
                        "CREATE TABLE " + ERRORS
                                + " (trial int, state text, table_name text, column_name text, constraint_name text,"
                                + " message text, context text)",
                        "DO " + literal.apply(block)));
        Map<Integer, SQLException> errors = new HashMap<>();
        for (Map.Entry<Integer, SQLException> found : new CatalogQuery(connection)
                .list("SELECT * FROM " + ERRORS, row -> Map.entry(row.getInt(1), error(row)))) {
            errors.put(found.getKey(), found.getValue());
        }
        return errors;
    }

    private static String body(List<String> statements) {
        return statements.stream().map(sql -> sql + ";").collect(Collectors.joining(" ", "NULL; ", ""));
    }

    /** As the server would have sent it, so that it is judged and described like any other. */
    private static SQLException error(ResultSet row) throws SQLException {
        StringBuilder fields = new StringBuilder("SERROR\0");
        String codes = "CtcnMW";
        for (int i = 0; i < codes.length(); i++) {
            String value = row.getString(i + 2);
            if (!value.isEmpty()
                    && !(codes.charAt(i) == 'W' && OWN_CONTEXT.matcher(value).matches())) {
                fields.append(codes.charAt(i)).append(value).append('\0');
            }
        }
        return new PSQLException(new ServerErrorMessage(fields.toString()));
    }
}
