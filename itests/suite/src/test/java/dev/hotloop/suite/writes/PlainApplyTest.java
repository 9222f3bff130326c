package dev.hotloop.suite.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Deployments and Services, which only plain Kubernetes has. A run on kcp starts such a server for this test. */
class PlainApplyTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost();

    private static Sandbox own;
    private static ControlPlane server;
    private static Host host;
    private static Client client;

    @BeforeAll
    static void open(@TempDir Path folder) {
        Path kubeconfig = hotloop.plainKubeconfig().orElseGet(() -> {
            own = Sandbox.in(folder).backend(Backend.KUBE).start();
            return own.plainKubeconfig().orElseThrow();
        });
        server = ControlPlane.connect(kubeconfig, null);
        host = hotloop.property("hotloop.kubeconfig", kubeconfig.toString()).startHost();
        client = host.manager().client("default");
    }

    @AfterAll
    static void close() {
        host.close();
        server.close();
        if (own != null) {
            own.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> randomWritesEndAsWithRealApply() {
        return Comparison.seeds(16).mapToObj(seed -> {
            Kind<Untyped> kind = seed % 4 == 0 ? Documents.SERVICE : Documents.DEPLOYMENT;
            return DynamicTest.dynamicTest(
                    kind.name() + " " + seed, new Comparison(host, client, server, "", kind, seed)::run);
        });
    }

    @Test
    void aContainerThatSomeoneTouchedCanBeDroppedAndAVariableGoesBeforeItsUser() {
        String url = "{name: URL, value: 'pg://$(HOST)'}";
        client.apply(deployment("{name: main, image: a, env: [" + url + "]}, {name: side, image: a}"));
        client.as("someone").edit(deployment(""), now -> {
            Untyped changed = Untyped.of(now);
            changed.json()
                    .withArray("/spec/template/spec/containers/1/env")
                    .addObject()
                    .put("name", "DEBUG");
            return changed;
        });

        Untyped after = client.apply(deployment("{name: main, image: a, env: [{name: HOST, value: db}, " + url + "]}"));

        assertThat(after.spec().at("/template/spec/containers").findValuesAsString("name"))
                .containsExactly("main", "HOST", "URL");
    }

    private static Untyped deployment(String containers) {
        JsonNode spec = YAMLMapper.shared().readTree("""
                {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, spec: {containers: [%s]}}}
                """.formatted(containers));
        return Untyped.of(Documents.DEPLOYMENT, Meta.named("cases").withNamespace("default"))
                .with("spec", Json.tree(spec));
    }
}
