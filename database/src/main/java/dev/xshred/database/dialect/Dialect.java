package dev.xshred.database.dialect;

import dev.xshred.database.Fault;
import dev.xshred.database.catalog.Trigger;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** All that differs between databases. Each has a package of its own. */
public interface Dialect {
    /** The word after {@code jdbc:} in a URL. */
    String name();

    default String urlPrefix() {
        return "jdbc:" + name() + ":";
    }

    UrlSyntax urlSyntax();

    Driver driver();

    /** Properties of the driver that xshred depends on. */
    default Map<String, String> driverProperties() {
        return Map.of();
    }

    /** The server and database in a well-formed URL, as the driver reads them, and any schema that it selects. */
    String database(String url, Properties login) throws SQLException;

    SourceDialect source();

    /** A name as SQL text that means exactly that name. */
    String quote(String identifier);

    /** @param schema null for the login's default schema */
    default String qualify(@Nullable String schema, String name) {
        return schema == null ? quote(name) : quote(schema) + "." + quote(name);
    }

    Fault classify(SQLException error);

    /** The error's kind, code and the objects it names. Unlike its message, this never holds a data value. */
    String describe(SQLException error);

    /** As {@link #describe}, for a statement that writes no document, so that what the server quotes of it may be told. */
    default String describeSetup(SQLException error) {
        return describe(error);
    }

    /** Empty unless a trigger or function raised the error. */
    Optional<Trigger.Complaint> complaint(SQLException error);

    /** For printing definitions without a server. */
    TargetDialect target();

    /** For the server that a connection has reached. */
    default TargetDialect target(Connection connection) throws SQLException {
        return target();
    }
}
