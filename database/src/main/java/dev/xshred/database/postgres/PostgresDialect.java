package dev.xshred.database.postgres;

import dev.xshred.database.Fault;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.UrlSyntax;
import java.net.URL;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class PostgresDialect implements Dialect {
    private static final Pattern SEARCH_PATH =
            Pattern.compile("search[_-]path=((?:\\\\.|\\S)+)", Pattern.CASE_INSENSITIVE);

    private static final String SERVER = UrlSyntax.HOST + UrlSyntax.PORT;
    private static final UrlSyntax URL = new UrlSyntax(
            Pattern.compile("//|/|(?://" + SERVER + "(?:," + SERVER + ")*+/)?[^/:@=;]*"),
            '?',
            Pattern.compile("[?&]([^=&]*+)(?:=([^&]*+))?"),
            true,
            "jdbc:postgresql://HOST:PORT/DATABASE?NAME=VALUE&NAME=VALUE");

    @Override
    public UrlSyntax urlSyntax() {
        return URL;
    }

    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public Driver driver() {
        return new org.postgresql.Driver();
    }

    /** A named statement would outlive its transaction, which a pooler forbids, with a plan from when its table was small. */
    @Override
    public Map<String, String> driverProperties() {
        return Map.of("prepareThreshold", "0");
    }

    @Override
    public String database(String url, Properties login) {
        Properties parts = Objects.requireNonNull(org.postgresql.Driver.parseURL(url, login));
        String[] hosts = parts.getProperty("PGHOST", "").split(",", -1);
        String[] ports = parts.getProperty("PGPORT", "").split(",", -1);
        String servers = IntStream.range(0, hosts.length)
                .mapToObj(i -> hosts[i].toLowerCase(Locale.ROOT) + ":" + ports[Math.min(i, ports.length - 1)])
                .sorted()
                .collect(Collectors.joining(","));
        Matcher option = SEARCH_PATH.matcher(parts.getProperty("options", ""));
        String schema = parts.getProperty("currentSchema", option.find() ? option.group(1) : "");
        return servers + "/" + parts.getProperty("PGDBNAME", "") + (schema.isEmpty() ? "" : "/" + schema);
    }

    @Override
    public SourceDialect source() {
        return new PostgresSource(this);
    }

    @Override
    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public Fault classify(SQLException error) {
        return PostgresErrors.classify(error);
    }

    @Override
    public String describe(SQLException error) {
        return PostgresErrors.describe(error);
    }

    @Override
    public Optional<Trigger.Complaint> complaint(SQLException error) {
        return PostgresErrors.complaint(error);
    }

    @Override
    public TargetDialect target() {
        return new PostgresTarget(this);
    }
}
