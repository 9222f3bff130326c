package dev.hotloop.suite.admission;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.install.WebhookOptions;
import dev.hotloop.manifests.Manifests;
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

/** An operator adds webhooks to a kind that tenants use, and takes them away again. The API server makes the calls. */
@Tag("full")
class WebhookServingTest {
    @RegisterExtension
    static final Hotloop hotloop =
            Hotloop.with().features("base").exports("parcels").webhooks();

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
                    .withWebhooks(new WebhookOptions(null, null, Duration.ZERO));

            assertThat(installer.dryRun(manifests, false))
                    .contains("MutatingWebhookConfiguration", hotloop.webhookUrl() + "/validate/", "if a host answers")
                    .doesNotContain("tls.key");
            installer.install(manifests);
            assertThat(String.join("\n", report)).contains("Deploy the jar, and then run this command again");
            assertThat(tenant.create(Parcel.of("early", Porter.HEAVY)).spec().stamp())
                    .isNull();

            hotloop.host().configure("hotloop.webhooks", Map.of("address", ""));
            operator.runs("deploy", with);
            eventually(() -> assertThat(hotloop.host().admin().host().problems())
                    .anyMatch(line -> line.contains("Set address in etc/hotloop.webhooks.cfg")));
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
            operator.runs("undeploy", "porter");
            assertThat(tenant.create(Parcel.of("late", Porter.HEAVY)).spec().stamp())
                    .isNull();
        }
    }

    private static Path withoutWebhooks(Path jar) throws Exception {
        Path copy = Files.copy(jar, jar.resolveSibling("without.jar"));
        try (FileSystem zip = FileSystems.newFileSystem(copy)) {
            Files.delete(zip.getPath("META-INF/hotloop/webhooks.txt"));
        }
        return copy;
    }
}
