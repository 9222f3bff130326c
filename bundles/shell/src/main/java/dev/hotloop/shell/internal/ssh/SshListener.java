package dev.hotloop.shell.internal.ssh;

import dev.hotloop.shell.internal.Shell;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.server.channel.ChannelSessionFactory;
import org.apache.sshd.server.forward.RejectAllForwardingFilter;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;

/** An SSH server that offers the shell to the holders of listed keys, and nothing else: no passwords, forwarding or files. */
record SshListener(SshServer server, String fingerprint) implements Closeable {
    private static final Duration LOGIN_LIMIT = Duration.ofSeconds(60);

    static SshListener open(Path home, SshConfig settings, Shell shell) throws IOException, GeneralSecurityException {
        Path secrets = Files.createDirectories(home.resolve("data/ssh"));
        Files.setPosixFilePermissions(secrets, PosixFilePermissions.fromString("rwx------"));
        SimpleGeneratorHostKeyProvider hostKey = new SimpleGeneratorHostKeyProvider(secrets.resolve("host_key"));
        String fingerprint = KeyUtils.getFingerPrint(hostKey.loadKeys(null).stream()
                .findFirst()
                .orElseThrow(() -> new GeneralSecurityException("no host key can be made in " + secrets))
                .getPublic());

        SshServer server = SshServer.setUpDefaultServer();
        // sshd would take an empty address for every address.
        server.setHost(settings.sshAddress().isBlank() ? "127.0.0.1" : settings.sshAddress());
        server.setPort(settings.sshPort());
        server.setKeyPairProvider(hostKey);
        server.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        server.setPublickeyAuthenticator(new AuthorizedKeys(home.resolve("etc/authorized_keys")));
        server.setChannelFactories(List.of(ChannelSessionFactory.INSTANCE));
        server.setForwardingFilter(RejectAllForwardingFilter.INSTANCE);
        server.setShellFactory(channel -> new SshSession(shell, home, null));
        server.setCommandFactory((channel, line) -> new SshSession(shell, home, line));
        CoreModuleProperties.AUTH_TIMEOUT.set(server, LOGIN_LIMIT);
        CoreModuleProperties.IDLE_TIMEOUT.set(server, Duration.ofMinutes(settings.sshIdleMinutes()));
        try {
            server.start();
        } catch (IOException | RuntimeException e) {
            server.close(true);
            throw e;
        }
        return new SshListener(server, fingerprint);
    }

    String address() {
        return server.getHost() + ":" + server.getPort();
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
