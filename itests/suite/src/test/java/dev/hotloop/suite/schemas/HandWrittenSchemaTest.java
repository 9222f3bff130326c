package dev.hotloop.suite.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hotloop.manifests.Manifests;
import dev.hotloop.runtime.Meta;
import dev.hotloop.suite.deploy.Operator;
import dev.hotloop.suite.runtime.GadgetJars;
import dev.hotloop.suite.schemas.racks.Rack;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Follows "Hand-written schemas" in docs/apis.md. */
@Tag("full")
class HandWrittenSchemaTest {
    private static final String YAML = """
            apiVersion: apis.kcp.io/v1alpha1
            kind: APIResourceSchema
            metadata: {name: one.racks.hand.test.hotloop.dev}
            spec:
              group: hand.test.hotloop.dev
              scope: Cluster
              names: {kind: Rack, listKind: RackList, plural: racks, singular: rack}
              versions:
              - name: v1
                served: true
                storage: true
                subresources: {status: {}}
                schema:
                  type: object
                  properties:
                    spec: {type: object, properties: {slots: {type: integer, multipleOf: 2}}}
                    status: {type: object, properties: {pairs: {type: integer}}}
            ---
            apiVersion: apis.kcp.io/v1alpha2
            kind: APIExport
            metadata: {name: racks}
            spec:
              resources:
              - {group: hand.test.hotloop.dev, name: racks, schema: one.racks.hand.test.hotloop.dev, storage: {crd: {}}}
            """;

    @RegisterExtension
    static final Hotloop hotloop = Hotloop.withoutHost().features("base").exports("policy");

    @Test
    void theServerEnforcesItAndTheJarsControllerServesIt(@TempDir Path folder) throws Exception {
        Files.writeString(
                Files.createDirectories(folder.resolve("racks").resolve(Manifests.FOLDER))
                        .resolve("racks.yaml"),
                YAML);
        Path jar = GadgetJars.build(folder, "racks", Rack.class);
        hotloop.install(jar);
        Workspace tenant = hotloop.workspace();
        new Operator(hotloop.startHost().home()).runs("deploy", jar);

        tenant.await(
                tenant.create(new Rack(Meta.named("even"), new Rack.Spec(8), null)),
                rack -> assertThat(rack.status()).isEqualTo(new Rack.Status(4)));
        assertThatThrownBy(() -> tenant.create(new Rack(Meta.named("odd"), new Rack.Spec(7), null)))
                .hasMessageContaining("multiple of 2");
    }
}
