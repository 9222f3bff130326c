package dev.hotloop.sandbox.internal.front.control;

import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.util.List;

/** Makes and removes the real namespaces that a logical cluster lives in. */
record RealNamespaces(Upstream upstream) {
    private static final List<String> PATH = List.of("api", "v1", "namespaces");

    void createIfAbsent(String name) {
        send(Request.of("POST").withPath(PATH).withBody(Json.body(Json.object("v1", "Namespace", name))), 409);
    }

    /**
     * Removes a namespace that has been emptied. Dropping its finalizer first spares the namespace controller asking
     * every resource of the server about it; the first deletion then marks it and the second removes it.
     */
    void remove(String name) {
        Request finalize = Request.of("PUT", "api", "v1", "namespaces", name, "finalize");
        Request delete = Request.of("DELETE", "api", "v1", "namespaces", name);
        send(finalize.withBody(Json.body(Json.object("v1", "Namespace", name))), 404);
        send(delete, 404);
        send(delete, 404);
    }

    private void send(Request request, int alreadyDone) {
        Reply reply = upstream.send(request);
        if (!reply.ok() && reply.status() != alreadyDone) {
            throw Refusal.of(reply);
        }
    }
}
