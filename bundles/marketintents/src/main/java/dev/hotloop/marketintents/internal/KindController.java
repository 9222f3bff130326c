package dev.hotloop.marketintents.internal;

import dev.hotloop.contracts.kinds.ComputeContract;
import dev.hotloop.contracts.kinds.Finalizers;
import dev.hotloop.contracts.market.BidderIntents;
import dev.hotloop.contracts.market.Intents;
import dev.hotloop.contracts.market.RequesterIntents;
import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Controller;
import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Queue;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Resource;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.Workspaces;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;

/** Puts the objects of one kind into the mailboxes. For contracts it also decides when a deleted one may go. */
record KindController(MarketKind kind, Queue queue, Mailboxes mailboxes, Workspaces scope, Clock clock)
        implements Controller<Untyped> {

    @Override
    public Definition<Untyped> define() {
        Definition<Untyped> delivery = Definition.of(
                        kind.controller(), kind.kind().untyped())
                .onEveryChange()
                .events(queue)
                .plannable()
                .inWorkspaces(scope)
                .gone((request, last, client) -> gone(keyOf(request), last))
                .onHandOver(paths -> mailboxes.all().forEach(mailbox -> mailbox.handOver(topicsIn(paths))))
                .onTakeOver(paths -> mailboxes.all().forEach(mailbox -> mailbox.takeOver(topicsIn(paths))));
        return switch (kind) {
            case BID -> delivery.offers(BidderIntents.class, BidderWrites::new);
            case STATE_SYNC -> delivery.offers(Intents.class, Writes::new);
            case COMPUTE_CONTRACT ->
                delivery.offers(RequesterIntents.class, (target, client) -> new RequesterWrites(target, client, clock))
                        .finalizer(Finalizers.COMPUTE_CONTRACT);
            case COMPUTE_VM, EXPOSURE, MARKET_IDENTITY -> delivery;
        };
    }

    @Override
    public Result reconcile(Request request, Untyped object, Client client) {
        Key key = keyOf(request);
        if (request.planning()) {
            read(key, object);
            return Result.waiting("A plan tells no subscriber, and asks none whether a contract may go.");
        }
        if (kind == MarketKind.COMPUTE_CONTRACT && awaitsRelease(object)) {
            return release(key, object, client);
        }
        List<Mailbox> interested = mailboxes.of(key.topic());
        if (!interested.isEmpty()) {
            read(key, object);
            Snapshot snapshot = Snapshot.of(object);
            interested.forEach(mailbox -> mailbox.offer(key, snapshot));
        }
        return Result.done();
    }

    private static boolean awaitsRelease(Untyped contract) {
        return contract.metadata().deleting()
                && contract.metadata().finalizers().contains(Finalizers.COMPUTE_CONTRACT);
    }

    private Result release(Key key, Untyped contract, Client client) {
        boolean holdsGuest = ((ComputeContract) read(key, contract)).holdsGuest();
        Snapshot snapshot = Snapshot.of(contract);
        List<String> objections = new ArrayList<>();
        boolean someoneResponsible = false;
        for (Mailbox mailbox : mailboxes.of(key.topic())) {
            if (mailbox.recipient().subscription().responsible()) {
                someoneResponsible = true;
                mailbox.objection(key, snapshot).ifPresent(objections::add);
            } else {
                mailbox.offer(key, snapshot);
            }
        }
        if (holdsGuest && !someoneResponsible) {
            objections.add("it holds a guest, and no subscriber is responsible for releasing it");
        }
        return objections.isEmpty() ? removeFinalizer(contract, client) : Result.waiting(String.join("; ", objections));
    }

    /** Removes the finalizer from the very state that was judged: a newer one may have come to hold a guest. */
    private static Result removeFinalizer(Untyped judged, Client client) {
        String version = Snapshot.versionOf(judged);
        try {
            Untyped stored = client.edit(
                    judged,
                    latest -> Snapshot.versionOf(latest).equals(version)
                            ? Writes.withFinalizer(latest, Finalizers.COMPUTE_CONTRACT, false)
                            : latest);
            return awaitsRelease(stored) && !Snapshot.versionOf(stored).equals(version)
                    ? Result.waiting("it changed while it was being let go")
                    : Result.done();
        } catch (ApiException.NotFound e) {
            return Result.done();
        }
    }

    private void gone(Key key, Untyped last) {
        List<Mailbox> interested = mailboxes.of(key.topic());
        if (interested.isEmpty()) {
            return;
        }
        // Subscribers may know the object from a readable state, so they must hear that it went.
        Snapshot snapshot = Snapshot.of(readable(last) ? last : Untyped.of(kind.kind(), last.metadata()));
        interested.forEach(mailbox -> mailbox.gone(key, snapshot));
    }

    private boolean readable(Untyped object) {
        try {
            kind.kind().decode(object.json());
            return true;
        } catch (JacksonException e) {
            return false;
        }
    }

    /** An object that does not fit its record fails here, where {@code why} shows it, and holds up no subscriber. */
    private Resource read(Key key, Untyped object) {
        try {
            return kind.kind().decode(object.json());
        } catch (JacksonException e) {
            mailboxes.of(key.topic()).forEach(mailbox -> mailbox.skip(key.topic(), Snapshot.uidOf(object)));
            throw new ApiException.Invalid(
                    key + " cannot be read, so it is not delivered. Correct or delete it: " + e.getOriginalMessage());
        }
    }

    private Predicate<Topic> topicsIn(Predicate<String> workspaces) {
        return topic -> topic.kind() == kind && workspaces.test(topic.workspace());
    }

    private Key keyOf(Request request) {
        return new Key(new Topic(kind, request.workspace()), request.name());
    }
}
