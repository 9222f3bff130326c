package dev.hotloop.suite.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.testkit.Hotloop;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/**
 * What Hotloop may expect of a control plane. These tests run on whichever backend is up and never ask which it is.
 * kcp is the judge: a test that fails there is wrong, and one that fails only on {@code kube} has found a fault of the
 * workspace front.
 */
abstract class Contract {
    static final Duration PATIENCE = Duration.ofSeconds(90);
    static final String GROUP = "contract.hotloop.dev";
    static final String API = "/apis/" + GROUP + "/v1";
    static final String THINGS = API + "/things";
    static final String SECRETS = "/api/v1/namespaces/default/secrets";
    static final String CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
    static final String WORKSPACES = "/apis/tenancy.kcp.io/v1alpha1/workspaces";
    static final String SCHEMAS = "/apis/apis.kcp.io/v1alpha1/apiresourceschemas";
    static final String SLICES = "/apis/apis.kcp.io/v1alpha1/apiexportendpointslices";
    static final String EXPORTS = "/apis/apis.kcp.io/v1alpha2/apiexports";
    static final String BINDINGS = "/apis/apis.kcp.io/v1alpha2/apibindings";

    static Stage stage;

    @RegisterExtension
    @Order(1)
    static final Hotloop hotloop = Hotloop.withoutHost();

    @RegisterExtension
    @Order(2)
    static final BeforeAllCallback sharedStage = context -> stage = context.getRoot()
            .getStore(Namespace.GLOBAL)
            .computeIfAbsent(Stage.class, key -> new Stage(Api.of(hotloop.adminKubeconfig())), Stage.class);

    static String unique(String prefix) {
        return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** A Thing; {@code metadata} and {@code rest} are further YAML fields, or empty. */
    static String thing(String name, String metadata, String rest) {
        return "{apiVersion: %s/v1, kind: Thing, metadata: {name: %s, %s}, %s}".formatted(GROUP, name, metadata, rest);
    }

    static String thing(String name) {
        return thing(name, "", "");
    }

    /** An object of the core group with nothing but a name. */
    static String core(String kind, String name) {
        return "{apiVersion: v1, kind: %s, metadata: {name: %s}}".formatted(kind, name);
    }

    static String ownedBy(JsonNode owner) {
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]"
                .formatted(
                        owner.path("apiVersion"),
                        owner.path("kind"),
                        owner.at("/metadata/name"),
                        owner.at("/metadata/uid"));
    }

    /** Empty if there is no such field. */
    static String text(JsonNode node, String pointer) {
        return node.at(pointer).asString("");
    }

    static String clusterOf(JsonNode object) {
        return text(object, "/metadata/annotations/kcp.io~1cluster");
    }

    static List<JsonNode> items(JsonNode list) {
        return list.path("items").valueStream().toList();
    }

    static List<String> names(JsonNode list) {
        return items(list).stream().map(item -> text(item, "/metadata/name")).toList();
    }

    static void eventually(ThrowingRunnable assertions) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .untilAsserted(assertions);
    }

    static void awaitStatus(int status, Api api, String path) {
        eventually(() -> assertThat(api.get(path).status()).as(path).isEqualTo(status));
    }
}
