package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static dev.hotloop.suite.faults.Gadgets.awaitNoProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.sandbox.Backend;
import dev.hotloop.sandbox.Sandbox;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A kind's schema changes under a running host, whose controller has a finalizer and reports the spec that it sees. */
@Tag("slow")
class SchemaChangeTest {
    private static final Kind<Untyped> KIND = Gadgets.kindIn("changing").untyped();
    private static final String GADGETS = "/apis/changing.hotloop.dev/v1alpha1/gadgets";
    private static final String TEXT = "text: {type: string}";
    private static final String MORE = TEXT + ", colour: {type: string}, size: {type: integer, default: 3}";
    /** Well under the time after which a watch is renewed anyway. */
    private static final Duration PROMPTLY = Duration.ofSeconds(20);

    private record Versions(String properties, boolean storedAsV2) {
        String yaml(String schemaStart, String schemaEnd) {
            String version = "{name: %s, served: true, storage: %s, subresources: {status: {}}, schema: " + schemaStart
                    + "{type: object, properties: {spec: {type: object, properties: {" + properties
                    + "}}, status: {type: object, properties: {seen: {type: string}}}}}" + schemaEnd + "}";
            return "{group: changing.hotloop.dev, scope: Cluster, conversion: {strategy: None},"
                    + " names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}, versions: ["
                    + version.formatted("v1alpha1", !storedAsV2)
                    + (storedAsV2 ? ", " + version.formatted("v2", true) : "") + "]}";
        }
    }

    @Nested
    class OfAnExport {
        @RegisterExtension
        static final Hotloop hotloop = Hotloop.withoutHost().exports("changing");

        private int schemas;

        @Test
        void nothingIsLostOrLate() {
            hotloop.install(Gadgets.jar(KIND, null));
            define(new Versions(TEXT, false));
            Workspace tenant = hotloop.workspaces(2).get(0);
            try (ControlPlane plane = ControlPlane.connect(hotloop.adminKubeconfig(), null)) {
                changeSchemas(hotloop.startHost(), new Tenant(plane, tenant.path()), this::define);
            }
        }

        private void define(Versions versions) {
            String name = "s" + ++schemas + ".gadgets.changing.hotloop.dev";
            hotloop.provider()
                    .applyYaml("{apiVersion: apis.kcp.io/v1alpha1, kind: APIResourceSchema, metadata: {name: " + name
                            + "}, spec: " + versions.yaml("", "") + "}");
            hotloop.provider()
                    .request(
                            "PATCH", "/apis/apis.kcp.io/v1alpha2/apiexports/changing", Json.parse("""
                            {"spec": {"resources": [
                              {"group": "changing.hotloop.dev", "name": "gadgets", "schema": "%s", "storage": {"crd": {}}}]}}
                            """.formatted(name)));
        }
    }

    @Nested
    @Tag("full")
    class OfACrd {
        @RegisterExtension
        static final Hotloop hotloop = Hotloop.withoutHost();

        @Test
        void nothingIsLostOrLate(@TempDir Path folder) {
            try (Sandbox sandbox = Sandbox.in(folder).backend(Backend.KUBE).start();
                    ControlPlane plane =
                            ControlPlane.connect(sandbox.plainKubeconfig().orElseThrow(), null)) {
                Consumer<Versions> define = versions -> plane.apply(
                        "",
                        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name:"
                                + " gadgets.changing.hotloop.dev}, spec: " + versions.yaml("{openAPIV3Schema: ", "}")
                                + "}");
                define.accept(new Versions(TEXT, false));
                hotloop.property(
                        "hotloop.kubeconfig",
                        sandbox.plainKubeconfig().orElseThrow().toString());
                try (Host host = hotloop.startHost()) {
                    changeSchemas(host, new Tenant(plane, ""), define);
                }
            }
        }
    }

    private static void changeSchemas(Host host, Tenant tenant, Consumer<Versions> define) {
        host.run(Controller.of(
                Definition.of("changing", KIND).finalizer("changing.hotloop.dev/hold"), (request, gadget, client) -> {
                    client.applyStatus(gadget, Map.of("seen", gadget.spec().toString()));
                    return Result.done();
                }));
        tenant.create("untouched", "{'text': 'a'}");
        tenant.awaitSeen("untouched", "{'text': 'a'}");

        define.accept(new Versions(MORE, false));
        tenant.create("early", "{'colour': 'red'}");
        tenant.awaitSeen("early", "{'colour': 'red', 'size': 3}");
        tenant.awaitSeen("untouched", "{'size': 3, 'text': 'a'}");

        define.accept(new Versions(TEXT, false));
        tenant.awaitSeen("early", "{}");

        define.accept(new Versions(TEXT, true));
        await().until(() -> tenant.serves("v2"));
        tenant.create("stored-anew", "{'text': 'b'}");
        tenant.awaitSeen("stored-anew", "{'text': 'b'}");
        awaitNoProblem(host);
    }

    private record Tenant(ControlPlane plane, String path) {
        /** Succeeds at the first moment at which the server knows every field. */
        void create(String name, String spec) {
            JsonNode gadget = json("{'apiVersion': 'changing.hotloop.dev/v1alpha1', 'kind': 'Gadget', 'metadata':"
                    + " {'name': '" + name + "'}, 'spec': " + spec + "}");
            await().until(() -> plane.request(path, "POST", GADGETS + "?fieldValidation=Strict", gadget)
                    .ok());
        }

        /** Both the server and the controller have that spec. */
        void awaitSeen(String name, String spec) {
            await().untilAsserted(() -> assertThat(read(name).path("spec")).isEqualTo(json(spec)));
            await().atMost(PROMPTLY).untilAsserted(() -> {
                JsonNode gadget = read(name);
                assertThat(json(gadget.at("/status/seen").asString("null"))).isEqualTo(json(spec));
                assertThat(gadget.path("spec")).isEqualTo(json(spec));
            });
        }

        boolean serves(String version) {
            return plane.request(path, "GET", GADGETS.replace("v1alpha1", version), null)
                    .ok();
        }

        private JsonNode read(String name) {
            return plane.request(path, "GET", GADGETS + "/" + name, null).body();
        }

        private static JsonNode json(String text) {
            return Json.parse(text.replace('\'', '"'));
        }
    }
}
