package dev.hotloop.install;

import dev.hotloop.connection.Access;
import dev.hotloop.connection.Credentials;
import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.connection.KubeconfigException;
import dev.hotloop.connection.ServerKind;
import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Yaml;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An administrator's connection to kcp, or to a plain Kubernetes cluster, where a workspace's path is ignored.
 * Thread-safe. Calls block, and fail with an {@link InstallException}.
 */
public final class ControlPlane implements AutoCloseable {
    private static final String NAME = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

    private final KubernetesSerialization serialization = new KubernetesSerialization();
    /** A lock for each workspace's path. A child's is taken before its parent's. */
    private final Map<String, Object> creating = new ConcurrentHashMap<>();

    private final AdminHttpClient http;
    private final Access access;
    private final boolean kcp;

    ControlPlane(Kubeconfig kubeconfig) {
        Credentials credentials = new Credentials(kubeconfig, Clock.systemUTC());
        http = new AdminHttpClient(credentials);
        try {
            access = credentials.access();
            kcp = detectKcp();
        } catch (KubeconfigException | InstallException | IOException e) {
            http.close();
            throw new InstallException(String.valueOf(e.getMessage()), e);
        }
    }

    /**
     * @param kubeconfig null for the usual lookup
     * @param context null for the current one
     */
    public static ControlPlane connect(@Nullable Path kubeconfig, @Nullable String context) {
        String file = kubeconfig == null ? "" : kubeconfig.toString();
        return new ControlPlane(
                new Kubeconfig(file, Objects.requireNonNullElse(context, ""), System.getenv()).attended());
    }

    public boolean isKcp() {
        return kcp;
    }

    /** If not, it is unknown which authority a host should trust, and no kubeconfig can be written for one. */
    public boolean verifiesTls() {
        return access.verified();
    }

    /**
     * Sends one request as it is given, for tests. Of the server's refusals only that of the credential is thrown.
     *
     * @param path such as {@code /api/v1/namespaces}
     * @param body for {@code PATCH}, a merge patch, or an apply document if the path sets {@code force}, which only an
     *     apply may
     */
    public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
        return send(method, url(workspace) + path, body);
    }

    /** Makes the workspace and its parents, where absent, and waits until it can be used. */
    public void createWorkspace(String path) {
        requireKcp("has no workspaces");
        // An administrator can enter a workspace before it is ready, and could not make a child in it yet.
        synchronized (creating.computeIfAbsent(checked(path), same -> new Object())) {
            createIfAbsent(path);
        }
    }

    private void createIfAbsent(String path) {
        int last = path.lastIndexOf(':');
        if (last < 0 || enter(path).ok()) {
            return;
        }
        Store parent = store(path.substring(0, last));
        String name = path.substring(last + 1);
        createWorkspace(parent.workspace());
        Reply made = parent.on(workspace(name), Resource::create);
        if (made.status() != 409) {
            made.orFail("create the workspace " + path);
        }
        JsonNode workspace = Polling.LONG.until(
                () -> parent.on(workspace(name), Resource::get).orFail("read the workspace " + path),
                found -> phase(found).matches("Ready|Deleting"));
        if (!phase(workspace).equals("Ready")) {
            throw new InstallException("the workspace " + path + " is " + phase(workspace)
                    + "; see `kubectl describe workspace " + name + "` in " + parent.workspace() + ", and try again");
        }
        Polling.LONG.until(() -> enter(path), Reply::ok).orFail("enter the workspace " + path);
    }

    /** Starts the deletion of the workspace and all that it holds. Does nothing if it is gone. */
    public void deleteWorkspace(String path) {
        int last = checked(path).lastIndexOf(':');
        if (last < 0) {
            throw new InstallException(path + " has no parent, so it cannot be deleted; name a workspace inside it");
        }
        Reply reply = store(path.substring(0, last)).on(workspace(path.substring(last + 1)), Resource::delete);
        if (reply.status() != 404) {
            reply.orFail("delete the workspace " + path);
        }
    }

    /** Applies each document of a YAML text, as {@code kubectl apply --server-side --force-conflicts} does. */
    public void apply(String workspace, String yaml) {
        Store store = store(workspace);
        try {
            for (ObjectNode object : Yaml.read(yaml, "the text to apply")) {
                // A kind is served only a moment after its binding is ready.
                Reply reply = Polling.SHORT.until(() -> store.apply(object), answer -> answer.status() != 404);
                if (reply.message().equals(Store.NOT_SERVED)) {
                    throw new InstallException(workspace + " does not serve " + Documents.title(object) + " of "
                            + object.path("apiVersion").asString("") + "; run `hotloop bind " + workspace + "`");
                }
                reply.orFail("apply " + Documents.title(object) + " in " + workspace);
            }
        } catch (ManifestException e) {
            throw new InstallException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void close() {
        http.close();
    }

    Reply get(String url) {
        return http.send("GET", url, "", null);
    }

    /** Like {@link #request}, for a whole URL. */
    Reply send(String method, String url, @Nullable JsonNode body) {
        String patch = url.contains("force=") ? "application/apply-patch+yaml" : "application/merge-patch+json";
        String text = method.equals("GET") ? null : Objects.toString(body, "{}");
        return http.send(method, url, method.equals("PATCH") ? patch : "application/json", text);
    }

    Access access() {
        return access;
    }

    String url(String workspace) {
        return kcp ? access.base() + "/clusters/" + checked(workspace) : access.server();
    }

    /** It has no threads or connections of its own, and must not be closed. */
    KubernetesClient client(String workspace) {
        Config config = Config.empty();
        config.setMasterUrl(url(workspace));
        return new KubernetesClientImpl(http, config, () -> Runnable::run, serialization);
    }

    void requireKcp(String lack) {
        if (!kcp) {
            throw new InstallException(access.server() + " is plain Kubernetes, which " + lack
                    + "; `hotloop install` is all that it needs");
        }
    }

    /** The provider workspace may not exist yet, so this asks in the kubeconfig's own workspace, and in root. */
    private boolean detectKcp() throws IOException {
        String server = access.server();
        String own = server.equals(access.base()) ? "root" : server.substring(server.lastIndexOf('/') + 1);
        List<Reply> replies = new ArrayList<>();
        ServerKind kind =
                ServerKind.detect(access, Stream.of(own, "root").distinct().toList(), url -> {
                    Reply reply = http.send("GET", url, "", null);
                    replies.add(reply);
                    return new ServerKind.Answer(reply.status(), reply.body());
                });
        if (kind == ServerKind.UNKNOWN) {
            throw new InstallException(server + " answers neither as kcp nor as Kubernetes (HTTP "
                    + replies.get(0).status() + "); check the server's URL, and use an administrator's kubeconfig");
        }
        return kind == ServerKind.KCP;
    }

    private Store store(String workspace) {
        return new Store(this, workspace, change -> {});
    }

    private Reply enter(String workspace) {
        return store(workspace).on(Documents.named("v1", "Namespace", "default"), Resource::get);
    }

    private static ObjectNode workspace(String name) {
        return Documents.named("tenancy.kcp.io/v1alpha1", "Workspace", name);
    }

    private static String phase(JsonNode workspace) {
        return workspace.path("metadata").has("deletionTimestamp")
                ? "Deleting"
                : workspace.at("/status/phase").asString("Pending");
    }

    private static String checked(String path) {
        if (!path.matches(NAME + "(:" + NAME + ")*")) {
            throw new InstallException(
                    "'" + path
                            + "' is not a workspace path; join names of lower-case letters, digits and hyphens with colons, as in root:shop");
        }
        return path;
    }
}
