package dev.hotloop.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.connection.Kubeconfig;
import dev.hotloop.manifests.Export;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The wait for a binding that is Bound, and whose resource discovery has yet to show. */
class BindingsTest {
    private static final String GROUP = "/apis/example.com";
    private static final String VERSION = GROUP + "/v1";
    private static final Export DISKS =
            new Export("disks", List.of(new Export.Served("example.com", "disks", "v1.disks.example.com")), List.of());

    private FakeCluster cluster;
    private ControlPlane plane;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        Issued authority = Issued.authority("authority");
        cluster = new FakeCluster(authority.issue("127.0.0.1", "EC", 256), authority);
        String binding = """
                {"apiVersion": "apis.kcp.io/v1alpha2", "kind": "APIBinding", "metadata": {"name": "disks"},
                 "spec": {"reference": {"export": {"path": "root:provider", "name": "disks"}}},
                 "status": {"phase": "Bound", "boundResources": [{"schema": {"name": "v1.disks.example.com"}}]}}""";
        String api = "/apis/" + Exports.API;
        cluster.objects.put(api, resources("apibindings", "APIBinding"));
        cluster.objects.put(api + "/apibindings", "{\"items\": [" + binding + "]}");
        cluster.objects.put(api + "/apibindings/disks", binding);
        cluster.objects.put(GROUP, "{\"versions\": [{\"groupVersion\": \"example.com/v1\"}]}");
        cluster.objects.put(VERSION, resources("disks", "Disk"));

        String trusted =
                Base64.getEncoder().encodeToString(authority.certificatePem().getBytes(UTF_8));
        Path kubeconfig = Files.writeString(folder.resolve("config"), """
                current-context: it
                clusters: [{name: it, cluster: {server: "https://127.0.0.1:%d", certificate-authority-data: %s}}]
                contexts: [{name: it, context: {cluster: it, user: me}}]
                users: [{name: me, user: {token: admin}}]
                """.formatted(cluster.port(), trusted));
        plane = new ControlPlane(new Kubeconfig(kubeconfig.toString(), "", Map.of()));
    }

    @AfterEach
    void stop() {
        plane.close();
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({GROUP + ", 403, not now", VERSION + ", 503, not now", VERSION + ", 404, not found"})
    void namesTheLastErrorOfDiscovery(String path, int status, String message) {
        cluster.refusals.put(path, status);

        assertThatThrownBy(() -> bind(Duration.ZERO))
                .hasMessageContaining("disks.example.com is not yet served (discovery answers HTTP " + status)
                .hasMessageContaining(message);
    }

    @Test
    void namesNoErrorIfDiscoveryOnlyLacksTheResource() {
        cluster.objects.put(VERSION, resources("tapes", "Tape"));

        assertThatThrownBy(() -> bind(Duration.ZERO)).hasMessageContaining("disks.example.com is not yet served. See");
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404, 503})
    void waitsOutErrorsOfDiscovery(int status) {
        cluster.refusals.put(GROUP, status);
        // More than the attempts that one request gets.
        cluster.refusalsLeft.set(4);

        bind(Duration.ofMinutes(1));

        assertThat(cluster.refusalsLeft).hasNegativeValue();
    }

    private void bind(Duration limit) {
        new Bindings(new Store(plane, "root:shop", line -> {}), "root:provider", new Polling(limit))
                .bind(List.of(DISKS));
    }

    private static String resources(String plural, String kind) {
        return "{\"resources\": [{\"name\": \"%s\", \"kind\": \"%s\", \"namespaced\": false}]}".formatted(plural, kind);
    }
}
