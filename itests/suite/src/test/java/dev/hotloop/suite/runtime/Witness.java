package dev.hotloop.suite.runtime;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Sees each call of a gadget controller from start to end, and can hold one up. */
final class Witness implements BiConsumer<List<String>, Runnable> {
    /** @param instance differs for each activation of the component */
    record Call(String controller, String instance, String what, String workspace, String name, int size) {}

    /** Holds up the next call for one gadget, deaf to interrupts. */
    static final class Hold {
        private final Semaphore gate = new Semaphore(0);
        private volatile Call held;
        private volatile String refusal;

        Call awaitHeld() {
            return await().atMost(PATIENCE).until(() -> held, call -> call != null);
        }

        void release() {
            gate.release();
        }

        /** What the call's write threw, by name: the exception itself would pin the bundle's class loader. */
        String awaitRefusal() {
            return await().atMost(PATIENCE).until(() -> refusal, thrown -> thrown != null);
        }
    }

    static final Duration PATIENCE = Duration.ofSeconds(60);

    final List<Call> started = new CopyOnWriteArrayList<>();
    final List<Call> overlaps = new CopyOnWriteArrayList<>();
    final Map<ClassLoader, String> loaders = Collections.synchronizedMap(new WeakHashMap<>());
    private final Set<List<String>> running = ConcurrentHashMap.newKeySet();
    private final Map<List<String>, Hold> holds = new ConcurrentHashMap<>();

    Hold hold(String controller, String workspace, String name) {
        return holds.computeIfAbsent(List.of(controller, workspace, name), key -> new Hold());
    }

    Call awaitCall(Predicate<Call> test) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> started.stream().filter(test).findFirst(), found -> found.isPresent())
                .orElseThrow();
    }

    @Override
    public void accept(List<String> facts, Runnable work) {
        Call call = new Call(
                facts.get(0), facts.get(1), facts.get(2), facts.get(3), facts.get(4), Integer.parseInt(facts.get(5)));
        List<String> key = List.of(call.controller, call.workspace, call.name);
        if (!running.add(key)) {
            overlaps.add(call);
        }
        loaders.put(work.getClass().getClassLoader(), call.controller);
        started.add(call);
        Hold hold = holds.remove(key);
        try {
            if (hold != null) {
                hold.held = call;
                hold.gate.acquireUninterruptibly();
                Thread.interrupted();
            }
            work.run();
        } catch (RuntimeException e) {
            if (hold != null) {
                hold.refusal = e.getClass().getSimpleName();
            }
            throw e;
        } finally {
            running.remove(key);
        }
    }
}
