package dev.hotloop.sandbox.internal;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;

/** TLS from the PEM files that an API server generates for itself. */
public final class Tls {
    /** For key stores that exist only in memory. */
    private static final String PASSWORD = "unused";

    private Tls() {}

    /** For a client that trusts these certificates and no others. */
    public static SSLContext trusting(Path certificates) throws IOException {
        try {
            KeyStore store = emptyStore();
            for (Certificate certificate : read(certificates)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
            return SSLContexts.custom().loadTrustMaterial(store, null).build();
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read " + certificates, e);
        }
    }

    /** For a server that presents this chain. */
    public static SSLContext serving(Path certificates, Path rsaKey) throws IOException {
        try {
            Certificate[] chain = read(certificates);
            // fabric8 reads the PKCS #1 that Go writes. Its store also has the user's default keys, so only ours is
            // copied.
            KeyStore all = CertUtils.createKeyStore(
                    null, certificates.toString(), null, rsaKey.toString(), "RSA", PASSWORD, null, null);
            char[] password = PASSWORD.toCharArray();
            KeyStore store = emptyStore();
            store.setKeyEntry("server", all.getKey(all.getCertificateAlias(chain[0]), password), password, chain);
            return SSLContexts.custom().loadKeyMaterial(store, password).build();
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read " + certificates + " and " + rsaKey, e);
        }
    }

    /** A fresh RSA key, as PEM. */
    public static String newPrivateKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
            String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key);
            return "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n";
        } catch (GeneralSecurityException e) {
            throw new AssertionError("every JDK has RSA", e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Certificate[] read(Path file) throws GeneralSecurityException, IOException {
        try (InputStream in = Files.newInputStream(file)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (chain.length == 0) {
                throw new IOException(file + " holds no certificate");
            }
            return chain;
        }
    }
}
