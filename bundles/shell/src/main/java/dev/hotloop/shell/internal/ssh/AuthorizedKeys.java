package dev.hotloop.shell.internal.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.config.keys.AuthorizedKeyEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.server.auth.pubkey.PublickeyAuthenticator;
import org.apache.sshd.server.session.ServerSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits the keys of a file in OpenSSH's format, which is read at every login. A bad line locks out only its own key. */
record AuthorizedKeys(Path file) implements PublickeyAuthenticator {
    /** Who a session belongs to: its key's comment and fingerprint. The user name is the client's own claim, and ignored. */
    static final AttributeKey<String> WHO = new AttributeKey<>();

    private static final Logger LOG = LoggerFactory.getLogger(AuthorizedKeys.class);

    @Override
    public boolean authenticate(String user, PublicKey key, ServerSession session) {
        Optional<String> who = holderOf(key);
        who.ifPresentOrElse(
                name -> session.setAttribute(WHO, name),
                () -> LOG.info(
                        "SSH refused the key {} from {}", KeyUtils.getFingerPrint(key), session.getClientAddress()));
        return who.isPresent();
    }

    Optional<String> holderOf(PublicKey key) {
        List<String> lines;
        try {
            lines = new String(Files.readAllBytes(file), UTF_8)
                    .replace("\ufeff", "")
                    .lines()
                    .toList();
        } catch (IOException e) {
            LOG.warn("SSH admits nobody, because {} cannot be read. Put public keys there, one a line.", file);
            return Optional.empty();
        }
        for (int i = 0; i < lines.size(); i++) {
            try {
                AuthorizedKeyEntry entry = AuthorizedKeyEntry.parseAuthorizedKeyEntry(lines.get(i));
                if (entry != null && matches(entry, key, i + 1)) {
                    String comment = Objects.requireNonNullElse(entry.getComment(), "");
                    return Optional.of((comment + " " + KeyUtils.getFingerPrint(key)).strip());
                }
            } catch (IOException | GeneralSecurityException | RuntimeException e) {
                LOG.warn("Line {} of {} is not a public key. Paste the content of a .pub file there.", i + 1, file);
            }
        }
        return Optional.empty();
    }

    private boolean matches(AuthorizedKeyEntry entry, PublicKey key, int line)
            throws IOException, GeneralSecurityException {
        if (!entry.getLoginOptions().isEmpty()) {
            LOG.warn("Line {} of {} is ignored, since its options would not be enforced. Remove them.", line, file);
            return false;
        }
        return KeyUtils.compareKeys(key, entry.resolvePublicKey(null, PublicKeyEntryResolver.FAILING));
    }
}
