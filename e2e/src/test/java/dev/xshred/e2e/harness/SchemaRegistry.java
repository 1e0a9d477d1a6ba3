package dev.xshred.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** As much of Apicurio's REST API as its converters use, on a loopback port. */
public final class SchemaRegistry implements AutoCloseable {
    private static final Pattern BY_ID = Pattern.compile(".*/ids/\\w+/(\\d+)/?(references)?");

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> schemas = new ArrayList<>();

    public SchemaRegistry() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    public String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        Matcher known = BY_ID.matcher(exchange.getRequestURI().getPath());
        String body = !known.matches()
                ? register(exchange)
                : known.group(2) != null ? "[]" : schemas.get(Integer.parseInt(known.group(1)) - 1);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, 0);
        try (exchange) {
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private String register(HttpExchange exchange) throws IOException {
        JsonNode sent = JsonMapper.shared().readTree(exchange.getRequestBody());
        schemas.add(sent.has("content") ? sent.path("content").asString() : sent.toString());
        return JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "id",
                        "schema",
                        "version",
                        "1",
                        "type",
                        "AVRO",
                        "globalId",
                        schemas.size(),
                        "contentId",
                        schemas.size()));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
