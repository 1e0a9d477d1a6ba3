package dev.xshred.stack;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A throw-away PostgreSQL on a loopback port. It trusts every login, and is deleted when it is closed. */
public final class LocalPostgres implements AutoCloseable {
    private static final int NOBODY = 65_534;
    private static final String SETTINGS = """
            listen_addresses = '%s'
            port = %d
            unix_socket_directories = ''
            shared_buffers = 256MB
            max_wal_size = 4GB
            timezone = 'UTC'
            wal_level = logical
            max_prepared_transactions = 10
            """;

    private final Workspace workspace = new Workspace("postgres");
    private final Path binaries = workspace.folder().resolve("postgres");
    private final Path data = workspace.folder().resolve("data");
    private final int port = Ports.free();
    private final boolean root = isRoot();
    private final Server server =
            new Server("postgres", workspace, program("postgres", "-D", data.toString()), this::answers);

    LocalPostgres() {}

    public static LocalPostgres start() {
        var postgres = new LocalPostgres();
        try {
            postgres.setUpAndStart();
            return postgres;
        } catch (RuntimeException e) {
            postgres.close();
            throw e;
        }
    }

    public Server server() {
        return server;
    }

    public int port() {
        return port;
    }

    /** Logs in as the superuser. The database {@code postgres} always exists. */
    public String url(String database) {
        return url(database, "postgres");
    }

    public String url(String database, String user) {
        return "jdbc:postgresql://" + Ports.HOST + ":" + port + "/" + database + "?user=" + user;
    }

    /** Returns its {@link #url(String) URL}. */
    public String createDatabase(String name) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + statement.enquoteIdentifier(name, true));
        }
        return url(name);
    }

    @Override
    public void close() {
        workspace.close();
    }

    void setUpAndStart() {
        try {
            workspace.fill(() -> PostgresBinaries.unpackInto(binaries));
            if (root) {
                giveToNobody();
            }
            server.runTool(program(
                    "initdb",
                    "-D",
                    data.toString(),
                    "-U",
                    "postgres",
                    "-A",
                    "trust",
                    "-E",
                    "UTF8",
                    "--locale=C",
                    "-N"));
            Files.writeString(
                    data.resolve("postgresql.conf"), SETTINGS.formatted(Ports.HOST, port), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // A server that is only killed leaves its shared memory behind.
        workspace.beforeCleanUp(() -> {
            if (server.isAlive()) {
                server.runTool(program("pg_ctl", "stop", "-D", data.toString(), "-m", "immediate", "-t", "5"));
            }
        });
        server.start();
    }

    /** PostgreSQL refuses to run as root, so root runs it as nobody. */
    private ProcessBuilder program(String name, String... arguments) {
        List<String> command = new ArrayList<>();
        if (root) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(binaries.resolve("bin").resolve(name).toString());
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command);
        // The user's own PGPORT or PGDATA, or a locale that is not installed, must not reach this server.
        builder.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    private boolean isRoot() {
        try {
            Path folder = workspace.folder();
            return folder.getFileSystem().supportedFileAttributeViews().contains("unix")
                    && Files.getAttribute(folder, "unix:uid").equals(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void giveToNobody() throws IOException {
        try (Stream<Path> files = Files.walk(workspace.folder())) {
            for (Path file : files.toList()) {
                Files.setAttribute(file, "unix:uid", NOBODY, NOFOLLOW_LINKS);
            }
        }
    }

    private boolean answers() {
        try (Connection connection = DriverManager.getConnection(url("postgres"))) {
            return connection.isValid(5);
        } catch (SQLException notYet) {
            return false;
        }
    }
}
