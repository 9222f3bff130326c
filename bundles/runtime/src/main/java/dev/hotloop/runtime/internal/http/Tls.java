package dev.hotloop.runtime.internal.http;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;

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
            PublicKey published = CertificateFactory.getInstance("X.509")
                    .generateCertificate(stream(access.certificate()))
                    .getPublicKey();
            String algorithm = published.getAlgorithm();
            // The passphrase guards only a key store in memory.
            KeyManager[] managers = SSLUtils.keyManagers(
                    stream(access.certificate()), stream(access.key()), algorithm, "changeit", null, "changeit");
            X509KeyManager keys = (X509KeyManager) managers[0];
            requirePair(published, keys.getPrivateKey(keys.getClientAliases(algorithm, null)[0]));
            return managers;
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new KubeconfigException(
                    "The kubeconfig's client-certificate and client-key cannot be used. Give both as PEM, with the certificate's own unencrypted RSA or EC key.");
        }
    }

    /** Certificate and key are two files, so a rotation can be caught halfway. */
    private static void requirePair(PublicKey published, PrivateKey key) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(published);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("the key is another certificate's");
        }
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
    }
}
