package dev.hotloop.runtime.internal.dispatch;

import dev.hotloop.runtime.ApiException;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import dev.hotloop.runtime.Reconciler;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One reconcile of an object that exists, live or in a plan: add the finalizer, reconcile, and remove the finalizer. */
public record ObjectRun<T>(ControllerVersion<T> version, Request request, Client client) {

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
        accepted.run();
        if (meta != null && !hasFinalizer && !stored.deleting()) {
            Untyped changed = finalizers(meta, now -> now.deleting() ? now : now.withFinalizer(finalizer));
            if (changed == null || changed.metadata().deleting()) {
                // The event of that deletion runs the key again.
                return Result.done();
            }
            object = spec.kind().decode(changed.json());
        }
        Result result = Objects.requireNonNull(
                (cleanUp != null ? cleanUp : version.controller()).reconcile(request, object, client),
                "The reconciler returned null. Return Result.done().");
        if (meta != null && hasFinalizer && stored.deleting() && result instanceof Result.Done) {
            finalizers(meta, now -> now.withoutFinalizer(finalizer));
        }
        return result;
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
