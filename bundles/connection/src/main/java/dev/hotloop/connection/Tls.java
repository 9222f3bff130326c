package dev.hotloop.connection;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Builds the TLS context that a kubeconfig asks for. */
final class Tls {
    private Tls() {}

    static SSLContext context(Access access) {
        Access.Credential credential = access.credential();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(credential.certificate().isEmpty() ? null : identity(credential), trust(access), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new KubeconfigException(
                    "The kubeconfig's certificate-authority holds no PEM certificate. Copy it again.");
        }
    }

    /** Like kubectl, trusts only the kubeconfig's authority if it names one. fabric8 would add the JVM's to it. */
    private static TrustManager[] trust(Access access) throws GeneralSecurityException, IOException {
        return access.verified()
                ? Pem.trusting(access.authority())
                : SSLUtils.trustManagers(null, null, true, null, null);
    }

    private static KeyManager[] identity(Access.Credential credential) {
        try {
            return Pem.presenting(Pem.identity(credential.certificate(), credential.key()));
        } catch (GeneralSecurityException | IOException e) {
            throw new KubeconfigException(
                    "The kubeconfig's client-certificate and client-key cannot be used. " + e.getMessage());
        }
    }
}
