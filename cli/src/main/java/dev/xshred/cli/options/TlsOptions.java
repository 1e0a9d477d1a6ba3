package dev.xshred.cli.options;

import dev.xshred.pipeline.connect.Certificates;
import java.nio.file.Path;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The certificates for https to Kafka Connect. */
final class TlsOptions {
    @Option(
            names = "--connect-ca",
            paramLabel = "FILE",
            description = "Trust these certificates (PEM) for https, in place of Java's own.")
    private @Nullable Path authorities;

    @Option(
            names = "--connect-keystore",
            paramLabel = "FILE",
            description =
                    "A client certificate (PKCS12 or JKS), with its password in XSHRED_CONNECT_KEYSTORE_PASSWORD.")
    private @Nullable Path keystore;

    /** Null for Java's own. */
    @Nullable
    SSLContext context(Map<String, String> environment) {
        return Certificates.context(
                authorities, keystore, environment.getOrDefault("XSHRED_CONNECT_KEYSTORE_PASSWORD", ""));
    }
}
