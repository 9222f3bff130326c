package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.Json;
import dev.hotloop.runtime.Kind;
import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Takes a controller through its life once undisturbed, and then under each disturbance. After every step the server
 * must come to hold what it held after that step of the undisturbed run.
 */
@Tag("exhaustive")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LifeCycleRuns {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** A watch is held until the host has written nothing for this long, so that it does all it can without it. */
    private static final Duration LULL = Duration.ofMillis(300);

    private interface Pulse {
        void beat() throws InterruptedException;
    }

    private final List<List<String>> undisturbed = new ArrayList<>();
    private final AtomicLong lastWrite = new AtomicLong();
    private LifeCycle life;
    private FaultProxy proxy;
    private Host host;

    abstract Hotloop hotloop();

    /** Makes the workspaces, and what all runs share. */
    abstract LifeCycle prepare();

    Workspace create(String path) {
        return hotloop().workspaceAt(path).within(PATIENCE);
    }

    /** What is compared, and whose watches are held back. */
    List<Kind<?>> kinds() {
        return life.kinds();
    }

    @BeforeAll
    void runUndisturbed() {
        life = prepare();
        proxy = hotloop().proxy();
        proxy.observe(call -> {
            if (call.isWrite()) {
                lastWrite.set(System.nanoTime());
            }
        });
        host = hotloop().startHost(proxy);
        host.awaitReady();
        for (Runnable step : life.steps()) {
            step.run();
            AtomicReference<List<String>> last = new AtomicReference<>();
            await().during(Duration.ofSeconds(1))
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> {
                        host.awaitIdle();
                        List<String> now = snapshot();
                        return now.equals(last.getAndSet(now));
                    });
            undisturbed.add(last.get());
        }
        assertThat(undisturbed.get(0)).isNotEqualTo(undisturbed.get(undisturbed.size() - 1));
    }

    /** The write is stored, its reply is lost, nothing more gets out, and the host starts afresh. */
    @Test
    void endsTheSameWhenTheHostDiesAfterEachWriteInTurn() throws Exception {
        Set<String> fatal = ConcurrentHashMap.newKeySet();
        AtomicReference<Call> victim = new AtomicReference<>();
        Semaphore stored = new Semaphore(0);
        Predicate<Call> afterDeath = call -> {
            synchronized (fatal) {
                if (victim.get() != null) {
                    return true;
                }
                // A write that a new host repeats is let through, or the run could never get past it.
                if (!call.url().contains("simulator") && fatal.add(identity(call))) {
                    victim.set(call);
                }
                return false;
            }
        };
        try (Registration reborn = proxy.observe(call -> {
                    if (call.url().endsWith("/apis/apis.kcp.io/v1alpha1")) {
                        victim.set(null);
                    }
                });
                Registration dead = proxy.inject(call -> call.isWrite() && afterDeath.test(call), new Fault.Cut());
                Registration dying = proxy.inject(
                        call -> {
                            boolean last = call == victim.get();
                            stored.release(last ? 1 : 0);
                            return last;
                        },
                        new Fault.DropReply())) {
            runWhile(() -> {
                if (stored.tryAcquire(50, TimeUnit.MILLISECONDS)) {
                    host.restart();
                }
            });
        }
        System.out.println(getClass().getSimpleName() + ": the host died after " + fatal.size() + " writes");
        assertThat(fatal).hasSizeGreaterThan(life.steps().size());
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void endsTheSameWhenItSeesStaleObjectsOf(Kind<?> kind) throws Exception {
        Predicate<Call> watch = watchOf(kind);
        await().until(() -> proxy.open().stream().anyMatch(watch));

        runWhile(() -> {
            try (Registration held = proxy.inject(watch, new Fault.Stall())) {
                awaitLull();
            }
            Thread.sleep(30);
        });
    }

    /** No event arrives. After each lull the host lists again, and so sees only the latest states. */
    @Test
    void endsTheSameWhenShortLivedStatesAreHidden() throws Exception {
        List<String> missed = new CopyOnWriteArrayList<>();
        Set<String> behind = ConcurrentHashMap.newKeySet();
        AtomicInteger neverSeen = new AtomicInteger();
        List<Registration> blinds = kinds().stream()
                .map(kind -> proxy.inject(watchOf(kind), new Fault.Rewrite(text -> {
                    JsonNode event = Json.parse(text);
                    if (event.path("type").asString("").matches("ADDED|MODIFIED|DELETED")) {
                        String uid = event.at("/object/metadata/uid").asString();
                        neverSeen.addAndGet(missed.contains(uid) ? 1 : 0);
                        missed.add(uid);
                        behind.add(kind.plural());
                        return "";
                    }
                    return text;
                })))
                .toList();
        Runnable catchUp = () -> {
            missed.clear();
            kinds().stream()
                    .filter(kind -> behind.remove(kind.plural()))
                    .forEach(kind -> Gadgets.expire(proxy, watchOf(kind)));
        };
        try {
            runWhile(() -> {
                awaitLull();
                catchUp.run();
            });
        } finally {
            blinds.forEach(Registration::close);
            catchUp.run();
        }
        System.out.println(getClass().getSimpleName() + ": " + neverSeen + " states were hidden");
        assertThat(neverSeen).hasPositiveValue();
    }

    private static Predicate<Call> watchOf(Kind<?> kind) {
        return call -> call.isWatch() && call.concerns(kind.plural());
    }

    private static String identity(Call write) {
        String body = write.body().replaceAll("\"(resourceVersion|generation|observedGeneration)\":\"?\\d+\"?", "");
        return Snapshot.timeless(write.method() + write.url() + body);
    }

    private void awaitLull() throws InterruptedException {
        long deadline = System.nanoTime() + LULL.toNanos() * 10;
        do {
            Thread.sleep(LULL.toMillis());
        } while (System.nanoTime() - lastWrite.get() < LULL.toNanos() && System.nanoTime() - deadline < 0);
    }

    private void runWhile(Pulse pulse) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        FutureTask<Void> disturbance = new FutureTask<>(() -> {
            while (!over.get()) {
                pulse.beat();
            }
            pulse.beat();
            return null;
        });
        new Thread(disturbance, "disturbance").start();
        try {
            for (int step = 0; step < undisturbed.size(); step++) {
                life.steps().get(step).run();
                List<String> expected = undisturbed.get(step);
                String name = "what differs after step " + (step + 1);
                await().pollInterval(Duration.ofMillis(300))
                        .untilAsserted(() -> assertThat(difference(expected, snapshot()))
                                .as(name)
                                .isEmpty());
            }
        } finally {
            over.set(true);
            disturbance.get();
        }
    }

    private static List<String> difference(List<String> expected, List<String> actual) {
        List<String> extra = new ArrayList<>(actual);
        List<String> lines = new ArrayList<>();
        expected.stream().filter(line -> !extra.remove(line)).forEach(line -> lines.add("- " + line));
        extra.forEach(line -> lines.add("+ " + line));
        return lines;
    }

    private List<String> snapshot() {
        return Snapshot.of(life.workspaces(), kinds(), life::mask);
    }
}
