package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.control.Export;
import dev.hotloop.sandbox.internal.front.control.Key;
import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Definitions;
import dev.hotloop.sandbox.internal.front.storage.GroupResource;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Meta;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Refuses the writes that kcp refuses and the real server would take. */
record Admission(Storage storage, Catalog catalog, Authorizer authorizer) {
    private static final Pattern WORKSPACE_NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern SCHEMA_PREFIX = Pattern.compile("[a-z]([-a-z0-9]*[a-z0-9])?");
    private static final List<Resource> INSPECTED =
            List.of(Builtin.WORKSPACES, Builtin.SCHEMAS, Builtin.EXPORTS, Builtin.BINDINGS);

    void admit(Caller caller, Target target, Request request) {
        if (request.method().equals("DELETE")) {
            if (target.is(Builtin.LOGICAL_CLUSTERS)) {
                throw Refusal.forbidden("a LogicalCluster cannot be deleted; delete its Workspace");
            }
            if (target.is(Builtin.NAMESPACES) && target.name().equals("default")) {
                throw Refusal.forbidden("namespaces \"default\" is forbidden: this namespace may not be deleted");
            }
            return;
        }
        if (request.method().equals("POST") && target.name().isEmpty()) {
            requireOpen(target);
        }
        if (INSPECTED.contains(target.resource()) && target.subresource().isEmpty()) {
            outcomeOf(target, request).ifPresent(object -> inspect(caller, target, object));
        }
    }

    /** Refuses a create where everything is being deleted. */
    void requireOpen(Target target) {
        GroupResource id = target.resource().id();
        boolean builtin = Builtin.find(id).isPresent();
        if (builtin && catalog.isDeleting(target.cluster())) {
            throw Refusal.forbidden(id + " is forbidden: the workspace is being deleted");
        }
        if (!builtin
                && catalog.bindingsIn(target.cluster())
                        .anyMatch(binding -> binding.serves(id) && Meta.isDeleting(binding.object()))) {
            throw Refusal.forbidden(id + " is forbidden: create not allowed while its APIBinding is being deleted");
        }
    }

    /** The object as the write would leave it; empty if the real server is going to refuse the write anyway. */
    private Optional<JsonNode> outcomeOf(Target target, Request request) {
        if (!request.method().equals("PATCH")) {
            return Optional.of(Json.parse(request.body()))
                    .filter(object -> object.path("metadata").isObject());
        }
        Reply merged =
                storage.send(target, request.withParameter("dryRun", "All").withHeader("accept", ""));
        return merged.ok() ? Optional.of(Json.parse(merged.body())) : Optional.empty();
    }

    private void inspect(Caller caller, Target target, JsonNode object) {
        if (target.is(Builtin.WORKSPACES)) {
            inspectWorkspace(object);
        } else if (target.is(Builtin.SCHEMAS)) {
            inspectSchema(target, object);
        } else if (target.is(Builtin.EXPORTS)) {
            inspectExport(new Export(object));
        } else {
            inspectBinding(caller, target, object);
        }
    }

    private static void inspectWorkspace(JsonNode workspace) {
        String name = Meta.name(workspace);
        if (!name.isEmpty() && !WORKSPACE_NAME.matcher(name).matches()) {
            throw new Refusal(
                    422, "Invalid", "Workspace \"" + name + "\" is invalid: metadata.name must be a DNS label");
        }
    }

    private void inspectSchema(Target target, JsonNode schema) {
        String name = Meta.name(schema);
        String suffix = "." + Definitions.idOf(schema.path("spec"));
        if (!name.endsWith(suffix)
                || !SCHEMA_PREFIX
                        .matcher(name.substring(0, name.length() - suffix.length()))
                        .matches()) {
            throw Refusal.forbidden("APIResourceSchema \"" + name
                    + "\" is forbidden: its name must be a prefix that starts with a letter, then " + suffix);
        }
        if (liveOf(target)
                .filter(live -> !live.path("spec").equals(schema.path("spec")))
                .isPresent()) {
            throw Refusal.forbidden("APIResourceSchema \"" + name + "\" is forbidden: spec is immutable");
        }
    }

    private static void inspectExport(Export export) {
        export.claims()
                .filter(claim -> claim.identityHash().isEmpty()
                        && Builtin.find(claim.resource()).isEmpty())
                .findFirst()
                .ifPresent(claim -> {
                    throw Refusal.forbidden(
                            "the claim on " + claim.resource() + " needs an identityHash, since that is not built in");
                });
    }

    private void inspectBinding(Caller caller, Target target, JsonNode object) {
        for (JsonNode claim : object.at("/spec/permissionClaims")) {
            if (!claim.path("selector").isObject() || !claim.path("verbs").isArray()) {
                throw new Refusal(
                        422,
                        "Invalid",
                        "APIBinding is invalid: each of spec.permissionClaims needs verbs and a selector");
            }
            if (!claim.at("/selector/matchExpressions").isEmpty()) {
                throw Refusal.lacking("claims with matchExpressions");
            }
        }
        Optional<JsonNode> live = liveOf(target);
        if (live.isPresent()) {
            if (!live.get().at("/spec/reference").equals(object.at("/spec/reference"))) {
                throw new Refusal(422, "Invalid", "APIBinding is invalid: APIExport reference must not be changed");
            }
            return;
        }
        String name = Json.text(object, "spec", "reference", "export", "name");
        String path = Json.text(object, "spec", "reference", "export", "path");
        Optional<String> cluster = path.isEmpty()
                ? Optional.of(target.cluster())
                : catalog.resolve(path)
                        .filter(found -> path.equals(Catalog.ROOT)
                                || catalog.export(new Key(found, name)).isPresent());
        Call bind = new Call("bind", Builtin.EXPORTS.id(), "", "", name, "");
        if (cluster.filter(found -> authorizer.allows(caller, found, bind)).isEmpty()) {
            throw Refusal.forbidden(
                    "unable to create APIBinding: no permission to bind to export " + path + ":" + name);
        }
    }

    private Optional<JsonNode> liveOf(Target target) {
        return target.name().isEmpty() ? Optional.empty() : storage.find(target);
    }
}
