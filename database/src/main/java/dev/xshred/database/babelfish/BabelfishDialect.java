package dev.xshred.database.babelfish;

import dev.xshred.database.Fault;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.sqlserver.SqlServerDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * SQL Server's dialect, which also detects Babelfish. The two have one kind of URL, so Babelfish is known by its
 * version and by the number that it gives to errors which it cannot translate. Any other server gets SQL Server's own
 * behaviour.
 */
public final class BabelfishDialect extends SqlServerDialect {
    private static final int UNTRANSLATED = 33_557_097;
    private static final String LOST_CONNECTION = "08S01";

    /** SQL Server's number for each, by the message. */
    private static final Map<Pattern, Integer> NUMBERS = Map.of(
            Pattern.compile("permission denied for (table|schema) .*"), 229,
            Pattern.compile("relation \".*\" does not exist"), 208,
            Pattern.compile(".* is not currently supported in Babelfish"), 102,
            Pattern.compile("(?s)invalid input syntax.*"), 245);

    /** It now and then loses its place between two bulk copies, and then ends the connection. */
    private static final String OUT_OF_STEP = "unexpected token encountered processing the request.";

    @Override
    public TargetDialect target(Connection connection) throws SQLException {
        boolean isBabelfish = new CatalogQuery(connection)
                .list("SELECT @@VERSION", row -> row.getString(1).contains("Babelfish"))
                .get(0);
        return isBabelfish ? new BabelfishTarget(this) : target();
    }

    @Override
    public Fault classify(SQLException error) {
        return super.classify(translated(error));
    }

    @Override
    public String describe(SQLException error) {
        return super.describe(translated(error));
    }

    @Override
    public String describeSetup(SQLException error) {
        return super.describeSetup(translated(error));
    }

    @Override
    public Optional<Trigger.Complaint> complaint(SQLException error) {
        return super.complaint(translated(error));
    }

    /** The error as SQL Server would have raised it. */
    private static SQLException translated(SQLException thrown) {
        for (Throwable link : thrown) {
            if (link instanceof SQLException error && error.getErrorCode() == UNTRANSLATED) {
                String message = String.valueOf(error.getMessage());
                int number = NUMBERS.entrySet().stream()
                        .filter(known -> known.getKey().matcher(message).matches())
                        .mapToInt(Map.Entry::getValue)
                        .findFirst()
                        .orElse(-1);
                return new SQLException(
                        message, message.endsWith(OUT_OF_STEP) ? LOST_CONNECTION : error.getSQLState(), number);
            }
        }
        return thrown;
    }
}
