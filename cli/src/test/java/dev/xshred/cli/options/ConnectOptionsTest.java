package dev.xshred.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.connect.ConnectClient;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Logins and TLS, against a server that asks for a client certificate and a password or token. */
class ConnectOptionsTest {
    private static final String STORE_PASSWORD = "store-password";
    private static final List<String> ACCEPTED =
            List.of("Basic " + Base64.getEncoder().encodeToString("ops:pä:ss".getBytes(UTF_8)), "Bearer t0ken");
    private static final AtomicInteger CONFLICTS = new AtomicInteger();

    @TempDir
    private static Path folder;

    private static HttpsServer server;

    @BeforeAll
    static void startServer() throws Exception {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned()) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters tls = getSSLContext().getDefaultSSLParameters();
                tls.setNeedClientAuth(true);
                parameters.setSSLParameters(tls);
            }
        });
        server.createContext("/connectors/a b/config", exchange -> {
            boolean known = ACCEPTED.contains(
                    String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            byte[] body = "{\"name\":\"a b\",\"topics\":\"größe\"}".getBytes(UTF_8);
            exchange.sendResponseHeaders(!known ? 401 : CONFLICTS.getAndDecrement() > 0 ? 409 : 200, body.length);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body);
            }
        });
        server.start();
    }

    @AfterAll
    static void stopServer() {
        server.stop(0);
    }

    @Test
    void logsInWithAPasswordOverMutualTlsAndOutlastsARebalance() {
        CONFLICTS.set(2);
        ConnectClient client =
                client(Map.of("XSHRED_CONNECT_PASSWORD", "pä:ss"), "--connect-user", "ops", ca(), keys());

        assertThat(client.config("a b")).contains(Map.of("topics", "größe"));
    }

    @Test
    void logsInWithAToken() {
        assertThat(client(Map.of("XSHRED_CONNECT_TOKEN", "t0ken\n"), ca(), keys())
                        .config("a b"))
                .isPresent();
    }

    @Test
    void aWrongPasswordIsNamedAsTheCauseButNotShown() {
        ConnectClient client =
                client(Map.of("XSHRED_CONNECT_PASSWORD", "wrong"), "--connect-user", "ops", ca(), keys());

        assertThatThrownBy(() -> client.config("a b"))
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("wrong");
    }

    @Test
    void anUnknownCertificateIsNotTrusted() {
        assertThatThrownBy(() -> client(Map.of(), keys()).config("a b")).hasMessageContaining("--connect-ca");
    }

    @Test
    void anotherServersNotFoundIsNoMissingConnector() {
        assertThatThrownBy(() -> client(Map.of(), ca(), keys()).config("other"))
                .hasMessageContaining("does not answer as Kafka Connect does");
    }

    private static String ca() {
        return "--connect-ca=" + folder.resolve("ca.pem");
    }

    private static String keys() {
        return "--connect-keystore=" + folder.resolve("keys.p12");
    }

    private static ConnectClient client(Map<String, String> variables, String... arguments) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("XSHRED_CONNECT_KEYSTORE_PASSWORD", STORE_PASSWORD);
        OutputStream nowhere = OutputStream.nullOutputStream();
        var options = new ConnectOptions(Terminal.of(InputStream.nullInputStream(), nowhere, nowhere, environment));
        return CommandLine.populateCommand(options, arguments)
                .client("https://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    private static SSLContext selfSigned() throws Exception {
        Path file = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>();
        keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.addAll(List.of("-genkeypair -alias test -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
        keytool.addAll(List.of("-keystore", file.toString(), "-storepass", STORE_PASSWORD));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        String certificate = Base64.getMimeEncoder()
                .encodeToString(store.getCertificate("test").getEncoded());
        Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n");
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, STORE_PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
