package dev.hotloop.runtime.internal.lifecycle;

import dev.hotloop.runtime.Registration;
import dev.hotloop.runtime.internal.dispatch.Comparison;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.dispatch.DispatchContext;
import dev.hotloop.runtime.internal.dispatch.MapperRunner;
import dev.hotloop.runtime.internal.dispatch.RunHistory;
import dev.hotloop.runtime.internal.dispatch.Scheduler;
import dev.hotloop.runtime.internal.dispatch.ScopeAnswers;
import dev.hotloop.runtime.internal.dispatch.Worker;
import dev.hotloop.runtime.internal.queue.Wake;
import dev.hotloop.runtime.internal.routing.Assignment;
import dev.hotloop.runtime.internal.routing.VersionId;
import dev.hotloop.runtime.internal.topology.Workspace;
import dev.hotloop.runtime.spi.ControllerSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The threads and subscriptions of one version of one controller. Guarded by its bundle's lock. */
final class RunningVersion {
    private static final Wake QUEUED = Wake.fresh("queued by the controller");

    final ControllerVersion<?> code;
    final Assignment.Candidate candidate;
    final ScopeAnswers scope;
    final MapperRunner mappers;
    final Tasks tasks;
    /** What went wrong in its last {@code onHandOver} and {@code onTakeOver}, by their names. */
    final Map<String, String> callbackProblems = new ConcurrentSkipListMap<>();
    /** Set when its removal begins. */
    volatile boolean leaving;

    private final Scheduler scheduler;
    private final RunHistory history;
    private final DispatchContext context;
    private final List<Registration> inputs = new ArrayList<>();

    RunningVersion(ControllerVersion<?> code, Scheduler scheduler, RunHistory history, DispatchContext context) {
        this.code = code;
        this.scope = new ScopeAnswers(code, context, scheduler::scopeAnswered);
        this.mappers = new MapperRunner(code, scheduler, context);
        this.candidate = new Assignment.Candidate(code.id(), scope);
        this.tasks = new Tasks(code);
        this.scheduler = scheduler;
        this.history = history;
        this.context = context;
    }

    VersionId id() {
        return code.id();
    }

    /** Connects its queues, mappers and workers. No thread starts before there is work for it. */
    void start(Supplier<@Nullable Comparison> comparison) {
        scheduler.attach(code, new Worker(code, scheduler, history, context, comparison));
        for (ControllerSpec.RequestSource queue : code.spec().queues()) {
            inputs.add(queue.drainTo(request -> scheduler.enqueue(code.source(), request, QUEUED)));
        }
        mappers.start();
        // So that the hand-over knows which workspaces change hands. The wait is short and holds only this bundle's
        // lock.
        scope.await(context.cluster().workspaces().stream().map(Workspace::path).toList());
    }

    /** Takes no lock of the bundle. */
    Stream<String> problems() {
        return Stream.concat(Stream.of(scope.problem(), mappers.problem()), callbackProblems.values().stream())
                .filter(problem -> !problem.isEmpty());
    }

    void stop() {
        mappers.close();
        scope.close();
        inputs.forEach(Registration::close);
        scheduler.detach(code.id());
    }
}
