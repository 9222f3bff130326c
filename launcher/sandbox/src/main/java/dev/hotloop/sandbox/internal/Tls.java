package dev.hotloop.sandbox.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hotloop.connection.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import javax.net.ssl.SSLContext;

/** TLS from the PEM files that an API server generates for itself. */
public final class Tls {
    private Tls() {}

    /** For a client that trusts these certificates and no others. */
    public static SSLContext trusting(Path certificates) throws IOException {
        try {
            String pem = Files.readString(certificates, ISO_8859_1);
            // A file that is still empty must not mean the JVM's authorities.
            Pem.authorities(pem);
            return Pem.context(null, pem);
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read " + certificates, e);
        }
    }

    /** For a server that presents this chain. */
    public static SSLContext serving(Path certificates, Path key) throws IOException {
        try {
            return Pem.context(
                    Pem.identity(Files.readString(certificates, ISO_8859_1), Files.readString(key, ISO_8859_1)), "");
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read " + certificates + " and " + key, e);
        }
    }

    /** A fresh RSA key, as PEM. */
    public static String newPrivateKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return Pem.encode(
                    "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
        } catch (GeneralSecurityException e) {
            throw new AssertionError("every JDK has RSA", e);
        }
    }
}
