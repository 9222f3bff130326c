package dev.hotloop.runtime.internal.plan;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.internal.cache.Stored;
import dev.hotloop.runtime.internal.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the new version would do to one object, less what the running version would do anyway. The running version is
 * tried only if the new one writes or fails.
 *
 * @param unsettled what a second reconcile still writes
 * @param leftOut whether the running version makes any of its writes too
 * @param bothFail whether a failure is left out because the running version fails too
 * @param secrets the Secrets that either version read or wrote
 * @param outdated whether an object that was written has really changed meanwhile
 */
record ObjectPlan(
        List<Effect> changes,
        List<Effect> unsettled,
        @Nullable Throwable failure,
        boolean leftOut,
        boolean bothFail,
        List<Stored> secrets,
        boolean outdated) {

    static final ObjectPlan NOTHING = new ObjectPlan(List.of(), List.of(), null, false, false, List.of(), false);

    /** @param running null if no running version can be tried */
    static ObjectPlan of(Supplier<PlannedRun> planned, @Nullable Supplier<PlannedRun> running) {
        PlannedRun fresh = planned.get();
        Map<Effect.Target, Effect> first = fresh.reconcile();
        if (first.isEmpty() && fresh.failure() == null) {
            return NOTHING;
        }
        Map<Effect.Target, Effect> second = fresh.reconcile();
        List<Effect> changes = List.copyOf(first.values());
        List<Effect> unsettled = List.copyOf(second.values());
        Throwable failure = fresh.failure();
        List<Stored> secrets = new ArrayList<>(fresh.recording().secrets());
        boolean leftOut = false;
        boolean bothFail = false;
        if (running != null) {
            PlannedRun old = running.get();
            Map<Effect.Target, Effect> oldFirst = old.reconcile();
            Map<Effect.Target, Effect> oldSecond = second.isEmpty() && failure == null ? Map.of() : old.reconcile();
            secrets.addAll(old.recording().secrets());
            changes = changesBeyond(first, oldFirst, new Repeat(planned, running));
            unsettled = unsettledBeyond(second, oldFirst, oldSecond);
            // An outage or a limit of plans fails both versions, and must not pass for a plan without changes.
            if (failure != null
                    && old.failure() != null
                    && Failures.outage(failure) == null
                    && fresh.recording().refusal() == null) {
                failure = null;
                bothFail = true;
            }
            leftOut = !changes.equals(List.copyOf(first.values())) || unsettled.size() < second.size();
        }
        return new ObjectPlan(
                changes,
                unsettled,
                failure,
                leftOut,
                bothFail,
                secrets,
                fresh.recording().isOutdated());
    }

    boolean isEmpty() {
        return changes.isEmpty() && unsettled.isEmpty() && failure == null;
    }

    private static List<Effect> changesBeyond(
            Map<Effect.Target, Effect> planned, Map<Effect.Target, Effect> running, Repeat repeat) {
        List<Effect> beyond = new ArrayList<>();
        planned.forEach((target, effect) -> {
            Effect old = running.get(target);
            if (old == null) {
                beyond.add(effect);
            } else if (!target.verb().equals(Effect.DELETE)) {
                Effect rest = effect.without((path, values) -> {
                    JsonNode other = valueIn(running, target, path);
                    return other != null
                            && (Json.same(other, values.after()) || repeat.varies(target, path, values.after(), other));
                });
                if (effect.isUpdate() && !rest.fields().isEmpty()) {
                    beyond.add(rest);
                } else if (!effect.isUpdate()
                        && (!rest.fields().isEmpty()
                                || old.fields().size() != effect.fields().size())) {
                    beyond.add(effect);
                }
            }
        });
        return beyond;
    }

    /** A clock can tick between the new version's two reconciles and not between the old one's, whose first then has that value. */
    private static List<Effect> unsettledBeyond(
            Map<Effect.Target, Effect> second,
            Map<Effect.Target, Effect> oldFirst,
            Map<Effect.Target, Effect> oldSecond) {
        List<Effect> beyond = new ArrayList<>();
        second.forEach((target, effect) -> {
            BiPredicate<String, Diff.Values> explained = (path, values) ->
                    valueIn(oldSecond, target, path) != null || values.after().equals(valueIn(oldFirst, target, path));
            Effect rest = effect.without(explained);
            if (effect.isUpdate() ? !rest.fields().isEmpty() : !oldSecond.containsKey(target)) {
                beyond.add(effect.isUpdate() ? rest : effect);
            }
        });
        return beyond;
    }

    /** Null if the field is not written. */
    private static @Nullable JsonNode valueIn(Map<Effect.Target, Effect> effects, Effect.Target target, String path) {
        Effect effect = effects.get(target);
        Diff.Values values = effect == null ? null : effect.fields().get(path);
        return values == null ? null : values.after();
    }

    /** Tries both versions again, at most once, to tell a real difference from a clock's or a random value. */
    private static final class Repeat {
        private final Supplier<PlannedRun> planned;
        private final Supplier<PlannedRun> running;
        private @Nullable Map<Effect.Target, Effect> plannedAgain;
        private Map<Effect.Target, Effect> runningAgain = Map.of();

        Repeat(Supplier<PlannedRun> planned, Supplier<PlannedRun> running) {
            this.planned = planned;
            this.running = running;
        }

        /** Whether the versions agree after all, or each disagrees with itself. */
        boolean varies(Effect.Target target, String path, JsonNode plannedValue, JsonNode runningValue) {
            if (plannedAgain == null) {
                plannedAgain = planned.get().reconcile();
                runningAgain = running.get().reconcile();
            }
            JsonNode one = valueIn(plannedAgain, target, path);
            JsonNode other = valueIn(runningAgain, target, path);
            return one != null
                    && other != null
                    && !one.equals(plannedValue)
                    && (one.equals(runningValue) || !other.equals(runningValue));
        }
    }
}
