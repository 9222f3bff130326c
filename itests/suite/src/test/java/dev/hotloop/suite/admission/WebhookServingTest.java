package dev.hotloop.suite.admission;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** An operator adds webhooks to a kind that tenants use, and takes them away again. The API server makes the calls. */
@Tag("full")
class WebhookServingTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.with()
            .features("base")
            .exports("parcels")
            .webhooks()
            .setting("hotloop.deployer", "probationSeconds", 600);

    @Test
    void noStepOfTheOperatorMakesATenantsWriteFail(@TempDir Path folder) throws Exception {
        hotloop.install(PorterJar.generate(folder.resolve("kind"), "Parcel"));
        Workspace tenant = hotloop.workspace();
        Operator operator = new Operator(hotloop.host().home());
        Path with = new PorterJar(folder).webhooksOnly("one");
        Path without = withoutWebhooks(with);
        Manifests manifests = Manifests.in(List.of(with));
        List<String> report = new ArrayList<>();
        try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
            Installer installer = new Installer(plane, hotloop.provider().path(), report::add)
                    .withWebhooks(new WebhookOptions(null, null, Duration.ofMillis(1)));

            assertThat(installer.dryRun(manifests, false))
                    .contains("MutatingWebhookConfiguration", hotloop.webhookUrl() + "/validate/", "if a host answers")
                    .doesNotContain("tls.key");
            installer.install(manifests);
            assertThat(String.join("\n", report)).contains("Deploy the jar, and then run this command again");
            assertThat(tenant.create(Parcel.of("early", Porter.HEAVY)).spec().stamp())
                    .isNull();

            hotloop.host().configure("hotloop.webhooks", Map.of("address", ""));
            eventually(() -> assertThat(hotloop.host()
                            .context()
                            .getAllServiceReferences(null, "(hotloop.webhooks.closed=*Set address*)"))
                    .isNotNull());
            hotloop.host().awaitReady();
            String remedy = "Set address in etc/hotloop.webhooks.cfg";
            assertThat(operator.tries("deploy", with).err()).contains(remedy);
            assertThat(operator.tries("status").out()).contains(remedy);
            assertThat(hotloop.host().admin().host().ready()).isFalse();

            hotloop.host().configure("hotloop.webhooks", Map.of("address", "127.0.0.1"));
            hotloop.host().awaitReady();
            installer.install(manifests);
            assertThat(tenant.create(Parcel.of("light", 1)).spec().stamp()).isEqualTo("one");
            assertThatThrownBy(() -> tenant.create(Parcel.of("heavy", Porter.HEAVY)))
                    .hasMessageContaining("one finds no permit in " + tenant.path());

            report.clear();
            installer.install(manifests);
            assertThat(report).isEmpty();
            assertThat(installer.diff(manifests)).isEmpty();

            assertThat(operator.isRefused("deploy", without)).contains("is registered and the jar lacks it");
            assertThat(installer.diff(Manifests.in(List.of(without))))
                    .hasSize(2)
                    .allMatch(line -> line.contains("is removed"));
            installer.install(Manifests.in(List.of(without)));
            operator.runs("deploy", withoutWebhooks(new PorterJar(folder).webhooksOnly("two")));
            Path clumsy = new PorterJar(folder).webhooksOnly("clumsy");
            operator.runs("deploy", clumsy);
            installer.install(Manifests.in(List.of(clumsy)));
            eventually(() -> {
                assertThatThrownBy(() -> tenant.create(Parcel.of(hotloop.unique("dropped"), 1)));
                assertThat(operator.runs("history")).contains("It was not rolled back to", "the jar lacks it");
            });
            assertThatThrownBy(() -> tenant.create(Parcel.of("dropped", 1)))
                    .hasMessageContaining("IllegalStateException");

            installer.install(Manifests.in(List.of(without)));
            operator.runs("rollback", "porter");
            operator.runs("undeploy", "porter");
            assertThat(tenant.create(Parcel.of("late", Porter.HEAVY)).spec().stamp())
                    .isNull();
        }
    }

    @Test
    void aBundlesClientGetsTheAuthoritysSecretWithoutItsData() {
        Kind<Untyped> secrets = new Kind<>("", "v1", "Secret", "secrets", true, "", Untyped.class);
        Workspace provider = hotloop.provider();
        hotloop.host().awaitReady();

        Untyped stored = provider.get(secrets, "default", "hotloop-webhooks").orElseThrow();
        Untyped seen = hotloop.host()
                .manager()
                .client(provider.path())
                .get(secrets, "default", "hotloop-webhooks")
                .orElseThrow();

        assertThat(secrets.encode(stored).path("data").has("tls.key")).isTrue();
        assertThat(secrets.encode(seen).has("data")).isFalse();
    }

    @Test
    void plainKubernetesNeedsAUrlAndTakesAService(@TempDir Path folder) throws Exception {
        Manifests manifests = Manifests.in(List.of(new PorterJar(folder).webhooksOnly("one")));
        try (ControlPlane plane = ControlPlane.connect(hotloop.kubeconfigOf("fleet"), null)) {
            Installer installer = new Installer(plane, "default", line -> {});
            assertThatThrownBy(() -> installer.dryRun(manifests, false)).hasMessageContaining("add --webhook-url");

            String yaml = installer
                    .withWebhooks(new WebhookOptions("https://hooks.hotloop.svc", "system", Duration.ZERO))
                    .dryRun(manifests, false);

            ObjectNode configuration = Yaml.read(yaml, "the dry run").stream()
                    .filter(object -> object.path("kind").asString().equals("ValidatingWebhookConfiguration"))
                    .findAny()
                    .orElseThrow();
            String path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All";
            assertThat(plane.request("default", "POST", path, configuration)
                            .body()
                            .at("/webhooks/0/clientConfig"))
                    .isEqualTo(Json.parse("""
                            {"service": {"namespace": "hotloop", "name": "hooks", "port": 443,
                                         "path": "/validate/admission.test.hotloop.dev/v1alpha1/parcels"}}"""));
        }
    }

    private static Path withoutWebhooks(Path jar) throws Exception {
        Path copy = Files.copy(jar, jar.resolveSibling("without-" + jar.getFileName()));
        try (FileSystem zip = FileSystems.newFileSystem(copy)) {
            Files.delete(zip.getPath("META-INF/hotloop/webhooks.txt"));
        }
        return copy;
    }
}
