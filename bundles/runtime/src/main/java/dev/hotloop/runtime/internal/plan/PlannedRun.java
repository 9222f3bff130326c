package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Request;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.client.Permit;
import dev.hotloop.runtime.internal.client.Recording;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.ObjectRun;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles of one object by one version. Each sees what those before it wrote, and nothing that another planned run wrote. So
 * its memory does not grow with the plan, and two versions can be compared from the same start.
 */
public final class PlannedRun implements Permit {
    private static final ThreadLocal<@Nullable PlannedRun> CURRENT = new ThreadLocal<>();

    private final Recording recording = new Recording();
    private final ControllerVersion<?> version;
    private final Stored object;
    private final Request request;
    private final Client client;
    private @Nullable Throwable failure;

    PlannedRun(DispatchContext context, ControllerVersion<?> version, String workspace, Stored object) {
        Key key = object.key();
        this.version = version;
        this.object = object;
        this.request = new Request(key.cluster(), workspace, key.namespace(), key.name(), true);
        this.client = context.clients().open(version.session(this), key.cluster(), workspace);
        recording.noteRead(version.source().resource(), object);
    }

    /** Where the writes of this thread belong, whichever client they go through, if it is in a planned run. */
    public static @Nullable Recording ofThisThread() {
        PlannedRun run = CURRENT.get();
        return run == null ? null : run.recording;
    }

    /** Reconciles once more, unless the object has gone or a reconcile has failed. One that fails may have effects too. */
    Map<Effect.Target, Effect> reconcile() {
        Stored current = recording.after(object);
        if (current == null || failure != null) {
            return Map.of();
        }
        Instant began = Instant.now();
        Thread.currentThread().setContextClassLoader(version.loader());
        CURRENT.set(this);
        try {
            new ObjectRun<>(version, request, client).reconcile(current, () -> {});
        } catch (Throwable thrown) {
            failure = thrown;
        } finally {
            CURRENT.remove();
        }
        if (recording.refusal() != null) {
            failure = recording.refusal();
        }
        List<Recording.Write> writes = recording.takeWrites();
        if (writes.isEmpty()) {
            return Map.of();
        }
        Map<Effect.Target, Effect> effects = new LinkedHashMap<>();
        Effect.of(writes, began).forEach(effect -> effects.put(effect.target(), effect));
        return effects;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    @Override
    public Recording recording() {
        return recording;
    }

    @Override
    public ControllerSpec<?> controller() {
        return version.spec();
    }

    @Override
    public String refusal() {
        return "";
    }
}
