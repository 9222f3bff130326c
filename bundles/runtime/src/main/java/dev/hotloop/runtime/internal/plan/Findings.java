package dev.hotloop.runtime.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.runtime.admin.Plan;
import dev.hotloop.runtime.internal.cache.Key;
import dev.hotloop.runtime.internal.dispatch.ControllerVersion;
import dev.hotloop.runtime.internal.support.Failures;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Passes what a plan's workers find to its listener, one call at a time and none after {@link #close}. Thread-safe. */
final class Findings {
    /** The object that a controller was given. */
    record Subject(ControllerVersion<?> version, String workspace, Key key) {}

    private final Plan.Listener listener;
    private int leftOut;
    private int bothFail;
    private String firstToFail = "";
    private volatile boolean closed;

    Findings(Plan.Listener listener) {
        this.listener = listener;
    }

    /** @param told digests of the changes to other objects so far, since the reconciles of many can make the same one */
    void add(Subject subject, ObjectPlan found, Set<UUID> told) {
        if (found.leftOut() || found.bothFail()) {
            countLeftOut(subject, found);
        }
        if (found.isEmpty()) {
            return;
        }
        Display display = new Display(found.secrets());
        for (Effect effect : found.changes()) {
            Effect.Target target = effect.target();
            boolean own = target.key().equals(subject.key)
                    && effect.resource().equals(subject.version.source().resource());
            if (own || told.add(UUID.nameUUIDFromBytes(effect.toString().getBytes(UTF_8)))) {
                changed(new Plan.Change(
                        target.verb(),
                        effect.resource().kind(),
                        target.workspace(),
                        target.on(),
                        target.key().namespace(),
                        target.key().name(),
                        subject.version.spec().name(),
                        display.fields(effect)));
            }
        }
        Throwable failure = found.failure();
        if (failure != null) {
            failed(subject, Failures.describe(failure, display::hide), List.of());
        } else if (!found.unsettled().isEmpty()) {
            Effect again = found.unsettled().get(0);
            failed(
                    subject,
                    "It does not settle: a second reconcile would still "
                            + again.target().verb() + " a " + again.resource().kind() + ".",
                    display.fields(again));
        }
    }

    synchronized void failed(Subject subject, String message, List<Plan.Field> fields) {
        if (!closed) {
            listener.failed(new Plan.Failure(
                    subject.version.source().resource().kind(),
                    subject.workspace,
                    subject.key.namespace(),
                    subject.key.name(),
                    subject.version.spec().name(),
                    message,
                    fields));
        }
    }

    private synchronized void changed(Plan.Change change) {
        if (!closed) {
            listener.changed(change);
        }
    }

    /** @throws IllegalArgumentException if the listener ends the plan */
    synchronized void progress(int done, int total) {
        if (!listener.progress(done, total)) {
            throw new IllegalArgumentException("it was called off.");
        }
    }

    private synchronized void countLeftOut(Subject subject, ObjectPlan found) {
        leftOut += found.leftOut() ? 1 : 0;
        if (found.bothFail() && bothFail++ == 0) {
            firstToFail = subject.version.spec().name() + " " + subject.workspace + " " + subject.key;
        }
    }

    /** Says which objects both versions fail on, since the plan tells little about those. */
    synchronized List<String> notes() {
        return bothFail == 0
                ? List.of()
                : List.of("Both versions fail on " + bothFail + " of the objects. See `why " + firstToFail + "`.");
    }

    synchronized int leftOut() {
        return leftOut;
    }

    boolean isClosed() {
        return closed;
    }

    synchronized void close() {
        closed = true;
    }
}
