package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Gadgets.await;

import dev.hotloop.runtime.Registration;
import dev.hotloop.testkit.Call;
import dev.hotloop.testkit.Fault;
import dev.hotloop.testkit.FaultProxy;
import dev.hotloop.testkit.Host;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Changes gadgets on one thread while another deals out disturbances from a shuffled deck. The seed fixes both
 * sequences, but not how they interleave. The sleeps here set the pace and the length of faults; none waits for a result.
 */
final class Soak {
    private static final int NAMES = 6;
    private static final Duration BETWEEN_CHANGES = Duration.ofMillis(200);
    private static final int REQUEST_SECONDS = 3;

    private interface Disturbance {
        void strike() throws InterruptedException;
    }

    final List<Tenant> tenants;
    final Map<String, Long> counts = new ConcurrentSkipListMap<>();

    private final Hotloop hotloop;
    private final Path jar;
    private final long seed;
    private final Random random;
    private final FaultProxy proxy;
    private final Host host;
    private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

    /** Keeps the tenants from asking a server that is down. */
    private final Lock serverUp = new ReentrantLock(true);

    private volatile boolean over;
    private Footprint start;
    private Footprint end;

    Soak(Hotloop hotloop, List<Workspace> workspaces, Path jar, long seed) {
        this.hotloop = hotloop;
        this.jar = jar;
        this.seed = seed;
        this.random = new Random(seed);
        this.tenants = workspaces.stream().map(Tenant::new).toList();
        this.proxy = hotloop.proxy();
        this.host = hotloop.startHost(
                proxy, Map.of("requestSeconds", REQUEST_SECONDS, "watchSeconds", 20, "drainSeconds", 2));
        proxy.observe(
                call -> count(call.isWrite() ? "host's writes" : call.isWatch() ? "host's watches" : "host's reads"));
        install();
    }

    /** Takes the footprint to return to, once the code has been loaded. */
    void warmUp() {
        tenants.forEach(tenant -> tenant.change("g0", "warm", false));
        await().until(this::wrongOnServer, List::isEmpty);
        host.awaitIdle();
        start = await().until(() -> Footprint.now(proxy, loaders), now -> now.connections() == watchesDue());
    }

    /**
     * Deals whole decks until the time is up. The host is restarted only in the first half, or by the first deck,
     * because a restart would also clear away what it had leaked.
     */
    void run(Duration atLeast, boolean restartServer) throws Exception {
        FutureTask<Void> changes = new FutureTask<>(this::keepChanging, null);
        new Thread(changes, "soak-changes").start();
        long began = System.nanoTime();
        try {
            for (int decks = 0; decks == 0 || System.nanoTime() - began < atLeast.toNanos(); decks++) {
                boolean early = decks == 0 || System.nanoTime() - began < atLeast.toNanos() / 2;
                Deque<Disturbance> deck = deck(early, restartServer && decks % 8 == 0);
                while (!deck.isEmpty() && !changes.isDone()) {
                    deck.pop().strike();
                    collectRuns();
                    Thread.sleep(random.nextInt(600));
                }
                if (changes.isDone()) {
                    break;
                }
            }
        } finally {
            over = true;
        }
        changes.get();
        counts.put("seconds", Duration.ofNanos(System.nanoTime() - began).toSeconds());
    }

    /** Waits, with no further change, restart or fault, for all to come right. Returns what has not. */
    List<String> findings(Duration patience) {
        try {
            await().atMost(patience).pollInterval(Duration.ofMillis(500)).until(this::findingsNow, List::isEmpty);
            return List.of();
        } catch (ConditionTimeoutException e) {
            return findingsNow();
        }
    }

    List<String> findingsNow() {
        List<String> findings = new ArrayList<>(wrongOnServer());
        collectRuns();
        end = Footprint.now(proxy, loaders);
        findings.addAll(end.growthSince(start));
        return findings;
    }

    void redeploy(Path build) {
        host.redeploy("gadgets", build);
        noteLoaders();
        count("redeploys");
    }

    String report() {
        StringBuilder text = new StringBuilder("soak with seed " + seed + " in " + tenants.size() + " workspaces\n");
        counts.forEach((what, count) -> text.append(String.format("%8d %s%n", count, what)));
        return text + "gadgets at the end: "
                + tenants.stream().mapToInt(Tenant::size).sum() + "\nbefore: " + start + "\nafter:  " + end
                + "\nproblems: " + host.manager().host().problems();
    }

    private Deque<Disturbance> deck(boolean restartHost, boolean restartServer) {
        List<Disturbance> deck = new ArrayList<>();
        for (int status : List.of(401, 403, 404, 410, 429, 500, 503)) {
            deck.add(() -> spell(
                    "HTTP " + status,
                    some(),
                    new Fault.Answer(status, Duration.ofSeconds(status == 429 ? 1 : 0)),
                    true));
        }
        deck.add(() -> spell("cut", some(), new Fault.Cut(), true));
        deck.add(() -> spell("truncated answers", some(), new Fault.Truncate(random.nextInt(1500)), true));
        deck.add(() -> spell("dropped replies to writes", Call::isWrite, new Fault.DropReply(), false));
        deck.add(() -> spell("delay", some(), new Fault.Delay(Duration.ofMillis(random.nextInt(500))), false));
        deck.add(() -> spell("split bytes", call -> true, new Fault.Split(1 + random.nextInt(16)), false));
        deck.add(() -> spell("stall", some(), new Fault.Stall(), false));
        deck.add(() -> redeploy(jar));
        deck.add(this::redeployUnderFault);
        deck.add(this::disable);
        deck.add(this::unbind);
        deck.add(this::bindAgain);
        if (restartHost) {
            deck.add(this::restartHost);
        }
        if (restartServer) {
            deck.add(this::restartServer);
        }
        Collections.shuffle(deck, random);
        return new ArrayDeque<>(deck);
    }

    /** All calls, the writes, the watches, or those about one kind. */
    private Predicate<Call> some() {
        List<Predicate<Call>> choices = List.of(
                call -> true,
                Call::isWrite,
                Call::isWatch,
                call -> call.concerns("gadgets"),
                call -> call.concerns("configmaps"),
                call -> call.concerns("apibindings") || call.concerns("apiexportendpointslices"));
        return choices.get(random.nextInt(choices.size()));
    }

    /** @param cut whether the calls under way are cut, so that watches meet the fault too */
    private void spell(String name, Predicate<Call> which, Fault fault, boolean cut) throws InterruptedException {
        try (Registration spell = proxy.inject(which, fault)) {
            if (cut) {
                proxy.cut(which);
            }
            Thread.sleep(300 + random.nextInt(fault instanceof Fault.Stall ? REQUEST_SECONDS * 2000 : 1500));
        }
        count("spells of " + name);
    }

    private void redeployUnderFault() {
        try (Registration spell =
                proxy.inject(Call::isWrite, random.nextBoolean() ? new Fault.Stall() : new Fault.DropReply())) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> host.controller("gadgets").active()
                                    + host.controller("gadgets").failing()
                            > 0);
            redeploy(jar);
        }
    }

    private void disable() throws InterruptedException {
        host.disable("gadgets");
        Thread.sleep(random.nextInt(2000));
        host.enable("gadgets");
        count("disables");
    }

    /** The first tenant stays, or the export could lose its endpoint and the footprint its watches. */
    private void unbind() {
        if (tenants.get(1 + random.nextInt(tenants.size() - 1)).unbind()) {
            count("unbinds");
        }
    }

    private void bindAgain() {
        tenants.stream().filter(tenant -> tenant.bindAgain(hotloop)).forEach(tenant -> count("binds"));
    }

    private void restartHost() {
        host.restart();
        install();
        count("restarts of the host");
    }

    private void restartServer() {
        serverUp.lock();
        try {
            hotloop.restartServer();
            tenants.forEach(Tenant::awaitServed);
        } finally {
            serverUp.unlock();
        }
        count("restarts of the server");
    }

    private void keepChanging() {
        Random own = new Random(~seed);
        try {
            for (long step = 0; !over; step++) {
                serverUp.lock();
                try {
                    tenants.get(own.nextInt(tenants.size()))
                            .change("g" + own.nextInt(NAMES), "größe-世界-🙂-" + step, own.nextInt(4) == 0)
                            .ifPresent(this::count);
                } finally {
                    serverUp.unlock();
                }
                Thread.sleep(BETWEEN_CHANGES.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void install() {
        Gadgets.install(host, jar);
        noteLoaders();
    }

    private void noteLoaders() {
        for (Bundle bundle : host.context().getBundles()) {
            if (bundle.getSymbolicName().matches(".*\\.(gadgets|runtime)")) {
                ClassLoader loader = bundle.adapt(BundleWiring.class).getClassLoader();
                if (loaders.stream().noneMatch(known -> known.refersTo(loader))) {
                    loaders.add(new WeakReference<>(loader));
                }
            }
        }
    }

    /** Those of the caches, and the one on the endpoint slices. */
    private int watchesDue() {
        return host.admin().watches().size() + 1;
    }

    private List<String> wrongOnServer() {
        return tenants.stream().flatMap(tenant -> tenant.findings().stream()).toList();
    }

    private void collectRuns() {
        host.runs().forEach(run -> count("reconciles that ended " + run.outcome()));
        host.forgetRuns();
    }

    private void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }
}
