package dev.xshred.cli.records;

import static dev.xshred.cli.Orders.CONTRACT;
import static dev.xshred.cli.Orders.orders;
import static dev.xshred.cli.Orders.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.xshred.cli.Run;
import dev.xshred.database.postgres.TestPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server of the test's own. */
class PostTest {
    private record Request(String key, String idempotencyKey, String authorization, String body) {}

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();

    @TempDir
    Path folder;

    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            var headers = exchange.getRequestHeaders();
            InputStream body = headers.containsKey("Content-Encoding")
                    ? new GZIPInputStream(exchange.getRequestBody())
                    : exchange.getRequestBody();
            requests.add(new Request(
                    headers.getFirst("Xshred-Key"),
                    headers.getFirst("Idempotency-Key"),
                    headers.getFirst("Authorization"),
                    new String(body.readAllBytes(), UTF_8)));
            int status = Objects.requireNonNullElse(statuses.poll(), 204);
            // Zero stands for a connection that breaks before the answer.
            if (status != 0) {
                exchange.getResponseHeaders().add("Location", "/elsewhere");
                exchange.sendResponseHeaders(status, -1);
            }
            exchange.close();
        });
        server.start();
        write(folder.resolve("orders.xml"), orders(1, 3));
        write(
                folder.resolve("merge.json"),
                "{\"xshred\": 1, \"inputs\": {\"all\": {\"files\": \"orders.xml\", \"split\": \"order\", \"key\": \"@id\"}}}");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/in?token=s3cret";
    }

    private Run merge() {
        return Run.with(
                Map.of("XSHRED_POST_AUTHORIZATION", "Bearer t"),
                new byte[0],
                "merge",
                folder.resolve("merge.json"),
                "--post",
                url(),
                "--post-timeout",
                2);
    }

    @Test
    void eachDocumentIsSentUntilItIsTakenOrRefused() {
        statuses.addAll(List.of(503, 0, 201, 422));
        Run run = merge();
        assertThat(requests).extracting(Request::key).containsExactly("1", "1", "1", "2", "3");
        assertThat(requests.stream().map(Request::idempotencyKey).distinct()).hasSize(3);
        assertThat(requests.get(2).authorization()).isEqualTo("Bearer t");
        assertThat(requests.get(2).body()).startsWith("<?xml").contains("<document key=\"1\"><all><order id=\"1\">");
        assertThat(run.err()).contains("Refused by the server, 2: HTTP 422", "Merged 2 documents, and left out 1");
        assertThat(run.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 404, 307, 503})
    void anAnswerThatAnyDocumentWouldGetStopsTheRun(int status) {
        statuses.add(200);
        statuses.addAll(Collections.nCopies(1_000, status));
        Run run = merge();
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains("cannot post 2 to 127.0.0.1, after 1 document", "HTTP " + status)
                .doesNotContain("s3cret");
        assertThat(requests).extracting(Request::key).doesNotContain("3");
    }

    @Test
    void joinSendsItsOneFileWholeEachTime() {
        statuses.add(500);
        assertThat(Run.xshred("join", "--split", "order", "--gzip", "--post", url(), folder.resolve("orders.xml"))
                        .status())
                .isZero();
        assertThat(requests)
                .extracting(Request::body)
                .hasSize(2)
                .containsOnly(Run.xshred("join", "--split", "order", folder.resolve("orders.xml"))
                        .out());
    }

    @Nested
    class FromTables {
        @RegisterExtension
        final TestPostgres database = new TestPostgres();

        @Test
        void exportSendsEachDocument() {
            String target = database.settings().url() + "&user=postgres";
            assertThat(Run.xshred(
                                    "load",
                                    "--contract",
                                    CONTRACT,
                                    "--target",
                                    target,
                                    "--split",
                                    "order",
                                    folder.resolve("orders.xml"))
                            .status())
                    .isZero();
            Run.xshred("export", "--contract", CONTRACT, "--target", target, "--post", url());
            assertThat(requests)
                    .extracting(Request::body)
                    .hasSize(3)
                    .allMatch(body -> body.matches("(?s)<\\?xml[^>]*>\n<order id=\"\\d\">.*</order>\n"));
        }
    }
}
