package dev.hotloop.runtime.internal.dispatch;

import static dev.hotloop.runtime.internal.dispatch.FakeCluster.PART;
import static dev.hotloop.runtime.internal.dispatch.FakeCluster.WIDGET;
import static dev.hotloop.runtime.internal.dispatch.FakeHost.widgets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hotloop.runtime.Workspaces;
import dev.hotloop.runtime.admin.Observer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A bundle's code that blocks or throws outside a reconcile stops nothing else, and is reported. */
class BundleCodeTest {
    private final FakeHost host = new FakeHost(Map.of("reconcileSeconds", 1));
    private final FakeCluster cluster = host.cluster;
    private final Semaphore hang = new Semaphore(0);

    @AfterEach
    void close() {
        hang.release(1000);
        host.close();
    }

    @Test
    void aScopeThatBlocksHoldsOnlyThatWorkspaceUntilItAnswers() throws Exception {
        cluster.put(WIDGET, "stuck", "a");
        host.register(1, widgets().inWorkspaces(path -> {
            if (path.equals("root:stuck")) {
                hang.acquireUninterruptibly();
            }
            return !path.equals("root:out");
        }));

        host.disable(Workspaces.ALL);
        host.disable(Workspaces.NONE);
        cluster.put(WIDGET, "out", "b");
        cluster.put(WIDGET, "quiet", "c");
        host.expect("v1 c");
        awaitProblem("inWorkspaces test has not returned for root:stuck");

        hang.release();
        host.expect("v1 a");
        await().until(() -> host.scheduler().statuses().isEmpty());
        assertThat(host.log).isEmpty();
        assertThat(host.registry.codeProblems()).isEmpty();
    }

    @Test
    void aScopeThatThrowsAnErrorLosesNothing() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        host.register(1, widgets().inWorkspaces(path -> {
            if (path.equals("root:t") && broken.get()) {
                throw new AssertionError("a bug");
            }
            return true;
        }));

        cluster.put(WIDGET, "t", "a");
        awaitProblem("threw AssertionError: a bug for root:t");
        broken.set(false);

        host.expect("v1 a");
    }

    @Test
    void aHungMapperDelaysNoOtherTenantAndItsOwnIsWokenAtTheDeadline() throws Exception {
        cluster.put(WIDGET, "stuck", "a");
        host.register(1, widgets().watches(PART, (source, part) -> {
            if (source.cluster().equals("stuck")) {
                hang.acquireUninterruptibly();
            }
            return List.of(source);
        }));
        host.expect("v1 a");
        cluster.put(WIDGET, "quiet", "b");
        host.expect("v1 b");

        cluster.put(PART, "stuck", "a");
        cluster.put(PART, "quiet", "b");
        host.expect("v1 b");
        awaitProblem("in root:stuck");
        host.registry.enforceDeadlines();
        host.expect("v1 a");
    }

    @Test
    void anObserverThatBlocksStopsNoController() throws Exception {
        host.observers.add(new Observer() {
            @Override
            public void queued(String controller) {
                hang.acquireUninterruptibly();
            }
        });
        host.register(1, widgets());

        cluster.put(WIDGET, "t", "a");

        host.expect("v1 a");
        awaitProblem("BundleCodeTest$1 has not returned");
    }

    @Test
    void aHandOverGoesOnWithoutACallbackThatBlocks() {
        host.register(1, widgets().onHandOver(paths -> hang.acquireUninterruptibly()));

        host.disable(Workspaces.ALL);

        awaitProblem("widgets: Its onHandOver did not return");
    }

    private void awaitProblem(String text) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(host.registry.codeProblems()).anyMatch(line -> line.contains(text)));
    }
}
