package dev.hotloop.sandbox.internal.front;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.control.Key;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.WebhookTargets;
import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Body;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;

/** Hands each request to a workspace or a virtual workspace, and turns every failure into an answer. Thread-safe. */
final class Router {
    private static final System.Logger LOG = System.getLogger(Router.class.getName());
    private static final Set<String> PROBES = Set.of("healthz", "livez", "readyz");

    private final Upstream upstream;
    private final Authorizer authorizer;
    private final Webhooks webhooks;
    private final DirectAccess direct;
    private final VirtualAccess virtual;

    Router(Upstream upstream, Storage storage, Catalog catalog, Authorizer authorizer, Webhooks webhooks) {
        this.webhooks = webhooks;
        this.upstream = upstream;
        this.authorizer = authorizer;
        Dispatch dispatch = new Dispatch(
                storage, catalog, new Admission(storage, catalog, authorizer), new Protobuf(upstream), webhooks);
        this.direct = new DirectAccess(catalog, authorizer, dispatch);
        this.virtual = new VirtualAccess(catalog, authorizer, dispatch, new VirtualPatch(storage, dispatch));
    }

    Answer answer(Request request) {
        try {
            return route(request);
        } catch (Refusal refusal) {
            return refusal.reply();
        } catch (UncheckedIOException e) {
            return new Refusal(503, "ServiceUnavailable", String.valueOf(e.getMessage())).reply();
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "the front failed on " + request.method() + " " + request.path(), e);
            return new Refusal(500, "InternalError", "the sandbox's front failed: " + e).reply();
        }
    }

    private Answer route(Request request) {
        List<String> path = request.path();
        if (path.contains(".") || path.contains("..")) {
            throw Refusal.badRequest("a path may not hold . or ..");
        }
        boolean isVirtual = path.size() >= 6
                && path.subList(0, 2).equals(List.of("services", "apiexport"))
                && path.get(4).equals("clusters");
        boolean isDirect = path.size() >= 2 && path.get(0).equals("clusters");
        List<String> rest = path.subList(isVirtual ? 6 : isDirect ? 2 : 0, path.size());
        String first = rest.isEmpty() ? "" : rest.get(0);
        if (PROBES.contains(first)) {
            return new Reply(200, new Body("text/plain", "ok".getBytes(UTF_8)));
        }
        if (path.size() == 3 && path.get(0).equals(WebhookTargets.PATH)) {
            return webhooks.answer(path.get(1), path.get(2), request);
        }
        Caller caller = authorizer.authenticate(request);
        if (first.equals("version") || first.equals("openapi")) {
            // Without the query: an outdated hash in it would be redirected to a URL outside the workspace.
            return upstream.send(Request.of("GET").withPath(rest).withHeader("accept", request.header("accept")));
        }
        if (isVirtual) {
            return virtual.answer(caller, new Key(path.get(2), path.get(3)), path.get(5), request.withPath(rest));
        }
        if (isDirect) {
            return direct.answer(caller, path.get(1), request.withPath(rest));
        }
        throw Refusal.forbidden("the URL names no workspace; it must start with /clusters/ and a path such as root");
    }
}
