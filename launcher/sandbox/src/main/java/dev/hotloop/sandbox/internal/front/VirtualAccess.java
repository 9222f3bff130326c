package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.control.Claim;
import dev.hotloop.sandbox.internal.front.control.Export;
import dev.hotloop.sandbox.internal.front.control.Key;
import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.View;
import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Serves an APIExport's virtual workspace: its resources and those it claims, in the workspaces that bind it. */
record VirtualAccess(Catalog catalog, Authorizer authorizer, Dispatch dispatch, VirtualPatch patches) {

    Answer answer(Caller caller, Key exportKey, String cluster, Request request) {
        Optional<Call> parsed = Call.of(request);
        requireContent(caller, exportKey, parsed.map(Call::verb).orElse("get"));
        Export export = catalog.export(exportKey)
                .orElseThrow(() -> Refusal.forbidden("access denied: there is no APIExport " + exportKey.name()
                        + " in the logical cluster " + exportKey.cluster()));
        if (parsed.isEmpty()) {
            return new Discovery(resourcesOf(export)).answer(request.path());
        }
        Call call = parsed.get();
        ExportView view = new ExportView(catalog, export, call.id());
        if (cluster.equals(Target.EVERYWHERE)) {
            return everywhere(caller, call, view, request);
        }
        view.require(cluster, call);
        Target target = call.on(cluster, view.resource());
        Runnable mayCreate = () -> {
            requireContent(caller, exportKey, "create");
            view.require(cluster, call.withVerb("create"));
        };
        if (call.verb().equals("patch")) {
            return patches.send(caller, target, request, mayCreate);
        }
        return dispatch.answer(caller, call, target, request, call.reads() ? view : View.ALL, mayCreate);
    }

    private Answer everywhere(Caller caller, Call call, ExportView view, Request request) {
        Target target = call.on(Target.EVERYWHERE, view.resource());
        if (!call.namespace().isEmpty()) {
            throw Refusal.badRequest(
                    "cross-cluster LIST and WATCH are required to be cross-namespace, not scoped to namespace "
                            + call.namespace());
        }
        if (!call.name().isEmpty() || !call.reads()) {
            throw Refusal.notAllowed("across all logical clusters only list and watch are served");
        }
        if (!view.isBoundSomewhere()) {
            throw Refusal.noSuchResource();
        }
        // kcp finds nothing by name across logical clusters. Imitated, so that no code comes to depend on it.
        boolean byName = request.parameter("fieldSelector").matches("metadata\\.name==?[^,]*");
        return dispatch.answer(caller, call, target, request, byName ? object -> false : view, () -> {});
    }

    private void requireContent(Caller caller, Key export, String verb) {
        authorizer.require(
                caller, export.cluster(), new Call(verb, Builtin.EXPORTS.id(), "", "", export.name(), "content"));
    }

    private List<Resource> resourcesOf(Export export) {
        return Stream.of(
                        export.schemas().keySet().stream(),
                        export.claims().map(Claim::resource),
                        Stream.of(Builtin.BINDINGS.id()))
                .flatMap(ids -> ids)
                .distinct()
                .flatMap(id -> catalog.resource(id).stream())
                .toList();
    }
}
