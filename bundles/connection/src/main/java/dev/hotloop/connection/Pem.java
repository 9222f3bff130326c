package dev.hotloop.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keys and certificates from PEM, which it reads as Go does: other blocks, and text between blocks, are skipped. Causes
 * are left out of its errors, since they may quote a key.
 */
public final class Pem {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
    private static final Pattern HEADERS_AND_SPACE = Pattern.compile("(?m)^.*:.*$|\\s");

    /** It guards only key stores in memory. */
    private static final String PASSPHRASE = "changeit";

    private record Block(String type, String base64) {
        String text() {
            return "-----BEGIN " + type + "-----\n" + base64 + "\n-----END " + type + "-----\n";
        }

        InputStream pem() {
            return new ByteArrayInputStream(text().getBytes(ISO_8859_1));
        }

        Certificate certificate() throws CertificateException {
            return CertificateFactory.getInstance("X.509").generateCertificate(pem());
        }
    }

    private Pem() {}

    /** @param type such as {@code CERTIFICATE} */
    public static String encode(String type, byte[] der) {
        return new Block(type, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)).text();
    }

    /** At least one. A bad certificate does not spoil a bundle of them. */
    public static List<Certificate> authorities(String pem) throws CertificateException {
        List<Certificate> authorities = new ArrayList<>();
        for (Block block : blocks(pem, "CERTIFICATE")) {
            try {
                authorities.add(block.certificate());
            } catch (CertificateException e) {
                // Skipped.
            }
        }
        if (authorities.isEmpty()) {
            throw new CertificateException("it holds no PEM certificate");
        }
        return authorities;
    }

    /** For a client or a server. It presents the identity, if there is one, and is {@link #trusting} the authorities. */
    public static SSLContext context(KeyStore.@Nullable PrivateKeyEntry identity, String authorities)
            throws GeneralSecurityException, IOException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity == null ? null : presenting(identity), trusting(authorities), null);
        return context;
    }

    /** Trusts those authorities alone, or the JVM's if the text is empty. */
    public static TrustManager[] trusting(String pem) throws GeneralSecurityException, IOException {
        KeyStore store = null;
        if (!pem.isEmpty()) {
            store = emptyStore();
            for (Certificate authority : authorities(pem)) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** A chain, with the key of its first certificate. */
    public static KeyStore.PrivateKeyEntry identity(String chainPem, String keyPem) throws GeneralSecurityException {
        try {
            List<Block> certificates = blocks(chainPem, "CERTIFICATE");
            List<Certificate> chain = new ArrayList<>();
            for (Block block : certificates) {
                chain.add(block.certificate());
            }
            PublicKey published = chain.get(0).getPublicKey();
            PrivateKey key = privateKey(
                    blocks(keyPem, "(.* )?PRIVATE KEY").get(0), certificates.get(0), published.getAlgorithm());
            requirePair(published, key);
            return new KeyStore.PrivateKeyEntry(key, chain.toArray(Certificate[]::new));
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new GeneralSecurityException(
                    "Give both as PEM, with the certificate's own unencrypted two-prime RSA, EC or Ed25519 key.");
        }
    }

    public static KeyManager[] presenting(KeyStore.PrivateKeyEntry identity)
            throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        store.setKeyEntry("own", identity.getPrivateKey(), PASSPHRASE.toCharArray(), identity.getCertificateChain());
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, PASSPHRASE.toCharArray());
        return factory.getKeyManagers();
    }

    /** The JDK reads PKCS #8, of any algorithm. fabric8 adds PKCS #1 and SEC 1, but knows only RSA and EC. */
    private static PrivateKey privateKey(Block key, Block certificate, String algorithm)
            throws GeneralSecurityException, IOException {
        if (!algorithm.equals("RSA") && !algorithm.equals("EC")) {
            return KeyFactory.getInstance(algorithm)
                    .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(key.base64)));
        }
        char[] passphrase = PASSPHRASE.toCharArray();
        KeyStore store =
                CertUtils.createKeyStore(certificate.pem(), key.pem(), algorithm, passphrase, null, passphrase);
        // The store also has the keys of javax.net.ssl.keyStore, if that is set.
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias) && certificate.certificate().equals(store.getCertificate(alias))) {
                return (PrivateKey) store.getKey(alias, passphrase);
            }
        }
        throw new GeneralSecurityException("no key");
    }

    /** Certificate and key are two files, so a rotation can be caught halfway. */
    private static void requirePair(PublicKey published, PrivateKey key) throws GeneralSecurityException {
        Signature signature = signature(key);
        byte[] message = {1};
        signature.initSign(key);
        signature.update(message);
        byte[] signed = signature.sign();
        signature.initVerify(published);
        signature.update(message);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("the key is another certificate's");
        }
    }

    static Signature signature(PrivateKey key) throws GeneralSecurityException {
        return Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
    }

    private static List<Block> blocks(String pem, String typePattern) {
        return BLOCK.matcher(pem)
                .results()
                .filter(found -> found.group(1).matches(typePattern))
                .map(found -> new Block(
                        found.group(1),
                        HEADERS_AND_SPACE.matcher(found.group(2)).replaceAll("")))
                .toList();
    }

    /** JKS, because PKCS #12 spends thousands of hash rounds on each key. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
