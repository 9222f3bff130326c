package dev.hotloop.sandbox.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS from the PEM files that an API server generates for itself. */
public final class Tls {
    /** The start of a PKCS #8 structure's content: version 0 and the identifier of RSA. */
    private static final byte[] PKCS8_RSA = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    private Tls() {}

    /** For a client that trusts these certificates and no others. */
    public static SSLContext trusting(Path certificates) throws IOException {
        try {
            KeyStore store = emptyStore();
            for (Certificate certificate : read(certificates)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read " + certificates, e);
        }
    }

    /** For a server that presents this chain. */
    public static SSLContext serving(Path certificates, Path rsaKey) throws IOException {
        try {
            KeyStore store = emptyStore();
            char[] noPassword = {};
            store.setKeyEntry("server", readKey(rsaKey), noPassword, read(certificates));
            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, noPassword);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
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

    /** Go writes PKCS #1 and Java reads only PKCS #8, which is the same key in an envelope. */
    private static PrivateKey readKey(Path file) throws GeneralSecurityException, IOException {
        byte[] key = Base64.getMimeDecoder().decode(Files.readString(file).replaceAll("-----[A-Z ]+-----", ""));
        int content = PKCS8_RSA.length + 4 + key.length;
        ByteBuffer envelope = ByteBuffer.allocate(4 + content)
                .putShort((short) 0x3082) // a sequence, with a length of two bytes
                .putShort((short) content)
                .put(PKCS8_RSA)
                .putShort((short) 0x0482) // an octet string, likewise
                .putShort((short) key.length)
                .put(key);
        return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(envelope.array()));
    }
}
