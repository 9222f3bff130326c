package dev.hotloop.sandbox.internal.front;

import dev.hotloop.sandbox.internal.front.control.Catalog;
import dev.hotloop.sandbox.internal.front.storage.Json;
import dev.hotloop.sandbox.internal.front.storage.Refusal;
import dev.hotloop.sandbox.internal.front.storage.Storage;
import dev.hotloop.sandbox.internal.front.storage.Target;
import dev.hotloop.sandbox.internal.front.storage.View;
import dev.hotloop.sandbox.internal.http.Answer;
import dev.hotloop.sandbox.internal.http.Reply;
import dev.hotloop.sandbox.internal.http.Request;

/** Carries out a call that has been allowed, whichever way it came in. */
record Dispatch(Storage storage, Catalog catalog, Admission admission, Protobuf protobuf, Webhooks webhooks) {

    /**
     * Answers any call.
     *
     * @param mayCreate refuses if the caller may not create the object, which an apply can turn out to do
     */
    Answer answer(Caller caller, Call call, Target target, Request request, View view, Runnable mayCreate) {
        if (call.verb().equals("watch")) {
            return request.parameter("sendInitialEvents").equals("true")
                    ? InitialEvents.watch(storage, target, request, view)
                    : storage.watch(target, request, view);
        }
        if (call.reads()) {
            return storage.send(target, request, view);
        }
        if (request.body().is("apply-patch") && target.subresource().isEmpty()) {
            refuseIfItCreates(target, () -> {
                mayCreate.run();
                admission.requireOpen(target);
            });
        }
        return write(caller, target, protobuf.asJson(target, request));
    }

    /** Looks for the object only when its absence would matter. */
    private void refuseIfItCreates(Target target, Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            if (storage.find(target).isEmpty()) {
                throw refusal;
            }
        }
    }

    Reply write(Caller caller, Target target, Request request) {
        admission.admit(caller, target, request);
        Reply reply = storage.send(target, webhooks.redirected(target, request));
        boolean oneObject = !target.name().isEmpty() || request.method().equals("POST");
        if (reply.ok() && oneObject && catalog.follows(target.resource())) {
            catalog.await(target.resource(), Json.parse(reply.body()));
        }
        return reply;
    }
}
