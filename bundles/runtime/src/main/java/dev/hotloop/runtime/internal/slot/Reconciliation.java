package dev.hotloop.runtime.internal.slot;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Gone;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Store;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.slot.Tombstones.Tombstone;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.internal.topology.Topology;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps of one run of one key: tell of what has gone, then finalizer, reconciler, finalizer. */
final class Reconciliation<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciliation.class);
    /** Clean-up in a workspace that has unbound may never succeed, and must not keep a timer for ever. */
    private static final int TRIES_WITHOUT_WORKSPACE = 5;

    private final Version<T> version;
    private final ControllerSpec<T> plan;
    private final Work.Job job;
    private final Topology topology;
    private final Client client;
    final Request request;
    /** Whether there was anything to give to the controller. Otherwise the run is not counted. */
    boolean counts;

    String cause;

    Reconciliation(Version<T> version, Work.Job job) {
        this.version = version;
        this.plan = version.plan;
        this.job = job;
        this.topology = version.slot.machinery.topology();
        this.request = job.item().key().request(job.activity().path);
        this.client = version.client(job.activity(), request.cluster());
        this.cause = job.item().cause();
    }

    Result run() throws Exception {
        // A host that was paused past its lease must not act at all, not only refrain from writing.
        String refusal = version.slot.machinery.tenure().get();
        if (!refusal.isEmpty()) {
            throw new ApiException.Unavailable("It is not run: " + refusal);
        }
        Key key = job.item().key();
        Stored stored = read(key);
        for (Tombstone gone = version.slot.work.tombstone(key); gone != null; gone = version.slot.work.tombstone(key)) {
            tell(gone);
            version.slot.work.told(gone);
            // Read before the next look for a tombstone: whoever reads a successor finds its predecessor's.
            stored = read(key);
            cause = stored == null ? cause : Slot.CREATED;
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
            // The object went during its own run. That is no failure, and its event runs the key again.
            return Result.done();
        }
    }

    private @Nullable Stored read(Key key) {
        Store store = topology.store(version.source, key.cluster());
        return store == null ? null : store.getAnnounced(key);
    }

    private void tell(Tombstone tombstone) throws Exception {
        Gone.WithReason<T> gone = plan.gone();
        boolean sameKind = tombstone.resource().group().equals(plan.kind().group())
                && tombstone.resource().plural().equals(plan.kind().plural());
        if (gone == null || !sameKind) {
            return;
        }
        if (tombstone.reason() == Gone.Reason.DELETED && !topology.confirmDeleted(version.source, tombstone.last())) {
            return;
        }
        T last;
        try {
            last = tombstone.last().decode(plan.kind());
        } catch (ApiException.Invalid e) {
            LOG.warn("The controller is not told that an object has gone: {}", e.getMessage());
            return;
        }
        counts = true;
        try {
            gone.gone(request, last, tombstone.reason(), client);
        } catch (Exception e) {
            boolean hopeless = topology.store(version.source, request.cluster()) == null
                    && job.item().failures() + 1 >= TRIES_WITHOUT_WORKSPACE
                    && job.activity().cut == null
                    && Failures.outage(e) == null;
            if (!hopeless) {
                throw e;
            }
            LOG.warn(
                    "Giving up on telling the controller that {} has gone, since its workspace has unbound: {}",
                    request,
                    Failures.describe(e));
        }
    }

    private Result reconcile(Stored stored) throws Exception {
        T object = stored.decode(plan.kind());
        String finalizer = plan.finalizer();
        Meta meta = finalizer.isEmpty() ? null : Meta.of(object);
        boolean held = meta != null && meta.finalizers().contains(finalizer);
        Reconciler<T> cleanUp = stored.deleting() ? plan.cleanUp() : null;
        if (!(held && stored.deleting()) && (cleanUp != null || !plan.accepts(object))) {
            return Result.done();
        }
        counts = true;
        if (meta != null && !held && !stored.deleting()) {
            Untyped changed = finalizers(meta, now -> now.deleting() ? now : now.withFinalizer(finalizer));
            if (changed == null || changed.metadata().deleting()) {
                // The event of that deletion runs the key again.
                return Result.done();
            }
            object = plan.kind().decode(changed.json());
        }
        Result result = Objects.requireNonNull(
                (cleanUp != null ? cleanUp : version.controller).reconcile(request, object, client),
                "The reconciler returned null. Return Result.done().");
        if (meta != null && held && stored.deleting() && result instanceof Result.Done) {
            finalizers(meta, now -> now.withoutFinalizer(finalizer));
        }
        return result;
    }

    /** Null if the object has gone. */
    private @Nullable Untyped finalizers(Meta meta, UnaryOperator<Meta> change) {
        try {
            return client.as(plan.fieldManager() + "/finalizer")
                    .edit(
                            Untyped.of(plan.kind(), meta.identity()),
                            now -> now.with("metadata", change.apply(now.metadata())));
        } catch (ApiException.NotFound e) {
            return null;
        }
    }
}
