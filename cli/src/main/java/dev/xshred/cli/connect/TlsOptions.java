package dev.xshred.cli.connect;

import dev.xshred.cli.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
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
        if (authorities == null && keystore == null) {
            return null;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keystore == null ? null : keys(keystore, environment),
                    authorities == null ? null : trust(authorities),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new CommandException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private static KeyManager[] keys(Path file, Map<String, String> environment) {
        char[] password =
                environment.getOrDefault("XSHRED_CONNECT_KEYSTORE_PASSWORD", "").toCharArray();
        try {
            var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStore.getInstance(file.toFile(), password), password);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new CommandException(
                    "cannot open the keystore " + file + ". Check the file, and XSHRED_CONNECT_KEYSTORE_PASSWORD.", e);
        }
    }

    private static TrustManager[] trust(Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (NoSuchFileException e) {
            throw new CommandException(file + ": no such file", e);
        } catch (IOException | GeneralSecurityException e) {
            throw new CommandException("cannot read certificates from " + file + ". It must be a PEM file.", e);
        }
    }
}
