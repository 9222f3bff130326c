package dev.hotloop.suite.deploy;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Client;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** It has a server of its own, since the installer also writes the CRD of Release. */
@Tag("full")
class PlainDeployTest {
    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base");

    @Test
    void plainKubernetesHasOneWaveAndTheSameVerdict(@TempDir Path folder) throws Exception {
        try (Sandbox sandbox = Sandbox.in(folder.resolve("sandbox"))
                        .backend(Backend.KUBE)
                        .start();
                ControlPlane server =
                        ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null)) {
            new Installer(server, "", change -> {}).install(Manifests.in(List.of(StamperJar.manifests(folder))));
            hotloop.property(
                    "hotloop.kubeconfig",
                    sandbox.plainKubeconfig().orElseThrow().toString());
            try (Host host = hotloop.startHost()) {
                Operator operator = new Operator(host.home());
                Client client = host.manager().client("default");
                operator.runs("deploy", StamperJar.labelled("good").writeTo(folder));
                List.of("note", Stamper.CHILD).forEach(name -> client.create(Note.of(name, 1)));
                awaitStamps(client, "good");

                assertThat(operator.isRefused(
                                "deploy",
                                StamperJar.labelled("bad")
                                        .fault("reconcile-throws")
                                        .writeTo(folder)))
                        .contains("Rolled stamper back", "smudged");
                assertThat(operator.isRefused(
                                "deploy",
                                StamperJar.labelled("pruning").fault("deletes").writeTo(folder)))
                        .contains("would delete Note child");
                awaitStamps(client, "good");

                operator.runs("deploy", StamperJar.labelled("better").writeTo(folder));
                awaitStamps(client, "better");
            }
        }
    }

    private static void awaitStamps(Client client, String label) {
        eventually(
                () -> assertThat(client.live().list(Note.class)).hasSize(2).allMatch(note -> note.isStampedBy(label)));
    }
}
