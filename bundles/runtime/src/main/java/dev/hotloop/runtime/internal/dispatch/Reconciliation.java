package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.internal.cache.ApiResource;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.cluster.ClusterView;
import dev.hotloop.runtime.internal.dispatch.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.spi.ControllerSpec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of one key: {@code gone} for each tombstone, then add the finalizer, reconcile, and remove the finalizer. */
final class Reconciliation<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciliation.class);
    /** Clean-up in a workspace that has unbound may never succeed, and must not keep a timer for ever. */
    private static final int TRIES_WITHOUT_WORKSPACE = 5;

    final Request request;
    /** Whether the controller's code was called. Otherwise the run is not recorded. */
    boolean called;
    /** Whether the host's Lease let the run begin. */
    boolean permitted;

    Wake wake;

    private final ControllerVersion<T> version;
    private final ControllerSpec<T> spec;
    private final Tombstones tombstones;
    private final Job job;
    private final ClusterView cluster;
    private final Permit lease;
    private final Client client;

    Reconciliation(ControllerVersion<T> version, Tombstones tombstones, Job job, DispatchContext context) {
        this.version = version;
        this.spec = version.spec();
        this.tombstones = tombstones;
        this.job = job;
        this.cluster = context.cluster();
        this.lease = context.lease();
        this.request = job.item().key().request(job.invocation().path);
        this.client = job.invocation().openClient(context, request.cluster());
        this.wake = job.item().wake();
    }

    Result run() throws Exception {
        // A host whose Lease has run out must not run controllers at all, since their outside effects are not fenced.
        String refusal = lease.refusal();
        if (!refusal.isEmpty()) {
            throw new ApiException.Unavailable("It is not run: " + refusal);
        }
        permitted = true;
        Key key = job.item().key();
        Stored stored = read(key);
        for (Tombstone gone = tombstones.first(key); gone != null; gone = tombstones.first(key)) {
            try {
                callGone(gone);
            } catch (Exception | Error e) {
                tombstones.failed(key.cluster());
                throw e;
            }
            tombstones.remove(gone);
            // Re-read before the next tombstone is looked up, so that `gone` runs before a recreated object is
            // reconciled.
            stored = read(key);
            wake = stored == null ? wake : Wake.created(0);
        }
        if (stored == null) {
            return Result.done();
        }
        try {
            return reconcile(stored);
        } catch (ApiException.NotFound e) {
            Stored now = read(key);
            if (now != null && now.uid() == stored.uid()) {
                throw e;
            }
            // The object was deleted during its own run. That is no failure, and its event runs the key again.
            return Result.done();
        }
    }

    private @Nullable Stored read(Key key) {
        return cluster.read(version.source(), key);
    }

    private void callGone(Tombstone tombstone) throws Exception {
        Gone.WithReason<T> gone = spec.gone();
        boolean sameKind = tombstone.resource().group().equals(spec.kind().group())
                && tombstone.resource().plural().equals(spec.kind().plural());
        if (gone == null || !sameKind || isDuplicate(tombstone) || (tombstones.isSpare(tombstone) && hasSuccessor())) {
            return;
        }
        Gone.Reason reason = tombstone.reason() == Gone.Reason.DELETED
                ? cluster.whyGone(version.source(), tombstone.last())
                : tombstone.reason();
        if (reason == null) {
            return;
        }
        T last;
        try {
            last = LastState.of(tombstone, spec.kind());
        } catch (ApiException.Invalid e) {
            LOG.warn("The controller is not told that an object has gone: {}", e.getMessage());
            return;
        }
        called = true;
        try {
            gone.gone(request, last, reason, client);
            if (reason == Gone.Reason.DELETED) {
                tombstones.reportedDeletions.put(tombstone.last().uid(), tombstone.resource());
            }
        } catch (Exception e) {
            boolean giveUp = !cluster.binds(request.cluster(), version.source().export())
                    && job.item().failures() + 1 >= TRIES_WITHOUT_WORKSPACE
                    && job.invocation().cancelled == null
                    && Failures.outage(e) == null;
            if (!giveUp && !Failures.isTerminal(e)) {
                throw e;
            }
            LOG.warn(
                    "Giving up on telling the controller that {} has gone, since {}: {}",
                    request,
                    giveUp ? "its workspace has unbound" : "the error is terminal",
                    Failures.describe(e));
        }
    }

    /** While a swap moves the controller to another version of its kind, a watch of each version reports a deletion. */
    private boolean isDuplicate(Tombstone tombstone) {
        ApiResource told = tombstones.reportedDeletions.get(tombstone.last().uid());
        if (told != null && !told.equals(tombstone.resource())) {
            return true;
        }
        // The controller's own watch has yet to report it.
        Stored cached = tombstone.resource().equals(version.source().resource())
                ? null
                : read(job.item().key());
        return cached != null && cached.uid() == tombstone.last().uid();
    }

    /**
     * Another host may have reconciled a successor, and {@code gone} must not clean up after that. The cache of a host
     * that has just taken over may lag.
     */
    private boolean hasSuccessor() {
        try {
            return read(job.item().key()) != null
                    || client.live()
                            .get(spec.kind().untyped(), request.namespace(), request.name())
                            .isPresent();
        } catch (ApiException.NotBound | ApiException.Forbidden e) {
            return false;
        }
    }

    private Result reconcile(Stored stored) throws Exception {
        job.invocation().object = stored;
        return new ObjectRun<>(version, request, client).reconcile(stored, () -> called = true);
    }
}
