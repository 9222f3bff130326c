package dev.hotloop.suite.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.manifests.Yaml;
import dev.hotloop.manifests.generator.Generator;
import dev.hotloop.runtime.ApiKind;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.testkit.Hotloop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class BindTest {
    @ApiKind(group = "bind.test.hotloop.dev", plural = "orders", export = "orders")
    public record Order(Meta metadata) {}

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @TempDir
    Path folder;

    String provider;

    @Test
    void manyWorkspacesAreMadeAndBoundAtOnceAndOneThatFailsStopsNoOther() throws Exception {
        Files.writeString(
                Files.createDirectories(folder.resolve("jar/META-INF/hotloop")).resolve("orders.yaml"),
                Yaml.write(Generator.documents("orders", List.of(Kind.of(Order.class)))));
        provider = hotloop.unboundWorkspace().path();
        try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
            new Installer(plane, provider, line -> {}).install(Manifests.in(List.of(folder.resolve("jar"))));
        }
        String parent = hotloop.unboundWorkspace().path() + ":absent";
        String one = parent + ":one";
        String two = parent + ":two";

        assertThat(bind(1, "--create", "root:Bad", one, two + "\r", "\r", one))
                .contains("] root:Bad failed: ", "] " + one + " is bound", "] " + two + " is bound", "[3/3] ")
                .contains("1 of 3 workspaces are not bound; correct what failed, and run it again for root:Bad");

        for (String tenant : List.of(one, two)) {
            assertThat(hotloop.at(tenant)
                            .request("GET", "/apis/apis.kcp.io/v1alpha2/apibindings/orders", null)
                            .at("/status/phase")
                            .asString())
                    .isEqualTo("Bound");
        }
        assertThat(bind(0, one).strip()).isEqualTo(one + " is bound");
    }

    private String bind(int status, String... words) throws Exception {
        return Cli.in(folder)
                .start(Stream.concat(
                                Stream.of("bind", "--kubeconfig", hotloop.adminKubeconfig(), "--workspace", provider),
                                Stream.of(words))
                        .toArray())
                .endsWith(status);
    }
}
