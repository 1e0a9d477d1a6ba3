package dev.xshred.database.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerError;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import dev.xshred.database.Fault;
import dev.xshred.database.catalog.Trigger;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts and describes errors by their number, since few have a standard SQLSTATE. */
final class SqlServerErrors {
    /**
     * No lock to be had, a deadlock, a timeout for a lock or memory, a snapshot's conflict, a row of a temporal table
     * that a later transaction has changed first, a killed session, and a shutdown.
     */
    private static final Set<Integer> INTERRUPTED = Set.of(1204, 1205, 1222, 8645, 8651, 3960, 13535, 596, 6005);

    /**
     * A database that is out of reach or read-only for now, as during a failover or when Azure throttles it. With the
     * others, these cover the errors that SqlClient retries by default.
     */
    private static final Set<Integer> UNREACHABLE = Set.of(
            64, 233, 922, 976, 978, 983, 988, 997, 3906, 4060, 4221, 10053, 10054, 10060, 10928, 10929, 10936, 18401,
            40020, 40143, 40166, 40197, 40501, 40540, 40613, 42108, 42109, 49918, 49919, 49920);

    /** From this severity on, the server ends the connection. */
    private static final int FATAL = 20;

    /** The driver's words, with no state, for any later use of that connection. */
    private static final String CLOSED = ResourceBundle.getBundle("com.microsoft.sqlserver.jdbc.SQLServerResource")
            .getString("R_connectionIsClosed");

    /** Permissions, logins, space and definitions: their messages name objects that exist, never data. */
    private static final Set<Integer> SAFE_TO_QUOTE = Set.of(
            229, 230, 262, 297, 300, 468, 544, 916, 1033, 1105, 1753, 1757, 1778, 1919, 1934, 4816, 9002, 18452, 18456);

    /**
     * Their messages quote the statement. A trigger may have built that from a row's values, and nothing in the error
     * tells such a statement from the loader's own.
     */
    private static final Map<Integer, String> ABOUT_STATEMENT = Map.ofEntries(
            Map.entry(102, "a statement has a syntax error"),
            Map.entry(105, "a statement has a syntax error"),
            Map.entry(156, "a statement has a syntax error"),
            Map.entry(195, "a function does not exist"),
            Map.entry(207, "a column does not exist"),
            Map.entry(208, "a table does not exist"),
            Map.entry(209, "a column's name is ambiguous"),
            Map.entry(1088, "an object does not exist, or a permission is missing"),
            Map.entry(2714, "an object exists already"),
            Map.entry(2760, "a schema does not exist, or a permission is missing"),
            Map.entry(4104, "a column does not exist"),
            Map.entry(8155, "a column has no name"),
            Map.entry(8156, "a column's name is repeated"));

    /** Their messages name the constraint, table or column in quotes, and give any value after that, in brackets. */
    private static final Set<Integer> NAMING = Set.of(515, 547, 2601, 2627);

    private static final Pattern QUOTED = Pattern.compile("(['\"])(.+?)\\1");

    /** RAISERROR and THROW, which only a trigger can bring into the loader's statements. */
    private static final int FIRST_USER_ERROR = 50_000;

    private static final Map<Integer, String> ABOUT_DATA = Map.ofEntries(
            Map.entry(220, "a number is out of range"),
            Map.entry(232, "a number is out of range"),
            Map.entry(241, "a date or time is not valid"),
            Map.entry(242, "a date or time is out of range"),
            Map.entry(245, "a value is not valid for its type"),
            Map.entry(511, "a row is too large"),
            Map.entry(515, "a NOT NULL column has no value"),
            Map.entry(547, "a foreign key or check constraint is violated"),
            Map.entry(1946, "a key is too long for its index"),
            Map.entry(2601, "a unique index is violated"),
            Map.entry(2627, "a unique key is violated"),
            Map.entry(2628, "a value is too long"),
            Map.entry(3609, "a trigger rolled the transaction back"),
            Map.entry(4815, "a value is too long"),
            Map.entry(6335, "XML is nested deeper than 128 levels"),
            Map.entry(6359, "XML has a DTD"),
            Map.entry(8114, "a value is not valid for its type"),
            Map.entry(8115, "a number is out of range"),
            Map.entry(8134, "a computed column or constraint divides by zero"),
            Map.entry(8152, "a value is too long"),
            Map.entry(8169, "a value is no uniqueidentifier"));

    private SqlServerErrors() {}

    static Fault classify(SQLException thrown) {
        List<SQLException> errors = chain(thrown);
        if (errors.stream().anyMatch(error -> passes(error) || isFatal(error))) {
            return Fault.PASSING;
        }
        // A trigger that lacks a permission also rolls back, and that is no fault of the document.
        return errors.stream().anyMatch(error -> aboutData(error) != null)
                        && errors.stream()
                                .noneMatch(error -> SAFE_TO_QUOTE.contains(error.getErrorCode())
                                        || ABOUT_STATEMENT.containsKey(error.getErrorCode()))
                ? Fault.BAD_DOCUMENT
                : Fault.SETUP;
    }

    static String describeSetup(SQLException thrown) {
        return chain(thrown).stream()
                .filter(error -> aboutStatement(error) != null)
                .findFirst()
                .map(error -> numbered(error.getMessage(), error))
                .orElseGet(() -> describe(thrown));
    }

    static String describe(SQLException thrown) {
        List<SQLException> errors = chain(thrown);
        for (SQLException error : errors) {
            if (passes(error) || SAFE_TO_QUOTE.contains(error.getErrorCode())) {
                return numbered(error.getMessage(), error);
            }
            if (aboutStatement(error) != null) {
                return numbered(aboutStatement(error), error);
            }
        }
        for (SQLException error : errors) {
            String meaning = aboutData(error);
            if (meaning != null) {
                return numbered(meaning + names(error), error);
            }
        }
        int number = errors.stream()
                .mapToInt(SQLException::getErrorCode)
                .filter(code -> code != 0)
                .findFirst()
                .orElse(0);
        return number == 0 ? "the driver reported an error" : "the database reported error " + number;
    }

    /** An error that a trial has caught on the server. */
    static final class TrialError extends SQLException {
        private final String routine;

        TrialError(String message, int number, @Nullable String routine) {
            super(message, null, number);
            this.routine = Objects.requireNonNullElse(routine, "");
        }
    }

    static Optional<Trigger.Complaint> complaint(SQLException thrown) {
        return chain(thrown).stream()
                .filter(error -> error.getErrorCode() >= FIRST_USER_ERROR)
                .findFirst()
                .map(error -> new Trigger.Complaint(String.valueOf(error.getMessage()), routine(error)));
    }

    private static String routine(SQLException error) {
        if (error instanceof TrialError trial) {
            return trial.routine;
        }
        SQLServerError sent = error instanceof SQLServerException known ? known.getSQLServerError() : null;
        return sent == null ? "" : Objects.requireNonNullElse(sent.getProcedureName(), "");
    }

    private static String numbered(@Nullable String description, SQLException error) {
        return description + " (error " + error.getErrorCode() + ")";
    }

    private static @Nullable String aboutStatement(SQLException error) {
        return ABOUT_STATEMENT.get(error.getErrorCode());
    }

    private static @Nullable String aboutData(SQLException error) {
        int number = error.getErrorCode();
        if (number >= FIRST_USER_ERROR) {
            return "a trigger raised an error";
        }

        return switch (number / 100) {
            case 69 -> "XML does not match its column's schema";
            case 94 -> "an xml column cannot parse a value";
            default -> ABOUT_DATA.get(number);
        };
    }

    private static String names(SQLException error) {
        if (!NAMING.contains(error.getErrorCode())) {
            return "";
        }
        String message = String.valueOf(error.getMessage());
        return QUOTED.matcher(message.substring(0, (message + "(").indexOf('(')))
                .results()
                .map(name -> ", " + name.group(2))
                .collect(Collectors.joining());
    }

    /** Its message may quote a value, unlike those of the other transient errors. */
    private static boolean isFatal(SQLException error) {
        return error instanceof SQLServerException known
                && known.getSQLServerError() != null
                && known.getSQLServerError().getErrorSeverity() >= FATAL;
    }

    private static boolean passes(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        return state.startsWith("08")
                || state.equals("HY008")
                || CLOSED.equals(error.getMessage())
                || error instanceof SQLTimeoutException
                || error.getCause() instanceof IOException
                || INTERRUPTED.contains(error.getErrorCode())
                || UNREACHABLE.contains(error.getErrorCode());
    }

    /** The error, its causes, and those that the server raised along with it. */
    private static List<SQLException> chain(SQLException thrown) {
        List<SQLException> errors = new ArrayList<>();
        for (Throwable link : thrown) {
            if (link instanceof SQLException error) {
                errors.add(error);
            }
        }
        return errors;
    }
}
