package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.authoring.Counts;
import dev.xshred.database.Backoff;
import dev.xshred.database.Fault;
import dev.xshred.pipeline.PipelineException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Sends documents to a server, one request each and in order. It follows no redirect, which could lead them elsewhere. */
public final class Poster implements Output.Receiver {
    private static final Set<Integer> TRANSIENT = Set.of(408, 425, 429, 500, 502, 503, 504);
    private static final Set<Integer> ABOUT_THE_DOCUMENT = Set.of(400, 409, 412, 413, 422);

    private final URI url;
    private final @Nullable String authorization;
    private final Duration timeout;
    private final Consumer<String> notes;
    private final HttpClient http;
    private long posted;

    /**
     * @param timeout for one answer, and for the retries of one document
     * @param notes is told of each document that the server refuses
     */
    public Poster(URI url, @Nullable String authorization, Duration timeout, Consumer<String> notes) {
        this.url = url;
        this.authorization = authorization;
        this.timeout = timeout;
        this.notes = notes;
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
    }

    @Override
    public boolean receive(String key, byte[] document) throws IOException {
        return post(key, () -> new ByteArrayInputStream(document), document.length, Packing.PLAIN);
    }

    /** False if the server refuses this one document. Throws on an error that would affect every document. */
    boolean post(String key, IOSupplier<InputStream> content, long length, Packing packing) throws IOException {
        HttpRequest request = request(key, content, length, packing);
        Backoff backoff = new Backoff(timeout);
        try {
            while (true) {
                String problem;
                Duration asked = Duration.ZERO;
                try {
                    HttpResponse<Void> answer = http.send(request, BodyHandlers.discarding());
                    if (!TRANSIENT.contains(answer.statusCode())) {
                        return isTaken(key, answer.statusCode());
                    }
                    problem = "it answers with HTTP " + answer.statusCode();
                    asked = answer.headers()
                            .firstValue("Retry-After")
                            .filter(seconds -> seconds.matches("\\d{1,9}"))
                            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                            .orElse(asked);
                } catch (SSLException e) {
                    throw failure(key, "TLS fails: " + e.getMessage());
                } catch (IOException e) {
                    problem = e instanceof HttpTimeoutException ? "it does not answer in time" : "the connection fails";
                }
                Duration pause = backoff.after(Fault.PASSING).orElse(null);
                if (pause == null || asked.compareTo(timeout) > 0) {
                    throw failure(key, problem + ", and --post-timeout leaves no time to try again");
                }
                Thread.sleep(Math.max(pause.toMillis(), asked.toMillis()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private HttpRequest request(String key, IOSupplier<InputStream> content, long length, Packing packing)
            throws IOException {
        String encodedKey = URLEncoder.encode(key, UTF_8).replace("+", "%20");
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(timeout)
                .header("Content-Type", "application/xml; charset=utf-8")
                .header("Xshred-Key", encodedKey)
                // Lets the server recognise a request that is repeated because its response was lost.
                .header(
                        "Idempotency-Key",
                        "\""
                                + DigestUtils.sha256Hex(new SequenceInputStream(
                                        new ByteArrayInputStream((encodedKey + " ").getBytes(UTF_8)), content.get()))
                                + "\"")
                .POST(BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(content.asSupplier()), length));
        if (packing == Packing.GZIP) {
            request.header("Content-Encoding", "gzip");
        }
        return (authorization == null ? request : request.header("Authorization", authorization)).build();
    }

    private boolean isTaken(String key, int status) {
        if (status / 100 == 2) {
            posted++;
            return true;
        }
        if (!ABOUT_THE_DOCUMENT.contains(status)) {
            throw failure(
                    key,
                    "it answers with HTTP " + status
                            + (status == 401 || status == 403
                                    ? "; XSHRED_POST_AUTHORIZATION gives the Authorization header"
                                    : status / 100 == 3 ? "; give the address that it redirects to" : ""));
        }
        notes.accept("Refused by the server, " + key + ": HTTP " + status);
        return false;
    }

    /** Only the host is named, since a path or a query may hold a secret. */
    private PipelineException failure(String key, String reason) {
        return new PipelineException("cannot post " + key + " to " + url.getHost() + ", after "
                + Counts.count(posted, "document") + ": " + reason + ".");
    }
}
