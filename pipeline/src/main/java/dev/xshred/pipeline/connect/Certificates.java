package dev.xshred.pipeline.connect;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Sets up https to Kafka Connect. */
public final class Certificates {
    private Certificates() {}

    /**
     * Null for Java's own.
     *
     * @param authorities a PEM file of those to trust
     * @param keystore holds the client's certificate, under {@code password}
     */
    public static @Nullable SSLContext context(@Nullable Path authorities, @Nullable Path keystore, String password) {
        if (authorities == null && keystore == null) {
            return null;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keystore == null ? null : keys(keystore, password.toCharArray()),
                    authorities == null ? null : trust(authorities),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new PipelineException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private static KeyManager[] keys(Path file, char[] password) {
        try {
            var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStore.getInstance(file.toFile(), password), password);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new PipelineException(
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
            throw new PipelineException(file + ": no such file", e);
        } catch (IOException | GeneralSecurityException e) {
            throw new PipelineException("cannot read certificates from " + file + ". It must be a PEM file.", e);
        }
    }
}
