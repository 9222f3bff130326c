package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.MapperRunner;
import dev.hotloop.runtime.internal.dispatch.RunHistory;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.dispatch.Worker;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.List;

/** The threads and subscriptions of one version of one controller. Guarded by its bundle's lock. */
final class RunningVersion {
    private static final Wake QUEUED = Wake.fresh("queued by the controller");

    final ControllerVersion<?> code;
    final Assignment.Candidate candidate;
    final Tasks tasks;
    /** Set when its removal begins. */
    volatile boolean leaving;

    private final Scheduler scheduler;
    private final RunHistory history;
    private final DispatchContext context;
    private final List<Registration> inputs = new ArrayList<>();

    RunningVersion(ControllerVersion<?> code, Scheduler scheduler, RunHistory history, DispatchContext context) {
        this.code = code;
        this.candidate = new Assignment.Candidate(code.id(), code::covers);
        this.tasks = new Tasks(code);
        this.scheduler = scheduler;
        this.history = history;
        this.context = context;
    }

    VersionId id() {
        return code.id();
    }

    /** Connects its queues, mappers and workers. No thread starts before there is work for it. */
    void start() {
        scheduler.attach(code, new Worker(code, scheduler, history, context));
        for (ControllerSpec.RequestSource queue : code.spec().queues()) {
            inputs.add(queue.drainTo(request -> scheduler.enqueue(code.source(), request, QUEUED)));
        }
        inputs.add(MapperRunner.start(code, scheduler, context.cluster()));
    }

    void stop() {
        inputs.forEach(Registration::close);
        scheduler.detach(code.id());
    }
}
