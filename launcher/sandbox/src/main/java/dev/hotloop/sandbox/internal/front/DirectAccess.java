package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.control.Binding;
import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.storage.Builtin;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Resource;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.View;
import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves {@code /clusters/PATH}: one workspace, with its built-in and bound resources, under its own RBAC. */
record DirectAccess(Catalog catalog, Authorizer authorizer, Dispatch dispatch) {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

    Answer answer(Caller caller, String pathOrName, Request request) {
        String cluster = enter(caller, pathOrName);
        Optional<Call> parsed = Call.of(request);
        if (parsed.isEmpty()) {
            return new Discovery(resourcesOf(cluster)).answer(request.path());
        }
        Call call = parsed.get();
        authorizer.require(caller, cluster, call);
        Resource resource = Builtin.find(call.id())
                .or(() -> catalog.resource(call.id())
                        .filter(found -> catalog.bindingsIn(cluster).anyMatch(binding -> binding.serves(call.id()))))
                .orElseThrow(Refusal::noSuchResource);
        Runnable mayCreate = () -> authorizer.require(caller, cluster, call.withVerb("create"));
        return dispatch.answer(caller, call, call.on(cluster, resource), request, View.ALL, mayCreate);
    }

    private String enter(Caller caller, String pathOrName) {
        if (pathOrName.equals(Target.EVERYWHERE)) {
            throw Refusal.forbidden("only a virtual workspace serves /clusters/*");
        }
        if (!Arrays.stream(pathOrName.split(":", -1)).allMatch(LABEL.asMatchPredicate())) {
            throw Refusal.badRequest("invalid cluster: \"" + pathOrName + "\" is not a workspace path");
        }
        Optional<String> cluster = catalog.resolve(pathOrName);
        if (cluster.isEmpty() && pathOrName.contains(":")) {
            throw Refusal.notFound("workspaces.tenancy.kcp.io \"" + pathOrName + "\" not found");
        }
        return cluster.filter(caller::mayEnter)
                .orElseThrow(() -> Refusal.forbidden(
                        "User \"" + caller + "\" cannot enter \"" + pathOrName + "\": access denied"));
    }

    private List<Resource> resourcesOf(String cluster) {
        Stream<Resource> bound =
                catalog.bindingsIn(cluster).flatMap(Binding::resources).flatMap(id -> catalog.resource(id).stream());
        return Stream.concat(Builtin.ALL.stream(), bound).toList();
    }
}
