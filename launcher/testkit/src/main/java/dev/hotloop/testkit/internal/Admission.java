package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.admin.Webhooks;
import dev.hotloop.runtime.internal.cache.ApiResource;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Asks the runtime's webhooks about a write, as a server would. The caller holds the storage's monitor, which is
 * released meanwhile so that a webhook can read.
 */
record Admission(Storage storage, Webhooks webhooks, Consumer<String> warnings) {
    /** The object changed while a webhook ran, so the write must begin again. */
    static final class ObjectChanged extends RuntimeException {}

    /** @param old null for a create */
    ObjectNode defaulted(
            ApiResource resource, Address address, @Nullable ObjectNode old, ObjectNode object, boolean dryRun) {
        if (old == null) {
            storage.annotate(address, object);
        }
        return (ObjectNode) JsonPatch.apply(ask("default", resource, address, old, object, dryRun), object);
    }

    /** @param old null for a create, and {@code object} for a delete */
    void validate(
            ApiResource resource,
            Address address,
            @Nullable ObjectNode old,
            @Nullable ObjectNode object,
            boolean dryRun) {
        ask("validate", resource, address, old, object, dryRun);
    }

    /**
     * @param verb {@code default} or {@code validate}
     * @param old null for a create, and {@code object} for a delete
     * @return the patch to apply, which may be empty
     */
    private JsonNode ask(
            String verb,
            ApiResource resource,
            Address address,
            @Nullable ObjectNode old,
            @Nullable ObjectNode object,
            boolean dryRun) {
        String path = String.join("/", "", verb, resource.group(), resource.version(), resource.plural());
        if (!webhooks.paths().contains(path)) {
            return Json.tree(List.of());
        }
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        review.putObject("request")
                .put("uid", UUID.randomUUID().toString())
                .put("operation", old == null ? "CREATE" : object == null ? "DELETE" : "UPDATE")
                .put("namespace", address.namespace())
                .put("dryRun", dryRun)
                .set("object", object)
                .set("oldObject", old)
                .putObject("userInfo")
                .put("username", "test");
        JsonNode response =
                Json.parse(await(webhooks.review(path, Json.bytes(review)))).path("response");
        if (!versionOf(old).equals(versionOf(storage.get(address)))) {
            throw new ObjectChanged();
        }
        response.path("warnings").forEach(warning -> warnings.accept(warning.asString()));
        if (!response.path("allowed").asBoolean()) {
            throw new Refusal(
                    response.at("/status/code").asInt(),
                    "",
                    "admission webhook denied the request: "
                            + response.at("/status/message").asString());
        }
        return response.has("patch")
                ? Json.parse(Base64.getDecoder().decode(response.path("patch").asString()))
                : Json.tree(List.of());
    }

    private static JsonNode versionOf(@Nullable ObjectNode object) {
        return Json.tree(object).at("/metadata/resourceVersion");
    }

    private byte[] await(CompletableFuture<byte[]> answer) {
        var unused = answer.whenComplete((bytes, failure) -> {
            synchronized (storage) {
                storage.notifyAll();
            }
        });
        try {
            while (!answer.isDone()) {
                storage.wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(503, "ServiceUnavailable", "the request was interrupted");
        }
        return answer.join();
    }
}
