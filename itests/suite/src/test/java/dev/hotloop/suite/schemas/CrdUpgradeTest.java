package dev.hotloop.suite.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Installer;
import dev.hotloop.manifests.Manifests;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It has a server of its own, since the installer also writes the CRD of Release. */
@Tag("full")
class CrdUpgradeTest extends UpgradeContract {
    private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

    private static Sandbox sandbox;
    private static ControlPlane server;
    private static int groups;

    @BeforeAll
    static void open(@TempDir Path home) {
        sandbox = Sandbox.in(home).backend(Backend.KUBE).start();
        server = ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null);
    }

    @AfterAll
    static void close() {
        server.close();
        sandbox.close();
    }

    @BeforeEach
    void connect() {
        plane = server;
        installer = new Installer(plane, provider, said::add);
        disks = new Disks("disks" + ++groups + ".hotloop.dev", "v1alpha1", SIZE, "");
    }

    @Test
    void noKindIsInstalledIfTheServerRefusesAnother() {
        Disks invalid = new Disks("zz.hotloop.dev", "v1", RULE + ", properties: {}", "");
        Manifests both = Manifests.in(List.of(disks.jar(folder), invalid.jar(folder)));
        List<String> before = installed();

        assertThatThrownBy(() -> installer.dryRun(both, false)).hasMessageContaining("undefined field 'size'");
        assertThatThrownBy(() -> installer.install(both)).hasMessageContaining("undefined field 'size'");
        assertThat(installed()).isEqualTo(before);
    }

    @Override
    void editByHand(Disks edited) {
        String patch = "{spec: {versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: "
                + yaml(edited.schema()).at("/spec/versions/0/schema") + "}}]}}";
        assertThat(plane.request("", "PATCH", CRDS + "/disks." + disks.group(), yaml(patch))
                        .ok())
                .isTrue();
    }

    @Override
    List<String> installed() {
        return generations(CRDS);
    }
}
