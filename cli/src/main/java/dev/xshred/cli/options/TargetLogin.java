package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.login.Logins;
import dev.xshred.pipeline.login.SqlServerAddress;
import dev.xshred.pipeline.login.WorkerReferences;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Names the target database and who logs in to it, for every command that connects to one. */
public final class TargetLogin {
    private static final String PASSWORD_VARIABLE = Logins.TARGET_PASSWORD_VARIABLE;

    private static final String EXTRACTOR = "XML_EXTRACTOR_DB_";

    private final Map<String, String> environment;

    @Option(
            names = "--target",
            paramLabel = "URL",
            description = "The target's JDBC URL. Default: the pipeline file's, else $XSHRED_TARGET.")
    private @Nullable String url;

    @Option(
            names = {"--user", "--username"},
            paramLabel = "NAME",
            description = "The target's login. Default: $XSHRED_TARGET_USER.")
    private @Nullable String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "A file with the target's password. Default: the password in $XSHRED_TARGET_PASSWORD.")
    private @Nullable Path passwordFile;

    /** Declared only so that the parser does not take the password for a path, and print it. */
    @Option(names = "--password", hidden = true)
    private @Nullable String refusedPassword;

    @Option(
            names = "--server",
            paramLabel = "HOST",
            description = "With --database, a SQL Server in place of --target: HOST, HOST,PORT or HOST\\INSTANCE.")
    private @Nullable String server;

    @Option(names = "--database", paramLabel = "NAME", description = "The database on --server.")
    private @Nullable String database;

    @Option(names = "--trust-server-certificate", description = "Do not check the certificate of --server.")
    private boolean trustCertificate;

    private @Nullable String sinkPassword;

    public TargetLogin(Terminal terminal) {
        this.environment = terminal.environment();
    }

    /** Whether one of its options is on the command line. Ask before {@link #defaultTo}. */
    public boolean hasOptions() {
        return hasAddress()
                || trustCertificate
                || Stream.of(user, passwordFile, refusedPassword).anyMatch(Objects::nonNull);
    }

    /** Whether the command line itself says where the target is. Ask before {@link #defaultTo}. */
    public boolean hasAddress() {
        return url != null || server != null || database != null;
    }

    /**
     * Fills missing options from a sink's settings, unless the options name a server, which must not get the sink's
     * login.
     */
    public void defaultTo(Map<String, String> sink) {
        if (hasAddress()) {
            return;
        }
        url = resolved(sink, "connection.url");
        user = user != null ? user : resolved(sink, "connection.user");
        if (passwordFile == null && Login.setting(null, environment, PASSWORD_VARIABLE) == null) {
            sinkPassword = resolved(sink, "connection.password");
        }
    }

    private @Nullable String resolved(Map<String, String> sink, String setting) {
        String value = sink.get(setting);
        return value == null ? null : WorkerReferences.resolve("target", setting, value.strip(), environment);
    }

    /** Whether a flag or the environment names a target, for commands that can do without. */
    public boolean isGiven() {
        return Login.setting(url, environment, "XSHRED_TARGET") != null || namesServer();
    }

    /** Whether the target is named as the Python extractor names the one database that it reads and writes. */
    public boolean namesServer() {
        return server != null
                || database != null
                || (Login.setting(url, environment, "XSHRED_TARGET") == null
                        && Login.setting(null, environment, EXTRACTOR + "SERVER") != null);
    }

    public ConnectionSettings connection() {
        if (refusedPassword != null) {
            throw new CommandException("other users can see a password on the command line."
                    + " Put it in XSHRED_TARGET_PASSWORD, or in a file for --password-file.");
        }
        if (namesServer()) {
            return sqlServer();
        }
        if (trustCertificate) {
            throw new CommandException(
                    "--trust-server-certificate goes with --server. In a URL, set trustServerCertificate=true.");
        }
        String address = Login.setting(url, environment, "XSHRED_TARGET");
        if (address == null) {
            throw new CommandException(
                    "name the target, for example with --target jdbc:postgresql://localhost/shop or XSHRED_TARGET.");
        }
        return new ConnectionSettings(
                address.strip(),
                Login.setting(user, environment, "XSHRED_TARGET_USER"),
                sinkPassword != null ? sinkPassword : Login.password(passwordFile, environment, PASSWORD_VARIABLE));
    }

    /** As {@link #connection}, once the server has let the login in. */
    public ConnectionSettings testedConnection() {
        return Logins.tested(connection());
    }

    private ConnectionSettings sqlServer() {
        String host = Login.setting(server, environment, EXTRACTOR + "SERVER");
        String name = Login.setting(database, environment, EXTRACTOR + "DATABASE");
        if (url != null || host == null || name == null) {
            throw new CommandException("give either --target, or both --server and --database.");
        }
        String login = Login.setting(user, environment, "XSHRED_TARGET_USER", EXTRACTOR + "USERNAME");
        String address = new SqlServerAddress(host, name).url()
                + (trustCertificate ? ";trustServerCertificate=true" : "")
                + (login == null ? ";integratedSecurity=true" : "");
        return new ConnectionSettings(
                address, login, Login.password(passwordFile, environment, PASSWORD_VARIABLE, EXTRACTOR + "PASSWORD"));
    }
}
