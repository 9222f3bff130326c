package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.object;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Definition;
import dev.hotloop.runtime.Result;
import dev.hotloop.runtime.Untyped;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FairnessTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final FakeHost host = new FakeHost();
    private final CountDownLatch release = new CountDownLatch(1);
    private final AtomicInteger hanging = new AtomicInteger();

    @AfterEach
    void close() {
        release.countDown();
        host.close();
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "8, 10", "0, 300"})
    void aQuietTenantIsServedWhileOthersHang(int workers, int tenants) throws Exception {
        register(workers == 0 ? widgets() : widgets().workers(workers));
        for (int i = 0; i < tenants * 20; i++) {
            host.cluster.put(WIDGET, "t" + i / 20, "hangs" + i);
        }

        host.cluster.put(WIDGET, "quiet", "a");
        host.expect("a");
        await().atMost(PATIENCE).until(() -> running() == tenants);
        host.cluster.put(WIDGET, "quiet", "b");
        host.expect("b");

        assertThat(hanging.get()).isLessThanOrEqualTo(tenants + workers);
        assertThat(host.scheduler().workspaceLoads())
                .filteredOn(load -> load.path().equals("root:t0"))
                .singleElement()
                .satisfies(load -> assertThat(load.oldestWaiting()).isPositive());
    }

    @Test
    void aLoneWorkspaceGetsAllItsWorkers() {
        register(widgets().workers(4));
        for (int i = 0; i < 6; i++) {
            host.cluster.put(WIDGET, object("hangs" + i));
        }

        await().atMost(PATIENCE).until(() -> hanging.get() == 4);
        assertThat(host.scheduler().load().queued()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"0", "1"})
    void reconcilesNeverOverlapInAWorkspaceByDefaultOrAtAllWithOneWorker(int workers) {
        Set<String> busy = ConcurrentHashMap.newKeySet();
        AtomicInteger alone = new AtomicInteger();
        host.register(1, workers == 0 ? widgets() : widgets().workers(1), (request, widget, client) -> {
            String scope = workers == 0 ? request.cluster() : "all";
            if (busy.add(scope)) {
                Thread.yield();
                busy.remove(scope);
                alone.incrementAndGet();
            }
            return Result.done();
        });

        for (int i = 0; i < 1000; i++) {
            host.cluster.put(WIDGET, "t" + i / 10, "w" + i);
        }

        await().atMost(PATIENCE).until(() -> alone.get() == 1000);
    }

    @Test
    void anIdleControllerHoldsNoThread() throws Exception {
        register(Definition.of("idler", WIDGET).workers(8));
        assertThat(threadsOf("idler")).isZero();

        host.cluster.put(WIDGET, object("hangs"));
        await().atMost(PATIENCE).until(() -> threadsOf("idler") == 1);
        release.countDown();

        await().atMost(PATIENCE).until(() -> threadsOf("idler") == 0);
    }

    private long running() {
        return host.scheduler().workspaceLoads().stream()
                .filter(load ->
                        !load.cluster().equals("quiet") && !load.oldestRunning().isZero())
                .count();
    }

    private static long threadsOf(String controller) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains(controller))
                .count();
    }

    private void register(Definition<Untyped> definition) {
        host.register(1, definition, (request, widget, client) -> {
            if (request.name().startsWith("hangs")) {
                hanging.incrementAndGet();
                release.await();
            } else {
                host.log.add(request.name());
            }
            return Result.done();
        });
    }
}
