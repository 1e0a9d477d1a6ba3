package dev.xshred.database.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.xshred.database.Fault;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.UrlSyntax;
import java.net.URL;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

public class SqlServerDialect implements Dialect {
    private static final UrlSyntax URL = new UrlSyntax(
            Pattern.compile("// *" + UrlSyntax.HOST + "(?:\\\\+[\\p{L}\\p{N}_$#-]++)?" + UrlSyntax.PORT + " *"),
            ';',
            Pattern.compile(";([^=;]*+)(?:=( *+\\{(?:[^}]|}})*+}[^;]*+|[^;]*+))?"),
            false,
            "jdbc:sqlserver://HOST:PORT;NAME=VALUE;NAME=VALUE");

    @Override
    public UrlSyntax urlSyntax() {
        return URL;
    }

    @Override
    public String name() {
        return "sqlserver";
    }

    @Override
    public Driver driver() {
        return new SQLServerDriver();
    }

    @Override
    public Map<String, String> driverProperties() {
        return Map.of(
                // Otherwise a character outside the database's code page arrives as a question mark.
                "sendStringParametersAsUnicode", "true",
                // As text, a date would be read by the login's language.
                "sendTemporalDataTypesAsStringForBulkCopy", "false",
                // The cache would miss a change to a table.
                "cacheBulkCopyMetadata", "false",
                // The count of a statement itself, not of a trigger's.
                "lastUpdateCount", "true",
                // A lost connection must be noticed: its transaction, locks and temporary tables went with it.
                "connectRetryCount", "0");
    }

    @Override
    public String database(String url, Properties login) throws SQLException {
        Properties parts = new Properties();
        for (DriverPropertyInfo part : driver().getPropertyInfo(url, login)) {
            if (part.value != null && !part.value.isEmpty()) {
                parts.setProperty(part.name, part.value);
            }
        }
        String instance = parts.getProperty("instanceName");
        String server = parts.getProperty("serverName", "localhost") + (instance == null ? "" : "\\" + instance);
        String port = parts.getProperty("portNumber", "0");
        return server.toLowerCase(Locale.ROOT) + (port.equals("0") || port.equals("1433") ? "" : ":" + port) + "/"
                + parts.getProperty("databaseName", "");
    }

    @Override
    public SourceDialect source() {
        return new SqlServerSource(this);
    }

    @Override
    public Optional<Trigger.Complaint> complaint(SQLException error) {
        return SqlServerErrors.complaint(error);
    }

    @Override
    public TargetDialect target() {
        return new SqlServerTarget(this);
    }

    @Override
    public String quote(String identifier) {
        return '[' + identifier.replace("]", "]]") + ']';
    }

    @Override
    public Fault classify(SQLException error) {
        return SqlServerErrors.classify(error);
    }

    @Override
    public String describe(SQLException error) {
        return SqlServerErrors.describe(error);
    }

    @Override
    public String describeSetup(SQLException error) {
        return SqlServerErrors.describeSetup(error);
    }
}
