package dev.hotloop.bench.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hotloop.contracts.guest.InputListener;
import dev.hotloop.contracts.guest.Inputs;
import dev.hotloop.contracts.market.Subscriber;
import dev.hotloop.contracts.market.Subscription;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Target;
import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.Observer;
import dev.hotloop.runtime.admin.Run;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * A subscriber and a listener that do nothing but hang on objects named {@code hanging-N}, and a thread that connects to the driver and answers each of its lines:
 *
 * <pre>
 * reconcile BUNDLE WORKSPACE NAME   runs one pass, and answers with its outcome, or with ABSENT
 * pass WORKSPACE                    waits for a pass there that a change of its object caused, and answers with DONE
 * hung                              answers with the number of calls that have begun to hang
 * delivery                          waits for one call into the subscriber or listener, and answers with DONE
 * forget                            forgets the passes and calls so far, and answers with DONE
 * </pre>
 */
@Component(immediate = true)
public final class Probe implements Subscriber, InputListener {
    private static final long PATIENCE_SECONDS = 60;

    private final BlockingQueue<Run> runs = new LinkedBlockingQueue<>();
    private final Semaphore deliveries = new Semaphore(0);
    private final AtomicInteger hung = new AtomicInteger();
    private final Admin admin;

    @Activate
    public Probe(@Reference Admin admin) {
        this.admin = admin;
    }

    @Activate
    void start(BundleContext context) {
        // Registered here, so that the runtime knows it before the first command.
        Observer observer = new Observer() {
            @Override
            public void reconciled(Run run) {
                runs.add(run);
            }
        };
        context.registerService(Observer.class, observer, null);
        Thread thread = new Thread(this::serve, "bench-probe");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public Subscription subscription() {
        String[] workspaces = variable("BENCH_WORKSPACES").split(",", -1);
        return Subscription.in(workspaces[0], workspaces)
                .onEveryKind(change -> {
                    deliver(change.object().name());
                    return Result.done();
                })
                .whenSynced(() -> {});
    }

    @Override
    public void changed(Target plane, Inputs inputs) {
        deliver(plane.name());
    }

    private void deliver(String name) {
        if (name.startsWith("hanging-")) {
            hung.incrementAndGet();
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        } else {
            deliveries.release();
        }
    }

    private void serve() {
        try (Socket driver = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(variable("BENCH_DRIVER")))) {
            driver.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(driver.getInputStream(), UTF_8));
            PrintWriter out = new PrintWriter(driver.getOutputStream(), true, UTF_8);
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.println(answer(line.split(" ", -1)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String answer(String[] words) throws InterruptedException {
        return switch (words[0]) {
            case "reconcile" -> reconcile(words[1], words[2], words[3]);
            case "delivery" -> deliveries.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS) ? "DONE" : "no delivery came";
            case "pass" -> {
                Run run = next(any ->
                        any.object().workspace().equals(words[1]) && any.cause().equals("changed"));
                yield run == null ? "no pass came" : run.outcome() == Run.Outcome.WAITING ? "DONE" : outcome(run);
            }
            case "hung" -> hung.toString();
            case "forget" -> {
                runs.clear();
                deliveries.drainPermits();
                yield "DONE";
            }
            default -> "unknown command";
        };
    }

    private String reconcile(String bundle, String workspace, String name) throws InterruptedException {
        runs.clear();
        try {
            if (admin.reconcile(bundle, Workspaces.matching(workspace), name) == 0) {
                return "ABSENT";
            }
        } catch (IllegalArgumentException notDeployedYet) {
            return "ABSENT";
        }
        Run run = next(any -> any.object().workspace().equals(workspace)
                && any.object().name().equals(name));
        return run == null ? "no pass came" : outcome(run);
    }

    private @Nullable Run next(Predicate<Run> wanted) throws InterruptedException {
        while (true) {
            Run run = runs.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            if (run == null || wanted.test(run)) {
                return run;
            }
        }
    }

    private static String outcome(Run run) {
        return (run.outcome() + " " + run.message()).trim();
    }

    private static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name);
    }
}
