package dev.hotloop.suite.clusters;

import static dev.hotloop.suite.clusters.Databases.awaitReason;
import static dev.hotloop.suite.clusters.Databases.awaitServers;
import static dev.hotloop.suite.clusters.Databases.provision;
import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cluster's kubeconfig comes, breaks and changes while the host runs. */
@Tag("full")
class KubeconfigTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with("example").exports("databases", "profiles");

    @Test
    void theHostFollowsTheFileAndADeadClusterStallsOnlyItsUsers(Host host, Workspace shop) throws IOException {
        Path file = Files.createDirectories(host.home().resolve("etc/clusters")).resolve("fleet.kubeconfig");
        Workspace fleet = hotloop.on("fleet", shop);
        FaultProxy proxy = hotloop.proxyTo("fleet");
        String good = Files.readString(proxy.kubeconfig());
        host.awaitReady();
        assertThat(host.admin().host().problems()).noneMatch(problem -> problem.contains("fleet"));

        Untyped first = awaitReason(shop, Databases.create(shop, "first"), "Failed");
        awaitProblem(host, "no kubeconfig for the cluster fleet");
        Files.writeString(file, "");
        awaitProblem(host, "fleet is not connected");
        Files.writeString(file, "\uFEFF" + good.replace("\n", "\r\n"));
        awaitReason(shop, first, "Starting");

        Files.writeString(file, good.substring(0, good.indexOf("users")));
        awaitProblem(host, "fleet keeps its last good kubeconfig");
        Untyped second = provision(shop, "second");

        var outage = proxy.inject(call -> true, new Fault.Cut());
        proxy.cut(call -> true);
        awaitProblem(host, "fleet cannot be reached");
        shop.delete(first);
        shop.awaitGone(first);
        Untyped third = awaitReason(shop, Databases.create(shop, "third"), "Failed");
        shop.applyYaml(
                "{apiVersion: example.hotloop.dev/v1alpha1, kind: Profile, metadata: {name: p}, spec: {identity: x}}");
        shop.await(ConfigMap.class, "p");
        outage.close();
        awaitServers(fleet, second, third);

        Workspace next = hotloop.on("next", shop);
        Files.writeString(file, withTheDocumentedRights("next"));
        awaitServers(next, second, third);
        shop.delete(second);
        awaitServers(next, third);
        awaitServers(fleet, second, third);
        Databases.unbind(shop);
        Databases.awaitNamespacesDeleted(next);
        eventually(() -> assertThat(host.admin().host().problems()).noneMatch(problem -> problem.contains("fleet")));

        Files.delete(file);
        awaitProblem(host, "no kubeconfig for the cluster fleet");
        awaitServers(fleet, second, third);
    }

    private static String withTheDocumentedRights(String cluster) throws IOException {
        Workspace server = hotloop.on(cluster);
        server.applyYaml(
                Files.readString(Path.of("../../docs/other-clusters.md")).split("```yaml|```\n", -1)[2]);
        server.applyYaml("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: host, namespace: default}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: hotloop}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hotloop}
                subjects: [{kind: ServiceAccount, name: host, namespace: default}]
                """);
        String token = server.request("POST", "/api/v1/namespaces/default/serviceaccounts/host/token", Json.object())
                .at("/status/token")
                .asString();
        String admin = Files.readString(hotloop.kubeconfigOf(cluster));
        assertThat(admin).containsOnlyOnce("token: ");
        return admin.replaceFirst("token: .*", "token: " + token);
    }

    private static void awaitProblem(Host host, String words) {
        eventually(() -> {
            assertThat(host.admin().host().problems()).anyMatch(problem -> problem.contains(words));
            assertThat(host.admin().host().ready()).isTrue();
        });
    }
}
