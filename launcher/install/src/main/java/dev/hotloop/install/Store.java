package dev.hotloop.install;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one workspace, as JSON, through fabric8's client.
 *
 * @param report gets a line for each object that {@link #put} makes or changes
 */
record Store(ControlPlane plane, String workspace, KubernetesClient client, Consumer<String> report) {
    /** The message of the 404 for a kind that the workspace does not have. */
    static final String NOT_SERVED = "the kind is not served";

    Store(ControlPlane plane, String workspace, Consumer<String> report) {
        this(plane, workspace, plane.client(workspace), report);
    }

    /** The live object that has the type and name of the given one. */
    Optional<ObjectNode> find(JsonNode like) {
        Reply reply = on(like, Resource::get);
        return reply.status() == 404
                ? Optional.empty()
                : Optional.of((ObjectNode) reply.orFail("read " + describe(like)));
    }

    /** Empty if the workspace does not exist, does not serve the kind, or is closed to this user. */
    Optional<List<JsonNode>> list(String apiVersion, String kind) {
        Reply reply = call(() -> resources(apiVersion, kind).list());
        return reply.status() == 403 || reply.status() == 404
                ? Optional.empty()
                : Optional.of(reply.orFail("list the " + kind + "s of " + workspace)
                        .path("items")
                        .valueStream()
                        .toList());
    }

    /** Discovery's list of resources for each version of the group, or its refusal to tell the versions. */
    List<Reply> discover(String group) {
        if (group.isEmpty()) {
            return List.of(call(() -> client.getApiResources("v1")));
        }
        Reply reply = call(() -> client.getApiGroup(group));
        if (!reply.ok()) {
            return List.of(reply);
        }
        return reply.body()
                .path("versions")
                .valueStream()
                .map(version -> version.path("groupVersion").asString(""))
                .map(version -> call(() -> client.getApiResources(version)))
                .toList();
    }

    /**
     * Creates the object or, if it exists, stores what {@code update} makes of it. Sends nothing if that is no change,
     * and starts over if someone else wrote meanwhile.
     */
    void put(ObjectNode wanted, UnaryOperator<ObjectNode> update) {
        Polling.SHORT
                .until(() -> putOnce(wanted, update), reply -> reply.status() != 409 && reply.status() != 403)
                .orFail("write " + describe(wanted));
    }

    /** A server-side apply that forces conflicts. */
    Reply apply(JsonNode object) {
        return on(
                object,
                resource -> resource.fieldManager("hotloop").forceConflicts().serverSideApply());
    }

    /** Calls fabric8 for the object. A null result, which stands for an absent object, becomes a 404. */
    Reply on(JsonNode object, Function<Resource<GenericKubernetesResource>, @Nullable Object> operation) {
        GenericKubernetesResource item =
                client.getKubernetesSerialization().convertValue(object, GenericKubernetesResource.class);
        return call(() -> operation.apply(resources(item.getApiVersion(), item.getKind())
                .inNamespace(object.at("/metadata/namespace").asString("default"))
                .resource(item)));
    }

    String newToken(JsonNode account, Duration lifetime) {
        return call(() -> client.serviceAccounts()
                        .inNamespace(account.at("/metadata/namespace").asString())
                        .withName(Documents.name(account))
                        .tokenRequest(new TokenRequestBuilder()
                                .withNewSpec()
                                .withExpirationSeconds(lifetime.toSeconds())
                                .endSpec()
                                .build()))
                .orFail("get a token for " + describe(account))
                .at("/status/token")
                .asString();
    }

    String describe(JsonNode object) {
        return Documents.title(object) + (plane.isKcp() ? " in " + workspace : "");
    }

    private Reply putOnce(ObjectNode wanted, UnaryOperator<ObjectNode> update) {
        Optional<ObjectNode> live = find(wanted);
        if (live.isEmpty()) {
            return reported("created", wanted, on(wanted, Resource::create));
        }
        ObjectNode updated = update.apply(live.get().deepCopy());
        return updated.equals(live.get())
                ? new Reply(200, updated)
                : reported("updated", wanted, on(updated, Resource::update));
    }

    private Reply reported(String verb, JsonNode object, Reply reply) {
        if (reply.ok()) {
            report.accept(verb + " " + describe(object));
        }
        return reply;
    }

    private MixedOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            resources(String apiVersion, String kind) {
        try {
            return client.genericKubernetesResources(apiVersion, kind);
        } catch (KubernetesClientException e) {
            throw e.getStatus() == null ? new KubernetesClientException(NOT_SERVED, 404, null) : e;
        }
    }

    private Reply call(Supplier<@Nullable Object> operation) {
        try {
            Object result = operation.get();
            return result == null
                    ? new Reply(404, Documents.JSON.stringNode("not found"))
                    : new Reply(
                            200,
                            Documents.JSON.readTree(
                                    client.getKubernetesSerialization().asJson(result)));
        } catch (KubernetesClientException e) {
            String message =
                    e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage();
            return new Reply(e.getCode(), Documents.JSON.createObjectNode().put("message", message));
        }
    }
}
