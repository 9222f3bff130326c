package dev.hotloop.suite.schemas;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static dev.hotloop.suite.schemas.UpgradeContract.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.schemas.volumes.Volume;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RulesOnServerTest {
    private static final String GROUP = "/apis/rules.hotloop.dev/v1alpha1";
    private static final String ONE = GROUP + "/volumes/one";

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().exports("policy");

    @Test
    void theServerEnforcesWhatTheRecordSays(@TempDir Path folder) throws Exception {
        hotloop.install(GadgetJars.build(folder, "volumes", Volume.class));
        Workspace tenant = hotloop.workspace();
        tenant.applyYaml("{apiVersion: rules.hotloop.dev/v1alpha1, kind: Volume, metadata: {name: one},"
                + " spec: {zone: a, size: 2Gi, min: 1, max: 2, mounts: [{name: m, slot: 1}]}}");

        Map.of(
                        "{spec: {min: 3}}", "min exceeds max",
                        "{spec: {size: 900Mi}}", "cannot shrink",
                        "{spec: {zone: b}}", "is immutable",
                        "{spec: {source: s}}", "source is immutable",
                        "{spec: {mounts: [{name: m, slot: 2}]}}", "is immutable",
                        "{spec: null}", "spec.zone is immutable")
                .forEach((patch, message) -> assertThatThrownBy(() -> tenant.request("PATCH", ONE, yaml(patch)))
                        .hasMessageContaining(message));
        tenant.request("PATCH", ONE, yaml("{spec: {size: 3Gi, mounts: [{name: other, slot: 2}]}}"));
        tenant.request("PATCH", ONE + "/status", yaml("{status: {id: x}}"));
        assertThatThrownBy(() -> tenant.request("PATCH", ONE + "/status", yaml("{status: {id: null}}")))
                .hasMessageContaining("id is immutable");

        eventually(
                () -> assertThat(tenant.request("GET", GROUP, null).toString()).contains("\"shortNames\":[\"vol\"]"));
    }
}
