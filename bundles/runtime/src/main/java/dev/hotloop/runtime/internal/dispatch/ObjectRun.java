package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.StageMark;
import dev.hotloop.runtime.internal.support.Failures;
import dev.hotloop.runtime.spi.ControllerSpec;
import dev.hotloop.runtime.spi.Stage;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reconcile of an object that exists, live or in a plan: add the finalizer, reconcile, and remove the finalizer, or a workspace's initializer or terminator. */
public record ObjectRun<T>(ControllerVersion<T> version, Request request, Client client) {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectRun.class);

    /** @param accepted runs first, unless the controller skips the object */
    public Result reconcile(Stored stored, Runnable accepted) throws Exception {
        ControllerSpec<T> spec = version.spec();
        T object = stored.decode(spec.kind());
        String finalizer = spec.finalizer();
        Meta meta = finalizer.isEmpty() ? null : Meta.of(object);
        boolean hasFinalizer = meta != null && meta.finalizers().contains(finalizer);
        Reconciler<T> cleanUp = stored.deleting() ? spec.cleanUp() : null;
        if (!(hasFinalizer && stored.deleting()) && (cleanUp != null || !spec.accepts(object))) {
            return Result.done();
        }
        Stage stage = Stage.of(spec.kind().export());
        StageMark mark = stage == null ? null : StageMark.on(stored, stage, client);
        if (stage != null && mark == null) {
            return Result.done();
        }
        accepted.run();
        if (meta != null && !hasFinalizer && !stored.deleting()) {
            Untyped changed = finalizers(meta, now -> now.deleting() ? now : now.withFinalizer(finalizer));
            if (changed == null || changed.metadata().deleting()) {
                // The event of that deletion runs the key again.
                return Result.done();
            }
            object = spec.kind().decode(changed.json());
        }
        Result result;
        try {
            result = Objects.requireNonNull(
                    (cleanUp != null ? cleanUp : version.controller()).reconcile(request, object, client),
                    "The reconciler returned null. Return Result.done().");
        } catch (Exception e) {
            report(object, e);
            throw e;
        }
        if (meta != null && hasFinalizer && stored.deleting() && result instanceof Result.Done) {
            finalizers(meta, now -> now.withoutFinalizer(finalizer));
        }
        if (mark != null && result instanceof Result.Done) {
            mark.remove();
        }
        return result;
    }

    /** Calls {@code onError}, unless the run was cut short or the server has asked for a pause. */
    private void report(T object, Exception failure) throws Exception {
        ApiException.Unavailable outage = Failures.outage(failure);
        boolean terminal = Failures.isTerminal(failure);
        boolean paused = outage != null && !outage.retryAfter().isZero();
        boolean cutShort = Failures.isFenced(failure)
                || failure instanceof InterruptedException
                || Thread.currentThread().isInterrupted();
        if (!terminal && (paused || cutShort)) {
            return;
        }
        try {
            version.spec().onError().failed(object, failure, client);
        } catch (Exception e) {
            if (terminal) {
                throw e;
            }
            LOG.warn("onError failed too: {}", Failures.describe(e));
        }
    }

    /** Null if the object has gone. */
    private @Nullable Untyped finalizers(Meta meta, UnaryOperator<Meta> change) {
        ControllerSpec<T> spec = version.spec();
        try {
            return client.editor(spec.fieldManager() + "/finalizer")
                    .edit(
                            Untyped.of(spec.kind(), meta.identity()),
                            now -> now.with("metadata", change.apply(now.metadata())));
        } catch (ApiException.NotFound e) {
            return null;
        }
    }
}
