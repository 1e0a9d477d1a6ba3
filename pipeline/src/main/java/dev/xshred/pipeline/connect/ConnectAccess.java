package dev.xshred.pipeline.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The login, TLS settings and timeout for requests to a Connect worker.
 *
 * @param authorization the value of the header
 * @param tls null for Java's own
 */
public record ConnectAccess(
        @Nullable String authorization, @Nullable SSLContext tls, Duration timeout) {
    static final ConnectAccess OPEN = new ConnectAccess(null, null, Duration.ofSeconds(90));

    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public static String bearer(String token) {
        return "Bearer " + token.replaceAll("\\s", "");
    }

    /** Leaves out the login. */
    @Override
    public String toString() {
        return "ConnectAccess";
    }
}
