package dev.hotloop.suite.authors;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.install.ControlPlane;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.deploy.Program;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ExampleTest {
    private static final String PROFILE_URL = "/apis/example.hotloop.dev/v1alpha1/profiles/front";
    private static final String PROFILE = """
            apiVersion: example.hotloop.dev/v1alpha1
            kind: Profile
            metadata: {name: front}
            spec: {identity: shop}
            """;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with("example").exports("profiles", "marketidentities");

    @Test
    void itFollowsAnotherExportAndMendsItsChildAndAFailedWaitShowsWhatItLastSaid(Workspace workspace) {
        workspace.applyYaml(PROFILE);
        eventually(() -> assertThatThrownBy(() -> awaitDid(workspace.within(Duration.ZERO)))
                .hasMessageContainingAll("ConfigMap front", "ownerReferences", "last said", "shop has no DID yet"));

        MarketIdentity identity =
                workspace.create(MarketIdentity.of(Meta.named("shop"), MarketIdentity.Spec.of("localRepo")));
        workspace.applyStatus(identity, Map.of("did", "did:web:shop"));
        workspace.delete(awaitDid(workspace));

        awaitDid(workspace);
        eventually(() -> assertThat(workspace
                        .request("GET", PROFILE_URL, null)
                        .at("/status/did")
                        .asString())
                .isEqualTo("did:web:shop"));
    }

    @Test
    void aKindThatIsNotClaimedIsRefusedWithTheClaimToAdd(Host host, Workspace workspace) {
        Kind<Secret> secrets = Kind.of(Secret.class).in("profiles");

        eventually(() -> assertThatThrownBy(
                        () -> host.manager().client(workspace.path()).get(secrets, "default", "any"))
                .hasMessageContaining("@Claim(resource = \"secrets\")"));
    }

    /** The kube backend's API server, reached past the workspace front. */
    @Test
    @Tag("full")
    void theSameJarRunsOnPlainKubernetes(@TempDir Path folder) throws Exception {
        String home = "--home=" + folder.resolve("home");
        try (Sandbox sandbox = Sandbox.in(folder.resolve("sandbox"))
                        .backend(Backend.KUBE)
                        .start();
                ControlPlane cluster =
                        ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null)) {
            assertThat(cluster.isKcp()).isFalse();
            String admin = "--kubeconfig=" + sandbox.plainKubeconfig().orElseThrow();
            Program.start(
                            folder,
                            Program.HOTLOOP,
                            "install",
                            home,
                            admin,
                            Hotloop.jar("contracts"),
                            Hotloop.jar("example"))
                    .endsWith(0);
            String identity = "--kubeconfig=" + folder.resolve("home/host.kubeconfig");

            try (Program host = Program.start(folder, Program.HOTLOOP, "run", home, identity, "--feature=base")) {
                host.awaitOutput("hotloop ready");
                Operator operator = new Operator(folder.resolve("home"));
                operator.runs("deploy", Hotloop.jar("example"));
                cluster.apply("", PROFILE + """
                        ---
                        apiVersion: socialweb.computer/v1alpha1
                        kind: MarketIdentity
                        metadata: {name: shop}
                        spec: {mode: localRepo}
                        """);
                var reply = cluster.request(
                        "",
                        "PATCH",
                        "/apis/socialweb.computer/v1alpha1/marketidentities/shop/status",
                        Json.parse("{\"status\": {\"did\": \"did:web:shop\"}}"));
                assertThat(reply.ok()).as(reply.message()).isTrue();

                eventually(() -> {
                    assertThat(field(cluster, "/api/v1/namespaces/default/configmaps/front", "/data/did"))
                            .isEqualTo("did:web:shop");
                    assertThat(field(cluster, PROFILE_URL, "/status/did")).isEqualTo("did:web:shop");
                });
                assertThat(operator.json("workspaces").size()).isOne();
            }
        }
    }

    private static String field(ControlPlane cluster, String url, String pointer) {
        return cluster.request("", "GET", url, null).body().at(pointer).asString("");
    }

    private static ConfigMap awaitDid(Workspace workspace) {
        return workspace.await(
                ConfigMap.class, "front", map -> assertThat(map.getData()).containsEntry("did", "did:web:shop"));
    }
}
