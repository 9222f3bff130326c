package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Json;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A sandbox of the test's own is put back to a copy of its files, under a running host. */
@Tag("full")
class RestoreTest {
    private static final String PROVIDER = "root:provider";
    private static final String TENANT = "root:tenant";
    private static final String GADGETS = "/apis/faults.hotloop.dev/v1alpha1/gadgets";
    /** More than the server writes when it starts, so that it stays behind the host's position. */
    private static final int LOST_WRITES = 300;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().property("hotloop.provider", PROVIDER);

    @Test
    void theHostFollowsAServerThatIsRestoredFromABackup(@TempDir Path folder) throws IOException {
        Path live = folder.resolve("live");
        Path backup = folder.resolve("backup");
        onServer(live, plane -> {
            Installer installer = new Installer(plane, PROVIDER, change -> {});
            installer.install(Manifests.in(List.of(Gadgets.jar())));
            plane.createWorkspace(TENANT);
            installer.bind(TENANT, List.of("faults"));
            write(plane, "kept", "backed-up");
        });
        copy(live, backup);
        Files.copy(live.resolve("kubeconfig"), folder.resolve("kubeconfig"));
        List<String> gone = new CopyOnWriteArrayList<>();
        hotloop.property("hotloop.kubeconfig", folder.resolve("kubeconfig").toString());

        try (Host host = hotloop.startHost()) {
            host.run(Gadgets.echo(Gadgets.definition("echo").gone((request, last, client) -> gone.add(last.name()))));
            onServer(live, plane -> {
                for (int i = 0; i < LOST_WRITES; i++) {
                    write(plane, "kept", "lost-" + i);
                }
                write(plane, "lost", "first");
                awaitEcho(plane, "lost", "first");
            });
            Files.move(live, folder.resolve("broken"));
            Files.move(backup, live);
            onServer(live, plane -> {
                awaitEcho(plane, "kept", "backed-up");
                write(plane, "new", "first");
                awaitEcho(plane, "new", "first");
                await().untilAsserted(() -> assertThat(gone).containsExactly("lost"));
            });
        }
    }

    private static void onServer(Path directory, Consumer<ControlPlane> steps) {
        try (Sandbox sandbox = Sandbox.in(directory).start();
                ControlPlane plane = ControlPlane.connect(sandbox.kubeconfig(), null)) {
            steps.accept(plane);
        }
    }

    private static void write(ControlPlane plane, String name, String text) {
        String gadget = """
                {"apiVersion": "faults.hotloop.dev/v1alpha1", "kind": "Gadget", "metadata": {"name": "%s"},
                 "spec": {"text": "%s"}}""".formatted(name, text);
        String url = GADGETS + "/" + name + "?force=true&fieldManager=test";
        await().until(() ->
                plane.request(TENANT, "PATCH", url, Json.parse(gadget)).ok());
    }

    private static void awaitEcho(ControlPlane plane, String name, String text) {
        await().untilAsserted(() -> assertThat(plane.request(TENANT, "GET", GADGETS + "/" + name, null)
                        .body()
                        .at("/status/text")
                        .asString(""))
                .isEqualTo(text));
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
