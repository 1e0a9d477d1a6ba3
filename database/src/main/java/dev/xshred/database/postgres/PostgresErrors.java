package dev.xshred.database.postgres;

import dev.xshred.database.Fault;
import dev.xshred.database.catalog.Trigger;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Sorts and describes errors by their SQLSTATE, which unlike the message is the same in every language. */
final class PostgresErrors {
    private static final Set<String> PASSING = Set.of(
            "40001", // serialization failure
            "40003", // outcome of the statement unknown
            "40P01", // deadlock
            "53300", // too many connections
            "55P03", // lock not available
            "57014", // statement timed out or cancelled
            "57P01", // server shutting down
            "57P02", // server crashed
            "57P03", // server starting up
            "57P05", // idle session ended
            "25006", // read-only, as a former primary is after a failover
            "25P03", // idle transaction ended
            "25P04"); // transaction timed out

    /** In the classes of data and connection errors, but caused by a setting or by the schema. */
    private static final Set<String> SETUP = Set.of(
            "08004", // connection rejected, as when a password is wanted and none is given
            "08P01", // protocol violation
            "2200H", // a sequence has run out
            "22P03", // binary value of another type than the column's
            "22P04"); // malformed COPY data

    /** A subquery with several rows, an error of data, a constraint, a check option, and PL/pgSQL's own errors. */
    private static final Set<String> DATA_CLASSES = Set.of("21", "22", "23", "44", "P0");

    private static final String PAST_A_LIMIT = "54000";

    /** The innermost line of context, in any language, if a function other than a block of ours has raised the error. */
    private static final Pattern RAISED = Pattern.compile("(?!.*inline_code_block).*\\bRAISE\\b");

    /** Classes whose messages name objects and settings, and quote nothing but the statement. */
    private static final Set<String> SAFE_CLASSES = Set.of("08", "25", "28", "3D", "3F", "40", "42", "53", "55", "57");

    /** Of those, the ones about a name. While rows are copied, it can only be a value that is cast to one. */
    private static final Set<String> NAMING_CLASSES = Set.of("3D", "3F", "42");

    /** The one line of context that the server gives to an error in the statement itself. */
    private static final Pattern OWN_CONTEXT = Pattern.compile("(COPY|while) [^\n]*");

    private static final Map<String, String> MEANINGS = Map.ofEntries(
            Map.entry("0A000", "the database does not support a statement"),
            Map.entry("22001", "a value is too long"),
            Map.entry("22003", "a number is out of range"),
            Map.entry("22008", "a date or time is out of range"),
            Map.entry("22021", "a character is not valid in the database's encoding"),
            Map.entry("22P02", "a value is not valid for its column's type"),
            Map.entry("22P05", "a character does not exist in the database's encoding"),
            Map.entry("23502", "a NOT NULL column has no value"),
            Map.entry("23503", "a foreign key is violated"),
            Map.entry("23505", "a unique key is violated"),
            Map.entry("23514", "a check constraint is violated"),
            Map.entry("23P01", "an exclusion constraint is violated"),
            Map.entry("3F000", "a schema does not exist"),
            Map.entry("40P01", "there was a deadlock"),
            Map.entry("42501", "a permission is missing"),
            Map.entry("42601", "a statement has a syntax error"),
            Map.entry("42703", "a column does not exist"),
            Map.entry("42883", "a function or operator does not exist"),
            Map.entry("42P01", "a table does not exist"),
            Map.entry("55P03", "a lock was not granted in time"),
            Map.entry("57014", "a statement timed out or was cancelled"),
            Map.entry("54000", "a value or row is past a limit of the database"),
            Map.entry("P0002", "a query found no row"),
            Map.entry("P0003", "a query found several rows"),
            Map.entry("P0001", "a trigger raised an exception"));

    private PostgresErrors() {}

    static Fault classify(SQLException thrown) {
        SQLException error = origin(thrown);
        String state = state(error);
        if (SETUP.contains(state) || lacksPartition(error)) {
            return Fault.SETUP;
        }
        if (state.startsWith("08") || PASSING.contains(state) || (server(error) == null && isBrokenSocket(error))) {
            return Fault.PASSING;
        }
        boolean aboutData = DATA_CLASSES.contains(classOf(state))
                || state.equals(PAST_A_LIMIT)
                || isRaised(error)
                || breaksPolicy(error);
        // The driver uses the same classes for its own complaints, which are never about one document.
        return aboutData && server(error) != null ? Fault.BAD_DOCUMENT : Fault.SETUP;
    }

    static String describe(SQLException thrown) {
        SQLException error = origin(thrown);
        String state = state(error);
        ServerErrorMessage server = server(error);
        if (server != null && lacksPartition(error)) {
            return "the table " + server.getTable()
                    + " has no partition for a row; add one, or a default partition (SQLSTATE " + state + ")";
        }
        StringBuilder text = new StringBuilder();
        String context = server == null ? null : server.getWhere();
        // A function may raise any state with any text, and may build statements and names from the rows' values.
        boolean inFunction = isInFunction(error);
        String kind = classOf(state);
        if (!inFunction && SAFE_CLASSES.contains(kind) && (context == null || !NAMING_CLASSES.contains(kind))) {
            text.append(server == null ? error.getMessage() : server.getMessage());
        } else {
            text.append(MEANINGS.getOrDefault(isRaised(error) ? "P0001" : state, "the database reported an error"));
            if (inFunction) {
                text.append(", in a trigger or function")
                        .append(classify(error) == Fault.BAD_DOCUMENT ? "" : "; the server's log has the message");
            } else if (server != null) {
                append(text, "table", server.getTable());
                append(text, "column", server.getColumn());
                append(text, "constraint", server.getConstraint());
            }
        }
        return text.append(" (SQLSTATE ").append(state).append(')').toString();
    }

    static Optional<Trigger.Complaint> complaint(SQLException thrown) {
        SQLException error = origin(thrown);
        return Optional.ofNullable(server(error))
                .filter(server -> isInFunction(error))
                .map(server ->
                        new Trigger.Complaint(String.valueOf(server.getMessage()), String.valueOf(server.getWhere())));
    }

    private static String classOf(String state) {
        return state.length() == 5 ? state.substring(0, 2) : "";
    }

    /** A trigger may give its refusal any state. */
    private static boolean isRaised(SQLException error) {
        ServerErrorMessage server = server(error);
        return server != null
                && server.getWhere() != null
                && RAISED.matcher(server.getWhere()).lookingAt();
    }

    /** Row-level security refuses a row with the state of a missing permission. */
    private static boolean breaksPolicy(SQLException error) {
        ServerErrorMessage server = server(error);
        return server != null && "ExecWithCheckOptions".equals(server.getRoutine());
    }

    private static boolean isInFunction(SQLException error) {
        ServerErrorMessage server = server(error);
        return server != null
                && server.getWhere() != null
                && !OWN_CONTEXT.matcher(server.getWhere()).matches();
    }

    /** It has the state of a check constraint's violation, and names a table but no constraint. */
    private static boolean lacksPartition(SQLException error) {
        ServerErrorMessage server = server(error);
        return state(error).equals("23514")
                && server != null
                && server.getTable() != null
                && server.getConstraint() == null
                && !isInFunction(error);
    }

    private static void append(StringBuilder text, String what, @Nullable String name) {
        if (name != null) {
            text.append(", ").append(what).append(' ').append(name);
        }
    }

    /** A batch wraps the server's error in one whose message quotes the parameters. */
    private static SQLException origin(SQLException error) {
        return error instanceof PSQLException || error.getNextException() == null ? error : error.getNextException();
    }

    private static String state(SQLException error) {
        return Objects.requireNonNullElse(error.getSQLState(), "unknown");
    }

    private static @Nullable ServerErrorMessage server(SQLException error) {
        return error instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    }

    private static boolean isBrokenSocket(SQLException error) {
        return error.getCause() instanceof IOException;
    }
}
