package dev.hotloop.install;

import dev.hotloop.manifests.ManifestException;
import dev.hotloop.manifests.Yaml;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An administrator's connection to kcp, or to a plain Kubernetes cluster, where a workspace's path is ignored.
 * Thread-safe. Calls block, and fail with an {@link InstallException}.
 */
public final class ControlPlane implements AutoCloseable {
    private static final String WORKSPACES = "/apis/tenancy.kcp.io/v1alpha1/workspaces";
    private static final String NAME = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

    private final Config config;
    private final HttpClient http;
    private final String base;
    private final boolean kcp;

    private ControlPlane(Config config) {
        this.config = config;
        config.setHttp2Disable(true);
        config.setRequestRetryBackoffLimit(2);
        String server = config.getMasterUrl().replaceAll("/+$", "");
        base = server.replaceAll("/clusters/[^/]+$", "");
        try {
            if (URI.create(base).getHost() == null) {
                throw new IllegalArgumentException("'" + server + "' is not a URL");
            }
            http = new JdkHttpClientFactory().newBuilder(config).build();
        } catch (RuntimeException e) {
            throw new InstallException(
                    "the kubeconfig's server or certificates cannot be used ("
                            + rootOf(e).getMessage() + "); correct them",
                    e);
        }
        // kcp's own kubeconfig has a context without a workspace in its URL.
        kcp = !base.equals(server)
                || send(base + "/clusters/root/apis/apis.kcp.io", "GET", "", null)
                        .ok();
    }

    /**
     * @param kubeconfig null for the usual lookup
     * @param context null for the current one
     */
    public static ControlPlane connect(@Nullable Path kubeconfig, @Nullable String context) {
        return new ControlPlane(Kubeconfig.read(kubeconfig, context));
    }

    public boolean isKcp() {
        return kcp;
    }

    /**
     * Sends one request. Of the server's refusals only that of the credential is thrown.
     *
     * @param path such as {@code /api/v1/namespaces}
     * @param body for {@code PATCH}, a merge patch, or an apply document if the path has {@code force=true}
     */
    public Reply request(String workspace, String method, String path, @Nullable JsonNode body) {
        String patch = path.contains("force=true") ? "application/apply-patch+yaml" : "application/merge-patch+json";
        return send(url(workspace) + path, method, method.equals("PATCH") ? patch : "application/json", body);
    }

    /** Makes the workspace and its parents, where absent, and waits until it can be used. */
    public void createWorkspace(String path) {
        requireKcp("has no workspaces");
        int last = checked(path).lastIndexOf(':');
        if (last < 0 || request(path, "GET", "/api/v1/namespaces/default", null).ok()) {
            return;
        }
        String parent = path.substring(0, last);
        String name = path.substring(last + 1);
        createWorkspace(parent);
        Reply made = request(parent, "POST", WORKSPACES, Documents.named("tenancy.kcp.io/v1alpha1", "Workspace", name));
        if (made.status() != 409) {
            made.orFail("create the workspace " + path);
        }
        JsonNode workspace = Patience.LONG.until(
                () -> request(parent, "GET", WORKSPACES + "/" + name, null).orFail("read the workspace " + path),
                found -> phase(found).matches("Ready|Deleting"));
        if (!phase(workspace).equals("Ready")) {
            throw new InstallException("the workspace " + path + " is " + phase(workspace)
                    + "; see `kubectl describe workspace " + name + "` in " + parent + ", and try again");
        }
        Patience.LONG
                .until(() -> request(path, "GET", "/api/v1/namespaces/default", null), Reply::ok)
                .orFail("enter the workspace " + path);
    }

    /** Starts the deletion of the workspace and all that it holds. Does nothing if it is gone. */
    public void deleteWorkspace(String path) {
        int last = checked(path).lastIndexOf(':');
        if (last < 0) {
            throw new InstallException(path + " has no parent, so it cannot be deleted; name a workspace inside it");
        }
        Reply reply = request(path.substring(0, last), "DELETE", WORKSPACES + "/" + path.substring(last + 1), null);
        if (reply.status() != 404) {
            reply.orFail("delete the workspace " + path);
        }
    }

    /** Applies each document of a YAML text, as {@code kubectl apply --server-side --force-conflicts} does. */
    public void apply(String workspace, String yaml) {
        try {
            for (ObjectNode object : Yaml.read(yaml, "the text to apply")) {
                String path = collectionOf(workspace, object) + "/" + Documents.name(object);
                request(workspace, "PATCH", path + "?fieldManager=hotloop&force=true", object)
                        .orFail("apply " + Documents.title(object) + " in " + workspace);
            }
        } catch (ManifestException e) {
            throw new InstallException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void close() {
        http.close();
    }

    Config config() {
        return config;
    }

    String url(String workspace) {
        return kcp ? base + "/clusters/" + checked(workspace) : base;
    }

    void requireKcp(String lack) {
        if (!kcp) {
            throw new InstallException(
                    base + " is plain Kubernetes, which " + lack + "; `hotloop install` is all that it needs");
        }
    }

    private String collectionOf(String workspace, JsonNode object) {
        String apiVersion = object.path("apiVersion").asString("");
        String api = (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
        JsonNode resource = Patience.SHORT
                .until(() -> resourceOf(request(workspace, "GET", api, null), object), Optional::isPresent)
                .orElseThrow(() -> new InstallException(workspace + " does not serve " + Documents.title(object)
                        + " of " + apiVersion + "; run `hotloop bind " + workspace + "`"));
        String namespace = resource.path("namespaced").asBoolean(false)
                ? "/namespaces/" + object.at("/metadata/namespace").asString("default")
                : "";
        return api + namespace + "/" + resource.path("name").asString();
    }

    private static Optional<JsonNode> resourceOf(Reply discovery, JsonNode object) {
        return discovery
                .body()
                .path("resources")
                .valueStream()
                .filter(resource -> resource.path("kind").equals(object.path("kind"))
                        && !resource.path("name").asString("").contains("/"))
                .findFirst();
    }

    private Reply send(String url, String method, String contentType, @Nullable JsonNode body) {
        HttpRequest.Builder request = http.newHttpRequestBuilder()
                .uri(url)
                .setHeader("Accept", "application/json")
                .timeout(60, TimeUnit.SECONDS);
        if (!method.equals("GET")) {
            request.method(method, contentType, body == null ? "{}" : body.toString());
        }
        try {
            HttpResponse<byte[]> response =
                    http.sendAsync(request.build(), byte[].class).get();
            if (response.code() == 401) {
                throw new InstallException(base + " refused the credential; log in again, or use a newer kubeconfig");
            }
            return new Reply(response.code(), parse(response.body()));
        } catch (ExecutionException e) {
            throw unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InstallException("interrupted while waiting for " + base + "; run the command again", e);
        }
    }

    private InstallException unreachable(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return new InstallException(
                        "cannot trust " + base + " (" + rootOf(cause).getMessage()
                                + "); put its certificate authority into the kubeconfig",
                        failure);
            }
        }
        String reason = rootOf(failure).getMessage();
        return new InstallException(
                "cannot reach " + base + (reason == null ? "" : " (" + reason + ")")
                        + "; start the server, or correct its address in the kubeconfig",
                failure);
    }

    private static JsonNode parse(byte @Nullable [] body) {
        String text = body == null ? "" : new String(body, StandardCharsets.UTF_8);
        try {
            return Documents.JSON.readTree(text);
        } catch (JacksonException plainText) {
            return Documents.JSON.stringNode(text);
        }
    }

    private static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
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
