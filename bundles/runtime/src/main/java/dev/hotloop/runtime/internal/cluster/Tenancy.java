package dev.hotloop.runtime.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.support.Sha256;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * The namespaces that one workspace has on a service cluster, for one export: {@code SCOPE-WORKSPACE--NAMESPACE}.
 *
 * <p>Only an object's namespace says whose it is. A tenant can choose the part after the two hyphens, and may get any
 * label or annotation onto an object, but has no say in the part before. These names and marks are stored on service
 * clusters, so they must not change.
 *
 * @param scope stands for the installation and the export
 * @param workspace the id of its logical cluster, which a workspace that is made again does not keep
 */
public record Tenancy(String scope, String workspace) {
    /** A label on everything. The watches select by it. */
    public static final String INSTALLATION = "hotloop.dev/installation";

    /** A label on everything, whose value is the {@link #prefix}. It narrows a list that the server answers. */
    public static final String TENANT = "hotloop.dev/tenant";

    /** A label on a child. */
    public static final String OWNER_UID = "hotloop.dev/owner-uid";

    /** An annotation on a child: {@code PLURAL.GROUP/NAMESPACE/NAME}. */
    public static final String OWNER = "hotloop.dev/owner";

    /** An annotation on a namespace: the workspace's path. */
    public static final String PATH = "hotloop.dev/workspace-path";

    /** An annotation on a namespace: the URL of the endpoint that serves the workspace. */
    public static final String ENDPOINT = "hotloop.dev/endpoint";

    /** An annotation on a namespace: the hosts' signature of the endpoint. */
    public static final String SIGNATURE = "hotloop.dev/endpoint-signature";

    private static final int SCOPE_LENGTH = 10;
    private static final int HASH_LENGTH = 8;
    private static final int LONGEST_NAMESPACE = 63;
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9-]*");
    private static final Pattern WORKSPACE = Pattern.compile("(?=.{1,36}$)[a-z0-9]+(-[a-z0-9]+)*");

    /** @param installation its id */
    public static String scopeOf(String installation, String export) {
        return hash(installation + "\n" + export, SCOPE_LENGTH);
    }

    /** @throws ApiException.Invalid if the id could be taken for another's in a namespace's name. kcp makes no such ids. */
    public static Tenancy of(String installation, String export, String workspace) {
        if (!WORKSPACE.matcher(workspace).matches()) {
            throw new ApiException.Invalid("The logical cluster '" + workspace + "' cannot have namespaces on another"
                    + " cluster, since its id is too long or not fit for a name. Use an ordinary workspace.");
        }
        return new Tenancy(scopeOf(installation, export), workspace);
    }

    /** The inverse of {@link #keyCluster}. A namespace that Hotloop has not named gives a scope that nobody has. */
    public static Tenancy ofKeyCluster(String cluster) {
        int hyphen = cluster.indexOf('-');
        return new Tenancy(
                hyphen < 0 ? "" : cluster.substring(Key.BY_NAMESPACE.length(), hyphen), cluster.substring(hyphen + 1));
    }

    public String prefix() {
        return scope + "-" + workspace;
    }

    /** The {@link Key#cluster} of its objects. */
    public String keyCluster() {
        return Key.BY_NAMESPACE + prefix();
    }

    /** The real name of one of the workspace's namespaces. A real name stays as it is, and so does an empty one. */
    public String namespace(String asked) {
        String start = prefix() + Key.PREFIX_END;
        if (!NAMESPACE.matcher(asked).matches()) {
            // No namespace has such a name, and it must not get into a URL.
            return start + "-" + hash(asked, HASH_LENGTH);
        }
        if (asked.isEmpty() || (asked.startsWith(start) && asked.length() <= LONGEST_NAMESPACE)) {
            return asked;
        }
        String whole = start + asked;
        return whole.length() < LONGEST_NAMESPACE
                ? whole
                : whole.substring(0, LONGEST_NAMESPACE - HASH_LENGTH) + hash(asked, HASH_LENGTH);
    }

    static String hash(String text, int length) {
        return HexFormat.of()
                .formatHex(Sha256.newDigest().digest(text.getBytes(UTF_8)))
                .substring(0, length);
    }
}
