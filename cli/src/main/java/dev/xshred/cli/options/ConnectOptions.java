package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.connect.ConnectAccess;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.deploy.Deployment;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command reaches Kafka Connect. */
public final class ConnectOptions {
    @Option(
            names = "--connect",
            paramLabel = "URL",
            description = "A worker's REST address. Default: the pipeline's connect.url, else XSHRED_CONNECT_URL.")
    private @Nullable String url;

    @Option(
            names = "--connect-user",
            paramLabel = "NAME",
            description = "Log in with the password in XSHRED_CONNECT_PASSWORD. For a bearer token, set"
                    + " XSHRED_CONNECT_TOKEN instead.")
    private @Nullable String user;

    @Mixin
    private TlsOptions tls = new TlsOptions();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for each answer or change of state. Default: ${DEFAULT-VALUE}.")
    private int timeoutSeconds = 90;

    private final Map<String, String> environment;

    public ConnectOptions(Terminal terminal) {
        this.environment = terminal.environment();
    }

    public Duration timeout() {
        if (timeoutSeconds < 1) {
            throw new CommandException("--timeout must be at least 1 second.");
        }
        return Duration.ofSeconds(timeoutSeconds);
    }

    /** Whether anything gives the cluster's address. */
    public boolean isKnown(PipelineFile file) {
        return url != null || file.connectUrl() != null || environment.containsKey("XSHRED_CONNECT_URL");
    }

    public Deployment deployment(PipelineFile file) {
        return new Deployment(client(file.connectUrl()), file.pipeline(), timeout());
    }

    /** @param pipelineUrl the address in the pipeline's file, if it has one */
    public ConnectClient client(@Nullable String pipelineUrl) {
        String given = url != null ? url : pipelineUrl != null ? pipelineUrl : environment.get("XSHRED_CONNECT_URL");
        if (given == null) {
            throw new CommandException(
                    "no address for Kafka Connect. Give --connect URL, or \"connect.url\" in the pipeline's file.");
        }
        return new ConnectClient(
                address(given), new ConnectAccess(authorization(), tls.context(environment), timeout()));
    }

    private static URI address(String given) {
        if (given.contains("@")) {
            throw new CommandException(
                    "Kafka Connect's address holds a login. Use --connect-user and XSHRED_CONNECT_PASSWORD instead.");
        }
        return HttpAddress.parse(given)
                .orElseThrow(() -> new CommandException(
                        given + " is not an address of Kafka Connect, such as http://connect:8083."));
    }

    private @Nullable String authorization() {
        if (user == null) {
            String token = environment.get("XSHRED_CONNECT_TOKEN");
            return token == null ? null : ConnectAccess.bearer(token);
        }
        String password = environment.get("XSHRED_CONNECT_PASSWORD");
        if (password == null) {
            throw new CommandException("--connect-user needs its password in XSHRED_CONNECT_PASSWORD.");
        }
        return ConnectAccess.basic(user, password);
    }
}
