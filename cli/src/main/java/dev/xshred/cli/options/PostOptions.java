package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.output.Poster;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For a command that can send its XML to a server. */
public final class PostOptions {
    private final Terminal terminal;

    @Option(
            names = "--post",
            paramLabel = "URL",
            description =
                    "POST each output document to this URL, with $$XSHRED_POST_AUTHORIZATION as the Authorization header.")
    private @Nullable String url;

    @Option(
            names = "--post-timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for an answer, and to retry a document. Default: 60.")
    private @Nullable Integer timeoutSeconds;

    public PostOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** @param out the command's {@code --out} */
    public Optional<Poster> poster(@Nullable Path out) {
        if (url != null && out != null) {
            throw new CommandException("give either --out or --post.");
        }
        if (timeoutSeconds != null && (url == null || timeoutSeconds < 1)) {
            throw new CommandException("--post-timeout goes with --post, and must be 1 or more.");
        }
        return Optional.ofNullable(url)
                .map(given -> new Poster(
                        address(given),
                        authorization(),
                        Duration.ofSeconds(Objects.requireNonNullElse(timeoutSeconds, 60)),
                        note -> Lines.print(terminal.err(), note)));
    }

    private @Nullable String authorization() {
        String header = Login.setting(null, terminal.environment(), "XSHRED_POST_AUTHORIZATION");
        // Checked here, since the HTTP client's own error would quote the secret.
        if (header != null && !header.strip().matches("[ -~]*")) {
            throw new CommandException("XSHRED_POST_AUTHORIZATION must be one line of ASCII, such as Bearer TOKEN.");
        }
        return header == null ? null : header.strip();
    }

    private static URI address(String given) {
        return HttpAddress.parse(given)
                .filter(address -> address.getUserInfo() == null)
                .orElseThrow(
                        () -> new CommandException(
                                "--post takes an http or https address without a login. Put the login in XSHRED_POST_AUTHORIZATION."));
    }
}
