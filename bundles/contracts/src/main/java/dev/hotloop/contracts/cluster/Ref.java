package dev.hotloop.contracts.cluster;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Pattern;

/**
 * Whose a Cluster is and where it lives.
 *
 * @param did the Cluster's {@code spec.account}. The tenant wrote it: check {@link #inOwnAccount} before acting in its name.
 * @param home the Cluster's workspace, {@code root:<account hash>:<cluster>}
 * @param name the Cluster's name
 */
public record Ref(String did, String home, String name) {
    private static final Pattern HOME = Pattern.compile("root:[a-z0-9][a-z0-9-]*:[a-z0-9-]*[a-z0-9]");
    private static final int HASH_LENGTH = 8;

    /** @throws IllegalArgumentException if {@code home} is not {@linkplain #isHome a home} */
    public Ref {
        if (!isHome(home)) {
            throw new IllegalArgumentException("'" + home + "' is not a home. A home is root:<account hash>:<name>.");
        }
    }

    /** Whether the path lies two levels below {@code root} and gives a well-formed {@link #key}. */
    public static boolean isHome(String path) {
        return HOME.matcher(path).matches();
    }

    /** The workspace above an account's homes, such as {@code root:gfv9o2oz} for {@code did:web:alice.example}. */
    public static String accountOf(String did) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(did.getBytes(StandardCharsets.UTF_8));
            return "root:" + new BigInteger(1, hash).toString(36).substring(0, HASH_LENGTH);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }

    /** The workspace above the home. */
    public String account() {
        return home.substring(0, home.lastIndexOf(':'));
    }

    /** Whether the home lies in the account that {@link #did} names. */
    public boolean inOwnAccount() {
        return account().equals(accountOf(did));
    }

    /**
     * The value of the label {@code socialweb.computer/cluster} on what is run for the Cluster, such as
     * {@code gfv9o2oz-lab}. It comes from the home alone, so two Clusters can have the same.
     */
    public String key() {
        return home.substring("root:".length()).replace(':', '-');
    }
}
