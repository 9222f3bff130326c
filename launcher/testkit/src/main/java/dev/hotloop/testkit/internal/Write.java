package dev.hotloop.testkit.internal;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.merge.FieldManager;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One request that changes an object. The caller holds the storage's monitor.
 *
 * @param subresource {@code status}, or empty
 * @param admission null if the server asks no webhooks
 */
record Write(
        Storage storage,
        @Nullable Admission admission,
        Kinds kinds,
        ServedKind kind,
        Address address,
        String subresource,
        Map<String, String> query) {
    private static final List<String> SET_BY_SERVER = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds");
    private static final List<String> LEFT_OUT_IF_EMPTY =
            List.of("labels", "annotations", "finalizers", "ownerReferences", "managedFields");
    private static final Pattern NAME =
            Pattern.compile("(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

    ObjectNode create(ObjectNode object) {
        JsonNode metadata = object.path("metadata");
        String prefix = metadata.path("generateName").asString("");
        String generated = prefix.isEmpty()
                ? ""
                : prefix.substring(0, Math.min(58, prefix.length()))
                        + UUID.randomUUID().toString().substring(0, 5);
        String name = metadata.path("name").asString("");
        return new Write(
                        storage,
                        admission,
                        kinds,
                        kind,
                        address.named(name.isEmpty() ? generated : name),
                        subresource,
                        query)
                .create(object, null);
    }

    ObjectNode replace(ObjectNode object) {
        return update(live(), object, null);
    }

    ObjectNode jsonPatch(JsonNode operations) {
        ObjectNode live = live();
        JsonNode patched = live.deepCopy();
        for (JsonNode operation : operations) {
            String path = operation.path("path").asString("");
            // Unlike RFC 6902, Kubernetes takes an absent field for null.
            boolean passes = operation.path("op").asString("").equals("test")
                    && operation.path("value").isNull()
                    && patched.at(path).isMissingNode();
            try {
                patched = passes ? patched : JsonPatch.apply(live.arrayNode().add(operation), patched);
            } catch (JsonPatchException e) {
                throw Refusal.invalid(path, "the patch does not fit the object");
            }
        }
        return update(live, (ObjectNode) patched, null);
    }

    ObjectNode mergePatch(ObjectNode patch) {
        ObjectNode live = live();
        return update(live, merged(live.deepCopy(), patch), null);
    }

    ObjectNode apply(ObjectNode document) {
        encodeStringData(document);
        if (storage.get(address) == null && subresource.isEmpty()) {
            return create(document.deepCopy(), document);
        }
        ObjectNode live = live();
        return update(live, managedFields().apply(live, document, "true".equals(query.get("force"))), document);
    }

    /** Returns the object as it is now, or else as it was last. */
    ObjectNode delete(JsonNode options) {
        ObjectNode live = live();
        String policy =
                options.path("propagationPolicy").asString(query.getOrDefault("propagationPolicy", "Background"));
        if (!policy.equals("Background")) {
            throw Refusal.unsupported("the propagation policy " + policy);
        }
        requireSame(live, options.path("preconditions"));
        boolean dryRun = isDryRun() || !options.path("dryRun").isEmpty();
        if (admission != null) {
            admission.validate(kind.resource(), address, live, null, dryRun);
        }
        if (!dryRun) {
            storage.delete(address);
        }
        ObjectNode held = storage.get(address);
        return held == null ? live : kinds.as(kind, held);
    }

    private ObjectNode create(ObjectNode sent, @Nullable ObjectNode applied) {
        boolean anyName = kind.resource().group().equals("rbac.authorization.k8s.io");
        if (anyName ? address.name().isEmpty() : !NAME.matcher(address.name()).matches()) {
            throw Refusal.invalid("metadata.name", "'" + address.name() + "' is not a lower-case DNS subdomain");
        }
        if (kind.namespaced()) {
            ObjectNode namespace =
                    storage.get(new Address(address.cluster(), BuiltInKinds.NAMESPACE.id(), "", address.namespace()));
            if (namespace == null) {
                throw Refusal.notFound("namespaces", address.namespace());
            }
            if (Storage.isDeleting(namespace)) {
                throw new Refusal(403, "Forbidden", "the namespace " + address.namespace() + " is being terminated");
            }
        }
        if (storage.get(address) != null) {
            throw new Refusal(409, "AlreadyExists", kind.id() + " \"" + address.name() + "\" already exists");
        }
        ObjectNode object = defaulted(null, sent);
        ObjectNode metadata = object.withObjectProperty("metadata").without(SET_BY_SERVER);
        if (kind.hasStatus()) {
            object.remove("status");
        }
        if (kind.hasGeneration()) {
            metadata.put("generation", 1);
        }
        return store(Json.object(), object, applied);
    }

    private ObjectNode update(ObjectNode live, ObjectNode sent, @Nullable ObjectNode applied) {
        requireSame(live, sent.path("metadata"));
        ObjectNode defaulted = defaulted(live, sent);
        ObjectNode object = subresource.isEmpty() ? defaulted : live.deepCopy();
        if (kind.hasStatus()) {
            copy("status", subresource.isEmpty() ? live : defaulted, object);
        }
        ObjectNode metadata = object.withObjectProperty("metadata");
        SET_BY_SERVER.forEach(field -> copy(field, live.path("metadata"), metadata));
        if (kind.hasGeneration() && !Json.same(intent(live), intent(object))) {
            metadata.put("generation", metadata.path("generation").asLong() + 1);
        }
        List<JsonNode> finalizers =
                live.at("/metadata/finalizers").valueStream().toList();
        if (Storage.isDeleting(live)
                && !metadata.path("finalizers").valueStream().allMatch(finalizers::contains)) {
            throw Refusal.invalid(
                    "metadata.finalizers", "no new finalizers can be added if the object is being deleted");
        }
        return store(live, object, applied);
    }

    private ObjectNode store(ObjectNode before, ObjectNode object, @Nullable ObjectNode applied) {
        Structure.validate(kind.openApi(), object, "");
        managedFields().book(before, object, applied);
        ObjectNode metadata = object.withObjectProperty("metadata");
        LEFT_OUT_IF_EMPTY.stream()
                .filter(field -> metadata.path(field).isEmpty())
                .forEach(metadata::remove);
        storage.identify(address, object);
        if (admission != null && subresource.isEmpty()) {
            admission.validate(kind.resource(), address, before.isEmpty() ? null : before, object, isDryRun());
        }
        // An object stays in the version of its last change.
        return isDryRun() || Json.same(before, object) ? object : storage.put(address, object);
    }

    /** With the schema's defaults, and then those of the webhooks. */
    private ObjectNode defaulted(@Nullable ObjectNode live, ObjectNode sent) {
        normalize(sent);
        if (admission == null || !subresource.isEmpty()) {
            return sent;
        }
        ObjectNode defaulted = admission.defaulted(kind.resource(), address, live, sent, isDryRun());
        Structure.pruneAndDefault(kind.openApi(), defaulted, "");
        return defaulted;
    }

    private void normalize(ObjectNode object) {
        object.put("apiVersion", kind.resource().apiVersion())
                .put("kind", kind.resource().kind());
        encodeStringData(object);
        List<String> unknown = Structure.pruneAndDefault(kind.openApi(), object, "");
        if (!unknown.isEmpty() && "Strict".equals(query.get("fieldValidation"))) {
            throw new Refusal(400, "BadRequest", "strict decoding error: unknown field \"" + unknown.get(0) + "\"");
        }
    }

    private void encodeStringData(ObjectNode object) {
        if (kind.id().equals("secrets")) {
            object.path("stringData")
                    .forEachEntry((key, text) -> object.withObjectProperty("data")
                            .put(
                                    key,
                                    Base64.getEncoder()
                                            .encodeToString(text.asString().getBytes(StandardCharsets.UTF_8))));
            object.remove("stringData");
        }
    }

    /** What the generation counts the changes of. */
    private JsonNode intent(ObjectNode object) {
        return Json.object()
                .setAll(object)
                .without(
                        kind.hasStatus()
                                ? List.of("apiVersion", "metadata", "status")
                                : List.of("apiVersion", "metadata"));
    }

    private void requireSame(ObjectNode live, JsonNode expected) {
        for (String field : List.of("uid", "resourceVersion")) {
            if (expected.hasNonNull(field)
                    && !expected.path(field).equals(live.path("metadata").path(field))) {
                throw Refusal.conflict(kind.id() + " \"" + address.name() + "\" "
                        + (field.equals("uid") ? "has another UID" : "has been modified"));
            }
        }
    }

    private ObjectNode live() {
        return kinds.as(kind, storage.require(address));
    }

    private ManagedFields managedFields() {
        return new ManagedFields(kind, new FieldManager(query.getOrDefault("fieldManager", "unknown"), subresource));
    }

    private boolean isDryRun() {
        return query.containsKey("dryRun");
    }

    private static void copy(String field, JsonNode from, ObjectNode to) {
        if (from.has(field)) {
            to.set(field, from.path(field));
        } else {
            to.remove(field);
        }
    }

    /** RFC 7386. */
    private static ObjectNode merged(JsonNode target, ObjectNode patch) {
        ObjectNode result = target instanceof ObjectNode object ? object : Json.object();
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                result.remove(name);
            } else {
                result.set(name, value instanceof ObjectNode inner ? merged(result.path(name), inner) : value);
            }
        });
        return result;
    }
}
