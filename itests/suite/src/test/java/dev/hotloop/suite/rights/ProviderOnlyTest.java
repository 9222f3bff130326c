package dev.hotloop.suite.rights;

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
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class ProviderOnlyTest {
    @ApiKind(group = "own.test.hotloop.dev", plural = "regions", export = "regions", providerOnly = true)
    public record Region(Meta metadata) {}

    @ApiKind(group = "own.test.hotloop.dev", plural = "orders", export = "orders")
    public record Order(Meta metadata) {}

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    @Test
    void bindLeavesTheProvidersOwnExportOutForATenantUnlessItIsNamed(@TempDir Path jar) throws IOException {
        Path folder = Files.createDirectories(jar.resolve("META-INF/hotloop"));
        for (Kind<?> kind : List.of(Kind.of(Region.class), Kind.of(Order.class))) {
            Files.writeString(
                    folder.resolve(kind.export() + ".yaml"),
                    Yaml.write(Generator.documents(kind.export(), List.of(kind))));
        }
        Workspace provider = hotloop.unboundWorkspace();
        Workspace tenant = hotloop.unboundWorkspace();

        try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
            Installer installer = new Installer(plane, provider.path(), line -> {});
            installer.install(Manifests.in(List.of(jar)));

            installer.bind(tenant.path());
            assertThat(bindings(tenant)).containsExactly("orders");
            installer.bind(provider.path());
            assertThat(bindings(provider)).containsExactly("orders", "regions");
            installer.bind(tenant.path(), List.of("regions"));
            assertThat(bindings(tenant)).containsExactly("orders", "regions");
        }
    }

    private static List<String> bindings(Workspace workspace) {
        return workspace
                .request("GET", "/apis/apis.kcp.io/v1alpha2/apibindings", null)
                .path("items")
                .valueStream()
                .map(binding -> binding.at("/metadata/name").asString())
                .filter(List.of("orders", "regions")::contains)
                .toList();
    }
}
