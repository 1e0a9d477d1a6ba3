package dev.xshred.cli.contract;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.PipelineDefaults;
import dev.xshred.cli.options.TargetOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Dialects;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.schema.SetupScript;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ddl",
        description = "Print the SQL that prepares a database for a contract; with --target, only what that lacks.",
        footer = "  xshred ddl --contract invoice.json --dialect postgresql --grant-to loader")
@Omits({Omits.Group.EXISTING_ROWS, Omits.Group.CREATING, Omits.Group.RETRIES})
public final class DdlCommand implements Callable<Integer> {
    private static final String USUAL_LOGIN = "xshred";

    private final Terminal terminal;

    @Mixin
    private PipelineDefaults defaults;

    @Mixin
    private ContractOptions options = new ContractOptions();

    @Option(names = "--dialect", paramLabel = "postgresql|sqlserver", description = "Default: that of the target.")
    private @Nullable String dialect;

    @Option(
            names = "--grant-to",
            paramLabel = "LOGIN",
            description = "The login that will load. Default: the target's; without a target, grants are comments.")
    private @Nullable String grantee;

    @Mixin
    private TargetOptions target;

    DdlCommand(Terminal terminal) {
        this.terminal = terminal;
        this.defaults = new PipelineDefaults(terminal);
        this.target = new TargetOptions(terminal);
    }

    @Override
    public Integer call() throws IOException, SQLException {
        defaults.apply(target);
        ContractSet contract = options.load();
        TargetSettings settings = target.settings(contract);
        if (target.login().isGiven()) {
            return printMissing(contract, settings);
        }
        SetupScript script = SetupScript.whole(
                contract.layout(), settings, named(), Objects.requireNonNullElse(grantee, USUAL_LOGIN));
        print(script.statements(), "");
        if (grantee == null) {
            // Granting to a login that does not exist would fail the script.
            terminal.out().println("-- The least that the loader's login needs. Name it with --grant-to.");
        }
        print(script.grants(), grantee == null ? "-- " : "");
        return ExitStatus.OK;
    }

    private int printMissing(ContractSet contract, TargetSettings settings) throws SQLException {
        ConnectionSettings connection = target.login().connection();
        if (dialect != null && !named().name().equals(connection.dialect().name())) {
            throw new CommandException(
                    "the target is " + connection.dialect().name() + ", and --dialect says " + dialect + ".");
        }
        SetupScript script = SetupScript.missing(contract.layout(), settings, connection, grantee);
        print(script.statements(), "");
        print(script.grants(), "");
        print(script.narrow().stream().map(Mismatch::toString).toList(), "-- ");
        if (script.isEmpty()) {
            terminal.out().println("-- Nothing is missing.");
        }
        script.unmended()
                .forEach(mismatch -> terminal.err().println("xshred ddl: this script does not fix " + mismatch));
        return script.unmended().isEmpty() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private Dialect named() {
        return Dialects.all().stream()
                .filter(known -> known.name().equalsIgnoreCase(dialect))
                .findFirst()
                .orElseThrow(() -> new CommandException("give --dialect "
                        + Dialects.all().stream().map(Dialect::name).collect(Collectors.joining(" or "))
                        + (dialect == null ? ", or a --target." : ".")));
    }

    private void print(List<String> statements, String margin) {
        for (String statement : statements) {
            (statement + ";").lines().forEach(line -> terminal.out().println(margin + line));
            if (statement.contains("\n")) {
                terminal.out().println();
            }
        }
    }
}
