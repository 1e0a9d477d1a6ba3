package dev.xshred.pipeline.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON over HTTP to one Connect worker. */
final class Rest {

    private static final int NOT_FOUND = 404;
    private static final int REBALANCING = 409;

    private final String base;
    private final ConnectAccess access;
    private final HttpClient http;

    Rest(URI url, ConnectAccess access) {
        this.base = url.toString().replaceAll("/+$", "");
        this.access = access;
        var builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(access.timeout());
        if (access.tls() != null) {
            builder.sslContext(access.tls());
        }
        this.http = builder.build();
    }

    JsonNode get(String path) {
        return send("GET", path, null);
    }

    Optional<JsonNode> find(String path) {
        HttpResponse<String> response = settled("GET", path, null);
        // Only Connect's own 404 is JSON. Any other comes from a wrong URL, and must not read as "no such connector".
        boolean absent = response.statusCode() == NOT_FOUND && response.body().contains("\"error_code\"");
        return absent ? Optional.empty() : Optional.of(bodyOf(response));
    }

    JsonNode send(String method, String path, @Nullable Object body) {
        return bodyOf(settled(method, path, body));
    }

    /** Repeats a request for as long as the cluster is rebalancing. */
    private HttpResponse<String> settled(String method, String path, @Nullable Object body) {
        return Await.askUntil(access.timeout(), () -> exchange(method, path, body), answer -> !isRebalancing(answer));
    }

    private static boolean isRebalancing(HttpResponse<String> response) {
        return response.statusCode() == REBALANCING
                || (response.statusCode() == 500 && response.body().contains("a rebalance is expected"));
    }

    private HttpResponse<String> exchange(String method, String path, @Nullable Object body) {
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(access.timeout())
                .header("Accept", "application/json")
                .header("Content-Type", "application/json")
                .method(
                        method,
                        body == null
                                ? BodyPublishers.noBody()
                                : BodyPublishers.ofByteArray(JsonMapper.shared().writeValueAsBytes(body)));
        if (access.authorization() != null) {
            request.header("Authorization", access.authorization());
        }
        try {
            return http.send(request.build(), BodyHandlers.ofString(UTF_8));
        } catch (HttpTimeoutException e) {
            throw failure("did not answer within " + access.timeout().toSeconds() + " seconds. See --timeout.", e);
        } catch (ConnectException e) {
            throw failure("cannot be reached. Check the address, and that the worker is running.", e);
        } catch (SSLException e) {
            throw failure(
                    "refused TLS or is not trusted: " + e.getMessage()
                            + "\nGive its authority's certificate with --connect-ca, and yours with --connect-keystore.",
                    e);
        } catch (IOException e) {
            throw failure("broke off the connection. Check whether it expects https or a client certificate.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("interrupted.", e);
        }
    }

    private JsonNode bodyOf(HttpResponse<String> response) {
        int status = response.statusCode();
        if (status == 401 || status == 403) {
            throw new LoginRefused("Kafka Connect at " + base + " refused the login (HTTP " + status
                    + "). Set --connect-user and XSHRED_CONNECT_PASSWORD, or XSHRED_CONNECT_TOKEN.");
        }
        JsonNode body;
        try {
            body = JsonMapper.shared().readTree(response.body());
        } catch (JacksonException e) {
            throw new PipelineException(base + " does not answer as Kafka Connect does (HTTP " + status + ").", e);
        }
        if (status / 100 != 2) {
            throw new PipelineException("Kafka Connect at " + base + " answered " + status + ": "
                    + body.path("message").asString("").strip());
        }
        return body;
    }

    private PipelineException failure(String what, Exception cause) {
        return new PipelineException("Kafka Connect at " + base + " " + what, cause);
    }
}
