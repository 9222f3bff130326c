package dev.hotloop.suite.schemas;

import static dev.hotloop.suite.deploy.Operator.eventually;
import static dev.hotloop.suite.schemas.UpgradeContract.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.install.ControlPlane;
import dev.hotloop.install.Reply;
import dev.hotloop.suite.schemas.drives.Drives;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * A tenant whose two programs keep writing Drives, and which remembers each value that the server accepted. {@code sizer}
 * uses the old version until that is withdrawn, and {@code scaler} the new one. Both write to the Drive {@code busy}.
 */
final class DriveTenant {
    static final String OLD = "v1alpha1";
    static final String NEW = "v1";

    private final ControlPlane plane;
    private final String workspace;
    private final Map<String, Integer> sizes = new ConcurrentHashMap<>();
    private final List<Writer> writers = new CopyOnWriteArrayList<>();
    /** The programs take turns, and pause as long as they wrote. On a slow machine they would starve each other. */
    private final Lock turn = new ReentrantLock(true);

    private volatile int replicas;
    private volatile boolean oldMayGo;
    private volatile boolean stopped;

    private record Writer(AtomicInteger rounds, CompletableFuture<Void> end) {}

    DriveTenant(ControlPlane plane, String workspace) {
        this.plane = plane;
        this.workspace = workspace;
    }

    /** It also makes Drives that nobody writes again, and deletes some. */
    void startSizer() {
        start(round -> {
            size("busy", round);
            if (round % 5 == 1) {
                size("made-" + round, round);
            } else if (round % 10 == 9) {
                String name = "made-" + (round - 3);
                accepted(() -> eitherVersion(version -> {
                    Reply reply = delete(version, name);
                    boolean gone = reply.status() == 404 && reply.message().contains(name);
                    return gone ? new Reply(200, reply.body()) : reply;
                }));
                sizes.remove(name);
            }
        });
    }

    void startScaler() {
        start(round -> {
            JsonNode drive =
                    accepted(() -> apply(NEW, "busy", "scaler", "{replicas: %d, tier: t%1$d}".formatted(round)));
            assertThat(drive.at("/spec/capacity/gib").asInt(0)).as("%s", drive).isPositive();
            assertThat(drive.at("/spec/replicas").asInt(0)).as("%s", drive).isEqualTo(round);
            replicas = round;
        });
    }

    /** From now on {@code sizer} takes the new version if the old one is not served. */
    void expectOldVersionToGo() {
        oldMayGo = true;
    }

    /** Waits until each program has done two more rounds, of which one began after this call. */
    void awaitWrites() {
        for (Writer writer : writers) {
            int before = writer.rounds().get();
            eventually(() -> assertThat(writer.end().isDone() || writer.rounds().get() > before + 1)
                    .isTrue());
            writer.end().getNow(null);
        }
    }

    /** After {@link #finish}. The status shows that the controller has seen each value too. */
    void assertEveryValueIsThere() {
        eventually(() -> {
            Map<String, Integer> wanted = new TreeMap<>();
            Map<String, Integer> observed = new TreeMap<>();
            for (JsonNode drive : accepted(() -> get(NEW, "")).path("items")) {
                String name = drive.at("/metadata/name").asString();
                if (name.matches("busy|made-.*")) {
                    wanted.put(name, drive.at("/spec/capacity/gib").asInt(0));
                    observed.put(name, drive.at("/status/gib").asInt(0));
                }
            }
            assertThat(wanted).isEqualTo(sizes);
            assertThat(observed).isEqualTo(sizes);
        });
        assertThat(accepted(() -> get(NEW, "busy")).path("spec"))
                .isEqualTo(yaml(
                        "{capacity: {gib: %d}, replicas: %d, tier: t%2$d}".formatted(sizes.get("busy"), replicas)));
    }

    Reply get(String version, String name) {
        return plane.request(workspace, "GET", path(version, name), null);
    }

    Reply delete(String version, String name) {
        return plane.request(workspace, "DELETE", path(version, name), null);
    }

    /** Without force, so it fails on another manager's field. */
    Reply apply(String version, String name, String manager, String spec) {
        return plane.request(
                workspace,
                "PATCH",
                path(version, name) + "?force=false&fieldManager=" + manager,
                yaml("{apiVersion: %s/%s, kind: Drive, metadata: {name: %s}, spec: %s}"
                        .formatted(Drives.GROUP, version, name, spec)));
    }

    Reply patch(String version, String name, String manager, String spec) {
        return plane.request(
                workspace, "PATCH", path(version, name) + "?fieldManager=" + manager, yaml("{spec: " + spec + "}"));
    }

    /** Repeats the request while the server is switching to another schema. A refusal of its content is a failure. */
    static JsonNode accepted(Supplier<Reply> request) {
        Reply[] last = new Reply[1];
        eventually(() -> {
            last[0] = request.get();
            int status = last[0].status();
            assertThat(status == 404 || status >= 429).as(last[0].message()).isFalse();
        });
        assertThat(last[0].ok()).as("%s", last[0]).isTrue();
        return last[0].body();
    }

    void stop() {
        stopped = true;
    }

    /** Waits for the last writes, and throws what a program failed with. */
    void finish() {
        stop();
        writers.forEach(writer -> writer.end().join());
    }

    private void size(String name, int gib) {
        int scaled = name.equals("busy") ? replicas : 0;
        JsonNode drive = accepted(() -> eitherVersion(version -> apply(
                version,
                name,
                "sizer",
                (version.equals(OLD) ? "{size: %dGi}" : "{capacity: {gib: %d}}").formatted(gib))));
        assertThat(drive.at("/spec/copies").asInt(0)
                        + drive.at("/spec/replicas").asInt(0))
                .as("%s", drive)
                .isGreaterThanOrEqualTo(scaled);
        sizes.put(name, gib);
    }

    private Reply eitherVersion(Function<String, Reply> request) {
        Reply reply = request.apply(OLD);
        return reply.status() == 404 && oldMayGo ? request.apply(NEW) : reply;
    }

    private void start(IntConsumer round) {
        AtomicInteger rounds = new AtomicInteger();
        Runnable loop = () -> {
            while (!stopped) {
                turn.lock();
                try {
                    long start = System.nanoTime();
                    round.accept(rounds.get() + 1);
                    rounds.incrementAndGet();
                    LockSupport.parkNanos(100_000_000 + System.nanoTime() - start);
                } finally {
                    turn.unlock();
                }
            }
        };
        writers.add(new Writer(rounds, CompletableFuture.runAsync(loop, task -> new Thread(task, "tenant").start())));
    }

    private static String path(String version, String name) {
        return "/apis/" + Drives.GROUP + "/" + version + "/namespaces/default/drives"
                + (name.isEmpty() ? "" : "/" + name);
    }
}
