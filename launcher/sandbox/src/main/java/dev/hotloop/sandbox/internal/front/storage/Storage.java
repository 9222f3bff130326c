package dev.hotloop.sandbox.internal.front.storage;

import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Feed;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;
import dev.hotloop.sandbox.internal.http.Upstream;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The real server, seen as logical clusters. It decides nothing about who may ask. Thread-safe. */
public record Storage(Upstream upstream, Definitions definitions) {

    /** Sends a request to the target; the request's own path is ignored. */
    public Reply send(Target target, Request request, View view) {
        if (!request.method().equals("GET") && target.realNamespace().isEmpty() && isUnconfined(target, request)) {
            throw Refusal.notAllowed("the server does not allow this method on the requested resource");
        }
        Request sent = request.body().is("json-patch") ? withRoomForAnnotations(target, request) : request;
        return new Outbound(target, view, definitions)
                .reply(upstream.send(new Inbound(definitions).request(target, sent)));
    }

    /** Clients always see an annotation, so their JSON patches count on a map that may not be stored. */
    private Request withRoomForAnnotations(Target target, Request request) {
        if (!(Json.parse(request.body()) instanceof ArrayNode steps)
                || steps.valueStream()
                        .noneMatch(step -> Json.text(step, "path").startsWith("/metadata/annotations/"))) {
            return request;
        }
        find(target.part(""))
                .filter(live -> live.at("/metadata/annotations").size() == 1)
                .ifPresent(live -> {
                    steps.insertObject(0)
                            .put("op", "add")
                            .put("path", "/metadata/annotations")
                            .putObject("value");
                    // Makes it a conflict, and not a loss, if someone has added an annotation meanwhile.
                    steps.insertObject(0)
                            .put("op", "replace")
                            .put("path", "/metadata/resourceVersion")
                            .put("value", Long.toString(Meta.version(live)));
                });
        return request.withBody(Json.body(request.body().contentType(), steps));
    }

    public Reply send(Target target, Request request) {
        return send(target, request, View.ALL);
    }

    /** Whether a write with no real namespace could reach another logical cluster's objects. */
    private static boolean isUnconfined(Target target, Request request) {
        return target.everywhere()
                || target.resource().namespaced()
                || (target.name().isEmpty() && !request.method().equals("POST"));
    }

    /** Gives a feed of events, which the caller must close, or the reply that refuses it. */
    public Answer watch(Target target, Request request, View view) {
        Outbound outbound = new Outbound(target, view, definitions);
        Answer answer = upstream.watch(new Inbound(definitions).request(target, request));
        if (!(answer instanceof Feed real)) {
            return outbound.reply((Reply) answer);
        }
        Feed.Lines translated = () -> {
            for (String line = real.next(); line != null; line = real.next()) {
                Optional<String> event = outbound.event(line);
                if (event.isPresent()) {
                    return event.get();
                }
            }
            return null;
        };
        return new Feed(translated, real::close);
    }

    /** Makes a real object into what its workspace sees, and tells whether it belongs to one. */
    public boolean show(Resource resource, JsonNode object) {
        return new Outbound(Target.collection(Target.EVERYWHERE, resource), View.ALL, definitions).translate(object);
    }

    /** Like {@link #send}, for callers that want the object and take any other answer as a {@link Refusal}. */
    public JsonNode call(Target target, Request request) {
        return Json.parseOk(send(target, request));
    }

    public Optional<JsonNode> find(Target target) {
        try {
            return Optional.of(call(target, Request.of("GET")));
        } catch (Refusal refusal) {
            if (refusal.code() != 404) {
                throw refusal;
            }
            return Optional.empty();
        }
    }
}
