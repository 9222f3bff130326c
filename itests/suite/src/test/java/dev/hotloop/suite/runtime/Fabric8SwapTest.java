package dev.hotloop.suite.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.console.Ctl;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.runtime.crates.Crate;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.wiring.BundleWiring;

/** A real bundle that uses fabric8's client, in a host that shares no classes with the test. */
@Tag("full")
class Fabric8SwapTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("crates");

    @Test
    void itHasItsJarsRightsAndLeavesNothingBehind(@TempDir Path folder) throws Exception {
        Path jar = GadgetJars.build(folder, "crates", Crate.class);
        hotloop.install(jar);
        Workspace workspace = hotloop.workspace();
        Map<String, String> properties = Map.of(
                "hotloop.kubeconfig", hotloop.hostKubeconfig().toString(),
                "hotloop.provider", hotloop.provider().path());
        try (ExamHost host = new ExamHost(folder.resolve("home"), properties)) {
            Crate crate = workspace.create(new Crate(Meta.named("a"), new Crate.Spec(0), null));
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            for (int size = 1; size <= 4; size++) {
                host.ctl("deploy", jar.toString());
                assertThat(resize(workspace, crate, size).status().refusal())
                        .startsWith("403 ")
                        .contains("@Claim(resource = \"secrets\")");
                loaders.add(loaderOf(host));
            }

            host.ctl("undeploy", "crates");
            workspace.patch(crate, "{\"spec\": {\"size\": 5}}");
            await().atMost(Witness.PATIENCE)
                    .untilAsserted(() -> assertThat(Json.parse(plan(folder.resolve("home"), jar))
                                    .path("changes")
                                    .valueStream()
                                    .map(change -> change.path("verb").asString() + " "
                                            + change.path("name").asString().replace("default/", "")))
                            .containsExactlyInAnyOrder("create a-5", "delete a-4", "update a"));
            assertThat(workspace.get(Crate.class, "a").orElseThrow().status().size())
                    .isEqualTo(4);
            assertThat(workspace.get(ConfigMap.class, "default", "a-4")).isPresent();

            await().atMost(Witness.PATIENCE).untilAsserted(() -> {
                System.gc();
                assertThat(loaders).allMatch(loader -> loader.refersTo(null));
            });
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().contains("CachedSingleThreadScheduler"));
        }
    }

    /** Its exit status is not 0 when there are changes. */
    private static String plan(Path home, Path jar) {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        Ctl.run(home, List.of("plan", jar.toString(), "-o", "json"), new PrintStream(said, true, UTF_8), System.err);
        return said.toString(UTF_8);
    }

    private static Crate resize(Workspace workspace, Crate crate, int size) {
        workspace.patch(crate, "{\"spec\": {\"size\": " + size + "}}");
        return workspace.await(
                crate,
                live -> assertThat(live.status())
                        .isNotNull()
                        .extracting(Crate.Status::size)
                        .isEqualTo(size));
    }

    /** Of the newest version. */
    private static WeakReference<ClassLoader> loaderOf(ExamHost host) {
        return new WeakReference<>(List.of(host.context.getBundles()).stream()
                .filter(bundle -> "crates".equals(bundle.getSymbolicName()))
                .max(Comparable::compareTo)
                .orElseThrow()
                .adapt(BundleWiring.class)
                .getClassLoader());
    }
}
