package dev.hotloop.runtime.internal.client;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Index;
import dev.hotloop.runtime.Selector;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Reads;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.cache.View;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.transport.Reply;
import dev.hotloop.runtime.internal.transport.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One kind in one workspace, for the length of one call, and the reads of it. Each tells the cache what it learned.
 *
 * @param url of the workspace
 * @param store null if nobody watches the kind. It may lack objects, or have only their metadata: read through here.
 * @param cached whether this caller may trust the store
 * @param claimLabels the labels without which the workspace's claim hides an object of this kind
 */
record Remote(
        Clients clients,
        Session session,
        ApiResource resource,
        String url,
        String cluster,
        String workspace,
        @Nullable Store store,
        boolean cached,
        Map<String, String> claimLabels) {
    /** With more matches than this held by identity, one list is cheaper than a request for each. */
    private static final int MOST_SINGLE_READS = 16;

    Key key(String namespace, String name) {
        Confinement confinement = confinement();
        return new Key(
                cluster, confinement == null ? namespace : confinement.tenancy().namespace(namespace), name);
    }

    /** Null unless this is on a service cluster. */
    @Nullable
    Confinement confinement() {
        ServiceCluster service = clients.service;
        return service == null ? null : new Confinement(this, service, Tenancy.ofKeyCluster(cluster));
    }

    /** The document as it is to be created or applied. On a service cluster, this first makes its namespace. */
    ObjectNode prepare(ObjectNode document) {
        Confinement confinement = confinement();
        if (confinement == null) {
            return document;
        }
        confinement.applyNamespace(document.at("/metadata/namespace").asString(""));
        return confinement.place(document);
    }

    /** Such as "Widget a in root:shop". */
    String describe(Key key) {
        return resource.kind() + " " + key + " in " + workspace
                + (clients.service == null ? "" : " on " + clients.service.name());
    }

    /** Whether a write may start from the cached state, and be skipped if that shows nothing to do. */
    boolean trusts(Key key) {
        return cached && store != null && store.synced() && !store.isStale(key);
    }

    /** From the cache if the caller may trust that. */
    @Nullable
    Stored get(Key key) {
        Recording recording = session.permit().recording();
        return recording == null ? getReal(key) : recording.get(this, key, () -> getReal(key));
    }

    private @Nullable Stored getReal(Key key) {
        if (!cached) {
            return fetch(key);
        }
        Stored object = syncedStore().get(key);
        if (object == null) {
            return isStillCached() && !syncedStore().view().selective() ? null : fetch(key);
        }
        if (isWhole(object)) {
            return object;
        }
        try (Reads.Read read = beginRead()) {
            read.add(object.size());
            return fetch(key);
        }
    }

    /** @param view runs while the objects still count as being read */
    <R> R list(Selector asked, Function<List<Stored>, R> view) {
        Selector selector = confined(asked);
        boolean answers = cached && syncedStore().view().answers(selector);
        return list(
                answers ? syncedStore().list(cluster, selector) : null,
                selector,
                object -> object.mayMatch(selector),
                any -> true,
                view);
    }

    /** Like {@link #list(Selector, Function)}. Runs the index's function on the caller's thread. */
    <T, R> R list(Index<T> index, String value, Function<List<Stored>, R> view) {
        Function<Stored, Set<String>> valuesOf = object -> index.valuesOf(object.decode(index.kind()));
        Predicate<Stored> wanted = object -> valuesOf.apply(object).contains(value);
        List<Stored> matches = cached && syncedStore().view().equals(View.WHOLE)
                ? syncedStore().list(cluster, index, value, object -> {
                    Stored whole = object.isWhole() ? object : getReal(object.key());
                    return whole == null ? null : valuesOf.apply(whole);
                })
                : null;
        return list(matches, confined(Selector.ALL), wanted, wanted, view);
    }

    /**
     * @param matches what the cache has of them, or null if it cannot tell
     * @param selector what the server is then asked for
     * @param wanted tests an object that nobody has selected
     * @param alsoWanted tests one that the server has selected
     */
    private <R> R list(
            @Nullable List<Stored> matches,
            Selector selector,
            Predicate<Stored> wanted,
            Predicate<Stored> alsoWanted,
            Function<List<Stored>, R> view) {
        try (Reads.Read read = beginRead()) {
            List<Stored> objects = matches == null ? null : complete(matches, wanted, read);
            List<Stored> real = objects != null
                    ? objects
                    : listLive(selector, read).stream().filter(alsoWanted).toList();
            Recording recording = session.permit().recording();
            return view.apply(recording == null ? real : recording.list(this, wanted, real));
        }
    }

    /** Such as "The widgets of root:shop". */
    String describeAll() {
        return "The " + resource + " of " + workspace;
    }

    /** In a workspace, an owner that has a namespace can have children only there. On a service cluster it can anywhere. */
    private Selector confined(Selector selector) {
        Confinement confinement = confinement();
        if (confinement != null) {
            return confinement.confine(selector);
        }
        return selector.terms().stream()
                .filter(term -> term.subject() == Selector.Subject.CONTROLLER
                        && !term.negated()
                        && !term.key().isEmpty())
                .map(term -> Selector.namespace(term.key()))
                .reduce(selector, Selector::and);
    }

    ApiException refusal(Reply reply, String failed, String name) {
        ServiceCluster service = clients.service;
        return service == null
                ? Refusals.of(resource, reply, failed, name)
                : Refusals.on(service.name(), resource, reply, failed, name);
    }

    private Reads.Read beginRead() {
        return clients.topology.reads().begin(cluster, describeAll());
    }

    /** Asked after a read of the store, since the workspace may have ceased to be served during this call. */
    private boolean isStillCached() {
        return syncedStore().caches(cluster) && !syncedStore().leavesToServer(cluster);
    }

    /** For an object of the store. */
    private boolean isWhole(Stored object) {
        return object.isWhole() && !syncedStore().view().metadataOnly();
    }

    /** The whole objects. Null if the server must be asked for the list. */
    private @Nullable List<Stored> complete(List<Stored> matches, Predicate<Stored> wanted, Reads.Read read) {
        if (!isStillCached()
                || matches.stream().filter(object -> !isWhole(object)).count() > MOST_SINGLE_READS) {
            return null;
        }
        read.add(matches.stream().mapToLong(Stored::size).sum());
        List<Stored> whole = new ArrayList<>(matches.size());
        for (Stored match : matches) {
            if (isWhole(match)) {
                whole.add(match);
            } else {
                Stored current = fetch(match.key());
                if (current != null && wanted.test(current)) {
                    whole.add(current);
                }
            }
        }
        return whole;
    }

    private List<Stored> listLive(Selector selector, Reads.Read read) {
        View view = View.of(selector);
        String all = view.narrow(url + resource.path(""), false);
        String failed = "Cannot list " + resource + " in " + workspace;
        try {
            return clients.limited(cluster, workspace, () -> Listing.read(clients.server, all, cluster, read)).stream()
                    .filter(view::holdsReceived)
                    // On a service cluster, another tenant's object can have any labels.
                    .filter(object ->
                            clients.service == null || object.key().cluster().equals(cluster))
                    .toList();
        } catch (Server.Refusal refusal) {
            throw refusal(refusal.reply(), failed, "");
        } catch (IOException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    /** From the server. */
    @Nullable
    Stored fetch(Key key) {
        Recording recording = session.permit().recording();
        return recording == null ? fetchReal(key) : recording.get(this, key, () -> fetchReal(key));
    }

    private @Nullable Stored fetchReal(Key key) {
        String failed = "Cannot read " + describe(key);
        Stored believed = store == null ? null : store.getInAnyView(key);
        Reply reply = read(address(key), failed);
        if (reply.lacks(key.name())) {
            gone(key, believed);
            return null;
        }
        Stored object = scan(reply, failed, key);
        if (store != null) {
            store.confirm(object);
        }
        return object;
    }

    Reply read(String from, String failed) {
        try {
            return send("GET", from, null, () -> {});
        } catch (IOException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    /** @param guard see {@link Server#send} */
    Reply send(String method, String to, byte @Nullable [] body, Runnable guard) throws IOException {
        if (!method.equals("GET") && session.permit().recording() != null) {
            throw new ApiException.Invalid("A plan cannot record a " + method + " to the " + resource + " of "
                    + workspace + ". Skip that call if request.planning() is true.");
        }
        return clients.limited(
                cluster,
                workspace,
                () -> session.permit().isRetried()
                        ? clients.server.sendOnce(method, to, body, guard)
                        : clients.server.send(method, to, body, guard));
    }

    /** Tells the cache that the server has no object under the key. */
    void gone(Key key, @Nullable Stored believed) {
        if (store != null && believed != null) {
            store.confirmGone(believed);
        } else if (store != null) {
            store.confirmAbsent(key);
        }
    }

    Stored scan(Reply reply, String failed, Key key) {
        if (!reply.ok()) {
            throw refusal(reply, failed, key.name());
        }
        try {
            return Scanner.scan(reply.body(), cluster);
        } catch (IllegalArgumentException e) {
            throw Refusals.unknownOutcome(failed, e);
        }
    }

    private Store syncedStore() {
        if (store == null || !store.synced()) {
            throw new ApiException.Unavailable(describeAll() + " have not been listed yet.");
        }
        return store;
    }

    String address(Key key) {
        return url + resource.path(key.namespace()) + "/" + Listing.escape(key.name());
    }
}
