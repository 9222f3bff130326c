package dev.hotloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.http.Feed;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts real servers of its own. */
@Tag("full")
class SandboxLifeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final String WORKSPACES = "clusters/root/apis/tenancy.kcp.io/v1alpha1/workspaces";
    private static final String KEPT = "clusters/root:kept/api/v1/namespaces/default/configmaps";

    @TempDir
    Path home;

    @Test
    void aSecondStartFindsTheObjectsAndEachStopLeavesNothingRunning() throws Exception {
        Set<ProcessHandle> before = children();
        String kubeconfig;
        try (Sandbox sandbox = Sandbox.in(home).start();
                Upstream server = new Upstream(sandbox.kubeconfig())) {
            kubeconfig = Files.readString(sandbox.kubeconfig());
            create(server, WORKSPACES, "tenancy.kcp.io/v1alpha1", "Workspace", "kept");
            create(server, KEPT, "v1", "ConfigMap", "note");
            assertThat(children()).hasSizeGreaterThan(before.size());
        }
        assertNothingLeft(before);

        try (Sandbox sandbox = Sandbox.in(home).start();
                Upstream server = new Upstream(sandbox.kubeconfig())) {
            assertThat(sandbox.kubeconfig()).hasContent(kubeconfig);
            await().atMost(PATIENCE)
                    .until(() -> server.send(request("GET", KEPT + "/note")).ok());
            assertThat(sandbox.failure().toCompletableFuture()).isNotDone();
        }
        assertNothingLeft(before);
    }

    @Test
    void theKubeBackendHasAPlainServerDropsAbandonedWatchesAndReportsALostServer() throws Exception {
        try (Sandbox sandbox = Sandbox.in(home).backend(Backend.KUBE).start();
                Upstream front = new Upstream(sandbox.kubeconfig());
                Upstream plain = new Upstream(sandbox.plainKubeconfig().orElseThrow())) {
            assertThat(Files.readString(sandbox.plainKubeconfig().orElseThrow()))
                    .contains(":" + port("plain") + "\n");
            assertThat(plain.send(request("GET", "apis/apps/v1/deployments")).status())
                    .isEqualTo(200);

            Request watch = request("GET", "clusters/root/api/v1/namespaces/default/serviceaccounts")
                    .withParameter("watch", "true");
            try (Feed quiet = (Feed) front.watch(watch)) {
                await().atMost(PATIENCE).until(() -> watchesOfAccountsInOneNamespace(plain) == 1);
            }
            await().atMost(PATIENCE).until(() -> watchesOfAccountsInOneNamespace(plain) == 0);

            children().stream()
                    .filter(child -> child.info().commandLine().orElse("").contains("--cert-dir=" + home))
                    .forEach(ProcessHandle::destroyForcibly);
            assertThat(sandbox.failure().toCompletableFuture())
                    .succeedsWithin(PATIENCE)
                    .asString()
                    .contains("ended with status");
            assertThat(front.send(request("GET", WORKSPACES)).status()).isEqualTo(503);
        }
    }

    private static int watchesOfAccountsInOneNamespace(Upstream plain) {
        return new String(
                        plain.send(request("GET", "metrics").withHeader("accept", "text/plain"))
                                .body()
                                .bytes(),
                        UTF_8)
                .lines()
                .filter(line -> line.startsWith("apiserver_longrunning_requests{")
                        && line.contains("resource=\"serviceaccounts\",scope=\"namespace\""))
                .mapToInt(line -> Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private void assertNothingLeft(Set<ProcessHandle> before) {
        assertThat(children()).isSubsetOf(before);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().startsWith("sandbox-")));
    }

    private static Set<ProcessHandle> children() {
        return ProcessHandle.current().descendants().collect(Collectors.toSet());
    }

    private static void create(Upstream server, String path, String apiVersion, String kind, String name) {
        Request request = request("POST", path).withBody(Json.body(Json.object(apiVersion, kind, name)));
        await().atMost(PATIENCE).until(() -> server.send(request).ok());
    }

    private static Request request(String method, String path) {
        return Request.of(method, path.split("/"));
    }

    private int port(String server) throws IOException {
        return Integer.parseInt(Files.readString(home.resolve(server + ".port")).strip());
    }
}
