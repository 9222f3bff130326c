package dev.hotloop.runtime.internal.children;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Dispatcher;
import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Listing;
import dev.hotloop.runtime.internal.cache.Scanner;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.cluster.ServiceCluster;
import dev.hotloop.runtime.internal.cluster.Tenancy;
import dev.hotloop.runtime.internal.queue.PooledDispatcher;
import dev.hotloop.runtime.internal.routing.Route;
import dev.hotloop.runtime.internal.transport.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The garbage collector of one {@link OwnedKinds}: it deletes the children of an owner that has gone, and the namespaces of a
 * workspace that has unbound. It starts from what is on the service cluster, so it needs no finalizer and no event.
 *
 * <p>The caches only name suspects, and {@link Absence} decides. It acts only in the workspaces that the controller
 * serves on this host, and deletes only the very state that it has judged. Thread-safe.
 */
final class Collector {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);
    private static final Dispatcher.Options OPTIONS =
            new Dispatcher.Options(1, Duration.ofMinutes(10), Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** This finds what went without any event here, such as an owner that was out of sight. */
    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(10);

    /** Requests fail for a moment whenever a binding is deleted. */
    private static final Duration REPORTED_AFTER = Duration.ofSeconds(30);

    private record Failure(long since, String message) {}

    private final OwnedKinds owned;
    private final Permit lease;
    private final String scope;
    private final Absence absence;
    private final Dispatcher<String> threads;

    // All by the workspace's id.
    /** The paths of the workspaces that have suspects, and where the collector may not act now. */
    private final Map<String, String> deferred = new ConcurrentHashMap<>();

    /** How often each has been passed to {@link #check} since a look at it began that has ended. */
    private final Map<String, Long> unchecked = new ConcurrentHashMap<>();

    private final Set<String> changedBindings = ConcurrentHashMap.newKeySet();
    private final Map<String, Failure> failures = new ConcurrentHashMap<>();

    private volatile long sweptAt = System.nanoTime();
    private volatile boolean closed;

    Collector(OwnedKinds owned, Permit lease) {
        this.owned = owned;
        this.lease = lease;
        this.scope = owned.scope();
        this.absence = new Absence(owned.provider(), owned.owners());
        this.threads = new PooledDispatcher<>(owned.slot().name() + "-collector", OPTIONS, this::collect);
    }

    /** Looks for suspects in the workspace soon. Calls no store. */
    void check(String workspace) {
        unchecked.merge(workspace, 1L, Long::sum);
        threads.add(workspace, workspace);
    }

    /** What is deferred, or waits to be tried again, does not count. */
    boolean isIdle() {
        return unchecked.isEmpty();
    }

    void bindingChanged(String workspace) {
        changedBindings.add(workspace);
        check(workspace);
    }

    /** Takes up what was deferred, and now and then checks every workspace. To be called about once a second. */
    void review() {
        deferred.forEach((workspace, path) -> {
            if (mayAct(workspace, path) && deferred.remove(workspace) != null) {
                check(workspace);
            }
        });
        Store namespaces = owned.cluster().store(ServiceCluster.NAMESPACES);
        if (namespaces != null && System.nanoTime() - sweptAt > BETWEEN_SWEEPS.toNanos()) {
            sweptAt = System.nanoTime();
            namespaces.all().stream()
                    .map(namespace -> Tenancy.ofKeyCluster(namespace.key().cluster()))
                    .filter(tenancy -> tenancy.scope().equals(scope))
                    .forEach(tenancy -> check(tenancy.workspace()));
        }
    }

    /** The failure that has lasted longest. */
    Optional<String> problem() {
        long now = System.nanoTime();
        return failures.values().stream()
                .filter(failure -> now - failure.since > REPORTED_AFTER.toNanos())
                .max(Comparator.comparingLong(failure -> now - failure.since))
                .map(Failure::message);
    }

    void close() {
        closed = true;
        threads.cancel(Duration.ZERO);
    }

    private Result collect(String workspace) {
        Tenancy tenancy = new Tenancy(scope, workspace);
        long checks = unchecked.getOrDefault(workspace, 0L);
        boolean changed = changedBindings.remove(workspace);
        deferred.remove(workspace);
        try {
            String path = owned.provider().pathOf(workspace);
            if (path != null && owned.isBound(workspace)) {
                collectOrphans(tenancy, path);
            } else {
                for (Stored namespace : owned.cached(ServiceCluster.NAMESPACES, tenancy)) {
                    collectIfUnbound(tenancy, namespace, changed);
                }
            }
            failures.remove(workspace);
            changed &= deferred.containsKey(workspace);
            return Result.done();
        } catch (IOException | ApiException e) {
            String message = owned.slot().name() + " cannot clean up the namespaces " + tenancy.prefix()
                    + Key.PREFIX_END + "* on the cluster " + owned.cluster().name() + ", so their objects stay: "
                    + e.getMessage();
            failures.compute(
                    workspace, (same, last) -> new Failure(last == null ? System.nanoTime() : last.since, message));
            throw new ApiException.Unavailable(message);
        } finally {
            unchecked.remove(workspace, checks);
            if (changed) {
                changedBindings.add(workspace);
            }
        }
    }

    private void collectOrphans(Tenancy tenancy, String path) throws IOException {
        Set<Long> living = owned.cachedOwners(tenancy.workspace()).stream()
                .map(Stored::uid)
                .collect(Collectors.toSet());
        Map<List<Object>, Boolean> gone = new HashMap<>();
        for (ApiResource kind : owned.kinds()) {
            for (Stored cached : owned.cached(kind, tenancy)) {
                String cachedUid = cached.label(Tenancy.OWNER_UID);
                if (cached.deleting() || (cachedUid != null && living.contains(Stored.digestOfUid(cachedUid)))) {
                    continue;
                }
                if (defers(tenancy, path)) {
                    return;
                }
                Stored child = cached.isWhole() ? cached : fetch(kind, cached.key());
                Key owner = child == null ? null : owned.ownerOf(child);
                if (child == null || owner == null) {
                    continue;
                }
                String uid = String.valueOf(child.label(Tenancy.OWNER_UID));
                Boolean isGone = gone.get(List.of(owner, uid));
                if (isGone == null) {
                    isGone = absence.ofOwner(owner, uid);
                    gone.put(List.of(owner, uid), isGone);
                }
                if (isGone) {
                    delete(kind, child, "its owner " + owner + " in " + path + " has gone");
                }
            }
        }
    }

    /** The endpoint that served the workspace is asked, since a slice does not list one whose last binding has gone. */
    private void collectIfUnbound(Tenancy tenancy, Stored namespace, boolean changed) throws IOException {
        String path = String.valueOf(namespace.annotation(Tenancy.PATH));
        if (namespace.deleting() || defers(tenancy, path)) {
            return;
        }
        String endpoint = String.valueOf(namespace.annotation(Tenancy.ENDPOINT));
        if (!owned.cluster().installation().sign(tenancy, endpoint).equals(namespace.annotation(Tenancy.SIGNATURE))) {
            throw new ApiException.Invalid("the annotations of " + namespace.key()
                    + " were changed. If its workspace has gone, delete it yourself.");
        }
        try {
            if (!absence.ofBinding(endpoint, tenancy.workspace(), changed)) {
                return;
            }
        } catch (IOException e) {
            throw new IOException(
                    "only " + endpoint + " can tell whether " + path + " has gone. If that address has"
                            + " changed for good, delete them yourself. The cause: " + e.getMessage(),
                    e);
        }
        String why = path + " no longer binds " + owned.owners().export();
        // A namespace can take minutes to go, and its children should not run on meanwhile.
        for (ApiResource kind : owned.kinds()) {
            for (Stored child : owned.cached(kind, tenancy)) {
                if (child.key().namespace().equals(namespace.key().name()) && !owned.isBound(tenancy.workspace())) {
                    delete(kind, child, why);
                }
            }
        }
        if (!owned.isBound(tenancy.workspace())) {
            delete(ServiceCluster.NAMESPACES, namespace, why);
        }
    }

    private boolean defers(Tenancy tenancy, String path) {
        boolean defers = !mayAct(tenancy.workspace(), path);
        if (defers) {
            deferred.put(tenancy.workspace(), path);
        }
        return defers;
    }

    private boolean mayAct(String workspace, String path) {
        return owned.slot().route(path) instanceof Route.To
                && lease.refusal().isEmpty()
                && owned.provider().pending(List.of(owned.owners()), workspace) == null
                && owned.cluster().outage().isEmpty();
    }

    private @Nullable Stored fetch(ApiResource kind, Key key) throws IOException {
        Reply reply = owned.cluster().server().send("GET", address(kind, key), null);
        if (!reply.ok() && reply.status() != 404) {
            throw reply.failure("Cannot read " + kind.kind() + " " + key);
        }
        return reply.ok() ? Scanner.scan(reply.body(), Key.BY_NAMESPACE) : null;
    }

    /** An object that has changed meanwhile is left alone. Its event has it judged again. */
    private void delete(ApiResource kind, Stored object, String why) throws IOException {
        ObjectNode options = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "DeleteOptions")
                .put("propagationPolicy", "Background");
        options.putObject("preconditions").put("resourceVersion", String.valueOf(object.version()));
        String failed = "Cannot delete " + kind.kind() + " " + object.key();
        Reply reply = owned.cluster().server().send("DELETE", address(kind, object.key()), Json.bytes(options), () -> {
            String refusal = closed ? "the collector has stopped." : lease.refusal();
            if (!refusal.isEmpty()) {
                throw new ApiException.Fenced(failed + ": " + refusal);
            }
        });
        if (reply.ok()) {
            LOG.info(
                    "Deleted {} {} on {}, since {}.",
                    kind.kind(),
                    object.key(),
                    owned.cluster().name(),
                    why);
        } else if (reply.status() != 404 && reply.status() != 409) {
            throw reply.failure(failed);
        }
    }

    private String address(ApiResource kind, Key key) {
        return owned.cluster().url() + kind.path(key.namespace()) + "/" + Listing.escape(key.name());
    }
}
