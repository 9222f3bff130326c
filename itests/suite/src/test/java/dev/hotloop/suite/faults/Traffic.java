package dev.hotloop.suite.faults;

import static dev.hotloop.suite.faults.Patience.retrying;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/** What goes on while a deck is dealt, each on its own thread: quiet tenants, busy tenants and life cycles. */
final class Traffic {
    private static final int NAMES = 6;

    private final List<Tenant> quiet;
    private final List<Tenant> busy;
    private final List<LifeCycle> lives;
    private final long pause;
    private final Patience patience;
    private final Consumer<String> count;
    private final Random quietRandom;
    private final Random busyRandom;
    private final AtomicLong texts = new AtomicLong();
    private final AtomicLong answers = new AtomicLong();
    private final List<Thread> threads = new ArrayList<>();

    /** Each step holds the read lock, so that none asks a server that is down. */
    private final ReadWriteLock serverUp = new ReentrantReadWriteLock(true);

    private volatile boolean stopping;

    Traffic(
            List<Tenant> quiet,
            List<Tenant> busy,
            List<LifeCycle> lives,
            SoakPlan plan,
            long seed,
            Patience patience,
            Consumer<String> count) {
        this.quiet = quiet;
        this.busy = busy;
        this.lives = lives;
        this.pause = plan.pause().toMillis();
        this.patience = patience;
        this.count = count;
        this.quietRandom = new Random(seed + 1);
        this.busyRandom = new Random(~seed);
    }

    void start() {
        stopping = false;
        repeat("soak-quiet", this::changeAndCheck);
        if (!busy.isEmpty()) {
            repeat("soak-busy", () -> {
                step(() -> change(busy.get(busyRandom.nextInt(busy.size())), busyRandom));
                patience.pause(pause);
            });
        }
        if (!lives.isEmpty()) {
            repeat("soak-lives", () -> lives.forEach(life -> live(life, pause * 10)));
        }
    }

    /** Returns when the last quiet change has its result, and each life cycle has come to its end. */
    void stop() throws InterruptedException {
        stopping = true;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                patience.check();
                thread.join(200);
            }
        }
        threads.clear();
        patience.check();
    }

    void abort() {
        stopping = true;
        threads.forEach(Thread::interrupt);
    }

    /** Returns when a change that a quiet tenant makes after this call has its result. */
    void awaitQuietAnswer(String circumstance) {
        long due = answers.get() + 2;
        patience.untilNone(
                "a quiet tenant " + circumstance,
                () -> answers.get() >= due ? List.of() : List.of("starved: no quiet tenant was answered"));
    }

    /** Runs the action between the steps of all threads. */
    void paused(Runnable action) {
        serverUp.writeLock().lock();
        try {
            patience.check();
            action.run();
        } finally {
            serverUp.writeLock().unlock();
        }
    }

    void live(LifeCycle life, long millisBetweenSteps) {
        String name = life.getClass().getSimpleName();
        for (Runnable step : life.steps()) {
            patience.pause(stopping ? 0 : millisBetweenSteps);
            step(step);
        }
        step(() -> patience.untilNone("the end of " + name, () -> retrying(life::leftovers)));
        count.accept("cycles of " + name);
    }

    /** Nothing else changes in that tenant meanwhile, so no later event can hide one that was lost. */
    private void changeAndCheck() {
        Tenant tenant = quiet.get(quietRandom.nextInt(quiet.size()));
        step(() -> {
            change(tenant, quietRandom);
            patience.untilNone("the result of a quiet tenant's change", tenant::findings);
        });
        answers.incrementAndGet();
        count.accept("results of quiet tenants checked");
        patience.pause(pause);
    }

    private void change(Tenant tenant, Random random) {
        tenant.change("g" + random.nextInt(NAMES), "größe-世界-🙂-" + texts.incrementAndGet(), random.nextInt(4) == 0)
                .ifPresent(count);
    }

    private void step(Runnable step) {
        serverUp.readLock().lock();
        try {
            step.run();
        } finally {
            serverUp.readLock().unlock();
        }
    }

    private void repeat(String name, Runnable round) {
        Thread thread = new Thread(
                () -> {
                    try {
                        do {
                            round.run();
                        } while (!stopping);
                    } catch (RuntimeException | Error e) {
                        patience.fail(e);
                    }
                },
                name);
        threads.add(thread);
        thread.start();
    }
}
