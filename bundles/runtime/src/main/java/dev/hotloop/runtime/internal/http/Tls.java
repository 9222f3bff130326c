package dev.hotloop.runtime.internal.http;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Builds the TLS context. Causes are left out of its errors, since they may quote a key. */
final class Tls {
    private Tls() {}

    static SSLContext context(Access access) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(access.certificate().isEmpty() ? null : identity(access), trust(access), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new KubeconfigException(
                    "The kubeconfig's certificate-authority holds no PEM certificate. Copy it again.");
        }
    }

    /** Trusts only the kubeconfig's authority if it names one, else what the JVM trusts. */
    private static TrustManager[] trust(Access access) throws GeneralSecurityException, IOException {
        KeyStore store = null;
        if (!access.authority().isEmpty()) {
            store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(stream(access.authority()))) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyManager[] identity(Access access) {
        try {
            String algorithm = CertificateFactory.getInstance("X.509")
                    .generateCertificate(stream(access.certificate()))
                    .getPublicKey()
                    .getAlgorithm();
            // The passphrase guards only a key store in memory.
            return SSLUtils.keyManagers(
                    stream(access.certificate()), stream(access.key()), algorithm, "changeit", null, "changeit");
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new KubeconfigException(
                    "The kubeconfig's client-certificate and client-key cannot be used. Give both as PEM, with an unencrypted RSA or EC key.");
        }
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
    }
}
